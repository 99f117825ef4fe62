"""Working for thresholds, decisions, node risk and cost reduction."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from treelab.explain.impurity import bracket
from treelab.explain.markup import factor, number, result, rounded, text
from treelab.explain.working import Working
from treelab.hand import decisions as hand
from treelab.hand.costs import Costs
from treelab.hand.inputs import ByClass, Label

RISK = r"R = \min_a \sum_k n_k \, L(a, k)"


def threshold(costs: Costs) -> Working:
    """Work out the probability above which calling positive is cheaper."""
    value = hand.threshold(costs)
    negative, positive = map(text, costs.labels)
    fp, fn = costs.fp - costs.tn, costs.fn - costs.tp
    steps = [("Formula", r"$t = \frac{C_{FP}}{C_{FP} + C_{FN}}$")]
    if costs.tp or costs.tn:
        extra = (
            f"$C_{{FP}} = {number(costs.fp)} - {factor(costs.tn)} = {number(fp)}$ and "
            f"$C_{{FN}} = {number(costs.fn)} - {factor(costs.tp)} = {number(fn)}$"
        )
        steps.append(("What each mistake adds to the cost of the right call", extra))
    even = hand.expected_costs(value, costs)[costs.labels[0]]
    steps += [
        (
            "Numbers in",
            rf"$t = \frac{{{number(fp)}}}{{{number(fp)} + {number(fn)}}} = {result(value)}$",
        ),
        (
            "Conclusion",
            f"Call {positive} when its probability is above {rounded(value)}; "
            f"at or below that, call {negative}.",
        ),
        ("Check", f"At the threshold both calls have the same expected cost, ${result(even)}$."),
    ]
    return Working("Cost threshold", steps, value)


def decide(probability: Any, costs: Costs) -> Working:
    """Work out the call with the least expected cost."""
    chances = hand.read_probabilities(probability, costs)
    decision = hand.cheapest(chances, costs)
    steps = [
        ("Formula", r"The expected cost of call $a$ is $\sum_k p_k \, L(a, k)$; take the least."),
        *call_steps(chances, costs),
        ("Conclusion", verdict(decision)),
        ("Check", _check(chances, costs)),
    ]
    return Working("Least expected cost", steps, decision)


def expected_costs(probability: Any, costs: Costs) -> Working:
    """Work out the expected cost of each call."""
    working = decide(probability, costs)
    return Working("Expected costs", working.steps, working.value.expected_costs)


def risk(counts: ByClass, costs: Costs) -> Working:
    """Work out the cost of a node under its cheapest label."""
    node = hand.read_node(counts, costs)
    value = hand.risk(node, costs)
    steps = [
        ("Formula", f"${RISK}$: cost each label $a$ for the whole node, and take the least."),
        *call_steps(node, costs),
        ("Conclusion", f"{verdict(hand.cheapest(node, costs))} The risk is ${result(value)}$."),
        ("Check", _check(node, costs)),
    ]
    return Working(f"Risk of {bracket(node.values())}", steps, value)


def cost_reduction(children: Iterable[ByClass], costs: Costs) -> Working:
    """Work out how much a split lowers the risk."""
    parent, nodes = hand.read_split(children, costs)
    value = hand.cost_reduction(nodes, costs)
    steps = [("Formula", rf"$\Delta R = R_\text{{parent}} - \sum_c R_c$, where ${RISK}$")]
    names = ["Parent", *(f"Child {place + 1}" for place in range(len(nodes)))]
    risks = []
    for name, node in zip(names, [parent, *nodes], strict=True):
        decision = hand.cheapest(node, costs)
        risks.append(decision.expected_costs[decision.label])
        calls = "; ".join(
            f"{call.lower()[0]}{call[1:]}, {c}" for call, c in call_steps(node, costs)
        )
        label = text(decision.label) + (" (a tie)" if decision.tie else "")
        line = f"{calls}. Label {label}, risk ${number(risks[-1])}$."
        steps.append((f"{name} {bracket(node.values())}", line))
    after = " + ".join(map(factor, risks[1:]))
    if value:
        conclusion = f"The split saves ${number(value)}$, because a child takes another label."
    else:
        conclusion = "The split saves nothing: no child does better than with the parent's label."
    steps += [
        ("Reduction", rf"$\Delta R = {number(risks[0])} - ({after}) = {result(value)}$"),
        ("Conclusion", conclusion),
        (
            "Check",
            f"Keeping the parent's label in every child would cost ${number(risks[0])}$ again, "
            "so a reduction is never negative.",
        ),
    ]
    return Working("Cost reduction", steps, value)


def call_steps(amounts: Mapping[Label, Fraction], costs: Costs) -> list[tuple[str, str]]:
    """One step for each call: every count or probability, times what that call costs it."""
    loss = costs.matrix(list(amounts))
    steps = []
    for call, (label, total) in enumerate(hand.cheapest(amounts, costs).expected_costs.items()):
        terms = [
            rf"{number(amount)} \times {factor(row[call])}"
            for amount, row in zip(amounts.values(), loss, strict=True)
            if row[call]
        ]
        sums = f"{' + '.join(terms)} = " if terms else ""
        steps.append((f"Call {text(label)}", f"${sums}{result(total)}$"))
    return steps


def verdict(decision: hand.Decision) -> str:
    """The decision in a sentence, with any tie reported."""
    label = text(decision.label)
    if decision.tie:
        return f"The cheapest calls tie. A tie goes to the negative (else first) class: {label}."
    return f"Call {label}: it costs least."


def _check(amounts: Mapping[Label, Fraction], costs: Costs) -> str:
    positive = costs.positive_among(list(amounts))
    if len(amounts) == 2 and positive is not None:
        p, cut = amounts[positive] / sum(amounts.values()), hand.threshold(costs)
        side = "above" if p > cut else "below" if p < cut else "exactly on"
        return (
            f"The threshold agrees: the probability of {text(positive)}, ${number(p)}$, "
            f"is {side} the threshold ${result(cut)}$."
        )
    ranked = sorted(hand.cheapest(amounts, costs).expected_costs.values())
    return "From cheapest to dearest: $" + r" \le ".join(map(number, ranked)) + "$."
