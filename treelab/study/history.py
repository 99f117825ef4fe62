"""Keep every attempt in one SQLite file.

SQLite's transactions are what let the file survive a kill in mid-write, or two notebooks at once.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from treelab.questions import Mark, Question

VERSION = 1
_TABLE = """CREATE TABLE attempts (
    kind TEXT NOT NULL, topic TEXT NOT NULL, seed TEXT, level INTEGER, score REAL NOT NULL,
    mistake TEXT, advice TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP)"""


class Attempt(NamedTuple):
    """The first answer to one question. It scores 1 if right, or a half if that took a hint."""

    kind: str
    topic: str
    seed: str | None
    level: int | None
    score: float
    mistake: str | None = None
    advice: str | None = None

    @classmethod
    def at(cls, question: Question, mark: Mark | None, hinted: bool = False) -> "Attempt":
        """The attempt that earned `mark`. Giving up earns none."""
        score = 0 if not mark else 0.5 if hinted else 1
        mistake = None if mark is None else mark.mistake
        advice = next((m.advice for m in question.key.mistakes if m.name == mistake), None)
        seed = None if question.seed is None else str(question.seed)
        return cls(question.kind, question.topic, seed, question.level, score, mistake, advice)


def path() -> Path:
    """Where progress is kept: in `TREELAB_HOME` if that is set, else the user's data folder."""
    home = os.environ.get("TREELAB_HOME") or user_data_path("treelab", appauthor=False)
    return Path(home).expanduser() / "progress.sqlite"


def load() -> list[Attempt]:
    """Every attempt, oldest first. Looking creates nothing."""
    with _explained():
        if not path().exists():
            return []
        with closing(sqlite3.connect(path())) as database:
            if not _is_set_up(database):
                return []
            query = f"SELECT {', '.join(Attempt._fields)} FROM attempts ORDER BY rowid"
            return [Attempt(*row) for row in database.execute(query)]


def record(attempts: Iterable[Attempt]) -> None:
    """Add all of `attempts`, or none of them."""
    with _explained():
        path().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path(), timeout=10)) as database, database:
            database.execute("BEGIN IMMEDIATE")  # queue for the file before looking at it
            if not _is_set_up(database):
                database.execute(_TABLE)
                database.execute(f"PRAGMA user_version = {VERSION}")
            columns = ", ".join(Attempt._fields)
            database.executemany(
                f"INSERT INTO attempts ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", attempts
            )


def _is_set_up(database: sqlite3.Connection) -> bool:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version not in (0, VERSION):
        raise ValueError(
            f"The progress file {path()} has version {version}, but this treelab reads only "
            f"version {VERSION}. Upgrade treelab."
        )
    return version == VERSION


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise ValueError(
            f"The progress file {path()} cannot be used ({error}). Move it away to start afresh, "
            "or set TREELAB_HOME to a folder that you can write to."
        ) from None
