"""The `hw` of a student's notebook. It holds prompts only, so it cannot say what is right."""

import base64
import io
import json
import zlib
from typing import Any

from treelab.homework.answers import GAVE, OPENED, as_text
from treelab.homework.ids import normalise, pick
from treelab.homework.key import Homework, heading
from treelab.homework.scoring import questions
from treelab.questions.marking import Reading, read
from treelab.questions.question import Markdown

VERSION = 1
NO_ID = "Type your student ID between the quotes at the top, then run every cell again."
COMMA = 'Give one answer. If it holds a comma, put it in quotes, as in "0,25".'


def pack(homework: Homework) -> str:
    """The pool as one line of text: what each variant asks, and nothing from which to answer it."""
    pool = [
        {
            "points": item.points,
            "variants": [
                {
                    "prompt": variant.prompt,
                    "data": variant.data,
                    "form": [variant.key.form, variant.key.options, dict(variant.key.aliases)],
                }
                for variant in item.variants
            ],
        }
        for item in homework.items
    ]
    return base64.b64encode(zlib.compress(json.dumps(pool).encode(), 9)).decode("ascii")


class Paper:
    """One student's questions, and the answers that they have given so far."""

    def __init__(self, student_id: object, *, build: str, version: int, pool: str) -> None:
        if version != VERSION:
            raise ValueError("This homework was set with a newer treelab. Upgrade treelab.")
        try:
            items = json.loads(zlib.decompress(base64.b64decode(pool)))
        except (ValueError, zlib.error):
            raise ValueError(
                "This cell has been edited by accident. Undo that, or copy the cell from a fresh "
                "download of the homework. Your answers are safe."
            ) from None
        self.student_id = as_text(student_id)
        self._questions: dict[int, dict[str, Any]] = {}
        self._readings: dict[int, Reading] = {}
        if not normalise(self.student_id):
            print(NO_ID)
            return
        for number, item in enumerate(items, 1):
            variant = item["variants"][pick(build, self.student_id, number, len(item["variants"]))]
            self._questions[number] = {**variant, "points": item["points"]}
        print(OPENED.format(build=build, student_id=self.student_id))
        print("Check that ID now: a different one gets different questions.")

    def question(self, number: int) -> Markdown | None:
        """Show a question."""
        if not (question := self._find(number)):
            return None
        quotes = "" if question["form"][0] == "number" else "\n\nPut your answer in quotes."
        title = heading(number, question["points"])
        return Markdown(f"### {title}\n\n{question['prompt']}{quotes}")

    def data(self, number: int) -> Any:
        """Your own table for a question, as a pandas DataFrame."""
        import pandas as pd

        if not (question := self._find(number)):
            return pd.DataFrame()
        if not question["data"]:
            raise ValueError(f"Question {number} has no data. Check the number.")
        return pd.read_csv(io.StringIO(question["data"]))

    def answer(self, number: int, value: Any = ..., *more: Any) -> None:
        """Give an answer, and be told how it was read."""
        if not (question := self._find(number)):
            return
        texts = [text for text in map(as_text, (value, *more)) if text]
        self._readings.pop(number, None)
        if not texts:
            print(f"Question {number} has no answer yet. Replace the three dots.")
        elif len(texts) > 1:
            self._readings[number] = Reading(None, COMMA)
            print(f"Question {number}: {COMMA}")
        else:
            reading = self._readings[number] = read(texts[0], *question["form"])
            print(GAVE.format(number=number, text=texts[0]))
            print(f"Read as {reading.shown}." if reading.readable else reading.shown)

    def check(self) -> None:
        """List the questions that are blank or unreadable."""
        if not self._questions:
            print(NO_ID)
            return
        blank = [number for number in self._questions if number not in self._readings]
        unreadable = sorted(n for n, reading in self._readings.items() if not reading.readable)
        print(f"Student ID: {self.student_id}")
        if blank:
            print(f"Blank, or not yet run: {questions(blank)}.")
        for number in unreadable:
            print(f"Unreadable: question {number}. {self._readings[number].shown}")
        if not (blank or unreadable):
            print("Every question has a readable answer. That does not say which are right.")
        print("Save the notebook, then hand in the .ipynb file.")

    def _find(self, number: int) -> dict[str, Any] | None:
        if not self._questions:
            print(NO_ID)
        elif not isinstance(number, int) or number not in self._questions:
            raise ValueError(
                f"The question's number, from 1 to {len(self._questions)}, comes first in the "
                f"brackets; got {number!r}."
            )
        return self._questions.get(number)
