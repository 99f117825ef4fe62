"""The same frozen questions, packed for another platform."""

import io
import json
import zipfile
from dataclasses import replace
from importlib.resources import files
from os import PathLike
from pathlib import Path

from treelab.hand.inputs import one_of
from treelab.homework.ids import normalise
from treelab.homework.key import KEY_FILE, Homework, load
from treelab.homework.notebook import student_notebook
from treelab.homework.quizzes import canvas_qti, moodle_xml
from treelab.homework.roster import read_roster

SUFFIXES = {"gradescope": ".zip", "moodle": ".xml", "canvas": ".zip", "notebook": ".ipynb"}
CARRIED = {
    "homework": ["answers", "autograder", "ids", "key", "scoring", "uploads"],
    "questions": ["marking"],
}
SCRIPTS = {
    "setup.sh": """\
#!/usr/bin/env bash
command -v python3 || (apt-get update && apt-get install -y python3)
""",
    "run_autograder": """\
#!/usr/bin/env bash
[ -d source/treelab ] || cd /autograder
PYTHONPATH=source exec python3 -S -m treelab.homework.autograder
""",
}


def export(
    directory: str | PathLike[str],
    to: str,
    out: str | PathLike[str] | None = None,
    *,
    roster: str | PathLike[str] | None = None,
) -> tuple[Path, list[int]]:
    """Write a Gradescope autograder, a Moodle or Canvas quiz, or the student notebook again.

    Returns the file, and the numbers of any questions left out for needing the notebook's data.
    """
    one_of(to, "to", SUFFIXES)
    if roster and to != "gradescope":
        raise ValueError("Only the Gradescope autograder uses a roster. Leave it out.")
    homework = load(directory)
    key = Path(directory) / KEY_FILE
    path = Path(out or key.with_name(f"{homework.name}-{to}{SUFFIXES[to]}"))
    if path.suffix.lower() != SUFFIXES[to]:  # which also keeps the key from being overwritten
        raise ValueError(f"The {to} export is a {SUFFIXES[to]} file, so {path} must end that way.")
    left_out = []
    if to == "gradescope":
        content = gradescope_zip(homework, Path(roster) if roster else None)
    elif to == "notebook":
        content = student_notebook(homework).encode()
    else:
        left_out = [item.number for item in homework.items if item.variants[0].data]
        quiz = replace(homework, items=[i for i in homework.items if i.number not in left_out])
        if not quiz.items:
            raise ValueError("Every question needs the notebook's data. Post the notebook instead.")
        content = moodle_xml(quiz) if to == "moodle" else canvas_qti(quiz)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path, left_out


def gradescope_zip(homework: Homework, roster: Path | None = None) -> bytes:
    """The key, and a copy of the few modules that mark, so that nothing need be installed."""
    students = read_roster(roster).students if roster else []
    by_email = {normalise(student.email): student.ids for student in students if student.email}
    if roster and not by_email:
        raise ValueError(f"Gradescope knows students by e-mail. Add an 'email' column to {roster}.")
    entries = {
        **SCRIPTS,
        KEY_FILE.as_posix(): homework.to_json(),
        "ids.json": json.dumps({"version": 1, "by_email": by_email}),
        "treelab/__init__.py": "",
    }
    for package, modules in CARRIED.items():
        entries[f"treelab/{package}/__init__.py"] = ""
        for module in modules:
            source = files("treelab") / package / f"{module}.py"
            entries[f"treelab/{package}/{module}.py"] = source.read_text(encoding="utf-8")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the scripts are executable if made on Windows
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
