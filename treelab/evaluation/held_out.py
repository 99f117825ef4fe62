"""What a model costs on rows that it has not seen, beside what no model at all would cost."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import kl_div
from sklearn.base import is_classifier

from treelab.estimators import targets
from treelab.evaluation import outcomes
from treelab.evaluation.curves import Z95
from treelab.evaluation.folds import Folds, Progress, Rows, innermost, relabelling
from treelab.evaluation.matrix import Confusion, confusion
from treelab.explain.markup import rounded
from treelab.formulas import TOLERANCE
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.tree.splits import Array
from treelab.tree.weighting import weighting


class Estimate(NamedTuple):
    """An average over held-out rows, and how far other rows might have moved it."""

    value: float
    standard_error: float

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval."""
        return Z95 * self.standard_error

    @property
    def differs_from_zero(self) -> bool:
        """Whether the 95% interval leaves 0 out."""
        return abs(self.value) > self.margin

    def __repr__(self) -> str:
        if not np.isfinite(self.value):
            return str(self.value)
        return f"{rounded(self.value)} +/- {rounded(self.margin)}"


@dataclass(frozen=True, eq=False, repr=False)
class HeldOut:
    """Each row's prediction and loss, from the fold that left it out. Rows of weight 0 are gone."""

    truth: Array
    predictions: Array
    losses: Array
    weights: Array  # sample weights, scaled by class to meet any priors
    baseline_losses: dict[str, Array]  # of each rule that ignores the predictors
    n_leaves: list[int]  # in each fold; empty unless the model is one of treelab's trees
    probabilities: pd.DataFrame | None = None  # a column for each class
    positive: Label | None = None
    strata: Array | None = None  # each row's class, if priors fix the class shares

    @property
    def cost(self) -> Estimate:
        """The cost per case; for a regression, the squared error or Poisson deviance."""
        return self.mean(self.losses)

    @property
    def baselines(self) -> dict[str, Estimate]:
        """The cost per case of each trivial rule."""
        return {name: self.mean(losses) for name, losses in self.baseline_losses.items()}

    @property
    def baseline(self) -> str:
        """The name of the cheapest trivial rule."""
        return min(self.baselines.items(), key=lambda item: item[1].value)[0]

    @property
    def saving(self) -> Estimate:
        """What the model saves per case against that rule, paired row by row."""
        baseline = self.baseline_losses[self.baseline]
        saved = baseline - self.losses
        # A root predicts the overall mean, but sums it in another order.
        is_noise = abs(saved).max() < TOLERANCE * abs(baseline).max()
        return Estimate(0.0, 0.0) if is_noise else self.mean(saved)

    @property
    def confusion(self) -> Confusion:
        """The held-out calls against the truth, weighted."""
        return confusion(
            self.truth, self.predictions, positive=self.positive, sample_weight=self.weights
        )

    def mean(self, values: Array, among: Array | None = None) -> Estimate:
        """The weighted mean of one value per row, over all rows or `among` some."""
        weights = self.weights if among is None else self.weights * among
        shares = weights / weights.sum()
        if not np.isfinite(values).all():
            return Estimate(float(values.sum()), np.inf)
        mean = shares @ values
        # A share that the priors fix is no source of error, so centre within each class.
        strata = np.zeros(len(values), int) if self.strata is None else self.strata
        totals = np.bincount(strata, shares)
        centres = np.bincount(strata, shares * values) / np.where(totals > 0, totals, 1)
        error = np.linalg.norm(shares * (values - centres[strata]))
        is_noise = abs(mean) <= TOLERANCE * (shares @ abs(values))
        return Estimate(0.0 if is_noise else float(mean), float(error))

    def __repr__(self) -> str:
        lines = {"this model": self.cost, **self.baselines}
        lines[f"saving against {self.baseline}"] = self.saving
        width = max(map(len, lines))
        rows = [f"  {name:<{width}}  {estimate}" for name, estimate in lines.items()]
        return "\n".join(["Held-out cost per case, with 95% margins", *rows])


