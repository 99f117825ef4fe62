"""The class list: a Canvas or Moodle export, or any sheet with an `id` column."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from treelab.hand.inputs import listing
from treelab.homework.ids import normalise
from treelab.homework.uploads import Sender
from treelab.tables import read_cells

# Columns, as `_heading` spells them, that may hold the ID that a student types. Likeliest first.
ID_COLUMNS = ["sisuserid", "idnumber", "studentid", "sid", "sisloginid", "id", "username"]
EMAIL_COLUMNS = ["emailaddress", "email"]
NAME_COLUMNS = ["student", "name", "fullname", "studentname"]


@dataclass(eq=False)
class Student:
    """One person. `cells` is their row of the roster, by simplified heading."""

    id: str
    name: str = ""
    cells: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)  # what each platform calls them

    @property
    def email(self) -> str:
        """As the roster spells it."""
        return _first(self.cells, EMAIL_COLUMNS)

    @property
    def ids(self) -> list[str]:
        """Every ID that is theirs, normalised."""
        given = [self.id, *(self.cells.get(name, "") for name in ID_COLUMNS + EMAIL_COLUMNS)]
        return [normal for normal in dict.fromkeys(map(normalise, given)) if normal]

    @property
    def late(self) -> bool:
        """Whether Moodle's grading worksheet says so, as in "Submitted - 2 hours late"."""
        return "moodle" in self.numbers and "late" in self.cells.get("status", "").split()


class Roster:
    """Students, found by a typed ID or by an upload's sender.

    Unless it `checks_ids`, it knows who is in the class but not what ID each should type.
    """

    def __init__(
        self, students: list[Student], checks_ids: bool = True, header: Iterable[str] = ()
    ) -> None:
        self.students, self.checks_ids, self.header = students, checks_ids, list(header)
        self.platforms = {platform for student in students for platform in student.numbers}
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            keys = [("id", normalise(student.id)), ("name", _letters(student.name))]
            keys += [*(("alias", alias) for alias in student.ids), *student.numbers.items()]
            for key in keys:
                if key[1]:
                    self._index[key].append(student)

    def find(self, student_id: str) -> Student | None:
        """The one student with this ID. The main ID column outranks the others."""
        normal = normalise(student_id)
        found = self._index.get(("id", normal)) or self._index.get(("alias", normal), [])
        return found[0] if len(found) == 1 else None

    def senders(self, sender: Sender | None) -> list[Student]:
        """Whom the platform could mean: by its own number if that is listed, or else by name."""
        if sender is None:
            return []
        if sender.platform in self.platforms:
            return self._index.get((sender.platform, sender.number), [])
        named = self._index.get(("name", _letters(sender.name)), [])
        numbered = self.find(sender.number) if sender.platform == "canvas" else None
        return list(dict.fromkeys([*filter(None, [numbered]), *named]))

    def named_in(self, label: str) -> Student | None:
        """The one student whose ID or full name is in a file's name. The 2 of "hw 2" is no ID."""
        stems = [part.rpartition(".")[0] or part for part in label.split("/")]
        words = [word for word in re.split(r"[\W_]+", label) if len(word) >= 4]
        found = {self.find(word) for word in stems + words} - {None}
        if not found:
            words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", label))
            runs = ("".join(words[k : k + n]) for k in range(len(words)) for n in (1, 2, 3, 4))
            names = {_letters(run) for run in runs if len(run) > 4}
            found = {student for name in names for student in self._index.get(("name", name), [])}
        return found.pop() if len(found) == 1 else None


def read_roster(path: Path, typed: Iterable[str] = ()) -> Roster:
    """Read a class list. Of its ID columns, the main one is the one most often `typed`."""
    table = read_cells(path, header=True)
    headings = [_heading(name) for name in table.header]
    columns = [name for name in ID_COLUMNS + EMAIL_COLUMNS + ["identifier"] if name in headings]
    if not columns:
        raise ValueError(
            f"{path} has no column of student IDs; its columns are {listing(table.header)}. "
            "Head one of them 'id', or use the export from Canvas or Moodle."
        )
    rows = {
        line: cells
        for line, row in zip(table.lines, table.rows, strict=True)
        if _is_student(cells := dict(zip(headings, map(whole, row), strict=True)), columns)
    }
    if not rows:
        raise ValueError(f"{path} lists no students. Add a row for each, or leave out the roster.")
    filled = [name for name in columns if any(cells[name] for cells in rows.values())]
    wanted = set(map(normalise, typed)) - {""}
    filled.sort(key=lambda name: -sum(normalise(cells[name]) in wanted for cells in rows.values()))

    students: dict[str, Student] = {}
    for line, cells in rows.items():
        student = _student(cells, filled)
        earlier = students.setdefault(normalise(student.id) or f"line {line}", student)
        if earlier.name != student.name:  # one person may be listed under two sections
            raise ValueError(
                f"{path}, line {line}: {student.name!r} and {earlier.name!r} both have the ID "
                f"{student.id!r}, once case, spaces and leading zeros are ignored. Correct one."
            )
    return Roster(list(students.values()), any(name in ID_COLUMNS for name in filled), table.header)


def whole(cell: str) -> str:
    """A cell without the ".0" that some programs add to an ID."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def _is_student(cells: dict[str, str], id_columns: list[str]) -> bool:
    """Canvas adds rows for the posting policy, the points and its test account."""
    name = _name(cells)
    if name in ("Student, Test", "Test Student") and not cells.get("sisuserid"):
        return False
    return bool(_first(cells, id_columns) or name and not _is_canvas(cells))


def _is_canvas(cells: dict[str, str]) -> bool:
    return "id" in cells and ("sisloginid" in cells or {"student", "section"} <= set(cells))


def _student(cells: dict[str, str], id_columns: list[str]) -> Student:
    student = Student(_first(cells, id_columns), _name(cells), cells)
    if _is_canvas(cells):
        student.numbers["canvas"] = cells["id"]
    if cells.get("identifier", "").startswith("Participant "):
        student.numbers["moodle"] = cells["identifier"].split()[-1]
    return student


def _name(cells: dict[str, str]) -> str:
    parts = [cells.get("firstname", ""), _first(cells, ["lastname", "surname"])]
    return _first(cells, NAME_COLUMNS) or " ".join(filter(None, parts))


def _first(cells: dict[str, str], names: list[str]) -> str:
    return next((cells[name] for name in names if cells.get(name)), "")


def _heading(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _letters(name: str) -> str:
    """A name's letters, sorted, so that Canvas's "doejose" matches "José Doe" and "Doe, José"."""
    return "".join(sorted(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold())))
