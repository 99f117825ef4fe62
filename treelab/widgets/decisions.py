"""From a model's probability, through priors and costs, to a label."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import explain, formulas, plots
from treelab.estimators.classifier import TreeClassifier
from treelab.explain import Working
from treelab.explain.markup import rounded, text
from treelab.hand import decisions, inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene
from treelab.widgets.explorer import Explorer

MARGINS = (70, 30, 20, 46)  # with room for a cost such as 0.025


def decision(
    X: Any = None,
    y: Any = None,
    *,
    sample_prior: Any = None,
    target_prior: Any = None,
    costs: Costs | None = None,
    positive: Label | None = None,
) -> Explorer:
    """Move the probability, the priors and the costs, and see where the label flips.

    `X` is the probability that a model gives. Given a table and its target instead, it starts
    as that of the riskiest leaf of a small tree, and the sample prior as the table's own.
    """
    if y is not None or hasattr(X, "columns") or hasattr(X, "frame"):
        rows = data.two_classes(X, y, None, costs, positive)
        probability, share = _riskiest_leaf(rows)
        costs = rows.costs
    else:
        probability, share = Fraction(1, 4) if X is None else X, Fraction(1, 5)
        costs = Costs(fp=1, fn=5, positive=positive) if costs is None else require_costs(costs)
    sample = inputs.probability(share if sample_prior is None else sample_prior, "sample_prior")
    target = inputs.probability(sample if target_prior is None else target_prior, "target_prior")
    if {sample, target} & {0, 1}:
        raise ValueError("A prior of 0 or 1 leaves nothing to decide. Give one between them.")
    return DecisionExplorer(inputs.probability(probability, "probability"), sample, target, costs)


class DecisionExplorer(Explorer):
    """One case: the prior moves its probability, and the costs move the threshold."""

    title = "Decision"

    def __init__(self, probability: Any, sample: Any, target: Any, costs: Costs) -> None:
        self.costs, shares = costs, controls.CHANCES[1:-1]
        chances = {
            "probability": controls.Ladder(
                "Model's probability", controls.CHANCES, probability, 1.2
            ),
            "sample_prior": controls.Ladder("Sample prior", shares, sample),
            "target_prior": controls.Ladder("Target prior", shares, target),
        }
        super().__init__(chances | controls.cost_sliders(costs))

    def _scene(
        self, probability: Any, sample_prior: Any, target_prior: Any, fp: Any, fn: Any
    ) -> Scene:
        costs = controls.moved(self.costs, fp, fn)
        adjusting = explain.adjust_prior(probability, sample_prior, target_prior)
        adjusted, cut = adjusting.value, decisions.threshold(costs)
        deciding = explain.decide(adjusted, costs)
        side = "above" if adjusted > cut else "below" if adjusted < cut else "exactly on"
        headline = (
            f"**Call {text(deciding.value.label)}{' (a tie)' * deciding.value.tie}.** The "
            f"probability in the target population, {rounded(adjusted)}, is {side} the threshold, "
            f"{rounded(cut)}."
        )

        def shift(ax: Axes) -> None:
            _prior_curve(ax, sample_prior, target_prior, costs)

        def lines(ax: Axes) -> None:
            plots.action_costs(adjusted, costs, ax=ax)
            # The plot fits its axes to the case. Here the case should move along still lines.
            reach = parts.reach(max(adjusted, cut))
            ends = np.array([[*decisions.expected_costs(p, costs).values()] for p in (0, reach)])
            for fill in ax.collections[:]:
                fill.remove()
            for call, span in enumerate([(0, float(cut)), (float(cut), reach)]):
                line = next(line for line in ax.lines if line.get_gid() == f"call {call}")
                line.set_data([0, reach], ends[:, call].astype(float))
                ax.axvspan(*span, color=look.tint(look.COLOURS[call], 0.14), lw=0, zorder=0)
            low, high = float(min(0, ends.min())), float(ends.max())
            ax.set(xlim=(0, reach), ylim=(low, high + 0.4 * (high - low)), ylabel="Expected cost")
            ax.locator_params("y", nbins=3)
            parts.brief(ax)
            look.legend(ax, "upper center", ncols=2, borderaxespad=0, columnspacing=1)

        mark, key = (float(probability), float(adjusted)), (sample_prior, target_prior, costs)
        odds = parts.without(adjusting, "Formula", "Conclusion", "Check")
        calls = [("Threshold", parts.only(explain.threshold(costs), ["Numbers in"])[0].body)]
        calls += parts.without(deciding, "Formula", "Check")
        return Scene(
            headline,
            [
                Panel("Prior adjustment", (0, 0, 480, 250), shift, key, mark, MARGINS),
                Panel("Cost of each call", (0, 250, 480, 250), lines, margins=MARGINS),
            ],
            [
                Note((480, 0, 480, 270), Working("The prior moves the odds", odds)),
                Note((480, 270, 480, 230), Working("The costs choose the call", calls)),
            ],
        )


def _prior_curve(ax: Axes, sample: Fraction, target: Fraction, costs: Costs) -> None:
    look.axes(ax, "From sample to target population", "Model's probability", "Target probability")
    # Points evenly spaced on each axis in turn, so that the curve is smooth however it bends.
    even = np.linspace(0, 1, 26).tolist()
    weights = [float((1 - target) / (1 - sample)), float(target / sample)]
    points = [(p, formulas.reweighted([1 - p, p], weights)[1]) for p in even]
    points += [(formulas.reweighted([1 - p, p], weights[::-1])[1], p) for p in even]
    cut = float(decisions.threshold(costs))
    for call, (low, high) in enumerate([(0, cut), (cut, 1)]):
        ax.axhspan(low, high, color=look.tint(look.COLOURS[call], 0.14), lw=0, zorder=0)
        name = f"call {look.words(costs.labels[call], 16)}"
        style: dict[str, Any] = {"size": look.TEXT, "color": look.INK, "weight": "bold"}
        if high - low > 0.1:
            place = (0.02, 0.97, name) if call else (0.98, 0.02, name)
            ax.text(*place, ha=("right", "left")[call], va=("bottom", "top")[call], **style)
    ax.axhline(cut, **look.reference(look.INK))
    ax.plot(*np.array(sorted(points), float).T, color=look.INK, lw=2.4)
    ax.set(xlim=(0, 1), ylim=(0, 1), yticks=[0, 0.5, 1])


def _riskiest_leaf(rows: data.Rows) -> tuple[Fraction, Fraction]:
    """The share of positives in that leaf, and in the whole table."""
    model = TreeClassifier(max_depth=2, min_samples_leaf=rows.smallest_leaf)
    tree = model.fit(rows.X, rows.y == rows.classes[1]).tree_
    shares = [Fraction(int(tree.counts[n, 1]), int(tree.rows[n])) for n in [0, *tree.leaves()]]
    return max(shares), shares[0]
