"""How mixed a node is, and how much a split unmixes it."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from treelab import formulas
from treelab.hand import inputs
from treelab.hand.inputs import ByClass, Label

CRITERIA = ("gini", "entropy", "error")


def gini(counts: ByClass, weights: ByClass | None = None) -> Fraction:
    """Gini impurity, 1 - sum(p_k ** 2), with optional class weights.

    >>> gini([90, 10])
    Fraction(9, 50)
    """
    return formulas.gini(masses(inputs.node_counts(counts), weights))


def entropy(counts: ByClass, weights: ByClass | None = None, base: Any = 2) -> float:
    """Entropy, -sum(p_k * log p_k): in bits, or in nats with `base=math.e`.

    >>> entropy([9990, 10], weights=[1, 999])
    1.0
    """
    return impurity(masses(inputs.node_counts(counts), weights), "entropy", base)


def error_rate(counts: ByClass, weights: ByClass | None = None) -> Fraction:
    """Share of the node outside its largest class, 1 - max(p_k).

    >>> error_rate([90, 10])
    Fraction(1, 10)
    """
    return formulas.error_rate(masses(inputs.node_counts(counts), weights))


def gain(
    children: Iterable[ByClass],
    criterion: str = "gini",
    weights: ByClass | None = None,
    base: Any = 2,
) -> Fraction | float:
    """The parent's impurity minus its children's, each weighted by its share of the parent.

    >>> gain([[40, 0], [50, 10]])
    Fraction(1, 75)
    """
    parent, nodes = split_masses(children, weights)
    before = impurity(parent, criterion, base)
    # Subtracting child by child keeps a useless split at exactly 0, even with logarithms.
    drops = [sum(node) * (before - impurity(node, criterion, base)) for node in nodes if any(node)]
    return abs(sum(drops) / sum(parent))


def impurity(node: list[Fraction], criterion: str, base: Any = 2) -> Any:
    """Impurity of checked, weighted counts under the named criterion."""
    inputs.one_of(criterion, "criterion", CRITERIA)
    if criterion == "gini":
        return formulas.gini(node)
    if criterion == "error":
        return formulas.error_rate(node)
    if inputs.exact(base, "base") <= 1:
        raise ValueError(f"base must be above 1: 2 for bits, math.e for nats; got {base}.")
    return formulas.entropy(node) / math.log(float(base))


def masses(counts: Mapping[Label, Fraction], weights: ByClass | None) -> list[Fraction]:
    """Each count times its class weight."""
    weighted = _weighted(counts, weights)
    if not any(weighted):
        raise ValueError("weights are zero for every class present. Give one a positive weight.")
    return weighted


def split_masses(
    children: Iterable[ByClass], weights: ByClass | None
) -> tuple[list[Fraction], list[list[Fraction]]]:
    """The weighted counts of a split's parent, and of each child."""
    parent, nodes = inputs.split_counts(children)
    return masses(parent, weights), [_weighted(node, weights) for node in nodes]


def _weighted(counts: Mapping[Label, Fraction], weights: ByClass | None) -> list[Fraction]:
    if weights is None:
        return list(counts.values())
    factors = inputs.for_classes(weights, "weights", list(counts))
    return [count * factor for count, factor in zip(counts.values(), factors, strict=True)]
