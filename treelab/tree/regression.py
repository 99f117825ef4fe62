"""A tree that predicts a number: a mean, or a claim rate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treelab import formulas
from treelab.explain import Working
from treelab.explain.markup import number, ratio, rounded
from treelab.tree import rpart
from treelab.tree.base import Tree
from treelab.tree.splits import Array


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ValueTree(Tree):
    """A regression tree. For Poisson, a row's target is its rate and its weight its exposure."""

    weight: Array
    mean: Array
    deviance: Array  # around `mean`: the sum of squares, or the Poisson deviance
    shrink: float = 0

    @cached_property
    def values(self) -> Array:
        """What each node predicts."""
        if self.criterion != "poisson":
            return self.mean
        return formulas.shrunk_rate(self.claims, self.weight, self.mean[0], self.shrink)

    @cached_property
    def claims(self) -> Array:
        """The total of the target in each node."""
        return self.mean * self.weight

    @cached_property
    def risk(self) -> Array:
        # Deviance around a shrunk rate = deviance around the mean + that of the mean itself.
        return self.deviance + self.weight * self.losses(np.arange(len(self.mean)), self.mean)

    def losses(self, nodes: Array, truth: Array) -> Array:
        predicted = self.values[nodes]
        if self.criterion != "poisson":
            return (truth - predicted) ** 2
        losses = np.array(formulas.poisson_deviance(0, predicted))  # most rows have no claim
        losses[(truth > 0) & (predicted == 0)] = np.inf  # a claim that was called impossible
        claimed = np.flatnonzero((truth > 0) & (predicted > 0))
        pairs = truth[claimed].tolist(), predicted[claimed].tolist()
        losses[claimed] = list(map(formulas.poisson_deviance, *pairs))
        return np.maximum(losses, 0)

    def summary(self, node: int) -> str:
        held = f"{self.rows[node]} rows"
        if self.criterion == "poisson":
            held += f", {self.claims[node]:.7g} claims, exposure {self.weight[node]:.7g}"
        name = "rate" if self.criterion == "poisson" else "mean"
        return f"{held}{' ->' if self.is_leaf(node) else ';'} {name} {self.values[node]:.7g}"

    def why_label(self, node: int = 0) -> Working:
        node = self.checked(node)
        value, total, weight = self.values[node], self.claims[node], self.weight[node]
        name = "Claims over exposure" if self.criterion == "poisson" else "Total over weight"
        steps = [(name, f"${ratio(total, weight)} = {rounded(self.mean[node])}$")]
        if self.shrink and self.mean[0]:
            a, overall = number(self.shrink**-2), rounded(self.mean[0])
            sums = rf"\frac{{{number(total)} + {a}}}{{{number(weight)} + {a} / {overall}}}"
            steps.append((f"Shrunk towards the overall {overall}", f"${sums} = {rounded(value)}$"))
        return Working(f"Why node {node} predicts {rounded(value)}", steps, float(value))

    def split_working(self, node: int) -> Working:
        name = "Poisson deviance" if self.criterion == "poisson" else "sum of squares"
        before, (left, right) = self.deviance[node], self.deviance[self.grown.left[node] :][:2]
        drop = before - left - right
        sums = f"${number(before)} - ({number(left)} + {number(right)}) = {number(drop)}$"
        steps = [
            (f"Fall in the {name}", sums),
            ("Gain", f"${ratio(drop, self.weight[node])} = {rounded(drop / self.weight[node])}$"),
        ]
        return Working(f"Gain in {name}", steps, float(drop / self.weight[node]))

    @property
    def mean_response(self) -> Array:
        return self.mean

    def rpart_frame(self, nodes: list[int]) -> rpart.Frame:
        return rpart.Frame("deviance, yval", self.values[nodes], None)
