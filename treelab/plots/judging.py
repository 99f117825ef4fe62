"""Pictures of `treelab.evaluation`, which does the arithmetic and takes the same arguments.

`probability` may also be a dict of them by name, to draw several models together.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import evaluation
from treelab.evaluation import Confusion
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.plots.look import Picture, amount, words

MOST_CLASSES = 12
MOST_MARKERS = 25  # a small tree's curve has a corner for each leaf, and each is worth seeing
CELLS = [["true negatives", "false positives"], ["false negatives", "true positives"]]


def confusion_matrix(
    y: Any,
    predicted: Any = None,
    *,
    positive: Label | None = None,
    sample_weight: Any = None,
    ax: Axes | None = None,
) -> Picture:
    """Truth against call, from labels or from a `Confusion`.

    Each cell is shaded by its share of its true class, so that a rare class still shows.
    """
    matrix = y
    if not isinstance(y, Confusion):
        matrix = evaluation.confusion(y, predicted, positive=positive, sample_weight=sample_weight)
    size = len(matrix.classes)
    if size > MOST_CLASSES:
        raise ValueError(
            f"{size} classes are too many to draw; the limit is {MOST_CLASSES}. "
            "Read evaluation.confusion(y, predicted).table instead."
        )
    title = f"Positive class: {words(matrix.positive)}" if size == 2 else "Confusion matrix"
    side = max(4, 1.8 + 0.6 * size)
    ax = look.axes(ax, title, "Call", "Truth", (side + 1.2, side), grid="")
    shades = np.empty((size, size, 3))
    for (truth, call), share in np.ndenumerate(np.nan_to_num(matrix.shares)):
        colour = look.GREEN if truth == call else look.ORANGE
        shades[truth, call] = look.tint(colour, 0.06 + 0.55 * share)
        count = matrix.counts[truth, call]
        text: look.Style = {"ha": "center", "color": look.INK, "in_layout": False}
        large = look.TEXT + (8 if size == 2 else 0)
        ax.text(call, truth, amount(count), va="bottom", size=large, weight="bold", **text)
        note = f"{CELLS[truth][call]}\n{share:.1%} of row" if size == 2 else f"{share:.0%}"
        ax.text(call, truth + 0.03, note, va="top", size=look.TEXT - 1, **text)
    edges = np.arange(size + 1) - 0.5
    ax.pcolormesh(edges, edges, shades, edgecolor="white", lw=2)
    names = [words(label, 14, 2) for label in matrix.classes]
    ax.set_xticks(range(size), names, rotation=90 if size > 4 else 0)
    ax.set_yticks(range(size), names)
    ax.set_ylim(size - 0.5, -0.5)
    ax.tick_params(length=0, labelsize=look.TEXT)
    ax.spines[:].set_visible(False)
    return Picture(ax)


def roc(
    y: Any,
    probability: Any,
    *,
    mark: Confusion | None = None,
    ax: Axes | None = None,
    **options: Any,
) -> Picture:
    """The ROC curve. `mark` adds the point of one confusion matrix."""
    curves = _curves(evaluation.roc, y, probability, options)
    ax = _square(ax, "ROC curve", curves, "False positive rate (1 − specificity)", "Sensitivity")
    for name, curve, style in _styled(curves):
        label = f"{name}AUC {curve.auc:.3f}"
        ax.plot(curve.table.false_positive_rate, curve.table.sensitivity, label=label, **style)
    ax.plot([0, 1], [0, 1], label="chance", **look.reference())
    if mark is not None:
        ax.plot(mark.false_positive_rate, mark.sensitivity, label="these calls", **look.dot())
    look.legend(ax, "lower right")
    return Picture(ax)


def precision_recall(
    y: Any,
    probability: Any,
    *,
    mark: Confusion | None = None,
    ax: Axes | None = None,
    **options: Any,
) -> Picture:
    """Precision against recall, in steps: straight lines between the points would flatter."""
    curves = _curves(evaluation.precision_recall, y, probability, options)
    ax = _square(ax, "Precision and recall", curves, "Recall", "Precision")
    for name, curve, style in _styled(curves):
        recall, precision = curve.table.recall.to_numpy(), curve.table.precision.to_numpy()
        style |= {"markevery": slice(1, None), "drawstyle": "steps-pre"}
        label = f"{name}average precision {curve.average_precision:.3f}"
        ax.plot(np.append(0, recall), np.append(precision[0], precision), label=label, **style)
    ax.axhline(curve.base_rate, label=f"chance: {curve.base_rate:.1%}", **look.reference())
    if mark is not None:
        ax.plot(mark.recall, mark.precision, label="these calls", **look.dot())
    look.legend(ax, "upper right")
    return Picture(ax)


def gain(y: Any, probability: Any, *, ax: Axes | None = None, **options: Any) -> Picture:
    """The share of positives found against the share of rows flagged."""
    curves = _curves(evaluation.gains, y, probability, options)
    ax = _square(ax, "Gain", curves, "Rows flagged, likeliest first", "Positives found")
    for name, curve, style in _styled(curves):
        label = f"{name}top 10% finds {curve.gain_at(0.1):.0%}"
        ax.plot(curve.table.share_flagged, curve.table.gain, label=label, **style)
    perfect = look.reference(look.INK) | {"linestyle": "-", "lw": 0.8}
    ax.plot([0, curve.base_rate, 1], [0, 1, 1], label="perfect", **perfect)
    ax.plot([0, 1], [0, 1], label="chance", **look.reference())
    look.legend(ax, "lower right")
    return Picture(ax)


def lift(y: Any, probability: Any, *, ax: Axes | None = None, **options: Any) -> Picture:
    """How many times better than chance the flagged rows are, from the top 1% on."""
    curves = _curves(evaluation.gains, y, probability, options)
    ax = _square(ax, "Lift", curves, "Rows flagged, likeliest first", "Times better than chance")
    shares = np.arange(2, 201) / 200
    for name, curve, style in _styled(curves):
        label = f"{name}{curve.lift_at(0.1):.1f} in the top 10%"
        ax.plot(shares, [curve.lift_at(s) for s in shares], label=label, **style | {"marker": ""})
    ax.axhline(1, label="chance", **look.reference())
    ax.yaxis.set_major_formatter("{x:g}")
    ax.autoscale(axis="y")
    ax.set_ylim(bottom=0)
    look.legend(ax, "upper right")
    return Picture(ax)


def calibration(y: Any, probability: Any, *, ax: Axes | None = None, **options: Any) -> Picture:
    """Observed rates, with 95% intervals, against predicted. Below the diagonal is too high."""
    curves = _curves(evaluation.calibration, y, probability, options)
    ax = _square(ax, "Calibration", curves, "Predicted probability", "Observed rate (95% interval)")
    for k, (name, curve, style) in enumerate(_styled(curves)):
        table, label = curve.table, f"{name}Brier {curve.brier:.4f}"
        ax.vlines(table.predicted, table.low, table.high, color=style["color"], lw=1.4)
        point = look.dot(style["color"], "osD^v<>P"[k % 8]) | {"ms": 8}
        ax.plot(table.predicted, table.observed, label=label, **point)
    furthest = max(curve.table[["predicted", "high"]].max().max() for curve in curves.values())
    reach = min(1, 1.1 * furthest)
    ax.plot([0, 1], [0, 1], label="perfect", **look.reference())
    ax.set(xlim=(0, reach), ylim=(0, reach))
    look.legend(ax)
    return Picture(ax)


def cost_curve(
    y: Any,
    probability: Any,
    costs: Costs,
    *,
    threshold: float | None = None,
    sample_weight: Any = None,
    ax: Axes | None = None,
) -> Picture:
    """Total cost against threshold, beside the trivial rules. `threshold` marks your own."""
    options = {"costs": costs, "sample_weight": sample_weight}
    curves = _curves(evaluation.cost_curve, y, probability, options)
    ax = look.axes(ax, "Cost at each threshold", "Flag when the probability is above", "Total cost")
    for name, curve, style in _styled(curves):
        cuts, cost = curve.table.threshold.clip(lower=0), curve.table.cost
        label = f"{name}least cost {amount(curve.best_cost)}"
        style |= {"marker": "", "drawstyle": "steps-pre"}
        ax.plot(np.append(1, cuts), np.append(curve.flag_nobody, cost), label=label, **style)
        if threshold is not None:
            cost = curve.cost_at(threshold)
            label = f"{name}{amount(cost)} at {amount(threshold)}"
            ax.plot(float(threshold), cost, label=label, **look.dot(style["color"]))
    label = f"threshold from the costs: {amount(curve.formula_threshold)}"
    ax.axvline(curve.formula_threshold, color=look.INK, lw=1, label=label)
    label = f"flag nobody: {amount(curve.flag_nobody)}"
    ax.axhline(curve.flag_nobody, label=label, **look.reference())
    label = f"flag everybody: {amount(curve.flag_everybody)}"
    ax.axhline(curve.flag_everybody, label=label, **look.reference() | {"linestyle": "-."})
    ax.set(xlim=(0, 1), ylim=(min(0, ax.dataLim.y0), None))
    look.legend(ax)
    return Picture(ax)


def _curves(
    measure: Callable[..., Any], y: Any, probability: Any, options: dict[str, Any]
) -> dict[str, Any]:
    """Each model's curve, under the words that open its line of the legend."""
    if not isinstance(probability, Mapping):
        return {"": measure(y, probability, **options)}
    if not 1 <= len(probability) <= len(look.COLOURS):
        raise ValueError(f"Give 1 to {len(look.COLOURS)} models to draw; got {len(probability)}.")
    return {f"{name}: ": measure(y, p, **options) for name, p in probability.items()}


def _styled(curves: dict[str, Any]) -> Iterator[tuple[str, Any, look.Style]]:
    for k, (name, curve) in enumerate(curves.items()):
        marker = "o" if len(curve.table) <= MOST_MARKERS else ""
        yield name and f"{words(name)} ", curve, look.line(k) | {"marker": marker, "ms": 5}


def _square(ax: Axes | None, title: str, curves: dict[str, Any], x: str, y: str) -> Axes:
    positive = words(next(iter(curves.values())).positive, 16)
    ax = look.axes(ax, f"{title} (positive: {positive})", x, y, (5.4, 4.6))
    ax.set(xlim=(-0.015, 1.015), ylim=(-0.015, 1.015))
    look.percent(ax.xaxis, ax.yaxis)
    return ax
