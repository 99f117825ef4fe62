"""Working for Gini, entropy, error rate and the gain of a split."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from treelab.explain.markup import number, ratio, result, rounded, text
from treelab.explain.working import Working
from treelab.hand import impurity as hand
from treelab.hand import inputs
from treelab.hand.inputs import ByClass, Label

NAMES = {"gini": "Gini impurity", "entropy": "entropy", "error": "error rate"}
SYMBOLS = {"gini": "G", "entropy": "H", "error": "E"}


def gini(counts: ByClass, weights: ByClass | None = None) -> Working:
    """Work out the Gini impurity of a node."""
    return _node(counts, weights, "gini", 2)


def entropy(counts: ByClass, weights: ByClass | None = None, base: Any = 2) -> Working:
    """Work out the entropy of a node."""
    return _node(counts, weights, "entropy", base)


def error_rate(counts: ByClass, weights: ByClass | None = None) -> Working:
    """Work out the error rate of a node."""
    return _node(counts, weights, "error", 2)


def gain(
    children: Iterable[ByClass],
    criterion: str = "gini",
    weights: ByClass | None = None,
    base: Any = 2,
) -> Working:
    """Work out the gain of a split into two or more children."""
    counts, child_counts = inputs.split_counts(children)
    value = hand.gain(child_counts, criterion, weights, base)
    parent, nodes = hand.split_masses(child_counts, weights)
    before, symbol = hand.impurity(parent, criterion, base), SYMBOLS[criterion]
    rule = rf"\text{{gain}} = {symbol}_\text{{parent}} - \sum_c \text{{share}}_c \times {symbol}_c"
    steps = [("Formula", f"${rule}$, where ${_formula(criterion, base)}$")]
    if weights is not None:
        steps.append(_weighting(counts, weights))
    steps.append((f"Parent {bracket(parent)}", _worked(parent, criterion, base)))
    terms, after = [], 0
    for place, node in enumerate(nodes, 1):
        line = _worked(node, criterion, base) if any(node) else "empty, so its share is 0"
        steps.append((f"Child {place} {bracket(node)}", line))
        if any(node):
            inside = hand.impurity(node, criterion, base)
            terms.append(rf"{ratio(sum(node), sum(parent))} \times {number(inside)}")
            after += sum(node) * inside / sum(parent)
    if value:
        verdict = f"The split lowers the {NAMES[criterion]} by {rounded(value)}"
        verdict += f"{_unit(criterion, base)}. Among splits of this node, the largest gain wins."
    else:
        verdict = f"The split gains nothing: it leaves the {NAMES[criterion]} where it was."
    shares = " + ".join(ratio(sum(node), sum(parent)) for node in nodes)
    bounds = rf"0 \le {rounded(value)} \le {rounded(before)}"
    steps += [
        ("Children, weighted by size", f"${' + '.join(terms)} = {result(after)}$"),
        ("Gain", f"${number(before)} - {number(after)} = {result(value)}$"),
        ("Conclusion", verdict),
        (
            "Check",
            f"The shares sum to one, ${shares} = 1$, and a gain lies between 0 and the "
            f"parent's impurity: ${bounds}$.",
        ),
    ]
    return Working(f"Gain in {NAMES[criterion]}", steps, value)


def bracket(counts: Iterable[Any]) -> str:
    """Class counts as the course writes them: (90, 10)."""
    return "(" + ", ".join(f"{float(count):.10g}" for count in counts) + ")"


def _node(counts: ByClass, weights: ByClass | None, criterion: str, base: Any) -> Working:
    named = inputs.node_counts(counts)
    node = hand.masses(named, weights)
    value = hand.impurity(node, criterion, base)
    most = hand.impurity([Fraction(1)] * len(node), criterion, base)
    steps = [("Formula", f"${_formula(criterion, base)}$")]
    if weights is not None:
        steps.append(_weighting(named, weights))
    shares = zip(named, node, strict=True)
    verdict = f"The {NAMES[criterion]} is {rounded(value)}{_unit(criterion, base)}."
    steps += [
        ("Proportions", ", ".join(f"{text(k)} ${ratio(n, sum(node))}$" for k, n in shares)),
        ("Numbers in", _worked(node, criterion, base)),
        ("Conclusion", verdict if value else verdict + " The node is pure."),
        (
            "Check",
            f"It must lie between 0, for a pure node, and ${number(most)}$, "
            f"for {len(node)} classes in equal shares.",
        ),
    ]
    name = NAMES[criterion]
    return Working(f"{name[0].upper()}{name[1:]} of {bracket(named.values())}", steps, value)


def _weighting(counts: dict[Label, Fraction], weights: ByClass) -> tuple[str, str]:
    factors = inputs.for_classes(weights, "weights", list(counts))
    products = [
        rf"{text(label)} ${number(count)} \times {number(weight)} = {number(count * weight)}$"
        for (label, count), weight in zip(counts.items(), factors, strict=True)
    ]
    return "Weighted counts", ", ".join(products) + ". Everything below uses weighted counts."


def _formula(criterion: str, base: Any) -> str:
    return {
        "gini": r"G = 1 - \sum_k p_k^2",
        "entropy": rf"H = -\sum_k p_k {_log(base)} p_k",
        "error": r"E = 1 - \max_k p_k",
    }[criterion]


def _worked(node: list[Fraction], criterion: str, base: Any) -> str:
    shares = [ratio(count, sum(node)) for count in node if count]
    if criterion == "gini":
        sums = "1" + "".join(rf" - \left({share}\right)^2" for share in shares)
    elif criterion == "entropy":
        sums = " ".join(rf"- {share} {_log(base)}\left({share}\right)" for share in shares)
    else:
        sums = f"1 - {ratio(max(node), sum(node))}"
    return f"${SYMBOLS[criterion]} = {sums} = {result(hand.impurity(node, criterion, base))}$"


def _log(base: Any) -> str:
    return r"\ln" if base == math.e else rf"\log_{{{number(inputs.exact(base, 'base'))}}}"


def _unit(criterion: str, base: Any) -> str:
    return {2: " bits", math.e: " nats"}.get(base, "") if criterion == "entropy" else ""
