"""Panels and lines of working that several explorers show."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import plots
from treelab.evaluation import Confusion
from treelab.explain import Step, Working
from treelab.explain.markup import factor, number
from treelab.hand.costs import Costs
from treelab.plots import look
from treelab.widgets.board import BARE, Box, Panel

LEAF_HEIGHT = 40  # pixels that a leaf and its parent need to stay legible


def room_for_leaves(box: Box) -> int:
    """How many leaves an outline can show in `box`. A tree of depth 3 is always shown whole."""
    return max(8, int(box[3] - 20) // LEAF_HEIGHT)


def tree(fitted: Any, box: Box, key: Any = None, **options: Any) -> Panel:
    """A tree as an outline, with as many branches as the box has room for."""
    options.setdefault("max_leaves", room_for_leaves(box))

    def draw(ax: Axes) -> None:
        plots.tree(fitted, layout="outline", ax=ax, **options)
        # For a projector: shrunken text takes up its slack, and the leaves' tints are doubled.
        for words in ax.texts:
            size = float(words.get_fontsize())
            words.set_fontsize(max(size, min(1.12 * size, look.TEXT)))
        boxes: Any = ax.collections[-1]
        fills = boxes.get_facecolor()
        is_tint = (fills[:, :3].min(axis=1) > 0.8) & (np.ptp(fills[:, :3], axis=1) > 0)
        boxes.set_facecolor(np.where(is_tint[:, None], 2 * fills - 1, fills))

    return Panel("Tree", box, draw, key, margins=BARE)


def confusion(matrix: Confusion, box: Box) -> Panel:
    """The confusion matrix of the held-out rows."""

    def draw(ax: Axes) -> None:
        plots.confusion_matrix(matrix, ax=ax)
        retitle(ax, "Held-out rows")
        ax.tick_params(axis="y", labelrotation=90)
        ax.set_yticks([0, 1], [look.words(label, 8) for label in matrix.classes], va="center")
        for cell in ax.texts[1::2]:  # there is no room for the share of the row
            cell.set(text=cell.get_text().partition("\n")[0])

    return Panel("Confusion matrix", box, draw, matrix.counts.tobytes(), margins=(50, 30, 8, 46))


def retitle(ax: Axes, title: str, x: float = 0) -> None:
    """Replace a plot's title, keeping its look."""
    ax.set_title(title, loc="left", size=look.TEXT + 1, weight="bold", color=look.INK, x=x, y=1)


def brief(ax: Axes) -> None:
    """Write large costs up the side as 20k or 3M, to fit a narrow margin."""

    def label(cost: float, _: Any) -> str:
        units = [(1e9, "bn"), (1e6, "M"), (1e3, "k"), (1, "")]
        unit, name = next((u for u in units if abs(cost) >= u[0]), units[-1])
        return f"{cost / unit:g}{name}"

    ax.yaxis.set_major_formatter(label)


def outcome(matrix: Confusion, costs: Costs) -> str:
    """What the calls did on the held-out rows, in a sentence."""
    found, missed, alarms, cost = map(number, (matrix.tp, matrix.fn, matrix.fp, matrix.cost(costs)))
    return f"{found} found, {missed} missed, {alarms} wrongly flagged: **held-out cost {cost}**."


def total_cost(matrix: Confusion, costs: Costs) -> str:
    """Each cell of the matrix times its cost, added up."""
    cells = [(getattr(matrix, cell), getattr(costs, cell)) for cell in ("fp", "fn", "tp", "tn")]
    terms = [rf"{number(rows)} \times {factor(cost)}" for rows, cost in cells if cost]
    return f"${' + '.join(terms)} = {number(matrix.cost(costs))}$"


def without(working: Working, *names: str) -> list[Step]:
    """The steps of `working`, less those that there is no room for."""
    return [step for step in working.steps if step.name not in names]


def only(working: Working, names: Iterable[str]) -> list[Step]:
    """The named steps of `working`."""
    return [step for step in working.steps if step.name in names]


def reach(furthest: Any, stops: Iterable[float] = (0.01, 0.1, 1)) -> float:
    """Where an axis of shares ends. It has few stops, so it stays still while a slider moves."""
    return next(stop for stop in stops if stop == 1 or furthest < 0.9 * stop)


def leaves(count: int) -> str:
    """A number of leaves, in words."""
    return f"{count:,} {'leaf' if count == 1 else 'leaves'}"
