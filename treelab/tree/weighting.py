"""How priors, class weights, resampling and costs each change what a row counts for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label
from treelab.tree.splits import Array


class Weighting(NamedTuple):
    """Factors by class, to multiply the weight of the rows on which a tree was grown."""

    population: Array  # for probabilities: priors, or the undoing of a resample
    mass: Array  # for labels and pruning: priors and class weights
    costs: Costs | None
    loss: Array  # [truth, call]
    positive: int | None  # None unless the costs or the labels say

    @property
    def regret(self) -> Array:
        """What each call costs beyond the right one. It gives the same decisions as `loss`."""
        return self.loss - self.loss.diagonal()[:, None]

    @property
    def stakes(self) -> Array:
        """The average cost of a mistake on each class."""
        return self.regret.sum(axis=1) / max(len(self.loss) - 1, 1)

    @property
    def splitting(self) -> Array:
        """For impurity: rpart's altered priors, which fold the costs into the masses."""
        return self.mass * self.stakes


def weighting(
    classes: Sequence[Label],
    totals: Array,
    original: Array,
    costs: Costs | None = None,
    priors: Any = None,
    class_weight: Any = None,
) -> Weighting:
    """Read the options, given each class's total weight after and before any resampling."""
    equal = np.ones(len(classes)) / np.count_nonzero(totals)

    def to_reach(shares: Array) -> Array:
        return np.divide(shares * totals.sum(), totals, out=np.ones(len(totals)), where=totals > 0)

    if priors is None:
        mass = np.ones(len(classes))
        population = mass if totals is original else to_reach(original / original.sum())
    else:
        mass = population = to_reach(equal if _is(priors, "equal") else _priors(priors, classes))
    if _is(class_weight, "balanced"):
        mass = to_reach(equal)
    elif class_weight is not None:
        mass = mass * _class_weights(class_weight, classes)
    return with_costs(population, mass, costs, classes)


def with_costs(
    population: Array, mass: Array, costs: Costs | None, classes: Sequence[Label]
) -> Weighting:
    """Complete a weighting. Without costs, every mistake costs 1."""
    if costs is None:
        loss, positive = 1 - np.eye(len(classes)), inputs.positive_class(classes)
    else:
        loss = np.array(require_costs(costs).matrix(classes), dtype=float)
        positive = costs.positive_among(classes)
    place = None if positive is None else list(classes).index(positive)
    return Weighting(population, mass, costs, loss, place)


def _is(option: Any, word: str) -> bool:
    return isinstance(option, str) and option == word


def _priors(priors: Any, classes: Sequence[Label]) -> Array:
    if not inputs.is_labelled(priors):
        raise ValueError(f"priors must be 'equal' or {{label: prior}}; got {priors!r}.")
    shares = inputs.for_classes(inputs.distribution(priors, "priors"), "priors", classes)
    if not all(shares):
        raise ValueError("priors must all be above 0. To rule a class out, drop its rows.")
    return np.array(shares, dtype=float)


def _class_weights(class_weight: Any, classes: Sequence[Label]) -> Array:
    if not inputs.is_labelled(class_weight):
        raise ValueError(
            f"class_weight must be 'balanced' or {{label: weight}}; got {class_weight!r}."
        )
    # As in scikit-learn, a class that is left out keeps the weight 1.
    completed = dict.fromkeys(classes, 1) | dict(class_weight)
    weights = inputs.for_classes(completed, "class_weight", classes)
    if not any(weights):
        raise ValueError("class_weight is zero for every class. Give one a positive weight.")
    return np.array(weights, dtype=float)
