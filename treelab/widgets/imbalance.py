"""Weights, priors, costs and resampling, each regrowing the tree, alone or together."""

from fractions import Fraction
from typing import Any

from matplotlib.axes import Axes

from treelab import datasets, evaluation, formulas, plots
from treelab.estimators.classifier import TreeClassifier
from treelab.evaluation import Confusion
from treelab.explain import Working
from treelab.explain.markup import number, rounded, text
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene
from treelab.widgets.explorer import Explorer

RESAMPLING = {"None": "none", "Oversample": "over", "Undersample": "under"}
BARS = (100, 30, 16, 46)  # margins, with room for the names
SHOWN = {"Corrected": True, "As distorted": False}


def remedies(
    X: Any = None, y: Any = None, *, costs: Costs | None = None, positive: Label | None = None
) -> Explorer:
    """Regrow a tree with each remedy for a rare class, and judge it on held-out rows.

    The built-in table is Caravan. A third of the rows are held out, and never resampled.
    """
    return RemediesExplorer(data.two_classes(X, y, datasets.caravan, costs, positive))


class RemediesExplorer(Explorer):
    """The first row of controls holds the remedies; the second, how trees are sized and judged."""

    title = "Remedies"

    def __init__(self, rows: data.Rows) -> None:
        self.train, self.test = rows.held_out()
        self.share = Fraction(int((self.train.y == rows.classes[1]).sum()), len(self.train.y))
        self._plain: dict[int, Confusion] = {}
        remedy = {
            "weight": controls.Ladder("Class weight", controls.AMOUNTS, 1),
            "prior": controls.Ladder("Prior", [self.share, *controls.CHANCES[1:-1]], self.share),
            "use_costs": controls.choice("Grow on the costs", {"No": False, "Yes": True}, False),
            "resample": controls.choice("Resampling", RESAMPLING, "none"),
            "reset": controls.button("No remedy", self._reset),
        }
        judging = {
            "depth": controls.count("Depth", 2, 8, least=1),
            "adjusted": controls.choice("Probabilities", SHOWN, True),
        }
        super().__init__(remedy, controls.cost_sliders(rows.costs) | judging)

    def _reset(self) -> None:
        self.set(weight=1, prior=self.share, use_costs=False, resample="none")

    def _fit(self, depth: int, **remedy: Any) -> tuple[TreeClassifier, Confusion]:
        smallest = min(20, self.train.smallest_leaf)
        model = TreeClassifier(max_depth=depth, min_samples_leaf=smallest, **remedy)
        calls = model.fit(self.train.X, self.train.y).predict(self.test.X)
        return model, evaluation.confusion(self.test.y, calls, positive=self.test.classes[1])

    def _scene(self, weight: Any, prior: Any, depth: int, fp: Any, fn: Any, **at: Any) -> Scene:
        costs, (negative, positive) = controls.moved(self.train.costs, fp, fn), self.train.classes
        model, matrix = self._fit(
            depth,
            class_weight={positive: weight},
            priors=None if prior == self.share else {negative: 1 - prior, positive: prior},
            costs=costs if at["use_costs"] else Costs(fp=1, fn=1, positive=positive),
            resample=None if at["resample"] == "none" else at["resample"],
        )
        if depth not in self._plain:
            self._plain[depth] = self._fit(depth, costs=Costs(fp=1, fn=1, positive=positive))[1]
        chances = model.predict_proba(self.test.X, at["adjusted"])
        fit = evaluation.calibration(self.test.y, chances, positive=positive)
        curve = evaluation.cost_curve(self.test.y, chances, costs)
        totals = {
            "this tree": matrix.cost(costs),
            "no remedy": self._plain[depth].cost(costs),
            "flag nobody": curve.flag_nobody,
            "flag all": curve.flag_everybody,
        }

        def calibration(ax: Axes) -> None:
            plots.calibration(self.test.y, chances, positive=positive, ax=ax)
            parts.retitle(ax, "Calibration")
            ax.set(xlabel="Predicted", ylabel="Observed")
            look.legend(ax, "upper left", ax.lines[:1], handlelength=1, borderaxespad=0)

        steps = [
            *_tilt(model.tree_, weight),
            ("Held-out cost", parts.total_cost(matrix, costs)),
            (
                "Calibration",
                f"predicts {rounded(fit.mean_probability)} on average; "
                f"the held-out rate is {rounded(fit.base_rate)}.",
            ),
        ]
        return Scene(
            f"{parts.outcome(matrix, costs)} With no remedy, {number(totals['no remedy'])}.",
            [
                parts.tree(model.tree_, (0, 0, 620, 280)),
                parts.confusion(matrix, (0, 280, 310, 220)),
                Panel("Cost", (310, 280, 330, 220), lambda ax: _bars(ax, totals), margins=BARS),
                Panel("Calibration", (640, 280, 320, 220), calibration, margins=(70, 30, 24, 46)),
            ],
            [Note((620, 0, 340, 280), Working(f"What one {text(positive)} row counts for", steps))],
        )


def _tilt(tree: Any, weight: Fraction) -> list[tuple[str, str]]:
    """Every remedy multiplies the mass of a positive row, so together they are one threshold."""
    k, growth = tree.positive, tree.growth
    copies, mass, stakes = (
        by_class[k] / by_class[1 - k] if by_class[1 - k] else float("inf")
        for by_class in (tree.weights[0] / tree.counts[0], growth.mass, growth.stakes)
    )
    total = round(copies * mass * stakes, 9)
    if not 0 < total < float("inf"):
        return [("Masses", "One class counts for nothing, so every leaf takes the other.")]
    factors = [weight, mass / weight, stakes, copies]
    product = r" \times ".join(number(round(float(factor), 9)) for factor in factors)
    return [
        ("Weight × prior × costs × resampling", f"${product} = {number(total)}$"),
        (
            "Like a threshold of",
            rf"$\frac{{1}}{{1 + {number(total)}}} = {rounded(formulas.threshold(1, total))}$",
        ),
    ]


def _bars(ax: Axes, totals: dict[str, float]) -> None:
    look.axes(ax, "Held-out cost", "Lower is better", "", grid="")
    bars = ax.barh(range(4), list(totals.values()), 0.7, color=[look.GREEN, *[look.GREY] * 3])
    ax.bar_label(
        bars, list(map(look.amount, totals.values())), padding=3, size=look.TEXT, color=look.INK
    )
    ax.set_yticks(range(4), totals)
    ax.set_xticks([])
    ax.margins(x=0.35)
    ax.invert_yaxis()
