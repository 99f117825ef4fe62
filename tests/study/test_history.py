import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import treelab as tl
from treelab.study import history
from treelab.study.history import Attempt

ONE = Attempt("cost-threshold", "costs", "4", 2, 0, "swapped-costs", "You swapped them.")
START = f"from treelab.study.history import *; one = {ONE!r}\n"


def test_attempts_come_back_in_order():
    history.record([ONE])
    history.record([ONE._replace(score=0.5), ONE._replace(score=1)])
    assert history.load() == [ONE, ONE._replace(score=0.5), ONE._replace(score=1)]


def test_looking_writes_nothing(home):
    for activity in (tl.practice(), tl.practice("written"), tl.exam(questions=2)):
        activity._repr_mimebundle_()
    assert tl.progress().answered == 0 and not home.exists()


def test_writers_at_once_lose_nothing():
    script = START + "input()\nfor _ in range(25): record([one])"
    writers = [subprocess.Popen([sys.executable, "-c", script], stdin=-1) for _ in range(3)]
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert history.load() == [ONE] * 75


def test_a_kill_in_mid_write_keeps_what_was_there():
    history.record([ONE])
    size = history.path().stat().st_size
    # Enough rows to overflow SQLite's cache, so that the file itself is half written.
    script = START + (
        "def rows():\n yield from [one] * 60000\n print(flush=True); input()\nrecord(rows())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1) as writer:
        writer.stdout.readline()
        writer.kill()
    assert history.path().stat().st_size > size
    assert history.load() == [ONE]
    history.record([ONE])
    assert history.load() == [ONE, ONE]


def test_a_newer_file_is_refused_and_left_alone():
    history.record([ONE])
    with closing(sqlite3.connect(history.path())) as database:
        database.execute("PRAGMA user_version = 2")
    before = history.path().read_bytes()
    with pytest.raises(ValueError, match="version 2.*Upgrade"):
        history.record([ONE])
    assert history.path().read_bytes() == before


def test_a_damaged_file_is_kept_and_does_not_stop_practice(home):
    home.mkdir()
    history.path().write_bytes(b"not a database" * 20)
    drill = tl.practice("costs")
    assert drill.answer(drill.question.answer).correct
    assert "1 of 1" in drill.standing and "not being saved" in drill.standing
    assert "not saved" in tl.exam(questions=1).mark("A").notice
    with pytest.raises(ValueError, match="Move it away"):
        tl.progress()
    assert history.path().read_bytes() == b"not a database" * 20
