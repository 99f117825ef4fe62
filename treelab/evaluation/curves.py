"""Judge probabilities at every threshold at once.

`probability` is that of the positive class, or both columns of `predict_proba`. A row is
flagged when its probability is above the threshold, so rows that tie, as a leaf's do, move
together. Every table runs from flagging nobody to flagging everybody.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn import metrics

from treelab import formulas
from treelab.evaluation import outcomes
from treelab.explain.markup import decimals
from treelab.hand import decisions, inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label

Z95 = float(norm.ppf(0.975))  # standard errors on each side of a 95% interval


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """A `table` of points, the `positive` class, and its share of the rows, `base_rate`."""

    table: pd.DataFrame
    positive: Label
    base_rate: float
    headline: ClassVar[tuple[str, ...]] = ()

    def __repr__(self) -> str:
        figures = [f"{name} {decimals(getattr(self, name))}" for name in self.headline]
        table = self.table.to_string(index=False, max_rows=24, float_format="{:.4f}".format)
        return f"Positive class {self.positive}; {', '.join(figures)}\n{table}"


@dataclass(frozen=True, eq=False, repr=False)
class Roc(Curve):
    """`auc` is the chance that a positive outranks a negative, a tie counting half."""

    auc: float
    headline = ("auc",)


@dataclass(frozen=True, eq=False, repr=False)
class PrecisionRecall(Curve):
    """`average_precision` is the mean, over positives, of the precision on reaching each."""

    average_precision: float
    headline = ("average_precision", "base_rate")


@dataclass(frozen=True, eq=False, repr=False)
class Gains(Curve):
    """Gain is the share of positives found; lift is gain over the share of rows flagged."""

    headline = ("base_rate",)

    def gain_at(self, share: float) -> float:
        """Expected gain from the top `share` of rows, choosing at random among tied rows."""
        share = float(inputs.probability(share, "share"))
        return float(np.interp(share, self.table.share_flagged, self.table.gain))

    def lift_at(self, share: float) -> float:
        """How many times better than chance the top `share` of rows is."""
        gain = self.gain_at(share)
        return gain / share if share else float(self.table.lift.iloc[1])


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Curve):
    """`brier` is the mean squared gap between probability and outcome; lower is better."""

    brier: float
    mean_probability: float
    headline = ("brier", "mean_probability", "base_rate")


@dataclass(frozen=True, eq=False, repr=False)
class CostCurve(Curve):
    """Total costs. `best_threshold` has hindsight; `formula_threshold` needs only the costs."""

    best_threshold: float
    best_cost: float
    best_flagged: float
    formula_threshold: float
    flag_nobody: float
    flag_everybody: float
    headline = ("best_threshold", "best_cost", "formula_threshold")

    def cost_at(self, threshold: float) -> float:
        """Total cost of flagging the rows above `threshold`."""
        threshold = float(inputs.probability(threshold, "threshold"))
        reached = self.table.threshold <= threshold + formulas.TOLERANCE * threshold
        return float(self.table.cost[reached].iloc[0])


def roc(
    y: Any, probability: Any, *, positive: Label | None = None, sample_weight: Any = None
) -> Roc:
    """Sensitivity against the false positive rate, and the area under that curve.

    >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8]).auc
    0.875
    """
    *rows, positive = outcomes.scored(y, probability, positive, sample_weight)
    cuts, base_rate = _cuts(*rows)
    table = cuts[["threshold", "false_positive_rate", "sensitivity"]]
    auc = metrics.auc(table.false_positive_rate, table.sensitivity)
    return Roc(table, positive, base_rate, float(auc))


def precision_recall(
    y: Any, probability: Any, *, positive: Label | None = None, sample_weight: Any = None
) -> PrecisionRecall:
    """Precision against recall. Flagging nobody has no precision, so it has no row."""
    event, score, weight, positive = outcomes.scored(y, probability, positive, sample_weight)
    cuts, base_rate = _cuts(event, score, weight)
    table = cuts.assign(recall=cuts.sensitivity, precision=cuts.tp / cuts.flagged)
    table = table.loc[1:, ["threshold", "recall", "precision"]].reset_index(drop=True)
    average = metrics.average_precision_score(event, score, sample_weight=weight)
    return PrecisionRecall(table, positive, base_rate, float(average))


def gains(
    y: Any, probability: Any, *, positive: Label | None = None, sample_weight: Any = None
) -> Gains:
    """Gain and lift, working down the rows from the likeliest.

    >>> gains([0, 0, 0, 1], [0.1, 0.2, 0.3, 0.9]).lift_at(0.25)
    4.0
    """
    *rows, positive = outcomes.scored(y, probability, positive, sample_weight)
    cuts, base_rate = _cuts(*rows)
    share = cuts.flagged / cuts.flagged.iloc[-1]
    table = cuts[["threshold"]].assign(
        share_flagged=share, gain=cuts.sensitivity, lift=cuts.sensitivity / share
    )
    return Gains(table, positive, base_rate)


def calibration(
    y: Any,
    probability: Any,
    *,
    bins: int = 10,
    positive: Label | None = None,
    sample_weight: Any = None,
) -> Calibration:
    """The observed rate against the predicted, with Wilson's 95% interval.

    Each distinct probability is a group if there are at most `bins`; otherwise the groups
    are of about equal size, since equal widths would put nearly every rare event in one.
    """
    event, score, weight, positive = outcomes.scored(y, probability, positive, sample_weight)
    outcomes.require_probabilities(score)
    if not isinstance(bins, int | np.integer) or bins < 1:
        raise ValueError(f"bins must be a whole number, 1 or more; got {bins!r}.")
    edges = np.unique(score)
    if len(edges) > bins:
        edges = np.quantile(score, np.arange(1, bins + 1) / bins, method="inverted_cdf")
    parts = {"rows": 1, "w": weight, "w2": weight**2, "p": weight * score, "y": weight * event}
    sums = pd.DataFrame(parts).groupby(np.searchsorted(edges, score)).sum().reset_index(drop=True)
    observed = sums.y / sums.w
    low, high = _wilson(observed, sums.w**2 / sums.w2)  # unequal weights act as fewer rows
    table = sums[["rows"]].assign(predicted=sums.p / sums.w, observed=observed, low=low, high=high)
    brier = metrics.brier_score_loss(event, score, sample_weight=weight)
    base_rate, mean = np.average([event, score], axis=1, weights=weight).tolist()
    return Calibration(table, positive, base_rate, float(brier), mean)


def cost_curve(y: Any, probability: Any, costs: Costs, *, sample_weight: Any = None) -> CostCurve:
    """The total cost at each threshold. Among equally cheap ones, the best flags fewest."""
    named = require_costs(costs).positive
    event, score, weight, positive = outcomes.scored(y, probability, named, sample_weight)
    outcomes.require_probabilities(score)
    cuts, base_rate = _cuts(event, score, weight)
    everybody = cuts.iloc[-1]
    tn, fn = everybody.fp - cuts.fp, everybody.tp - cuts.tp
    classes = outcomes.classes_in(outcomes.column(y, "y"))
    loss = np.array(costs.matrix(sorted(classes, key=lambda label: label == positive)), float)
    cost = formulas.action_cost([tn, fn], loss.tolist(), 0)
    cost += formulas.action_cost([cuts.fp, cuts.tp], loss.tolist(), 1)
    table = cuts[["threshold", "flagged", "fp"]].assign(fn=fn, cost=cost)
    if sample_weight is None:
        table = table.astype({"flagged": np.int64, "fp": np.int64, "fn": np.int64})
    best = table[cost <= cost.min() + formulas.TOLERANCE * cost.abs().max()].iloc[0]
    return CostCurve(
        table,
        positive,
        base_rate,
        best_threshold=float(best.threshold),
        best_cost=float(best.cost),
        best_flagged=float(best.flagged),
        formula_threshold=float(decisions.threshold(costs)),
        flag_nobody=float(cost.iloc[0]),
        flag_everybody=float(cost.iloc[-1]),
    )


def _cuts(event: np.ndarray, score: np.ndarray, weight: np.ndarray) -> tuple[pd.DataFrame, float]:
    """What each distinct threshold flags, and the base rate."""
    fpr, tpr, lowest = metrics.roc_curve(
        event, score, sample_weight=weight, drop_intermediate=False
    )
    fp, tp = fpr * weight[~event].sum(), tpr * weight[event].sum()
    if (weight % 1 == 0).all():
        fp, tp = fp.round(), tp.round()
    # scikit-learn gives the lowest score flagged. "Above" needs the highest one not flagged.
    threshold = np.append(lowest[1:], 0 if score.min() > 0 else -np.inf)
    table = {"threshold": threshold, "false_positive_rate": fpr, "sensitivity": tpr}
    cuts = pd.DataFrame(table).assign(fp=fp, tp=tp, flagged=fp + tp)
    return cuts, float(np.average(event, weights=weight))


def _wilson(rate: pd.Series, rows: pd.Series) -> tuple[pd.Series, pd.Series]:
    """An interval for a rate that stays inside 0 to 1 and is not empty when no event is seen."""
    pull = Z95**2 / rows
    centre = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return (centre - half).clip(0, rate), (centre + half).clip(rate, 1)
