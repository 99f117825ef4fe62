"""A drill: ask, mark, record and move on. The notebook and the terminal both drive it."""

from collections.abc import Sequence
from random import Random
from typing import Any

from treelab import questions
from treelab.hand import inputs
from treelab.questions import Mark, Question
from treelab.questions.bank.common import result
from treelab.questions.checks import CHECKS
from treelab.questions.question import Markdown
from treelab.study import history, schedule, syllabus
from treelab.study.history import Attempt
from treelab.study.mastery import mastery, outstanding
from treelab.study.showing import Interactive
from treelab.study.writing import WrittenDrill


class Drill(Interactive):
    """Questions one after another. Only the first readable answer to each is recorded.

    The buttons call `answer`, `hint`, `working` and `next`, and so can you.
    """

    def __init__(
        self,
        title: str,
        kinds: Sequence[str] = (),
        fixed: Sequence[Question] = (),
        seed: int | None = None,
        level: int | None = None,
    ) -> None:
        self.title, self.kinds, self.seed, self.level = title, list(kinds), seed, level
        self.attempts: list[Attempt] = []  # in this drill
        self.notice = ""  # why progress is not being kept, if it is not
        self._fixed = list(fixed)
        self._shown: list[str] = []
        self._rng = Random(seed)
        self.next()

    @property
    def has_next(self) -> bool:
        """False only at the end of a fixed list of questions."""
        return bool(self._fixed or self.kinds)

    def next(self) -> Question:
        """Move to another question."""
        self.returning: Attempt | None = None  # the miss that this question brings back
        if self._fixed:
            self.question = self._fixed.pop(0)
        elif not self.kinds:
            raise ValueError("That was the last question. tl.practice() has endless new ones.")
        elif self.seed is not None and len(self.kinds) == 1:
            seed = self.seed + len(self._shown)
            self.question = questions.draw(self.kinds[0], seed, self.level or 2)
        else:
            past = self._past() if self.seed is None else []  # a seed is one drill for everyone
            self.question, self.returning = schedule.choose(
                self.kinds, past, self._shown, self._rng, self.level
            )
        self._shown.append(self.question.kind)
        self._hinted = self._recorded = False
        return self.question

    def answer(self, text: Any) -> Mark:
        """Mark an answer. One that cannot be read does not count."""
        mark = self.question.mark(text)
        if mark.readable:
            self._record(mark)
        return mark

    def hint(self) -> Markdown:
        """A nudge. A right answer after it scores a half."""
        self._hinted = True
        return Markdown(self.question.hint or "There is no hint for this one.")

    def working(self) -> Markdown:
        """The full solution. Asking before you answer counts as a miss."""
        self._record(None)
        return solution(self.question)

    @property
    def heading(self) -> str:
        """The question's number, topic and level."""
        question = self.question
        if question.level is None:
            return self.title
        parts = [f"Question {len(self._shown)}", questions.TOPICS.get(question.topic)]
        parts += [f"level {question.level}", self.returning and "one that you missed before"]
        return " | ".join(filter(None, parts))

    @property
    def standing(self) -> str:
        """The score in this drill, and mastery of the present topic."""
        score = sum(attempt.score for attempt in self.attempts)
        words = f"This drill: {score:g} of {len(self.attempts)}." if self.attempts else ""
        known = mastery(self._past(), self.question.topic)
        if known.out_of and self.question.topic in questions.TOPICS:
            words += f" {questions.TOPICS[self.question.topic]}: {known} lately, {known.status}."
        return f"{words} {self.notice}".strip()

    def _past(self) -> list[Attempt]:
        try:
            return self.attempts if self.notice else history.load()
        except ValueError as error:
            self.notice = f"Progress is not being saved. {error}"
            return self.attempts

    def _record(self, mark: Mark | None) -> None:
        if self._recorded:
            return
        self._recorded = True
        self.attempts.append(Attempt.at(self.question, mark, self._hinted))
        try:
            history.record(self.attempts[-1:])
        except ValueError as error:  # a locked-down lab machine must not stop the lesson
            self.notice = f"Progress is not being saved. {error}"

    def _preview(self) -> str:
        if self.kinds and self.seed is None:  # the first question differs on every run
            return (
                f"**Drill: {self.title}**\n\nRun this cell for as many new questions as you like. "
                "Each is marked at once, with the likely cause of a wrong answer, a hint and the "
                "full working."
            )
        return f"{self.question.prompt}\n\nRun this cell to answer here and see the working."

    def _widget(self) -> Any:
        from treelab.study.drill_view import DrillView

        return DrillView(self).box


def solution(question: Question) -> Markdown:
    """A question's answer, then its working."""
    if question.choices:
        answer = f"({question.answer}) {question.choices[question.answer]}"
    else:
        answer = question.answer if question.form == "label" else f"${result(question.answer)}$"
    return Markdown(f"**Answer:** {answer}\n\n{question.solution}")


def practice(
    what: Any = "all", seed: int | None = None, *, level: int | None = None
) -> Drill | WrittenDrill:
    """Practise, with each answer marked and each known mistake named.

    `what` is a kind ("cost-threshold"), a topic ("pruning"), a lesson (4, or its notebook's
    name), an exam ("srm"), "concepts", your "mistakes", "C1" to "C5" or all the "checks", a
    question of your own, or a list of these. "written" gives Exam PA-style tasks.

    Without a `seed`, weak topics and past mistakes come up more often. With one, everybody gets
    the same questions. `level` is 1, 2 or 3; by default it follows your results.

    >>> drill = practice("cost-threshold", seed=4)
    >>> drill.question == questions.draw("cost-threshold", seed=4)
    True
    """
    if level is not None:
        inputs.one_of(level, "level", questions.LEVELS)
    seed = syllabus.checked_seed(seed)
    wanted = list(what) if isinstance(what, list | tuple) else [what]
    titles, kinds, fixed = [], [], []
    for each in wanted if what else ["all"]:
        name = "" if isinstance(each, Question) else str(each).strip()
        if isinstance(each, Question):
            title = "Your turn"
            fixed.append(each)
        elif name.lower().startswith("written"):
            if len(wanted) > 1:
                raise ValueError(f"Written tasks are self-marked, so practise {name!r} by itself.")
            return WrittenDrill(name.lower(), seed)
        elif checks := [id for id in CHECKS if name.capitalize() in (id, "Checks")]:
            title = "Check your understanding"
            fixed += map(questions.check, checks)
        else:
            title, found = _mistakes() if name.lower() == "mistakes" else syllabus.select(name)
            kinds += found
        titles.append(title)
    return Drill(", ".join(dict.fromkeys(titles)), list(dict.fromkeys(kinds)), fixed, seed, level)


def _mistakes() -> tuple[str, list[str]]:
    missed = [miss.kind for miss in outstanding(history.load()) if miss.kind in questions.kinds()]
    return ("past mistakes", missed) if missed else syllabus.select("all")
