"""Mark one script against one paper."""

from typing import NamedTuple

from treelab.homework.answers import Answer, Script
from treelab.homework.key import Homework, Item, Variant

UNSAVED = "Its value was not saved. Type the value in place of the dots, or run the cell and save."


class Scored(NamedTuple):
    """One answer's mark. The `verdict` is right, wrong, blank or unreadable."""

    item: Item
    variant: Variant
    given: str
    verdict: str
    points: float = 0
    mistake: str | None = None
    feedback: str = ""
    override: str | None = None  # the instructor's reason, if they set the points


def score(homework: Homework, script: Script, student_id: str) -> list[Scored]:
    """Each question's mark, on the paper that `student_id` picks."""
    return [
        _score(item, variant, script)
        for item, variant in zip(homework.items, homework.paper(student_id), strict=True)
    ]


def total(marks: list[Scored]) -> float:
    """The points in all."""
    return round(sum(mark.points for mark in marks), 4)


def questions(numbers: list[int]) -> str:
    """Question numbers for a sentence.

    >>> questions([3]), questions([1, 2, 5])
    ('question 3', 'questions 1, 2, 5')
    """
    return f"question{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def numbers_with(verdict: str, marks: list[Scored]) -> list[int]:
    """The numbers of the questions that got this verdict, unless the instructor has ruled."""
    return [mark.item.number for mark in marks if mark.verdict == verdict and mark.override is None]


def _score(item: Item, variant: Variant, script: Script) -> Scored:
    answer = script.answers.get(item.number, Answer(""))
    if not answer.text:
        return Scored(item, variant, "", "blank", feedback="No answer was given.")
    mark = variant.key.mark(answer.text)
    # A label without its quotes is code that cannot run, but what it means is plain.
    is_plain = mark.readable and "=" not in answer.text and answer.text not in script.variables
    if answer.unsaved and not is_plain:
        return Scored(item, variant, answer.text, "unreadable", feedback=UNSAVED)
    verdict = "right" if mark.correct else "wrong" if mark.readable else "unreadable"
    share = 1 if mark.correct else item.partial.get(mark.mistake or "", 0)
    points = round(item.points * share, 4)
    return Scored(item, variant, answer.text, verdict, points, mark.mistake, mark.feedback)
