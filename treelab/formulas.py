"""Every formula, written once.

These are plain loops, so the same lines serve `Fraction`s in a hand calculation and
floats in the compiled split search. Callers check the input. Counts may be weighted.
"""

from collections.abc import Sequence
from math import log
from typing import Any, TypeAlias

Number: TypeAlias = Any  # a Fraction by hand, a float or an array of floats in a fitted tree

TOLERANCE = 1e-10  # floats closer than this, relative to their scale, differ only by rounding


def gini(counts: Sequence[Number]) -> Number:
    """Chance that two draws from a node, with replacement, differ in class.

    G = 1 - sum(p_k ** 2). Counting the unlike pairs gives the same number without a
    subtraction, which would lose a very rare class in floating point.

    >>> from fractions import Fraction
    >>> gini([Fraction(50), Fraction(10)])
    Fraction(5, 18)
    """
    total = unlike_pairs = 0
    for count in counts:
        unlike_pairs += count * total
        total += count
    return 2 * unlike_pairs / (total * total)


def entropy(counts: Sequence[Number]) -> float:
    """Average surprise, in nats, on learning a row's class: H = -sum(p_k * ln p_k).

    >>> entropy([5, 5]) / log(2)
    1.0
    """
    total = sum(counts)
    nats = 0.0
    for count in counts:
        share = count / total
        if share > 0:
            nats -= share * log(share)
    return nats


def error_rate(counts: Sequence[Number]) -> Number:
    """Share of a node that its majority label gets wrong: E = 1 - max(p_k).

    >>> error_rate([90, 10])
    0.1
    """
    total = sum(counts)
    return (total - max(counts)) / total


def action_cost(counts: Sequence[Number], loss: Sequence[Sequence[Number]], call: int) -> Number:
    """Cost of giving every row the label `call`: sum(n_k * loss[k][call]).

    Rows of `loss` are the truth. With probabilities for counts, this is the expected cost.

    >>> action_cost([90, 10], [[0, 1], [5, 0]], call=1)
    90
    """
    cost = 0
    for truth in range(len(counts)):
        cost = cost + counts[truth] * loss[truth][call]
    return cost


def risk(counts: Sequence[Number], loss: Sequence[Sequence[Number]]) -> Number:
    """Cost of a node under its cheapest label.

    >>> risk([90, 10], [[0, 1], [5, 0]])
    50
    """
    least = action_cost(counts, loss, 0)
    for call in range(1, len(counts)):
        least = min(least, action_cost(counts, loss, call))
    return least


def threshold(false_positive: Number, false_negative: Number) -> Number:
    """Probability at which both calls cost the same: C_FP / (C_FP + C_FN).

    >>> threshold(2, 8)
    0.2
    """
    return false_positive / (false_positive + false_negative)


def reweighted(counts: Sequence[Number], weights: Sequence[Number]) -> list[Number]:
    """Class proportions after weighting: p_k = w_k n_k / sum(w_j n_j).

    With target prior / sample prior for the weights, this is Bayes' prior adjustment.

    >>> reweighted([90, 10], [1, 9])
    [0.5, 0.5]
    """
    masses = [count * weight for count, weight in zip(counts, weights, strict=True)]
    total = sum(masses)
    return [mass / total for mass in masses]


def explained_squares(weight: Number, total: Number) -> Number:
    """What predicting the mean takes off a sum of squares: RSS = sum(y ** 2) - this.

    >>> (1 + 4 + 36) - explained_squares(weight=3, total=1 + 2 + 6)
    14.0
    """
    return total * total / weight


def poisson_deviance(claims: Number, expected: Number) -> float:
    """How badly `expected` accounts for `claims`: 2 * (y * ln(y / mu) - (y - mu)).

    >>> poisson_deviance(claims=0, expected=0.25)
    0.5
    """
    surprise = claims * log(claims / expected) if claims > 0 else 0.0
    return 2 * (surprise - (claims - expected))


def shrunk_rate(claims: Number, exposure: Number, overall_rate: Number, shrink: Number) -> Number:
    """Claim rate pulled towards the overall rate, the more so the thinner the exposure.

    (D + a) / (T + a / overall rate), with a = 1 / shrink ** 2. A shrink of 0 means no pull.

    >>> shrunk_rate(claims=0, exposure=10, overall_rate=0.1, shrink=1)
    0.05
    """
    if shrink == 0 or overall_rate == 0:
        return claims / exposure
    prior_claims = 1 / (shrink * shrink)
    return (claims + prior_claims) / (exposure + prior_claims / overall_rate)
