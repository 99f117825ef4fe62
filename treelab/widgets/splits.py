"""Two splits of one node, ranked by each criterion."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import explain, plots
from treelab.estimators.classifier import TreeClassifier
from treelab.explain import Working
from treelab.explain.impurity import bracket
from treelab.explain.markup import number, rounded
from treelab.formulas import TOLERANCE
from treelab.hand import decisions, impurity, inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene, table
from treelab.widgets.explorer import Explorer

CRITERIA = {"Gini": "gini", "Entropy": "entropy", "Error rate": "error", "Cost": "cost"}
CLEAR = {"facecolor": "white", "linewidth": 0, "pad": 1}  # behind words, to hide the grid
MOST_ROWS = 10_000_000
EXAMPLE, RIVAL = [[40, 0], [50, 10]], [[80, 5], [10, 5]]

Children = list[list[int]]


def split(
    X: Any = None,
    y: Any = None,
    *,
    rival: Any = None,
    costs: Costs | None = None,
    criterion: str = "gini",
    positive: Label | None = None,
) -> Explorer:
    """Move the counts of two splits, and see which one each criterion prefers.

    `X` is the (N, P) counts of split A's two children, and `rival` those of split B.
    Given a table and its target instead, A and B start as the best cuts on two columns.
    """
    if y is not None or hasattr(X, "columns") or hasattr(X, "frame"):
        rows = data.two_classes(X, y, None, costs, positive)
        first, second = _best_two(rows)
        costs = rows.costs
    else:
        costs = Costs(fp=1, fn=5, positive=positive) if costs is None else require_costs(costs)
        first = _children(EXAMPLE if X is None else X, costs)
        second = RIVAL if first == EXAMPLE else _another(first)
    second = second if rival is None else _children(rival, costs)
    if _parent(first) != _parent(second):
        raise ValueError(
            f"rival must split the same node, {bracket(_parent(first))}; "
            f"its children add up to {bracket(_parent(second))}."
        )
    return SplitExplorer(first, second, costs, criterion)


class SplitExplorer(Explorer):
    """The parent's counts, and how many of each class splits A and B send left."""

    title = "Split"

    def __init__(self, a: Children, b: Children, costs: Costs, criterion: str) -> None:
        self.costs = Costs(fp=costs.fp, fn=costs.fn, tp=costs.tp, tn=costs.tn)
        n, p = _parent(a)
        counts = {
            "n": controls.count("Parent: N", n, max(100, 2 * n), least=1),
            "p": controls.count("Parent: P", p, max(100, 2 * p), least=1),
            "a_n": controls.count("A left: N", a[0][0], n),
            "a_p": controls.count("A left: P", a[0][1], p),
            "b_n": controls.count("B left: N", b[0][0], n),
            "b_p": controls.count("B left: P", b[0][1], p),
        }
        view = {
            "criterion": controls.choice("Criterion", CRITERIA, criterion),
            "working": controls.choice("Working for", {"Split A": "A", "Split B": "B"}, "A"),
        }
        super().__init__(counts, controls.cost_sliders(costs) | view)

    def _follow(self, moved: str) -> None:
        if moved in ("n", "p"):
            for name in "ab":
                self.controls[f"{name}_{moved}"].max = self.controls[moved].value

    def _scene(self, n: int, p: int, fp: Any, fn: Any, criterion: str, **at: Any) -> Scene:
        costs = controls.moved(self.costs, fp, fn)
        splits = {}
        for name in "AB":
            left = [at[f"{name.lower()}_n"], at[f"{name.lower()}_p"]]
            splits[name] = [left, [n - left[0], p - left[1]]]
        lines = [["Gain in", "Split A", "Split B", "Prefers"]]
        fans: dict[str, list[str]] = {}
        for label, measure in CRITERIA.items():
            a, b = (_gain(children, measure, costs) for children in splits.values())
            winner = "neither" if abs(a - b) <= TOLERANCE * max(a, b) else "A" if a > b else "B"
            fans.setdefault(winner, []).append(label)
            cells = [number(g) if measure == "cost" else rounded(g) for g in (a, b)]
            cells = [f"**{c}**" if s == winner else c for s, c in zip("AB", cells, strict=True)]
            lines.append([label, *cells, winner])
        verdict = "The criteria disagree." if {"A", "B"} <= set(fans) else "No disagreement."
        sides = [f"{side}: {', '.join(fans[side])}." for side in "AB" if side in fans]
        sides = [f"For {side}" for side in sides] or ["Every criterion ties."]
        children = splits[at["working"]]
        full = (
            explain.cost_reduction(children, costs)
            if criterion == "cost"
            else explain.gain(children, criterion)
        )
        steps = parts.without(full, "Formula", "Conclusion", "Check")
        furthest = max(p / (n + p) for both in splits.values() for n, p in both if n + p)
        reach = parts.reach(furthest, (0.01, 0.1, 0.4, 1))
        return Scene(
            f"**{verdict}** {' '.join(sides)}",
            [_panel(name, splits[name], criterion, costs, reach) for name in splits],
            [
                Note((0, 330, 600, 170), table(*lines)),
                Note((600, 0, 360, 500), Working(f"Split {at['working']}: {full.title}", steps)),
            ],
        )


