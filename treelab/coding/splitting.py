"""Exercises on impurity and the search for a split."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from random import Random
from typing import Any

from treelab.coding.exercise import Exercise
from treelab.hand.impurity import entropy, error_rate, gain, gini

Counts = list[int]


def tiny_nodes(classes: int = 2, most: int = 3) -> list[Counts]:
    """Every node with up to `most` rows of each class."""
    return [list(node) for node in product(range(most + 1), repeat=classes) if any(node)]


def draw_node(rng: Random, classes: int = 2) -> Counts:
    """A common class, then rarer ones."""
    return [rng.randint(1, 200), *(rng.randint(0, 30) for _ in range(classes - 1))]


def _cuts(x: list[float], y: list[int]) -> Iterator[tuple[float, float, Counts, Counts]]:
    """Each pair of neighbouring values, with the counts on either side of it."""
    for low, high in pairwise(sorted(set(x))):
        left, right = [0, 0], [0, 0]
        for value, label in zip(x, y, strict=True):
            (left if value <= low else right)[label] += 1
        yield low, high, left, right


def _gain(left: Counts, right: Counts) -> Any:
    return gain([left, right])


def _parent(left: Counts, right: Counts) -> Counts:
    return [a + b for a, b in zip(left, right, strict=True)]


def _unweighted(left: Counts, right: Counts) -> Any:
    return gini(_parent(left, right)) - (gini(left) + gini(right)) / 2


def _best(
    x: list[float], y: list[int], score: Any = _gain, place: float = 0.5, among: slice = slice(None)
) -> float:
    cuts = list(_cuts(x, y))[among]
    low, high, *_ = max(cuts, key=lambda cut: score(*cut[2:]))
    return low + place * (high - low)


def _best_between_rows(x: list[float], y: list[int]) -> float:
    """The mistake of cutting after each row, in the order given."""
    after = int(_best(list(range(len(x))), y))
    return (x[after] + x[after + 1]) / 2


def _best_through_ties(x: list[float], y: list[int]) -> float:
    x, y = map(list, zip(*sorted(zip(x, y, strict=True)), strict=True))
    return _best_between_rows(x, y)


def _has_one_best(x: list[float], y: list[int]) -> bool:
    """Between tied cuts, rounding noise would choose."""
    gains = [_gain(left, right) for *_, left, right in _cuts(x, y)]
    return any(gains) and gains.count(max(gains)) == 1


def _tiny_columns() -> Iterator[tuple[list[int], list[int]]]:
    for x in ([1, 2], [1, 2, 3], [3, 1, 2], [1, 1, 2], [1, 2, 2], [1, 2, 2, 3], [1, 2, 4, 7, 8]):
        for y in product([0, 1], repeat=len(x)):
            yield x, list(y)


def _draw_column(rng: Random) -> tuple[list[int], list[int]]:
    rows = rng.randint(4, 16)
    x = [rng.randint(-3, 12) for _ in range(rows)]
    return x, [int(rng.random() < 0.35) for _ in x]


ANY_CLASSES = "A node may hold more than two classes. Sum over all of them."
NODES: dict[str, Any] = {
    "traps": {
        ANY_CLASSES: lambda counts: len(counts) > 2,
        "It fails only where a class has no rows.": lambda counts: 0 in counts,
    },
    "returns": "one number",
    "small": lambda: ([node] for node in tiny_nodes() + tiny_nodes(3, 2)),
    "draw": lambda rng: [draw_node(rng, rng.randint(2, 5))],
}
LOG_OF_0 = "A class with no rows has no logarithm. Skip it: 0 * log(0) counts as 0."

EXERCISES = [
    Exercise(
        "gini",
        solve=lambda counts: gini(counts),
        mistakes={
            "That is the chance that two draws agree. Take it from 1.": lambda c: 1 - gini(c),
            "Divide each count by the total before squaring.": lambda c: 1 - sum(n * n for n in c),
            "Square each proportion. Unsquared, they always add up to 1.": lambda c: 0,
            "That is half of it: with two classes, Gini is 2p(1 - p).": lambda c: gini(c) / 2,
            "That is the error rate. Gini uses every class's proportion.": error_rate,
            "Only the first class is counted. Is `return` inside your loop?": lambda c: (
                1 - (c[0] / sum(c)) ** 2
            ),
            "Only the last class is counted. Add to a running total.": lambda c: (
                1 - (c[-1] / sum(c)) ** 2
            ),
        },
        errors={"ValueError": ANY_CLASSES},
        **NODES,
    ),
    Exercise(
        "entropy",
        solve=lambda counts: entropy(counts),
        mistakes={
            "That is in nats. For bits, use log2.": lambda c: entropy(c, base=math.e),
            "That is in base 10. For bits, use log2.": lambda c: entropy(c, base=10),
            "The logarithm of a proportion is negative: the sum needs a minus sign.": lambda c: (
                -entropy(c)
            ),
            "Multiply each logarithm by its proportion.": lambda c: (
                -sum(math.log2(n / sum(c)) for n in c if n)
            ),
            "One empty class does not make a node pure. Skip only that class.": lambda c: (
                entropy(c) * all(c)
            ),
        },
        errors={"ValueError": LOG_OF_0, "nan": LOG_OF_0},
        **NODES,
    ),
    Exercise(
        "gain",
        "one number",
        solve=_gain,
        small=lambda: product(tiny_nodes(most=2), repeat=2),
        draw=lambda rng: (draw_node(rng), draw_node(rng)),
        mistakes={
            "Weight each child by its share of the rows, not by a half.": _unweighted,
            "Weight each child by its share of the rows before you subtract.": lambda a, b: (
                gini(_parent(a, b)) - gini(a) - gini(b)
            ),
            "That is the children's impurity. Take it from the parent's.": lambda a, b: (
                gini(_parent(a, b)) - _gain(a, b)
            ),
            "The sign is reversed: it is parent minus children.": lambda a, b: -_gain(a, b),
            "`left + right` joins two lists. Add the counts class by class.": lambda a, b: (
                gini(a + b) - gini(_parent(a, b)) + _gain(a, b)
            ),
            "That is the gain times the rows. Divide by the parent's size.": lambda a, b: (
                _gain(a, b) * sum(a + b)
            ),
        },
    ),
    Exercise(
        "best_split",
        "the cut, as one number",
        solve=lambda x, y: _best(x, y),
        small=_tiny_columns,
        draw=_draw_column,
        fair=_has_one_best,
        mistakes={
            "Cut halfway between two neighbouring values, not at the lower.": lambda x, y: _best(
                x, y, place=0
            ),
            "Cut halfway between two neighbouring values, not at the higher.": lambda x, y: _best(
                x, y, place=1
            ),
            "That is the worst cut. Keep the largest gain.": lambda x, y: _best(
                x, y, lambda a, b: -_gain(a, b)
            ),
            "Weight each side by its share of the rows.": lambda x, y: _best(x, y, _unweighted),
            "That is the gain. Return the cut that achieves it.": lambda x, y: max(
                _gain(*cut[2:]) for cut in _cuts(x, y)
            ),
            "The rows arrive in any order. Sort the values first.": _best_between_rows,
            "No cut can part equal values. Cut only between distinct ones.": _best_through_ties,
            "Sorting x alone parts each value from its label.": lambda x, y: _best(sorted(x), y),
            "That is always the first cut. Is `return` inside your loop?": lambda x, y: _best(
                x, y, among=slice(1)
            ),
            "That is always the last cut. Update your best gain as well.": lambda x, y: _best(
                x, y, among=slice(-1, None)
            ),
            "Your loop stops one short, and never tries the last cut.": lambda x, y: _best(
                x, y, among=slice(-1)
            ),
        },
        traps={
            "It fails only where x has repeats. No cut can part equal values.": lambda x, y: (
                len(set(x)) < len(x)
            ),
            "It fails only where x is out of order.": lambda x, y: x != sorted(x),
        },
        errors={"ZeroDivisionError": "One side has no rows. Cut only between distinct values."},
    ),
]
