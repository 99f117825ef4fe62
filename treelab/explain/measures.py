"""Working for confusion measures, AUC, lift and deviance."""

from collections.abc import Iterable
from typing import Any

from treelab.explain.impurity import bracket
from treelab.explain.markup import number, ratio, result, rounded
from treelab.explain.working import Working
from treelab.hand import measures as hand
from treelab.hand.inputs import ByClass, exact

MEANINGS = {
    "accuracy": "the share of all rows that are called correctly",
    "recall": "the share of actual positives that are found, also called sensitivity",
    "specificity": "the share of actual negatives that are left alone",
    "precision": "the share of positive calls that are right",
    "negative predictive value": "the share of negative calls that are right",
    "false positive rate": "the share of actual negatives that are flagged, or 1 - specificity",
    "F1": "the harmonic mean of precision and recall",
}


def quotient(top: Any, bottom: Any) -> str:
    r"""LaTeX for a division and its value, with the counts left uncancelled.

    >>> quotient(10, 60)
    '\\frac{10}{60} = 0.1667'
    """
    return f"{ratio(top, bottom)} = {rounded(exact(top, 'top') / exact(bottom, 'bottom'))}"


def measure(name: str, *, tp: Any, fp: Any, fn: Any, tn: Any) -> Working:
    """Work out one measure of a confusion matrix."""
    cells = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    value = hand.measure(name, **cells)

    def over(words: dict[str, str]) -> str:
        top, bottom = (" + ".join(words[cell] for cell in part) for part in hand.MEASURES[name])
        return rf"\frac{{{top}}}{{{bottom}}}"

    counts = {cell: number(exact(count, cell)) for cell, count in cells.items()}
    title = name[0].upper() + name[1:]
    steps = [
        ("Cells", ", ".join(f"${cell.upper()} = {count}$" for cell, count in counts.items())),
        ("Formula", f"${over({cell: cell.upper() for cell in cells})}$"),
        ("Numbers in", f"${over(counts)} = {result(value)}$"),
        ("Conclusion", f"{title} is {rounded(value)}: {MEANINGS[name]}."),
    ]
    return Working(title, steps, value)


def auc(groups: Iterable[ByClass]) -> Working:
    """Work out the area under the ROC curve by counting pairs."""
    ranked = hand.read_groups(groups)
    value, won = hand.auc(ranked), hand.pairs_won(ranked)
    negatives, positives = hand.pooled(ranked)
    rule = "Pair each P with each N. Count 1 if the P scores higher, and a half if they tie."
    steps = [("Formula", rule)]
    for place, (n, p) in enumerate(ranked):
        below = sum(lower[0] for lower in ranked[place + 1 :])
        pairs = rf"{number(p)} \times ({number(below)} + {ratio(n, 2)}) = {number(won[place])}"
        words = f"{number(below)} N score lower and {number(n)} tie: ${pairs}$"
        if p:
            steps.append((f"Rank {place + 1} {bracket((n, p))}", words))
    everyone = rf"{number(positives)} \times {number(negatives)}"
    steps += [
        ("Share of all pairs", rf"$\frac{{{number(sum(won))}}}{{{everyone}}} = {result(value)}$"),
        ("Conclusion", f"The AUC is {rounded(value)}. Guessing scores 0.5, and perfect order 1."),
    ]
    return Working("Area under the ROC curve", steps, value)


def lift(groups: Iterable[ByClass], top: int = 1) -> Working:
    """Work out the lift of the highest-scoring groups."""
    ranked = hand.read_groups(groups)
    value = hand.lift(ranked, top)
    chosen, everyone = hand.pooled(ranked[: int(top)]), hand.pooled(ranked)
    inside, overall = ratio(chosen[1], sum(chosen)), ratio(everyone[1], sum(everyone))
    caught, taken = ratio(chosen[1], everyone[1]), ratio(sum(chosen), sum(everyone))
    steps = [
        ("Formula", "Lift is the share of P among the rows chosen, over the share among all rows."),
        (f"Chosen {bracket(chosen)}", f"${quotient(chosen[1], sum(chosen))}$"),
        (f"All {bracket(everyone)}", f"${quotient(everyone[1], sum(everyone))}$"),
        ("Lift", rf"${inside} \div {overall} = {result(value)}$"),
        (
            "Check",
            rf"Share of P caught, over share of rows taken, agrees: ${caught} \div {taken}$.",
        ),
    ]
    return Working("Lift", steps, value)


def deviance(leaves: Iterable[ByClass]) -> Working:
    """Work out the deviance of a classification tree."""
    nodes = hand.read_leaves(leaves)
    value, parts = hand.deviance(nodes), [hand.deviance([node]) for node in nodes]
    steps = [("Formula", r"$D = -2 \sum n \ln p$, over every class in every leaf")]
    for node, part in zip(nodes, parts, strict=True):
        terms = " + ".join(rf"{number(n)} \ln({ratio(n, sum(node))})" for n in node if n)
        steps.append((f"Leaf {bracket(node)}", rf"$-2 \times ({terms}) = {result(part)}$"))
    steps.append(("Total", f"${' + '.join(map(number, parts))} = {result(value)}$"))
    return Working("Deviance", steps, value)
