"""Judge a classifier from counts: confusion measures, AUC, lift and deviance."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from treelab import formulas
from treelab.hand import inputs
from treelab.hand.inputs import ByClass

# Each measure is one sum of cells over another.
MEASURES = {
    "accuracy": (("tp", "tn"), ("tp", "fp", "fn", "tn")),
    "recall": (("tp",), ("tp", "fn")),
    "specificity": (("tn",), ("tn", "fp")),
    "precision": (("tp",), ("tp", "fp")),
    "negative predictive value": (("tn",), ("tn", "fn")),
    "false positive rate": (("fp",), ("fp", "tn")),
    "F1": (("tp", "tp"), ("tp", "tp", "fp", "fn")),
}


def measure(name: str, *, tp: Any, fp: Any, fn: Any, tn: Any) -> Fraction:
    """One of `MEASURES`, from the four cells of a confusion matrix.

    >>> measure("precision", tp=8, fp=10, fn=2, tn=80)
    Fraction(4, 9)
    """
    inputs.one_of(name, "name", MEASURES)
    given = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    cells = {cell: inputs.non_negative(count, cell) for cell, count in given.items()}
    top, bottom = (sum((cells[cell] for cell in part), Fraction(0)) for part in MEASURES[name])
    if not bottom:
        empty = " and ".join(dict.fromkeys(MEASURES[name][1]))
        raise ValueError(f"{name} is undefined, because {empty} are 0. Use another measure.")
    return top / bottom


def auc(groups: Iterable[ByClass]) -> Fraction:
    """Chance that a positive outscores a negative, with a tie counting a half.

    `groups` holds the (N, P) counts at each score, highest score first.

    >>> auc([[10, 8], [80, 2]])
    Fraction(38, 45)
    """
    ranked = read_groups(groups)
    negatives, positives = map(sum, zip(*ranked, strict=True))
    return sum(pairs_won(ranked), Fraction(0)) / (negatives * positives)


def pairs_won(ranked: list[list[Fraction]]) -> list[Fraction]:
    """For each group, the (positive, negative) pairs that its positives win."""
    return [
        positives * (negatives / 2 + sum(lower[0] for lower in ranked[place + 1 :]))
        for place, (negatives, positives) in enumerate(ranked)
    ]


def lift(groups: Iterable[ByClass], top: int = 1) -> Fraction:
    """The share of positives in the first `top` groups, over their share of all the rows.

    `groups` holds (N, P) counts, highest score first.

    >>> lift([[10, 8], [80, 2]])
    Fraction(40, 9)
    """
    ranked = read_groups(groups)
    inputs.one_of(top, "top", range(1, len(ranked) + 1))
    chosen, everyone = pooled(ranked[: int(top)]), pooled(ranked)
    return (chosen[1] / sum(chosen)) / (everyone[1] / sum(everyone))


def deviance(leaves: Iterable[ByClass]) -> float:
    """Deviance of a classification tree, -2 * sum(n * ln p) over its leaves and classes.

    >>> round(deviance([[5, 5], [7, 0]]), 4)
    13.8629
    """
    return sum(2 * sum(leaf) * formulas.entropy(leaf) for leaf in read_leaves(leaves))


def pooled(nodes: Iterable[Iterable[Any]]) -> list[Any]:
    """The class counts of several nodes taken together."""
    return [sum(column) for column in zip(*nodes, strict=True)]


def read_leaves(leaves: Iterable[ByClass]) -> list[list[Fraction]]:
    """Checked class counts of one or more leaves."""
    return [list(inputs.node_counts(leaf).values()) for leaf in _listed(leaves, "leaves")]


def read_groups(groups: Iterable[ByClass]) -> list[list[Fraction]]:
    """Checked (N, P) counts, among which both classes appear."""
    nodes = [inputs.node_counts(group, ["N", "P"]) for group in _listed(groups, "groups")]
    if any(len(node) != 2 for node in nodes):
        raise ValueError("groups needs exactly two classes in each group, such as [80, 2].")
    ranked = [[node[k] for k in inputs.negative_first(list(node), "groups")] for node in nodes]
    if not all(pooled(ranked)):
        raise ValueError("groups holds only one class. Ranking needs a negative and a positive.")
    return ranked


def _listed(nodes: Any, name: str) -> list[ByClass]:
    listed = list(nodes) if inputs.is_collection(nodes) else []
    if not listed or not all(map(inputs.is_collection, listed)):
        raise ValueError(f"{name} needs a list of class counts, such as [[10, 8], [80, 2]].")
    return listed
