"""List the files in a folder or zip, and say who sent each according to Canvas or Moodle.

Nothing is unpacked to disk, so a name inside an archive is only ever a label.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from treelab.homework.ids import printable

MB = 10**6
MAX_FILE = 20 * MB
MAX_NESTING = 3  # zips inside the download, one within another
CLUTTER = {"__MACOSX", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?P<name>[^A-Z\s]*?)_(?P<late>LATE_|late_)?(?P<number>\d+)_(?P<order>\d+)_.")
CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<number>[A-Za-z0-9]+)_(?P<order>\d+)_.")


class Sender(NamedTuple):
    """Who uploaded a file, as far as its name tells."""

    platform: str  # "canvas", "moodle" or "anonymous"
    number: str  # Canvas's user ID, or Moodle's participant number
    name: str = ""
    late: bool = False
    order: int = 0  # Canvas numbers its attachments as they arrive


class Upload(NamedTuple):
    """One file's `content`, or the `problem` that kept it from being read."""

    label: str
    content: bytes = b""
    problem: str = ""


@dataclass
class Allowance:
    """How much more may be unpacked."""

    files: int
    size: int

    def __post_init__(self) -> None:
        self.limit = f"{self.files:,} files or {self.size // MB:,} MB unpacked"

    def spend(self, sizes: list[int]) -> None:
        """Refuse, before reading any of them, files that pass the limit together."""
        self.files -= len(sizes)
        self.size -= sum(size for size in sizes if size <= MAX_FILE)  # larger ones are not read
        if self.files < 0 or self.size < 0:
            raise ValueError(f"it holds more than {self.limit}")


def sender(label: str) -> Sender | None:
    """The sender named by the outermost part of a path; a student chooses the inner parts.

    >>> sender("doejane_LATE_4021_998877_hw1.ipynb")
    Sender(platform='canvas', number='4021', name='doejane', late=True, order=998877)
    >>> sender("Jane Doe_77_assignsubmission_file_/hw1.ipynb")[:3]
    ('moodle', '77', 'Jane Doe')
    """
    parts = label.split("/")
    for depth, part in enumerate(parts, 1):
        is_file = depth == len(parts) or part.lower().endswith(".zip")
        canvas = CANVAS.match(part) if is_file else None
        moodle = MOODLE.match(part)
        if is_file and (found := CANVAS_ANONYMOUS.match(part)):
            return Sender(
                "anonymous", found["number"], "", bool(found["late"]), int(found["order"])
            )
        if canvas and not (moodle and moodle.end("number") <= canvas.end("order")):
            number, name, late, order = canvas.group("number", "name", "late", "order")
            return Sender("canvas", number, name, bool(late), int(order))
        if moodle:
            return Sender("moodle", moodle["number"], moodle["name"])
    return None


def uploads(source: Path, skip: Collection[Path] = ()) -> Iterator[Upload]:
    """Every file in a folder or zip, one at a time, in an order that is the same everywhere."""
    if not source.exists():
        raise ValueError(f"{source} does not exist. Give the folder or zip of submissions.")
    allowance = Allowance(files=100_000, size=5_000 * MB)
    try:
        if source.is_dir():
            yield from _folder(source.resolve(), [path.resolve() for path in skip], allowance)
        elif source.suffix.lower() == ".zip":
            with zipfile.ZipFile(source) as archive:
                yield from _archive(archive, "", 0, allowance)
        else:
            yield from _file(source, source.name)
    except DAMAGE as error:
        raise ValueError(
            f"Cannot read {source}: {error}. Download it again, or grade it in smaller parts."
        ) from None


def _is_clutter(label: str) -> bool:
    return any(part in CLUTTER or part.startswith("._") for part in label.split("/"))


def _folder(root: Path, skip: list[Path], allowance: Allowance) -> Iterator[Upload]:
    skip = [path for path in skip if path != root and path.is_relative_to(root)]
    files = {}
    for path in root.rglob("*"):
        label = path.relative_to(root).as_posix()
        wanted = not (_is_clutter(label) or any(map(path.is_relative_to, skip)))
        if wanted and (path.is_symlink() or not path.is_dir()):
            allowance.spend([path.lstat().st_size])
            files[label] = path
    for label in sorted(files):
        if files[label].is_symlink():
            yield Upload(printable(label), problem="it is a link, not a file")
        else:
            yield from _file(files[label], printable(label))


def _file(path: Path, label: str) -> Iterator[Upload]:
    try:
        if not path.is_file():
            raise OSError(0, "not an ordinary file")
        if path.stat().st_size > MAX_FILE:
            yield _too_large(label)
        else:
            yield from _opened(label, path.read_bytes(), 0, None)
    except OSError as error:
        yield Upload(label, problem=f"it cannot be opened ({error.strerror})")


def _archive(
    archive: zipfile.ZipFile, prefix: str, depth: int, allowance: Allowance
) -> Iterator[Upload]:
    entries = [(entry.filename.replace("\\", "/"), entry) for entry in archive.infolist()]
    entries = [(name, e) for name, e in entries if not (name.endswith("/") or _is_clutter(name))]
    allowance.spend([entry.file_size for _, entry in entries])
    for name, entry in sorted(entries, key=lambda pair: pair[0]):
        label = printable(prefix + name)
        if entry.file_size > MAX_FILE:
            yield _too_large(label)
            continue
        try:
            # Only these two methods stop at the stated size when an archive understates it.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError
            with archive.open(entry) as file:
                content = file.read(entry.file_size + 1)
        except DAMAGE:
            yield Upload(label, problem="it is damaged, encrypted or unusually compressed")
        else:
            yield from _opened(label, content, depth, allowance if depth else None)


def _opened(
    label: str, content: bytes, depth: int, allowance: Allowance | None
) -> Iterator[Upload]:
    """A file, or what is inside it if it is a zip. A student's zip has its own allowance."""
    if not label.lower().endswith(".zip"):
        yield Upload(label, content)
        return
    try:
        if depth >= MAX_NESTING:
            raise ValueError(f"zips are nested more than {MAX_NESTING} deep")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            allowance = allowance or Allowance(files=5_000, size=200 * MB)
            inside = _archive(archive, label + "/", depth + 1, allowance)
            yield next(inside, Upload(label, problem="it is an empty zip"))
            yield from inside
    except DAMAGE as error:
        yield Upload(label, problem=f"the zip was not opened: {printable(str(error))}")


def _too_large(label: str) -> Upload:
    return Upload(label, problem=f"it is larger than {MAX_FILE // MB} MB")
