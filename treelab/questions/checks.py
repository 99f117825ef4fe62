"""The course's five "check your understanding" questions, to be answered and marked in place."""

from fractions import Fraction
from functools import cache
from typing import Any

from treelab import explain
from treelab.explain import Working
from treelab.hand import inputs
from treelab.hand.costs import Costs
from treelab.questions.bank import common
from treelab.questions.marking import Mistake
from treelab.questions.question import Question, fixed
from treelab.questions.registry import find

CHECKS = ("C1", "C2", "C3", "C4", "C4b", "C4c", "C5")


def check(name: str) -> Question:
    """One of "C1" to "C5". "C4b" asks for C4's threshold, and "C4c" is a case that answers P.

    >>> check("C3").mark("4/7")
    Correct.
    """
    name = str(name).capitalize()
    inputs.one_of(name, "name", CHECKS)
    return _checks()[name]


def _asked(name: str, like: str, prompt: str, working: Working, **numbers: Any) -> Question:
    """A fixed question that borrows its hint and its mistakes from the kind that it is `like`."""
    case = find(like)()
    vars(case).update(numbers)
    answer = getattr(working.value, "label", working.value)
    mistakes: dict[Any, Mistake] = {}
    for slip in case.mistakes():
        if slip.answer != answer:
            mistakes.setdefault(slip.answer, slip)
    return fixed(
        prompt,
        answer,
        solution=working,
        hint=case.hint,
        mistakes=mistakes.values(),
        labels=case.labels,
        kind=name,
        topic=case.topic,
        lesson=case.lesson,
    )


@cache
def _checks() -> dict[str, Question]:
    halves, sides = [[40, 10], [40, 10]], [[25, 0], [20, 5]]
    leaf, sample, target = Fraction(1, 4), Fraction(1, 5), Fraction(1, 2)
    adjusted = explain.adjust_prior(leaf, sample, target)
    c4, c5 = Costs(fp=2, fn=6), Costs(fp=1, fn=4)
    costs = "A false positive costs 2, a false negative costs 6, and right calls cost nothing."
    tie = "The second child costs 20 under either label. Gini gains 0.02, yet the cost stays put."

    def decision(name: str, p: Fraction) -> Question:
        prompt = (
            f"{costs} The probability of P is {float(p):.2f}. "
            "Which call has the lower expected cost?"
        )
        return _asked(name, "cost-decision", prompt, explain.decide(p, c4), p=p)

    questions = [
        _asked(
            "C1",
            "gini-gain",
            "A node with (N, P) = (80, 20) splits into (40, 10) and (40, 10). "
            "What is the Gini gain?",
            explain.gain(halves),
            children=halves,
            before=Fraction(8, 25),
            gain=0,
        ),
        _asked(
            "C2",
            "gini",
            "A leaf holds 72 N and 8 P. What is its Gini impurity?",
            explain.gini([72, 8]),
            counts=[72, 8],
        ),
        _asked(
            "C3",
            "prior-adjustment",
            "P makes up 0.20 of a training sample, and a leaf's probability of P is 0.25. Sampling "
            "depended on the class alone. What is the leaf's probability where P makes up 0.50?",
            adjusted,
            p=leaf,
            sample=sample,
            target=target,
            adjusted=adjusted.value,
        ),
        decision("C4", Fraction(1, 5)),
        _asked(
            "C4b",
            "cost-threshold",
            f"{costs} Above what probability of P is it cheaper to call P?",
            explain.threshold(c4),
            costs=c4,
            cut=Fraction(1, 4),
        ),
        decision("C4c", Fraction(3, 10)),
        _asked(
            "C5",
            "cost-reduction",
            "A false positive costs 1 and a false negative costs 4. A node with (N, P) = (45, 5) "
            "splits into (25, 0) and (20, 5). By how much does the split reduce the total cost?",
            common.extended(explain.cost_reduction(sides, c5), after=[("A hidden tie", tie)]),
            costs=c5,
            parent=[45, 5],
            children=sides,
            before=20,
            saving=0,
        ),
    ]
    return {question.kind: question for question in questions}
