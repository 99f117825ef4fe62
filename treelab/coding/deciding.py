"""Exercises on costs, priors and class weights."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from treelab.coding.exercise import Exercise, Function
from treelab.coding.splitting import Counts, draw_node, tiny_nodes
from treelab.hand.costs import Costs
from treelab.hand.decisions import cost_reduction, decide, risk
from treelab.hand.priors import adjust_prior

TINY_COSTS = [(1, 1), (1, 3), (3, 1), (2, 6)]
SWAPPED = "The costs are swapped: fp is paid for a false alarm, and fn for a missed positive."


def _swapped(solve: Function) -> Function:
    """`solve`, with its last two arguments confused."""
    return lambda *given: solve(*given[:-2], given[-1], given[-2])


def _draw_costs(rng: Random) -> tuple[int, int]:
    return rng.randint(1, 9), rng.randint(1, 40)


def _total_cost(truth: list[int], calls: list[int], fp: int, fn: int) -> int:
    rows = list(zip(truth, calls, strict=True))
    return fp * rows.count((0, 1)) + fn * rows.count((1, 0))


def _tiny_calls() -> Iterator[tuple[Any, ...]]:
    for rows in (1, 2):
        for truth, calls in product(product([0, 1], repeat=rows), repeat=2):
            yield list(truth), list(calls), 2, 5


def _draw_calls(rng: Random) -> tuple[Any, ...]:
    rows = rng.randint(3, 12)
    return rng.choices([0, 1], k=rows), rng.choices([0, 1], k=rows), *_draw_costs(rng)


def _flag(p: float, fp: int, fn: int) -> bool:
    return decide(p, Costs(fp=fp, fn=fn)).label == "P"


def _is_tie(p: float, fp: int, fn: int) -> bool:
    return decide(p, Costs(fp=fp, fn=fn)).tie


def _adjust_prior(p: float, sample_prior: float, target_prior: float) -> Any:
    return adjust_prior(p, sample_prior, target_prior)


def _odds(p: Any) -> Any:
    return p / (1 - p)


def _weighted_share(counts: Counts, weights: list[int]) -> Fraction:
    return Fraction(counts[1] * weights[1], counts[0] * weights[0] + counts[1] * weights[1])


def _risk(counts: Counts, fp: int, fn: int) -> Fraction:
    return risk(counts, Costs(fp=fp, fn=fn))


def _reduction(left: Counts, right: Counts, fp: int, fn: int) -> Fraction:
    return cost_reduction([left, right], Costs(fp=fp, fn=fn))


def _children_risk(left: Counts, right: Counts, fp: int, fn: int) -> Fraction:
    return _risk(left, fp, fn) + _risk(right, fp, fn)


def _weighted_twice(left: Counts, right: Counts, fp: int, fn: int) -> Fraction:
    parent = _reduction(left, right, fp, fn) + _children_risk(left, right, fp, fn)
    return parent - sum(sum(node) * _risk(node, fp, fn) for node in (left, right)) / Fraction(
        sum(left + right)
    )


EXERCISES = [
    Exercise(
        "total_cost",
        "one number",
        solve=_total_cost,
        small=_tiny_calls,
        draw=_draw_calls,
        mistakes={
            SWAPPED: _swapped(_total_cost),
            "That counts the errors. Give each its cost.": lambda t, c, fp, fn: _total_cost(
                t, c, 1, 1
            ),
            "That is the cost per row. Return the total.": lambda t, c, fp, fn: (
                _total_cost(t, c, fp, fn) / len(t)
            ),
            "A correct call costs nothing: only false alarms pay fp.": lambda t, c, fp, fn: (
                fp * sum(c) + _total_cost(t, c, 0, fn)
            ),
            "Only the first row is counted. Is `return` inside your loop?": lambda t, c, fp, fn: (
                _total_cost(t[:1], c[:1], fp, fn)
            ),
        },
    ),
    Exercise(
        "flag",
        "True or False",
        solve=_flag,
        small=lambda: ((p, *costs) for p in (0, 0.25, 0.5, 0.75, 1) for costs in TINY_COSTS),
        draw=lambda rng: (rng.randint(1, 70) / 100, *_draw_costs(rng)),
        # Only quarters are exact in binary; at any other tie, rounding noise would choose.
        fair=lambda p, fp, fn: (4 * p) % 1 == 0 or not _is_tie(p, fp, fn),
        mistakes={
            "When both calls cost the same, do not flag.": lambda p, fp, fn: (
                _flag(p, fp, fn) or _is_tie(p, fp, fn)
            ),
            SWAPPED: _swapped(_flag),
            "A half is the threshold only when the costs are equal.": lambda p, fp, fn: p > 0.5,
            "fp / fn is the break-even odds. Compare like with like.": lambda p, fp, fn: (
                p > fp / fn
            ),
            "That is backwards: flag when flagging costs less.": lambda p, fp, fn: (
                not _flag(p, fp, fn)
            ),
        },
        errors={"ZeroDivisionError": "The odds are infinite at p = 1. Compare expected costs."},
    ),
    Exercise(
        "adjust_prior",
        "one probability",
        solve=_adjust_prior,
        small=lambda: product([0, 0.2, 0.5, 1], [0.2, 0.5], [0.1, 0.2, 0.5]),
        draw=lambda rng: [rng.randint(1, most) / 100 for most in (99, 70, 60)],
        mistakes={
            "The priors are swapped: multiply by target over sample.": _swapped(_adjust_prior),
            "Reweight the negatives too, then make the two add up to 1.": lambda p, s, t: p * t / s,
            "The negatives need a factor too: (1 - target) / (1 - sample).": lambda p, s, t: (
                p * t / s / (p * t / s + 1 - p)
            ),
            "Those are odds. Convert them with odds / (1 + odds).": lambda p, s, t: _odds(
                _adjust_prior(p, s, t)
            ),
            "That holds only for a half-and-half sample. Use sample_prior.": lambda p, s, t: (
                _adjust_prior(p, 0.5, t)
            ),
        },
        errors=dict.fromkeys(
            ["ZeroDivisionError", "nan"],
            "A pure leaf has infinite odds. Return 1 there, or reweight p and 1 - p instead.",
        ),
    ),
    Exercise(
        "weighted_share",
        "one number",
        solve=_weighted_share,
        small=lambda: product(tiny_nodes(most=2), [[1, 1], [1, 3], [2, 3]]),
        draw=lambda rng: (draw_node(rng), list(_draw_costs(rng))),
        mistakes={
            "The weights are not used.": lambda c, w: c[1] / sum(c),
            "Divide by the total weight, not by the rows.": lambda c, w: c[1] * w[1] / sum(c),
            "That is the negatives' share.": lambda c, w: 1 - _weighted_share(c, w),
            "Each weight is on the wrong class.": lambda c, w: _weighted_share(c, w[::-1]),
            "The negatives have a weight too.": lambda c, w: _weighted_share(c, [1, w[1]]),
        },
    ),
    Exercise(
        "risk",
        "one number",
        solve=_risk,
        small=lambda: ((node, *costs) for node in tiny_nodes(most=2) for costs in TINY_COSTS),
        draw=lambda rng: (draw_node(rng), *_draw_costs(rng)),
        mistakes={
            SWAPPED: _swapped(_risk),
            "That is the majority label's cost. Take the cheaper label.": lambda c, fp, fn: (
                c[0] * fp if c[1] > c[0] else c[1] * fn
            ),
            "A node takes one label, so it pays for one kind of error.": lambda c, fp, fn: (
                c[0] * fp + c[1] * fn
            ),
            "That is the dearer label. Take the cheaper.": lambda c, fp, fn: max(
                c[0] * fp, c[1] * fn
            ),
            "That is the cost per row. Return the total.": lambda c, fp, fn: (
                _risk(c, fp, fn) / sum(c)
            ),
        },
    ),
    Exercise(
        "cost_reduction",
        "one number",
        solve=_reduction,
        small=lambda: ((*split, 1, 3) for split in product(tiny_nodes(most=2), repeat=2)),
        draw=lambda rng: (draw_node(rng), draw_node(rng)[::-1], *_draw_costs(rng)),
        mistakes={
            SWAPPED: _swapped(_reduction),
            "Risks are totals already. Add them without weights.": _weighted_twice,
            "That is the children's risk. Take it from the parent's.": _children_risk,
            "The sign is reversed: it is parent minus children.": lambda a, b, fp, fn: (
                -_reduction(a, b, fp, fn)
            ),
            "The parent takes one label. Add up its counts first.": lambda a, b, fp, fn: 0,
            "`left + right` joins two lists. Add the counts class by class.": lambda a, b, fp, fn: (
                -_risk(b, fp, fn)
            ),
        },
    ),
]
