"""The frozen key: every variant of every question, with all that marking and feedback need."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from treelab.homework.ids import normalise, pick
from treelab.questions.marking import Key

FORMAT, VERSION = "treelab-homework-key", 1
KEY_FILE = Path("instructor", "key.json")


@dataclass(frozen=True)
class Variant:
    """One drawing of a question. `data` is the student's own table as CSV, if there is one."""

    stem: str
    prompt: str  # the stem, then the choices or the form of the answer
    choices: dict[str, str]
    data: str
    solution: str
    key: Key

    @property
    def answer(self) -> str:
        """The right answer, with its decimals if it is a fraction."""
        return self.key.read(self.key.answer).shown


@dataclass(frozen=True)
class Item:
    """A numbered question. `partial` is the share of its points that a named mistake earns."""

    number: int
    kind: str
    lesson: str
    points: float
    partial: dict[str, float]
    variants: list[Variant]


@dataclass(frozen=True)
class Homework:
    """A built homework. `build` tells it from any other; it is public and is not a seed."""

    name: str
    title: str
    instructions: str
    build: str
    items: list[Item]

    @property
    def max_score(self) -> float:
        """The points for a perfect paper."""
        return round(sum(item.points for item in self.items), 4)

    def paper(self, student_id: object) -> list[Variant]:
        """The questions that this ID picks, in order."""
        if not normalise(student_id):
            raise ValueError("The student ID is blank. Give the ID that the student types.")
        return [
            item.variants[pick(self.build, student_id, item.number, len(item.variants))]
            for item in self.items
        ]

    def to_json(self) -> str:
        """The text of the key file."""
        items = [
            {**vars(item), "variants": [_variant_data(variant) for variant in item.variants]}
            for item in self.items
        ]
        data = {"format": FORMAT, "version": VERSION, **vars(self), "items": items}
        return json.dumps(data, indent=1) + "\n"


def load(directory: str | PathLike[str]) -> Homework:
    """The homework that was built into `directory`."""
    path = Path(directory) / KEY_FILE
    if not path.is_file():
        raise ValueError(
            f"There is no key at {path}. Give the folder that 'treelab homework build' wrote, "
            "which holds 'student' and 'instructor'."
        )
    try:
        data = json.loads(path.read_bytes())
        stated = data.pop("format"), data.pop("version")
        if stated == (FORMAT, VERSION):
            return Homework(**{**data, "items": [_item(item) for item in data["items"]]})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"{path} is damaged ({error}). Restore a copy: building again draws other questions."
        ) from None
    raise ValueError(
        f"{path} is {stated[0]} version {stated[1]}, but this treelab reads version {VERSION}. "
        "Upgrade treelab."
    )


def points_text(points: float | None) -> str:
    """Points without needless zeros, or nothing if there is no mark.

    >>> points_text(10.0), points_text(2 / 3), points_text(0), points_text(None)
    ('10', '0.6667', '0', '')
    """
    return "" if points is None else f"{points:.4f}".rstrip("0").rstrip(".")


def heading(number: int, points: float) -> str:
    """A question's number and what it is worth."""
    return f"Question {number} ({points_text(points)} point{'s' * (points != 1)})"


def _variant_data(variant: Variant) -> dict[str, Any]:
    return {**vars(variant), "key": variant.key.to_data()}


def _item(data: dict[str, Any]) -> Item:
    variants = [Variant(**{**each, "key": Key.from_data(each["key"])}) for each in data["variants"]]
    if not variants:
        raise ValueError("a question has no variants")
    return Item(**{**data, "variants": variants})
