"""Copy the course to a working folder without ever replacing someone's edits."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from treelab.course import sheets

STATE = ".treelab"  # our own corner of the working folder
VERSION = 1


@dataclass
class Copied:
    """What became of each file, by its path within the working folder."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # edited, and the course has moved on


def source() -> Path:
    """The folder that holds `notebooks/` and `exercises/`: in the wheel, else the checkout."""
    # An editable install also leaves a copy in site-packages. It goes stale, and is never used.
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "_course", package.parent):
        if (folder / "notebooks").is_dir():
            return folder
    raise ValueError(f"The notebooks are missing from {package}. Install treelab again.")


def course_files(course: Path, instructor: bool = False) -> Iterator[tuple[str, bytes]]:
    """The path and content of every file to hand out."""
    for path in sorted([*course.glob("notebooks/**/*"), *course.glob("exercises/**/*")]):
        name = path.relative_to(course)
        if not path.is_file() or any(part.startswith((".", "__")) for part in name.parts):
            continue
        if name.match("exercises/labs/*.ipynb"):
            sheet = sheets.student_sheet(sheets.read(path))
            yield name.as_posix(), (json.dumps(sheet, indent=1) + "\n").encode()
            name = name.with_stem(f"{name.stem}_instructor")
        # Any other exercise, such as a homework spec, may hold answers.
        if instructor or name.parts[0] == "notebooks":
            yield name.as_posix(), path.read_bytes()


def copy_course(folder: Path, instructor: bool = False) -> Copied:
    """Add the files that `folder` lacks, and update those still exactly as we wrote them."""
    course, folder = source(), folder.resolve()
    if folder == course or any(map(folder.is_relative_to, _originals(course))):
        raise ValueError(f"{folder} holds the course's originals. Name another folder to work in.")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder to work in.")
    record = folder / STATE / "copied.json"
    written, copied = _read_record(record), Copied()
    for name, content in course_files(course, instructor):
        target, fresh = folder / name, _digest(content)
        found = _digest(target.read_bytes()) if target.exists() else None
        if found not in (None, fresh, written.get(name)):
            copied.edited.append(name)
            if written.get(name, fresh) != fresh:
                copied.outdated.append(name)
            continue
        if found != fresh:
            write(target, content)
            (copied.updated if found else copied.added).append(name)
        written[name] = fresh
    write(record, json.dumps({"version": VERSION, "files": written}, indent=1).encode())
    return copied


def write(path: Path, content: bytes) -> None:
    """Write all or nothing, since half a file would later pass for a student's edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def _originals(course: Path) -> list[Path]:
    return [course / "notebooks", course / "exercises"]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, str]:
    """The digest of each file as we wrote it. Without them, whatever differs counts as edited."""
    try:
        record = json.loads(path.read_bytes())
        return dict(record["files"]) if record["version"] == VERSION else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError, RecursionError):
        return {}
