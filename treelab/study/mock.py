"""Sit a timed mock exam, and review it. The notebook and the terminal both drive it."""

import math
import re
import secrets
import time
from pathlib import Path
from random import Random
from typing import Any

from treelab.hand import inputs
from treelab.questions import TOPICS, Mark
from treelab.study import history, syllabus
from treelab.study.history import Attempt
from treelab.study.paper import Paper, set_questions
from treelab.study.showing import Interactive
from treelab.study.text import as_text

MINUTES_EACH = 4
MOST_QUESTIONS = 100
MOST_MINUTES = 24 * 60


class Result:
    """A marked paper: `.score`, `.marks` (None where blank), and a table by topic."""

    def __init__(self, paper: Paper, answers: list[str | None]) -> None:
        self.paper, self.answers = paper, answers
        self.marks: list[Mark | None] = [
            question.mark(answer) if answer else None
            for question, answer in zip(paper.questions, answers, strict=True)
        ]
        self.score = sum(map(bool, self.marks))
        self.notice = ""  # why progress was not saved, if it was not

    def verdict(self, index: int) -> str:
        """In plain text, what was chosen for one question and the mistake behind it."""
        mark = self.marks[index]
        if mark is None:
            return "Not answered."
        if mark.correct or mark.mistake:
            return f"You chose {self.answers[index]}. {mark.feedback}"
        return f"You chose {self.answers[index]}. Not right."

    @property
    def markdown(self) -> str:
        """The score, then the score and the questions missed in each topic."""
        lines = [f"**{self.paper.title}: {self.score} of {len(self.marks)}**", ""]
        lines += ["| Topic | Score | Questions to review |", "|---|---|---|"]
        for topic, title in TOPICS.items():
            if asked := [i for i, q in enumerate(self.paper.questions) if q.topic == topic]:
                missed = [str(i + 1) for i in asked if not self.marks[i]]
                score = f"{len(asked) - len(missed)} of {len(asked)}"
                lines.append(f"| {title} | {score} | {', '.join(missed)} |")
        return "\n".join(lines)

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return as_text(self.markdown)


