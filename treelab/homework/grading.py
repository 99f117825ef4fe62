"""Grade a batch of submissions, from the download to the files that come out."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from treelab.homework import gradebooks
from treelab.homework.feedback import feedback_page, name_pages
from treelab.homework.key import KEY_FILE, Homework, load
from treelab.homework.matching import Submission, identify, implied_roster, read_submissions
from treelab.homework.overrides import OVERRIDES_FILE, Override, read_overrides
from treelab.homework.report import class_report
from treelab.homework.roster import Roster, read_roster
from treelab.homework.rows import Row, apply_points, make_rows
from treelab.homework.uploads import uploads


class Results(NamedTuple):
    """The rows of grades.csv, and anything amiss in the batch as a whole."""

    rows: list[Row]
    warnings: list[str]


def grade(
    directory: str | PathLike[str],
    submissions: str | PathLike[str],
    out: str | PathLike[str],
    *,
    roster: str | PathLike[str] | None = None,
    solutions: bool = False,
) -> Results:
    """Mark a folder or zip against the key in `directory`, and write the results to `out`.

    The same inputs give the same bytes. With `solutions`, feedback includes worked answers.
    """
    directory, submissions, out = Path(directory), Path(submissions), Path(out)
    homework = load(directory)
    if out.resolve() == submissions.resolve():
        raise ValueError("The results would be mixed with the submissions. Choose another --out.")
    sheet = directory / OVERRIDES_FILE
    overrides = read_overrides(sheet, len(homework.items)) if sheet.exists() else []
    ours = [out, directory / KEY_FILE.parent, directory / "student", Path(roster or out)]
    files = read_submissions(uploads(submissions, skip=ours), homework.build)
    if not files:
        raise ValueError(f"{submissions} holds no files. Give the folder or zip of submissions.")

    warnings = _assign(files, overrides)
    people = read_roster(Path(roster), (f.typed_id for f in files)) if roster else None
    people = people or implied_roster(files)
    warnings += _check_roster(people, files)
    identify(files, people)
    rows = make_rows(homework, files, people)
    warnings += apply_points(homework, rows, people, overrides)
    results = Results(rows, warnings)
    _write(out, homework, results, people, solutions)
    return results


def _assign(files: list[Submission], overrides: list[Override]) -> list[str]:
    by_label = {file.label: file for file in files}
    warnings = []
    for override in overrides:
        if override.id and override.file in by_label:
            by_label[override.file].assigned_id = override.id
        elif override.id and override.file:
            warnings.append(
                f"{override.where}: there is no file {override.file!r}. "
                "Copy its name from grades.csv."
            )
    return warnings


def _check_roster(roster: Roster, files: list[Submission]) -> list[str]:
    warnings = []
    for file in files:
        if file.assigned_id and not roster.find(file.assigned_id):
            warnings.append(
                f"The override for {file.label} was not applied: {file.assigned_id!r} is not "
                "the ID of exactly one student."
            )
            file.assigned_id = ""
    typed = [file.typed_id for file in files if file.typed_id]
    needs_ids = roster.checks_ids or not any(file.sender for file in files)
    if needs_ids and len(typed) > 2 and not any(map(roster.find, typed)):
        warnings.append(
            f"No typed ID, such as {typed[0]!r}, is on the roster. Check that it is this class's, "
            "and that it has a column of the IDs that students were told to type."
        )
    return warnings


def _write(
    out: Path, homework: Homework, results: Results, roster: Roster, solutions: bool
) -> None:
    rows = results.rows
    name_pages(homework, rows)
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    gradebooks.write_grades(out / "grades.csv", homework, rows)
    gradebooks.write_canvas(out / "canvas.csv", homework, rows, roster)
    gradebooks.write_moodle(out / "moodle.csv", homework, rows)
    # A page left from an earlier run could show a mark, or solutions, that no longer apply.
    wanted = {out / row.page for row in rows}
    for page in set((out / "feedback").glob(f"{homework.name}-*.html")) - wanted:
        page.unlink()
    for row in rows:
        if row.page:
            (out / row.page).write_bytes(feedback_page(homework, row, solutions).encode())
    gradebooks.write_moodle_feedback(out / "moodle-feedback.zip", rows)
    (out / "report.html").write_bytes(class_report(homework, rows, results.warnings).encode())
