"""One fitted tree, relabelled as the threshold moves."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import clone

from treelab import datasets, evaluation, explain, plots
from treelab.estimators.classifier import TreeClassifier
from treelab.explain import Working
from treelab.explain.markup import text
from treelab.hand import decisions, inputs
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene
from treelab.widgets.explorer import Explorer

RATES = ("Sensitivity (recall)", "Specificity", "Precision")
MOST_LEAVES = 5  # of a tree grown here: every leaf should be on the screen


def threshold(
    X: Any = None,
    y: Any = None,
    *,
    model: TreeClassifier | None = None,
    costs: Costs | None = None,
    positive: Label | None = None,
    threshold: Any = 0.5,
) -> Explorer:
    """Move the threshold: labels, confusion matrix, ROC point and cost move, but no split does.

    A fitted `model` is judged on all of (X, y), so give it rows that it has not seen.
    Otherwise a tree is grown on two thirds of the rows and judged on the rest.
    """
    if model is not None and not isinstance(model, TreeClassifier):
        raise ValueError(f"model must be a TreeClassifier; got {type(model).__name__}.")
    is_fitted = hasattr(model, "tree_")
    if is_fitted and X is None:
        raise ValueError("Give the rows to judge the model on: threshold(X, y, model=model).")
    rows = data.two_classes(X, y, datasets.claims, costs or getattr(model, "costs", None), positive)
    if not is_fitted:
        train, rows = rows.held_out()
        if model is None:
            model = train.greedy(
                MOST_LEAVES, costs=train.costs, min_samples_leaf=train.smallest_leaf
            )
        else:
            model = clone(model).fit(train.X, train.y)
    return ThresholdExplorer(model, rows, inputs.probability(threshold, "threshold"))


class ThresholdExplorer(Explorer):
    """The threshold chooses the labels; the costs only judge them."""

    title = "Threshold"

    def __init__(self, model: Any, rows: data.Rows, start: Fraction) -> None:
        self.tree, self.costs, self.classes = model.tree_, rows.costs, rows.classes
        inputs.require_same_classes(self.tree.classes, rows.classes, "model")
        # Rows of one leaf and class move together, so one weighted row stands for them all.
        is_positive = (rows.y == rows.classes[1]).to_numpy(int)
        groups, self.sizes = np.unique(2 * model.apply(rows.X) + is_positive, return_counts=True)
        self.leaf, self.truth = groups // 2, np.array(rows.classes, object)[groups % 2]
        self.chance = self.tree.probabilities[self.leaf, self.tree.classes.index(rows.classes[1])]
        super().__init__(
            {"threshold": controls.Ladder("Threshold", controls.CHANCES, start, 2.5)}
            | controls.cost_sliders(rows.costs)
            | {"from_costs": controls.button("Threshold from the costs", self._from_costs)}
        )

    def _from_costs(self) -> None:
        with self._changing(), suppress(ValueError):  # the board explains impossible costs
            costs = controls.moved(self.costs, self.values["fp"], self.values["fn"])
            self.controls["threshold"].put(decisions.threshold(costs))

    def _scene(self, threshold: Fraction, fp: Any, fn: Any) -> Scene:
        costs, positive = controls.moved(self.costs, fp, fn), self.classes[1]
        tree = self.tree.relabel(threshold=threshold, positive=positive)
        calls = np.array(tree.classes, object)[tree.calls[self.leaf]]
        judged: dict[str, Any] = {"positive": positive, "sample_weight": self.sizes}
        matrix = evaluation.confusion(self.truth, calls, **judged)
        cost = matrix.cost(costs)
        flagged = sum(tree.label(leaf) == positive for leaf in tree.leaves())
        reach = parts.reach(max(threshold, decisions.threshold(costs), self.chance.max()))

        def roc(ax: Axes) -> None:
            plots.roc(self.truth, self.chance, ax=ax, **judged)
            parts.retitle(ax, "ROC curve")
            ax.set_xlabel("False positive rate")
            look.legend(ax, "lower right", ax.lines[:1], handlelength=1, borderaxespad=0)

        def curve(ax: Axes) -> None:
            plots.cost_curve(self.truth, self.chance, costs, sample_weight=self.sizes, ax=ax)
            ax.set_xlabel("Threshold (upright line: from the costs)")
            ax.get_legend().remove()  # type: ignore[union-attr]
            ax.set(xlim=(0, reach), ylim=(None, 1.12 * ax.get_ylim()[1]))
            parts.brief(ax)
            rules = [line for line in ax.lines if str(line.get_label()).startswith("flag")]
            rules.sort(key=lambda line: np.max(line.get_ydata()))
            for line, lift in zip(rules, (-12, 3), strict=True):  # apart, however close they are
                place, name = (reach, np.max(line.get_ydata())), str(line.get_label())
                style: dict[str, Any] = {"ha": "right", "size": look.TEXT - 1, "color": look.INK}
                ax.annotate(name, place, (0, lift), textcoords="offset points", **style)

        steps = [
            *((name.split()[0], body) for name, body in parts.only(matrix.explain(), RATES)),
            ("Cost", parts.total_cost(matrix, costs)),
            ("From the costs", parts.only(explain.threshold(costs), ["Numbers in"])[0].body),
        ]
        point = matrix.false_positive_rate, matrix.sensitivity
        return Scene(
            f"**{flagged} of {parts.leaves(tree.n_leaves)} labelled {text(positive)}.** "
            + parts.outcome(matrix, costs),
            [
                parts.tree(tree, (0, 0, 600, 280), tree.calls.tobytes()),
                parts.confusion(matrix, (0, 280, 310, 220)),
                Panel("ROC curve", (310, 280, 280, 220), roc, "fixed", point, (70, 30, 24, 46)),
                Panel(
                    "Cost curve",
                    (590, 280, 370, 220),
                    curve,
                    (costs, reach),
                    (float(threshold), cost),
                ),
            ],
            [Note((600, 0, 360, 280), Working("On the held-out rows", steps))],
        )
