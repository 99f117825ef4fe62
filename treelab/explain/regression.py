"""Working for leaf means, RSS, claim rates and Poisson deviance."""

from collections.abc import Iterable
from typing import Any

from treelab.explain.impurity import bracket
from treelab.explain.markup import factor, number, ratio, result, rounded
from treelab.explain.measures import quotient
from treelab.explain.working import Working
from treelab.hand import regression as hand
from treelab.hand.inputs import exact


def leaf_mean(values: Iterable[Any]) -> Working:
    """Work out what a regression leaf predicts."""
    numbers = hand.read_values(values, "values")
    value = hand.leaf_mean(numbers)
    total = " + ".join(map(factor, numbers))
    steps = [
        ("Formula", "A leaf predicts the mean of its training rows, which makes its RSS least."),
        ("Mean", rf"$\frac{{{total}}}{{{len(numbers)}}} = {result(value)}$"),
    ]
    return Working("Leaf mean", steps, value)


def rss(*leaves: Iterable[Any]) -> Working:
    """Work out the residual sum of squares of one leaf or several."""
    nodes = [hand.read_values(leaf, "each leaf") for leaf in leaves]
    value = hand.rss(*nodes)
    steps = [("Formula", r"$\text{RSS} = \sum (y - \text{mean of its leaf})^2$")]
    for node in nodes:
        mean = hand.leaf_mean(node)
        squares = " + ".join(f"({number(y)} - {factor(mean)})^2" for y in node)
        line = f"The mean is ${number(mean)}$, and ${squares} = {result(hand.rss(node))}$"
        steps.append((f"Leaf {bracket(node)}", line))
    if len(nodes) > 1:
        parts = " + ".join(number(hand.rss(node)) for node in nodes)
        steps.append(("Total", f"${parts} = {result(value)}$. Sums of squares need no weights."))
    return Working("Residual sum of squares", steps, value)


def poisson_rate(claims: Any, exposure: Any, overall_rate: Any = None, shrink: Any = 1) -> Working:
    """Work out a leaf's claim rate, shrunk towards `overall_rate` if that is given."""
    value = hand.poisson_rate(claims, exposure, overall_rate, shrink)
    count, years, pull = (
        exact(claims, "claims"),
        exact(exposure, "exposure"),
        exact(shrink, "shrink"),
    )
    steps = [("Claims over exposure", f"${quotient(count, years)}$")]
    if overall_rate is not None and pull:
        extra, overall = 1 / pull**2, exact(overall_rate, "overall_rate")
        top, bottom = f"{number(count)} + {number(extra)}", number(years)
        bottom += rf" + {number(extra)} \div {number(overall)}"
        steps += [
            ("Claims to add", rf"$a = 1 / \text{{shrink}}^2 = {number(extra)}$"),
            ("Shrunk rate", rf"$\frac{{{top}}}{{{bottom}}} = {result(value)}$"),
            ("Check", f"It lies between the leaf's own rate and the overall {number(overall)}."),
        ]
    steps.append(("Conclusion", f"The rate is {rounded(value)} claims per unit of exposure."))
    return Working("Claim rate", steps, value)


def poisson_deviance(claims: Iterable[Any], expected: Iterable[Any]) -> Working:
    """Work out the Poisson deviance, row by row."""
    rows = hand.read_claims(claims, expected)
    parts = [hand.poisson_deviance([y], [mu]) for y, mu in rows]
    value = hand.poisson_deviance(*zip(*rows, strict=True))
    steps = [("Formula", r"$D = 2 \sum (y \ln(y / \mu) - (y - \mu))$, with $0 \ln 0 = 0$")]
    for place, ((y, mu), part) in enumerate(zip(rows, parts, strict=True), 1):
        surprise = rf"{number(y)} \ln({ratio(y, mu)})" if y else "0"
        line = rf"$2 \times ({surprise} - ({number(y)} - {number(mu)})) = {result(part)}$"
        steps.append((f"Row {place}", line))
    steps.append(("Total", f"${' + '.join(map(number, parts))} = {result(value)}$"))
    return Working("Poisson deviance", steps, value)