def _gain(children: Children, criterion: str, costs: Costs) -> Any:
    if criterion == "cost":
        return decisions.cost_reduction(children, costs)
    return impurity.gain(children, criterion)


def _panel(name: str, children: Children, criterion: str, costs: Costs, reach: Any) -> Panel:
    def draw(ax: Axes) -> None:
        if criterion == "cost":
            _cost_bars(ax, children, costs)
        else:
            plots.impurity_curves(children, criteria=criterion, ax=ax)
            # The plot fits its axes to one split. Here both share a scale, with room for a key.
            shares = [Fraction(k, 40) * inputs.exact(reach, "reach") for k in range(41)]
            curve = np.array([(p, impurity.impurity([1 - p, p], criterion)) for p in shares], float)
            line = next(line for line in ax.lines if line.get_gid() == criterion)
            line.set_data(*curve.T)
            ax.set(xlabel="Share of P", xlim=(0, reach), ylim=(0, 1.35 * curve[:, 1].max()))
            ax.set_xticks([0, reach / 2, reach])
            ax.get_legend().remove()  # type: ignore[union-attr]
            key = f"{line.get_label()}\n◆ parent  ● children"  # far quicker to draw than a legend
            ax.text(0.03, 1, key, transform=ax.transAxes, va="top", size=look.TEXT - 1, bbox=CLEAR)
        parts.retitle(ax, f"{name}: {' and '.join(map(bracket, children))}", x=-0.3)

    key = str(children), criterion, costs if criterion == "cost" else reach
    box = (300 * (name == "B"), 0, 300, 330)
    return Panel(f"Split {name}", box, draw, key, margins=(70, 30, 22, 46))


def _cost_bars(ax: Axes, children: Children, costs: Costs) -> None:
    """What each call would cost in each node. The cheaper bar is the node's risk."""
    look.axes(ax, "", "Each node takes its lower bar", "Cost")
    nodes = [_parent(children), *children]
    calls = [decisions.cheapest({"N": Fraction(n), "P": Fraction(p)}, costs) for n, p in nodes]
    for k, label in enumerate("NP"):
        heights = [float(call.expected_costs[label]) for call in calls]
        style: dict[str, Any] = {"color": look.COLOURS[k], "label": f"call {label}"}
        bars = ax.bar(np.arange(3) + 0.4 * k - 0.2, heights, 0.38, **style)
        ax.bar_label(bars, list(map(look.amount, heights)), size=look.TEXT - 1, color=look.INK)
    ax.set_xticks(range(3), ["parent", "left", "right"])
    ax.margins(y=0.25)
    parts.brief(ax)
    look.legend(ax, "upper center", ncols=2, handlelength=1, borderaxespad=0)


def _parent(children: Children) -> list[int]:
    return [sum(counts) for counts in zip(*children, strict=True)]


def _children(given: Any, costs: Costs) -> Children:
    parent, nodes = decisions.read_split(given, costs)
    if len(nodes) != 2 or len(parent) != 2 or not all(parent.values()):
        raise ValueError("Give two children, with both of two classes: [[40, 0], [50, 10]].")
    if any(count.denominator > 1 for node in nodes for count in node.values()):
        raise ValueError("The counts must be whole numbers of rows.")
    if sum(parent.values()) > MOST_ROWS:
        raise ValueError(f"The sliders hold at most {MOST_ROWS:,} rows. Scale the counts down.")
    order = inputs.negative_first(list(parent), "counts") if costs.positive is None else parent
    labels = sorted(order, key=lambda label: label == costs.positive)
    return [[int(node[label]) for label in labels] for node in nodes]


def _another(children: Children) -> Children:
    """A rival to start from: it sends left most of the negatives, and half the positives."""
    n, p = _parent(children)
    return [[n - n // 9, p // 2], [n // 9, p - p // 2]]


def _best_two(rows: data.Rows) -> tuple[Children, Children]:
    """The best cut by Gini, then the best on any other column."""
    found: list[Children] = []
    X = rows.X
    while len(found) < 2 and X.shape[1]:
        tree = TreeClassifier(max_depth=1).fit(X, rows.y == rows.classes[1]).tree_
        if tree.n_leaves == 1:
            break
        found.append(tree.counts[1:].tolist())
        X = X.drop(columns=X.columns[tree.column[0]])
    if not found:
        raise ValueError("No cut on any column gains anything. Give other columns, or counts.")
    return found[0], found[1] if found[1:] else _another(found[0])