class Mock(Interactive):
    """One sitting of a `paper`. Nothing is marked until `finish`."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.questions = paper.questions
        self.answers: list[str | None] = [None] * len(paper.questions)
        self.result: Result | None = None
        self._deadline: float | None = None

    def start(self) -> None:
        """Start the clock, unless it is running."""
        if self._deadline is None:
            self._deadline = time.monotonic() + 60 * self.paper.minutes

    @property
    def seconds_left(self) -> float:
        """Time remaining, which is all of it before the start."""
        if self._deadline is None:
            return 60 * self.paper.minutes
        return max(0, self._deadline - time.monotonic())

    @property
    def clock(self) -> str:
        """Time remaining, as minutes:seconds."""
        return "{}:{:02d}".format(*divmod(math.ceil(self.seconds_left), 60))

    @property
    def unanswered(self) -> str:
        """A sentence that names the questions left blank."""
        blank = [str(n) for n, answer in enumerate(self.answers, 1) if not answer]
        if not blank:
            return "Every question is answered."
        return f"Unanswered: question{'s' * (len(blank) > 1)} {', '.join(blank)}."

    @property
    def is_open(self) -> bool:
        """Whether answers are still accepted."""
        return self.result is None and self.seconds_left > 0

    def answer(self, number: int, letter: str) -> None:
        """Answer question `number`, counting from 1. A later answer replaces it."""
        self.start()
        if not self.is_open:
            raise ValueError("This mock is over, so that answer does not count.")
        if number not in range(1, len(self.questions) + 1):
            raise ValueError(f"The questions run from 1 to {len(self.questions)}; got {number!r}.")
        reading = self.questions[number - 1].read(letter)
        if not reading.readable:
            raise ValueError(reading.shown)
        self.answers[number - 1] = str(reading.value)

    def finish(self) -> Result:
        """Mark the paper, and add the questions that were answered to your progress."""
        if self.result is None:
            self.result = Result(self.paper, self.answers)
            marked = zip(self.questions, self.result.marks, strict=True)
            attempts = [Attempt.at(question, mark) for question, mark in marked if mark is not None]
            try:
                if attempts:
                    history.record(attempts)
            except ValueError as error:  # the review matters more than the record
                self.result.notice = f"Progress was not saved. {error}"
        return self.result

    def mark(self, letters: str, code: str | None = None) -> Result:
        """Mark a sitting on paper from its letters, such as "BDA-C". A dash is a blank.

        The `code` on the printed key makes sure that this is the paper that was sat.
        """
        if code is not None and str(code).lower() != self.paper.code:
            raise ValueError(
                f"Code {code} is not this paper's. Check the exam, seed and number of questions. "
                "If they are right, another version of treelab printed it: use the printed key."
            )
        if self.result is not None:
            raise ValueError("This mock is already marked. Call tl.exam again for a new sitting.")
        given = re.sub(r"[\s,]", "", "".join(letters)).upper()
        if not re.fullmatch(f"[A-E-]{{{len(self.questions)}}}", given):
            raise ValueError(
                f"Give {len(self.questions)} answers, each a letter from A to E or a dash for a "
                f"blank; got {len(given)}: {given[: 2 * MOST_QUESTIONS]!r}."
            )
        self.answers = [None if letter == "-" else letter for letter in given]
        return self.finish()

    def save(self, path: str | Path, overwrite: bool = False) -> tuple[Path, Path]:
        """Write the paper to `path`, and its key beside it, as pages to print from a browser."""
        from treelab.study import printing

        paper = Path(path).expanduser()
        if paper.suffix.lower() not in (".html", ".htm"):
            raise ValueError(
                f"The paper is a web page, so name it like paper.html; got {str(path)!r}. "
                "For a PDF, print that page from a browser."
            )
        key = paper.with_stem(f"{paper.stem}-key")
        pages = {paper: printing.paper_page(self.paper), key: printing.key_page(self.paper)}
        for file in pages:
            if file.exists() and not overwrite:
                raise ValueError(
                    f"{file} already exists. Choose another name, or replace it with "
                    "--overwrite (overwrite=True in Python)."
                )
        paper.parent.mkdir(parents=True, exist_ok=True)
        for file, page in pages.items():
            file.write_text(page, encoding="utf-8")
        return paper, key

    def _preview(self) -> str:
        title = f"**{syllabus.blueprint(self.paper.exam).title} mock exam**"
        return f"{title}\n\n{self.paper.rubric}\n\nRun this cell, then press Start."

    def _widget(self) -> Any:
        from treelab.study.mock_view import MockView

        return MockView(self).box


def exam(
    name: str = "course",
    seed: int | None = None,
    *,
    questions: int = 20,
    minutes: float | None = None,
) -> Mock:
    """A timed five-choice mock, weighted for "course", "srm" or "mas-ii", then its review.

    The `seed` is the paper's number. Time allowed is four minutes a question, or `minutes`.

    >>> mock = exam("srm", seed=7, questions=10)
    >>> len(mock.questions), mock.clock
    (10, '40:00')
    """
    blueprint = syllabus.blueprint(name)
    name = str(name).strip().lower()
    if questions not in range(1, MOST_QUESTIONS + 1):
        raise ValueError(f"questions must be from 1 to {MOST_QUESTIONS}; got {questions!r}.")
    allowed = MINUTES_EACH * questions if minutes is None else inputs.exact(minutes, "minutes")
    if not 0 < allowed <= MOST_MINUTES:
        raise ValueError(f"minutes must be above 0 and at most {MOST_MINUTES}; got {minutes!r}.")
    seed = syllabus.checked_seed(seed)
    seed = secrets.randbelow(10**4) if seed is None else seed
    drawn = set_questions(blueprint, int(questions), Random(f"{name}/{seed}"))
    return Mock(Paper(name, seed, float(allowed), drawn))
