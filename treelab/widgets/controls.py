"""Labelled controls that work from the keyboard."""

from collections.abc import Callable, Sequence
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


def _labelled(label: str, width: float) -> dict[str, Any]:
    """A control's label, and its share of the row's spare width; 0 takes only what it needs."""
    layout = {"flex": f"{width} 1 0" if width else "none", "width": "auto"}
    return {"description": label, "tooltip": label, "layout": layout}


class Ladder(widgets.SelectionSlider):
    """A slider over round numbers, held exactly. Any other number can be `put` among them."""

    def __init__(self, label: str, rungs: Sequence[Any], value: Any, width: float = 1) -> None:
        self.check = inputs.probability if max(rungs) <= 1 else inputs.non_negative
        value = self.check(value, label)
        self.rungs = sorted({*map(Fraction, rungs), value})
        options = [(_short(rung), rung) for rung in self.rungs]
        super().__init__(options=options, value=value, **_labelled(label, width))

    def put(self, value: Any) -> None:
        """Move to `value`. A new one borrows a rung, as the browser never counts them again."""
        value, rungs = self.check(value, self.description), set(self.rungs)
        if value not in rungs:
            rungs ^= {value, min(self.rungs[1:-1], key=lambda rung: abs(rung - value))}
        with self.hold_sync():
            self.options = [(_short(rung), rung) for rung in sorted(rungs)]
            self.value = value


def _short(number: Fraction) -> str:
    return f"{int(number):,}" if number.denominator == 1 else f"{float(number):.4g}"


def count(label: str, value: int, most: int, least: int = 0, width: float = 1) -> Any:
    """A slider over whole numbers."""
    return widgets.IntSlider(value, min=least, max=most, **_labelled(label, width))


def choice(label: str, options: dict[str, Any], value: Any) -> Any:
    """A few buttons, {what it says: what it means}, of which one is down."""
    inputs.one_of(value, label.lower(), options.values())
    pairs, style = list(options.items()), {"button_width": "auto"}
    return widgets.ToggleButtons(options=pairs, value=value, style=style, **_labelled(label, 0))


def menu(label: str, options: dict[str, Any], width: float = 1) -> Any:
    """A list to choose from, when there are too many for buttons."""
    return widgets.Dropdown(options=list(options.items()), **_labelled(label, width))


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
    dearer = max(costs.fp, costs.fn)
    rungs += [dearer * times for times in (2, 5) if dearer * times > rungs[-1]]
    return {
        "fp": Ladder("False alarm cost", rungs, costs.fp),
        "fn": Ladder("Miss cost", rungs, costs.fn),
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