def cross_validated_cost(
    model: Any,
    X: Any,
    y: Any,
    *,
    costs: Costs | None = None,
    priors: Any = None,
    positive: Label | None = None,
    sample_weight: Any = None,
    exposure: Any = None,
    cv: Any = 5,
    groups: Any = None,
    random_state: Any = 0,
    progress: Progress | None = None,
) -> HeldOut:
    """Refit `model` in each fold, pruning and resampling included, and score the rows left out.

    A classifier is judged by its own costs, class weights and priors. Pass `costs` or `priors`
    to judge it by others, as any scikit-learn classifier needs. A regressor is judged by
    squared error, or by deviance if its criterion is Poisson.
    """
    rows = Rows(X, y, sample_weight, exposure, groups)
    folds = rows.folds(cv, is_classifier(model), random_state)
    if not is_classifier(model):
        if any(option is not None for option in (costs, priors, positive)):
            raise ValueError("costs, priors and positive are for a classifier. Leave them out.")
        return _amounts(model, rows, folds, progress)
    if exposure is not None:
        raise ValueError("exposure is for a Poisson regressor. Use sample_weight.")
    class_weight, inner = None, innermost(model)
    if costs is None:
        costs = relabelling(model)
    if costs is None:
        costs, class_weight = getattr(inner, "costs", None), getattr(inner, "class_weight", None)
    priors = getattr(inner, "priors", None) if priors is None else priors
    judge = Judge(rows, costs, priors, class_weight, positive)
    return judge.score(list(rows.fits(model, folds, progress)), folds)


class Judge:
    """Scores calls by one set of costs and priors, whatever each model was told."""

    def __init__(
        self, rows: Rows, costs: Costs | None, priors: Any, class_weight: Any, positive: Any
    ) -> None:
        self.rows = rows
        labels, self.codes = targets.class_codes(rows.y[rows.kept])
        self.classes = labels.tolist()
        if len(self.classes) < 2:
            raise ValueError(f"y holds only {self.classes[0]!r}. Give rows of two classes or more.")
        totals = np.bincount(self.codes, rows.weight[rows.kept])
        rule = weighting(self.classes, totals, totals, costs, priors, class_weight)
        self.loss = rule.loss * (rule.mass / rule.population)[:, None]
        self.weights = rows.weight[rows.kept] * rule.population[self.codes]
        self.strata = None if priors is None else self.codes
        if positive is not None:
            positive = outcomes.positive_of(self.classes, positive)
        elif rule.positive is not None and len(self.classes) == 2:
            positive = self.classes[rule.positive]
        self.positive = positive

    def score(self, fits: list[Any], folds: Folds) -> HeldOut:
        """The losses of one fit per fold."""
        calls, probabilities = self.rows.predictions("predict", fits, folds), None
        if hasattr(fits[0], "predict_proba"):
            chances = self.rows.predictions("predict_proba", fits, folds)
            probabilities = pd.DataFrame(chances, columns=self.classes)
        always = {
            f"always {label}": self.loss[self.codes, k] for k, label in enumerate(self.classes)
        }
        if self.positive is not None:
            flag = self.classes.index(self.positive)
            calling = {"flag nobody": 1 - flag, "flag everybody": flag}
            always = {name: self.loss[self.codes, call] for name, call in calling.items()}
        return HeldOut(
            self.rows.y[self.rows.kept],
            calls,
            self.loss[self.codes, outcomes.codes(calls, self.classes)],
            self.weights,
            always,
            _sizes(fits),
            probabilities,
            self.positive,
            self.strata,
        )


def _amounts(model: Any, rows: Rows, folds: Folds, progress: Progress | None) -> HeldOut:
    y = targets.numbers(rows.y, "y", len(rows.y))
    exposure = rows.extras.get("exposure", np.ones(len(y)))
    overall = np.zeros(len(y))
    for train, test in folds:
        overall[test] = rows.weight[train] @ y[train] / (rows.weight[train] @ exposure[train])
    fits = list(rows.fits(model, folds, progress))
    y, exposure, overall = y[rows.kept], exposure[rows.kept], overall[rows.kept]
    is_poisson = getattr(innermost(model), "criterion", None) == "poisson"

    def losses(predicted: Array) -> Array:
        return 2 * kl_div(y, predicted * exposure) if is_poisson else (y - predicted) ** 2

    predictions = rows.predictions("predict", fits, folds)
    baseline = {"the overall rate" if is_poisson else "the overall mean": losses(overall)}
    weights = rows.weight[rows.kept]
    return HeldOut(y, predictions, losses(predictions), weights, baseline, _sizes(fits))


def _sizes(fits: list[Any]) -> list[int]:
    return [fit.n_leaves_ for fit in fits if hasattr(fit, "n_leaves_")]
