"""Labelled controls that work from the keyboard."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import ipywidgets as widgets

from treelab.hand import inputs
from treelab.hand.costs import Costs

AMOUNTS = (*range(1, 21), 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000)
# Finer near 0, where a rare class lives.
CHANCES = (
    *(Fraction(k, 1000) for k in (0, 1, 2, 5)),
    *(Fraction(k, 100) for k in range(1, 101)),
)


def _share(width: float) -> dict[str, str]:
    return {"flex": f"{width} 1 0", "width": "auto"}


class Ladder(widgets.SelectionSlider):
    """A slider over round numbers, held exactly. Any other number can be `put` among them."""

    def __init__(self, label: str, rungs: Iterable[Any], value: Any, width: float = 1) -> None:
        self.rungs = [Fraction(rung) for rung in rungs]
        super().__init__(description=label, options=[("0", 0)], layout=_share(width))
        self.put(value)

    def put(self, value: Any) -> None:
        """Move to `value`, adding a rung for it if there is none."""
        is_chance = max(self.rungs) <= 1
        value = (inputs.probability if is_chance else inputs.non_negative)(value, self.description)
        rungs = sorted({*self.rungs, value})
        with self.hold_sync():
            self.options = [(_short(rung), rung) for rung in rungs]
            self.value = value


class Steps(widgets.SelectionSlider):
    """A slider over choices that change. Its value is the place of the choice."""

    def __init__(self, label: str, width: float = 1) -> None:
        super().__init__(description=label, options=[("none", 0)], layout=_share(width))

    def offer(self, labels: list[str]) -> None:
        """Replace the choices, and move to the middle one."""
        with self.hold_sync():
            self.options = [(label, place) for place, label in enumerate(labels or ["none"])]
            self.value, self.disabled = len(labels) // 2, len(labels) < 2


def _short(number: Fraction) -> str:
    return f"{int(number):,}" if number.denominator == 1 else f"{float(number):.4g}"


def count(label: str, value: int, most: int, least: int = 0, width: float = 1) -> Any:
    """A slider over whole numbers."""
    return widgets.IntSlider(value, min=least, max=most, description=label, layout=_share(width))


def choice(label: str, options: dict[str, Any], value: Any, width: float = 1) -> Any:
    """A menu of {what it says: what it means}."""
    inputs.one_of(value, label.lower(), options.values())
    return widgets.Dropdown(
        options=list(options.items()), value=value, description=label, layout=_share(width)
    )


def button(label: str, action: Callable[[], Any]) -> Any:
    """A button as wide as its label."""
    made = widgets.Button(description=label, layout={"width": "auto", "flex": "none"})
    made.on_click(lambda _: action())
    return made


def cost_sliders(costs: Costs) -> dict[str, Any]:
    """`fp` and `fn`, on rungs in the same units as the cheaper of them."""
    cheaper = min(costs.fp, costs.fn) or max(costs.fp, costs.fn) or 1
    unit = Fraction(1)
    while not unit <= cheaper < 10 * unit:
        unit *= 10 if cheaper > unit else Fraction(1, 10)
    rungs = [max(unit, Fraction(1, 100)) * amount for amount in AMOUNTS]
    return {
        "fp": Ladder("False alarm costs", rungs, costs.fp),
        "fn": Ladder("A miss costs", rungs, costs.fn),
    }


def moved(costs: Costs, fp: Any, fn: Any) -> Costs:
    """`costs` with the sliders' values for the two mistakes."""
    return Costs(fp=fp, fn=fn, tp=costs.tp, tn=costs.tn, positive=costs.positive)


def put(control: Any, name: str, value: Any) -> None:
    """Move a control from code. A value that it cannot take is refused, never clipped."""
    if isinstance(control, Ladder):
        control.put(value)
        return
    if isinstance(control, widgets.IntSlider):
        if value not in range(control.min, control.max + 1):
            raise ValueError(
                f"{name} must be a whole number from {control.min} to {control.max}; got {value!r}."
            )
        value = int(value)
    else:
        inputs.one_of(value, name, [meaning for _, meaning in control.options])
    control.value = value
