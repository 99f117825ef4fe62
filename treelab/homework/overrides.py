"""The instructor's own decisions, kept in a sheet that grading reads and never writes."""

import math
from pathlib import Path
from typing import NamedTuple

from treelab.hand.inputs import listing
from treelab.homework.ids import normalise
from treelab.homework.roster import whole
from treelab.tables import fold, read_cells

OVERRIDES_FILE = Path("instructor", "overrides.csv")
COLUMNS = ["id", "file", "question", "points", "reason"]


class Override(NamedTuple):
    """An `id` with a `file` says whose paper that is. `points` are for a question or the total."""

    id: str
    file: str
    question: int | None
    points: float | None
    reason: str
    where: str


def read_overrides(path: Path, n_questions: int) -> list[Override]:
    """Read the sheet, refusing any row whose meaning is in doubt."""
    table = read_cells(path, header=True)
    header = [fold(name) for name in table.header]
    unknown = [name for name in header if name not in COLUMNS]
    if unknown and set(COLUMNS) - set(header):  # a misspelt "question" would set the total
        raise ValueError(f"{path} has the column {listing(unknown)}. Use only {listing(COLUMNS)}.")
    overrides: dict[tuple[object, ...], Override] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(header, map(whole, row), strict=True))
        new = _override(cells, f"{path.name}, line {line}", n_questions)
        subject = (normalise(new.id), new.file, new.question, new.points is None)
        if (earlier := overrides.setdefault(subject, new)) is not new:
            raise ValueError(f"{new.where} overrides the same thing as {earlier.where}. Keep one.")
    return list(overrides.values())


def _override(cells: dict[str, str], where: str, n_questions: int) -> Override:
    question = fold(cells["question"]).removeprefix("q").removeprefix("total")
    if question and not (question.isdecimal() and 1 <= int(question) <= n_questions):
        raise ValueError(
            f"{where}: question is {cells['question']!r}. "
            f"Give a number from 1 to {n_questions}, or leave it blank to set the total."
        )
    points = _points(cells["points"], where) if cells["points"] else None
    if cells["points"].isdecimal() and cells["reason"].isdecimal():  # 1,5 became two cells
        raise ValueError(
            f"{where}: points is {cells['points']} and reason is {cells['reason']}. If you meant "
            f"{cells['points']}.{cells['reason']}, use a dot. Otherwise give the reason in words."
        )
    if not (cells["id"] or cells["file"]):
        raise ValueError(f"{where} does not say whom it is for. Give an id or a file.")
    if points is None and (question or not (cells["id"] and cells["file"])):
        raise ValueError(f"{where} changes nothing. Give points, or an id with a file.")
    if cells["id"] == "*" and (cells["file"] or not question):
        raise ValueError(f"{where}: with * for everyone, give a question and points, and no file.")
    number = int(question) if question else None
    return Override(cells["id"], cells["file"], number, points, cells["reason"], where)


def _points(text: str, where: str) -> float:
    try:
        points = float(text.replace(",", "."))
    except ValueError:
        points = math.nan
    if not 0 <= points < math.inf or text.startswith("+"):
        raise ValueError(f"{where}: points is {text!r}. Give the new mark itself, 0 or more.")
    return points
