"""Leaves with a numeric target: means and RSS, claim rates and Poisson deviance."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from treelab import formulas
from treelab.hand import inputs


def leaf_mean(values: Iterable[Any]) -> Fraction:
    """What a regression leaf predicts: the mean of its training values.

    >>> leaf_mean([1, 2, 6])
    Fraction(3, 1)
    """
    numbers = read_values(values, "values")
    return sum(numbers, Fraction(0)) / len(numbers)


def rss(*leaves: Iterable[Any]) -> Fraction:
    """Residual sum of squares of one leaf or several, each about its own mean.

    >>> rss([1, 2, 6]), rss([1, 2], [6])
    (Fraction(14, 1), Fraction(1, 2))
    """
    total = Fraction(0)
    for leaf in leaves or [[]]:
        numbers = read_values(leaf, "each leaf")
        total += sum(y * y for y in numbers)
        total -= formulas.explained_squares(len(numbers), sum(numbers))
    return total


def poisson_rate(claims: Any, exposure: Any, overall_rate: Any = None, shrink: Any = 1) -> Fraction:
    """Claims per unit of exposure. Given `overall_rate`, it is shrunk towards that, as in rpart.

    >>> poisson_rate(3, 40), poisson_rate(0, 10, overall_rate=0.1)
    (Fraction(3, 40), Fraction(1, 20))
    """
    return formulas.shrunk_rate(
        inputs.non_negative(claims, "claims"),
        positive(exposure, "exposure"),
        0 if overall_rate is None else positive(overall_rate, "overall_rate"),
        inputs.non_negative(shrink, "shrink"),
    )


def poisson_deviance(claims: Iterable[Any], expected: Iterable[Any]) -> float:
    """The sum over rows of 2 * (y * ln(y / mu) - (y - mu)), where mu is rate times exposure.

    >>> poisson_deviance(claims=[0, 1], expected=[0.25, 1])
    0.5
    """
    return float(sum(formulas.poisson_deviance(y, mu) for y, mu in read_claims(claims, expected)))


def read_claims(claims: Iterable[Any], expected: Iterable[Any]) -> list[tuple[Fraction, Fraction]]:
    """Checked pairs of a row's claims and its expected claims."""
    counts = read_values(claims, "claims", inputs.non_negative)
    means = read_values(expected, "expected", positive)
    if len(counts) != len(means):
        raise ValueError(
            f"claims has {len(counts)} rows but expected has {len(means)}. Give both for each row."
        )
    return list(zip(counts, means, strict=True))


def read_values(
    values: Any, name: str, check: Callable[[Any, str], Fraction] = inputs.exact
) -> list[Fraction]:
    """One or more checked numbers."""
    numbers = [check(value, name) for value in values] if inputs.is_collection(values) else []
    if not numbers or isinstance(values, dict):
        raise ValueError(f"{name} needs a list of one or more numbers, such as [1, 2, 6].")
    return numbers


def positive(value: Any, name: str) -> Fraction:
    """An exact number above 0."""
    if (number := inputs.exact(value, name)) <= 0:
        raise ValueError(f"{name} must be above 0; got {value}.")
    return number
