"""Pictures of the ideas: impurity, the cost of each call, and any small experiment."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import formulas
from treelab.hand import decisions, impurity, inputs
from treelab.hand.costs import Costs
from treelab.hand.inputs import ByClass
from treelab.plots import look
from treelab.plots.look import Picture, amount, words

NAMES = {"gini": "Gini", "entropy": "Entropy", "error": "Error rate"}


def impurity_curves(
    children: Sequence[ByClass] | None = None,
    *,
    criteria: str | Sequence[str] | None = None,
    weights: ByClass | None = None,
    base: Any = 2,
    ax: Axes | None = None,
) -> Picture:
    """Impurity against the share of P: all three measures, unless `criteria` chooses.

    Given a split's `children`, it joins them by a chord on Gini's curve (or on each of
    `criteria`). The gain is the drop from the parent to that chord.
    """
    if criteria is None:
        criteria = impurity.CRITERIA if children is None else "gini"
    criteria = [criteria] if isinstance(criteria, str) else criteria
    # With weights, a split's chord is straight only against the weighted share.
    kind = "Share" if weights is None or children is None else "Weighted share"
    title = "A node is purest at either end" if children is None else "Gain: the drop to the chord"
    ax = look.axes(ax, title, f"{kind} of the positive class", "Impurity")
    along = [1.0, 1.0]
    if children is None and weights is not None:
        along = [float(mass) for mass in impurity.masses(inputs.node_counts([1, 1]), weights)]
        if not all(along):
            raise ValueError("weights must be above 0 for both classes, or every node is pure.")
    nodes, reach = ([], 1.0) if children is None else _split(children, weights)
    peak = formulas.reweighted([1, 1], along[::-1])[1]
    shares = np.union1d(np.linspace(0, reach, 161), [min(peak, reach)])
    for criterion in criteria:
        heights = [
            impurity.impurity(formulas.reweighted([1 - p, p], along), criterion, base)
            for p in shares
        ]
        style, label = look.line(impurity.CRITERIA.index(criterion)), NAMES[criterion]
        if criterion == "entropy":
            label += {2: " (bits)", np.e: " (nats)"}.get(base, f" (base {base})")
        if children is not None:
            gain = impurity.gain(children, criterion, weights, base)
            label += f": gain {float(gain):.4f}"
            points = [(n[1] / sum(n), impurity.impurity(n, criterion, base)) for n in nodes]
            _chord(ax, np.array(points, float), float(gain), style["color"], criterion)
        ax.plot(shares, heights, label=label, gid=criterion, **style)
    if children is not None:
        ax.plot([], [], label="parent", **look.dot(look.GREY, "D") | {"clip_on": True})
        ax.plot([], [], label="children", **look.dot(look.GREY) | {"clip_on": True})
    headroom = 1.05 if children is None else 1.4  # for the legend, clear of the chords
    ax.set(xlim=(0, reach), ylim=(0, headroom * ax.dataLim.y1))
    look.legend(ax, "lower center" if children is None else "upper left", ncols=2 if nodes else 1)
    return Picture(ax)


def _split(children: Sequence[ByClass], weights: ByClass | None) -> tuple[list[Any], float]:
    """The masses of the parent, then of its children, as (N, P); and how far the axis runs."""
    labels = list(inputs.split_counts(children)[0])
    if len(labels) != 2:
        raise ValueError(f"The curves are for two classes; children has {len(labels)}.")
    parent, nodes = impurity.split_masses(children, weights)
    step = -1 if inputs.positive_class(labels) == labels[0] else 1
    nodes = [node[::step] for node in [parent, *nodes] if any(node)]
    furthest = max(float(node[1] / sum(node)) for node in nodes)
    return nodes, 1.5 * furthest if 0 < furthest < 0.3 else 1.0  # a rare class needs a close-up


def _chord(ax: Axes, points: np.ndarray, gain: float, colour: str, criterion: str) -> None:
    (share, height), ends = points[0], points[1:]
    ax.fill(*ends[ends[:, 0].argsort()].T, facecolor="none", edgecolor=look.GREY, lw=1.2)
    ax.plot(*ends.T, gid=f"{criterion} children", **look.dot(colour))
    ax.plot([share, share], [height, height - gain], color=look.INK, lw=3, gid=f"{criterion} gain")
    ax.plot(share, height, **look.dot(colour, "D") | {"ms": 8})


def action_costs(
    leaf: Any, costs: Costs, vary: str = "probability", *, ax: Axes | None = None
) -> Picture:
    """The cost of each call as the "probability", "fp" or "fn" varies, and where they cross.

    `leaf` is its counts, for total costs, or its probability, for expected costs per case.
    """
    inputs.one_of(vary, "vary", ["probability", "fp", "fn"])
    read = decisions.read_node if inputs.is_collection(leaf) else decisions.read_probabilities
    node = read(leaf, costs)
    if len(node) != 2:
        raise ValueError(f"The cost lines are for two classes; leaf has {len(node)}.")
    costs.matrix(list(node))  # refuses labels that leave the positive class a guess
    labels = sorted(node, key=lambda label: label == costs.positive_among(list(node)))
    counts = [node[label] for label in labels]
    total = sum(counts)

    def both_calls(x: Any) -> list[Fraction]:
        rows, loss = counts, costs.matrix(labels)
        if vary == "probability":
            rows = [total * (1 - x), total * x]
        else:
            loss[vary == "fn"][vary == "fp"] = x
        return [formulas.action_cost(rows, loss, call) for call in (0, 1)]

    now = counts[1] / total if vary == "probability" else getattr(costs, vary)
    gap, next_gap = (negative - positive for negative, positive in map(both_calls, (0, 1)))
    crossing = gap / (gap - next_gap) if gap != next_gap else None
    reach = max(now, crossing or 0) * Fraction(8, 5) or 1
    if vary == "probability":
        reach = min(1, 2 * reach)
    names = [words(label, 20) for label in labels]
    decision = decisions.cheapest(node, costs)
    verdict = "A tie: call" if decision.tie else "Cheaper to call"
    across = {"probability": f"Probability of {names[1]}", "fp": "Cost of a false positive"}
    ax = look.axes(
        ax,
        f"{verdict} {words(decision.label, 20)}",
        across.get(vary, "Cost of a false negative"),
        "Total cost in the leaf" if inputs.is_collection(leaf) else "Expected cost per case",
    )
    corners = [0, crossing, reach] if crossing is not None and crossing > 0 else [0, reach]
    xs, ys = np.array(corners, float), np.array([both_calls(x) for x in corners], float)
    floor = min(0, ys.min())
    for call, cost in enumerate(both_calls(now)):
        label = f"call {names[call]}: {amount(cost, 4)}"
        ax.plot(xs, ys[:, call], label=label, gid=f"call {call}", **look.line(call))
        ax.plot(float(now), float(cost), **look.dot(look.COLOURS[call]))
        cheaper = np.isclose(ys[:, call], ys.min(axis=1))
        ax.fill_between(xs, floor, ys[:, call], cheaper, color=look.tint(look.COLOURS[call], 0.14))
    ax.axvline(float(now), color=look.INK, lw=1, label=f"now: {amount(now)}", gid="now")
    if crossing is not None and crossing >= 0:
        label = f"break-even: {amount(crossing)}"
        ax.axvline(float(crossing), label=label, gid="break-even", **look.reference())
    ax.set(xlim=(0, float(reach)), ylim=(floor, None))
    look.legend(ax)
    return Picture(ax)


def lines(frame: Any, title: str = "", y: str = "", *, ax: Axes | None = None) -> Picture:
    """A line for each column of a DataFrame, against its index."""
    if not hasattr(frame, "columns") or not 1 <= len(frame.columns) <= len(look.COLOURS):
        raise ValueError(f"frame must be a DataFrame of 1 to {len(look.COLOURS)} columns.")
    ax = look.axes(ax, words(title, 60), words(frame.index.name or "", 60), words(y, 44))
    across = frame.index
    if across.dtype.kind not in "iuf":
        across = np.arange(len(frame))
        ax.set_xticks(across, [words(name, 12, 2) for name in frame.index])
    elif across.dtype.kind != "f":
        ax.locator_params("x", integer=True, steps=[1, 2, 5, 10])
    marker = "o" if len(frame) <= 30 else ""
    for k, (name, values) in enumerate(frame.items()):
        ax.plot(
            across, values.astype(float), label=words(name), marker=marker, ms=5, **look.line(k)
        )
    look.legend(ax)
    return Picture(ax)
