"""A tree that predicts classes: probabilities, labels and risk at each node."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import decimals, number, rounded, text
from treelab.formulas import TOLERANCE
from treelab.hand import inputs
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.tree import rpart
from treelab.tree.base import Tree
from treelab.tree.splits import Array
from treelab.tree.weighting import Weighting, with_costs


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClassTree(Tree):
    """A classification tree. Arrays are [node] or [node, class]."""

    classes: tuple[Label, ...]
    counts: Array  # real training rows, neither weighted nor resampled
    weights: Array  # the sample weight of the rows that the tree was grown on
    class_totals: Array  # each class's sample weight before any resampling
    growth: Weighting
    decision: Weighting  # the same as `growth` until the tree is relabelled
    factor_levels: tuple[int, ...]  # the order in which R would list the classes

    @property
    def positive(self) -> int | None:
        """The class to report on: the positive one, else the rarer; None unless there are two."""
        if len(self.classes) != 2 or self.decision.positive is not None:
            return self.decision.positive
        return int(self.counts[0, 1] <= self.counts[0, 0])

    @cached_property
    def masses(self) -> Array:
        """What each class counts for when a node is labelled."""
        return self.weights * self.decision.mass

    @cached_property
    def probabilities(self) -> Array:
        """Class shares in the target population. Costs and class weights never enter."""
        population = self.weights * self.decision.population
        return population / population.sum(axis=1, keepdims=True)

    @cached_property
    def _regrets(self) -> Array:
        return self.masses @ self.decision.regret

    @cached_property
    def cheapest(self) -> Array:
        """Which calls cost least at each node. More than one is a tie."""
        return self._regrets <= self.avoidable_risk[:, None] * (1 + TOLERANCE)

    @cached_property
    def calls(self) -> Array:
        """Each node's label, as a place in `classes`. A tie goes to the negative, else first."""
        if self.decision.positive == 0 and len(self.classes) == 2:
            return self.cheapest[:, 1].astype(np.int64)
        return self.cheapest.argmax(axis=1)

    @cached_property
    def avoidable_risk(self) -> Array:
        return self._regrets.min(axis=1)

    @cached_property
    def risk(self) -> Array:
        return self.avoidable_risk + self.masses @ self.decision.loss.diagonal()

    def label(self, node: int) -> Label:
        """The class that `node` predicts."""
        return self.classes[self.calls[node]]

    @property
    def row_masses(self) -> Array:
        """The mass that one real row of each class stood for, on average, in training."""
        return self.masses[0] / np.where(self.class_totals > 0, self.class_totals, 1)

    def losses(self, nodes: Array, truth: Array) -> Array:
        return self.decision.regret[truth, self.calls[nodes]]

    def relabel(
        self, costs: Costs | None = None, *, threshold: Any = None, positive: Label | None = None
    ) -> Self:
        """The same splits and probabilities, labelled by new costs or a new threshold.

        The new rule acts on the probabilities alone: it replaces the costs, class weights
        and resampling that chose the old labels.
        """
        if (costs is None) == (threshold is None):
            raise ValueError("relabel needs either costs or threshold, and not both.")
        if costs is None:
            if len(self.classes) != 2:
                raise ValueError("threshold needs two classes. Use Costs.from_table.")
            if positive is None and self.decision.positive is not None:
                positive = self.classes[self.decision.positive]
            cut = inputs.probability(threshold, "threshold")
            costs = Costs(fp=cut, fn=1 - cut, positive=positive)
        population = self.decision.population
        return replace(self, decision=with_costs(population, population, costs, self.classes))

    def summary(self, node: int) -> str:
        counts = ", ".join(str(self.counts[node, k]) for k in self._order)
        names = "" if node else f"({', '.join(str(self.classes[k]) for k in self._order)}) = "
        shown = self._order if self.positive is None else [self.positive]
        chances = ", ".join(
            f"p({self.classes[k]}) = {decimals(self.probabilities[node, k])}" for k in shown
        )
        line = f"{names}({counts}), {chances}"
        if self.is_leaf(node):
            line += f" -> {self.label(node)}" + (
                " (a tie)" if self.cheapest[node].sum() > 1 else ""
            )
        return line

    def why_label(self, node: int = 0) -> Working:
        node = self.checked(node)
        if len(self.classes) == 1:
            steps = [("Conclusion", "The training rows have only this class.")]
        else:
            costs = self._costs(self.decision)
            steps = list(explain.risk(self._named(self.masses[node]), costs).steps)
        if (self.masses[node] != self.counts[node]).any():
            note = ". Weights, priors or resampling make the rows count for this much."
            steps.insert(0, ("Weighted mass", self._listed(self.masses[node]) + note))
        chances = ", ".join(
            f"{text(self.classes[k])} {rounded(self.probabilities[node, k])}" for k in self._order
        )
        return Working(
            f"Why node {node} is labelled {text(self.label(node))}",
            [("Rows", self._listed(self.counts[node])), ("Probabilities", chances), *steps],
            self.label(node),
        )

    def split_working(self, node: int) -> Working:
        children = self.weights[self.grown.left[node] :][:2]
        if self.criterion == "cost":
            masses = map(self._named, children * self.growth.mass)
            return explain.cost_reduction(list(masses), self._costs(self.growth))
        factors = self.growth.splitting / self.growth.splitting[self.growth.splitting > 0].min()
        weights = None if (factors == 1).all() else self._named(factors)
        return explain.gain(list(map(self._named, children)), self.criterion, weights)

    @cached_property
    def mean_response(self) -> Array:
        masses = (self.weights * self.growth.splitting)[:, self.factor_levels]
        return masses @ np.arange(len(self.classes)) / np.maximum(masses.sum(axis=1), 1e-300)

    def rpart_frame(self, nodes: list[int]) -> rpart.Frame:
        labels = [str(self.label(node)) for node in nodes]
        chances = self.probabilities[nodes][:, self.factor_levels]
        return rpart.Frame("loss, yval, (yprob)", labels, chances)

    @cached_property
    def _order(self) -> list[int]:
        """Negative then positive, as the course writes counts."""
        return sorted(range(len(self.classes)), key=lambda k: k == self.decision.positive)

    def _named(self, amounts: Array) -> dict[Label, float]:
        return {self.classes[k]: float(amounts[k]) for k in self._order}

    def _listed(self, amounts: Array) -> str:
        return ", ".join(f"{text(k)} ${number(n)}$" for k, n in self._named(amounts).items())

    def _costs(self, weighting: Weighting) -> Costs:
        return weighting.costs or Costs.from_table(
            {truth: {call: int(call != truth) for call in self.classes} for truth in self.classes}
        )
