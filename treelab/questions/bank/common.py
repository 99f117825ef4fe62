"""Settings, tables and class counts that many kinds share."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from treelab.explain import Working, markup
from treelab.explain.markup import number
from treelab.questions.kind import require

SETTINGS = [  # the first two suit a tree that splits on mileage
    "Each motor claim is honest (N) or fraudulent (P).",
    "Each motor policy is renewed (N) or lapsed (P).",
    "Each injury claim is settled (N) or litigated (P).",
    "Each insured loan is repaid (N) or in default (P).",
    "Each health application is accurate (N) or misstated (P).",
    "Each home policy is claim-free (N) or has a claim (P).",
]
BANDS = ("low", "medium", "high")
THREE_CLASSES = "Each claim's severity is low, medium or high."
ROUND_TOTALS = (20, 25, 40, 50, 60, 80, 100, 200)
LOGS = {2: "base-2 logarithms", math.e: "natural logarithms"}


def result(value: Any) -> str:
    r"""LaTeX for an answer. A short decimal stands alone: nobody writes a cost as 143/50.

    >>> result(Fraction(143, 50)), result(Fraction(1, 75))
    ('2.86', '\\frac{1}{75} = 0.0133')
    """
    is_short = isinstance(value, Fraction) and 10**4 % value.denominator == 0
    return number(value) if is_short else markup.result(value)


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """A Markdown table, padded so that it also lines up as plain text."""
    cells = [[_cell(value) for value in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * (width - 1) + ":" for width in widths])
    lines = [" | ".join(c.rjust(w) for c, w in zip(row, widths, strict=True)) for row in cells]
    return "\n\n" + "\n".join(f"| {line} |" for line in lines) + "\n\n"


def columns(named: dict[str, Sequence[Any]]) -> str:
    """A table from its columns."""
    return table(list(named), zip(*named.values(), strict=True))


def counts_table(noun: str, nodes: Sequence[Sequence[int]]) -> str:
    """A table of class counts, with a numbered line for each node."""
    return table(
        [noun, *labelled(nodes[0])], [[place, *node] for place, node in enumerate(nodes, 1)]
    )


def setting(rng: Random, classes: int = 2) -> str:
    """A sentence that says what the classes are."""
    return rng.choice(SETTINGS) if classes == 2 else THREE_CLASSES


def labelled(counts: Sequence[int]) -> dict[str, int]:
    """Counts by the name of their class."""
    return dict(zip(("N", "P") if len(counts) == 2 else BANDS, counts, strict=True))


def holding(counts: Sequence[int]) -> str:
    """Class counts in words: 90 N and 10 P."""
    return series(f"{count} {name}" for name, count in labelled(counts).items())


def series(items: Iterable[Any]) -> str:
    """Items as a sentence lists them: 1, 2 and 3."""
    *most, last = map(_cell, items)
    return f"{', '.join(most)} and {last}" if most else last


def described(record: dict[str, Any]) -> str:
    """A row in words: age 30 and tenure 2."""
    return series(f"{name} {_cell(value)}" for name, value in record.items())


def draw_counts(rng: Random, total: int, classes: int = 2) -> list[int]:
    """`total` rows shared at random, with every class present."""
    cuts = [0, *sorted(rng.sample(range(1, total), classes - 1)), total]
    return [high - low for low, high in zip(cuts, cuts[1:], strict=False)]


def draw_rare(rng: Random, total: int) -> list[int]:
    """(N, P) counts in which P is the smaller class."""
    rare = rng.randint(max(1, total // 20), total * 9 // 20)
    return [total - rare, rare]


def draw_children(rng: Random, parent: Sequence[int]) -> list[list[int]]:
    """The two children of a random split, neither of them tiny."""
    left = [rng.randint(0, count) for count in parent]
    require(0.1 <= sum(left) / sum(parent) <= 0.9)
    return [left, [count - taken for count, taken in zip(parent, left, strict=True)]]


def hundredths(rng: Random, low: int, high: int, step: int = 1) -> Fraction:
    """A two-decimal number from `low` to `high` hundredths."""
    return Fraction(rng.randrange(low, high + 1, step), 100)


def clear_best(scores: dict[Any, Any], margin: Any) -> Any:
    """The key with the highest score, which must lead by `margin` or the numbers are redrawn."""
    second, best = sorted(scores, key=scores.__getitem__)[-2:]
    require(scores[best] - scores[second] >= margin)
    return best


def highest(scores: dict[Any, Any]) -> Any:
    """The key with the highest score."""
    return max(scores, key=scores.__getitem__)


def extended(
    working: Working, before: Iterable[tuple[str, str]] = (), after: Iterable[tuple[str, str]] = ()
) -> Working:
    """The library's working, with a question's own steps around it."""
    return Working(working.title, [*before, *working.steps, *after], working.value)


def _cell(value: Any) -> str:
    return number(value) if isinstance(value, Fraction) else str(value)
