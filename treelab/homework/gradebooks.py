"""Write the grades as a sheet to read, and as files for Canvas and Moodle to import."""

import re
import zipfile
from pathlib import Path

from treelab.homework.key import Homework, points_text
from treelab.homework.roster import Roster, Student
from treelab.homework.rows import Row
from treelab.tables import write_csv


def write_grades(path: Path, homework: Homework, rows: list[Row]) -> None:
    """Every row, with its status and its points question by question."""
    columns = [f"q{item.number}" for item in homework.items]
    header = ["id", "name", "status", "score", "max_score", *columns]
    header += ["late", "overridden", "file", "feedback", "note"]
    lines = []
    for row in rows:
        points = [points_text(mark.points) for mark in row.marks] or [""] * len(columns)
        changed = [f"q{mark.item.number}" for mark in row.marks if mark.override is not None]
        lines.append(
            [row.id, row.name, row.status, points_text(row.score), points_text(homework.max_score)]
            + points
            + ["late" * row.late, " ".join(changed + ["total"] * bool(row.total_set))]
            + [row.file.label if row.file else "", row.page, row.note]
        )
    write_csv(path, header, lines)


def write_canvas(path: Path, homework: Homework, rows: list[Row], roster: Roster) -> None:
    """For Grades > Import. Canvas insists on these five columns, in this order."""
    # Canvas heads a column with the title and its own ID. Any other makes a new assignment.
    exported = re.compile(re.escape(homework.title) + r" \(\d+\)", re.IGNORECASE)
    column = next(filter(exported.fullmatch, roster.header), homework.title)
    lines = [["    Points Possible", "", "", "", "", points_text(homework.max_score)]]
    for row in rows:
        if student := row.student:
            number, cells = student.numbers.get("canvas", ""), student.cells
            identity = [
                number or _sent_by(row),
                cells.get("sisuserid", "" if number else student.id),
            ]
            identity += [cells.get("sisloginid", ""), cells.get("section", "")]
            lines.append([student.name or student.id, *identity, _final(row)])
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    write_csv(path, header, lines)


def write_moodle(path: Path, homework: Homework, rows: list[Row]) -> None:
    """For Grades > Import > CSV file, where the teacher says what each column is."""
    lines = [
        [_id_number(student), student.email, student.name, _final(row)]
        for row in rows
        if (student := row.student) and (student.id or student.email)
    ]
    write_csv(path, ["ID number", "Email address", "Name", homework.title], lines)


def write_moodle_feedback(path: Path, rows: list[Row]) -> None:
    """The pages, named as Moodle's "Upload multiple feedback files in a zip" wants them."""
    path.unlink(missing_ok=True)
    pages = {
        f"Participant_{sender.number}_assignsubmission_file_feedback.html": path.parent / row.page
        for row in rows
        if row.page and row.file and (sender := row.file.sender) and sender.platform == "moodle"
    }
    if pages:
        with zipfile.ZipFile(path, "w") as archive:
            for name, page in pages.items():  # a bare ZipInfo has a fixed date
                archive.writestr(zipfile.ZipInfo(name), page.read_bytes(), zipfile.ZIP_DEFLATED)


def _id_number(student: Student) -> str:
    return student.cells.get("idnumber", "" if student.id == student.email else student.id)


def _sent_by(row: Row) -> str:
    """Canvas's own number for a student, from their file's name, if the roster lacks it."""
    sender = row.file.sender if row.file and not (row.file.assigned_id or row.file.doubt) else None
    return sender.number if sender and sender.platform == "canvas" else ""


def _final(row: Row) -> str:
    return points_text(row.score) if row.status == "graded" else ""
