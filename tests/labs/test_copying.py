import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from typer.testing import CliRunner

from treelab.cli import app
from treelab.course import copying, launching

LESSON, LAB = "notebooks/00_start_here.ipynb", "exercises/labs/lab1_x.ipynb"
SOLUTION = "# BEGIN SOLUTION\nsecret = 42\n# END SOLUTION"


@pytest.fixture
def course(tmp_path, monkeypatch):
    cell = {"cell_type": "code", "metadata": {}, "source": SOLUTION, "outputs": ["secret"]}
    files = {
        LESSON: "first edition",
        LAB: json.dumps({"cells": [cell], "metadata": {"widgets": "secret"}}),
        "exercises/homework/week1.toml": "answer = 'secret'",
        "exercises/labs/notes.md": "secret",
        "exercises/labs/.ipynb_checkpoints/lab1_x-checkpoint.ipynb": "secret",
    }
    for name, text in files.items():
        copying.write(tmp_path / "course" / name, text.encode())
    monkeypatch.setattr(copying, "source", lambda: tmp_path / "course")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "course"


@pytest.fixture
def work(course):
    copying.copy_course(course.parent / "work")
    return course.parent / "work"


def test_students_get_lessons_and_sheets_and_no_answer(work):
    files = {path.relative_to(work).as_posix() for path in work.rglob("*") if path.is_file()}
    assert files == {LESSON, LAB, ".treelab/copied.json"}
    assert not any(b"secret" in (work / name).read_bytes() for name in files)


def test_an_instructor_gets_both_versions_even_in_a_students_folder(course, work):
    added = copying.copy_course(work, instructor=True).added
    solved = "exercises/labs/lab1_x_instructor.ipynb"
    assert added == ["exercises/homework/week1.toml", solved, "exercises/labs/notes.md"]
    assert (work / solved).read_bytes() == (course / LAB).read_bytes()
    assert b"secret" not in (work / LAB).read_bytes()


def test_an_upgrade_updates_only_untouched_files(course, work):
    (work / LAB).write_bytes(b"my work")
    (course / LESSON).write_bytes(b"second edition")
    assert copying.copy_course(work) == copying.Copied(updated=[LESSON], edited=[LAB])
    assert (work / LESSON).read_bytes() == b"second edition"
    assert (work / LAB).read_bytes() == b"my work"


def test_an_edited_file_is_kept_and_reported_until_it_is_moved(course, work):
    (work / LESSON).write_bytes(b"my work")
    (course / LESSON).write_bytes(b"second edition")
    for _ in range(2):
        assert copying.copy_course(work).outdated == [LESSON]
    assert (work / LESSON).read_bytes() == b"my work"
    (work / LESSON).unlink()
    assert copying.copy_course(work).added == [LESSON]


@pytest.mark.parametrize("record", [b"", b"\xff", b"[]", b'{"version": 1, "files": 3}', b"{}"])
def test_a_damaged_record_loses_nothing(work, record):
    (work / LESSON).write_bytes(b"my work")
    (work / ".treelab/copied.json").write_bytes(record)
    assert copying.copy_course(work) == copying.Copied(edited=[LESSON])
    assert (work / LESSON).read_bytes() == b"my work"


def test_copies_of_read_only_files_are_writable(course):
    (course / LESSON).chmod(0o444)
    copying.copy_course(course.parent / "work")
    assert (course.parent / "work" / LESSON).stat().st_mode & 0o200


@pytest.mark.parametrize("inside", [".", "notebooks", "exercises/labs/mine"])
def test_the_originals_are_no_place_to_work(course, inside):
    with pytest.raises(ValueError, match="Name another folder"):
        copying.copy_course(course / inside)


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "treelab-course", []),
        ("--port 9000 mine --no-browser", "mine", ["--port=9000", "--no-browser"]),
        ("--log-level WARN", "treelab-course", ["--log-level", "WARN"]),
        ("mine --ServerApp.port_retries=0", "mine", ["--ServerApp.port_retries=0"]),
    ],
)
def test_options_pass_on_to_jupyterlab(course, monkeypatch, words, folder, options):
    calls = []
    monkeypatch.setattr(launching, "launch", lambda path, given: calls.append((path.name, given)))
    assert CliRunner().invoke(app, ["lab", *words.split()]).exit_code == 0
    assert calls == [(folder, options)]
    assert (course.parent / folder / LESSON).exists()


@pytest.mark.parametrize("words", ["my course", "--no-launch --instuctor"])
def test_a_stray_word_is_refused_before_anything_is_copied(course, words):
    assert "Did not expect" in str(CliRunner().invoke(app, ["lab", *words.split()]).exception)
    assert list(course.parent.iterdir()) == [course]


def fetch(url):
    """The server prints its address a moment before it listens."""
    for _ in range(100):
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url)
        except urllib.error.URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.2)
    raise TimeoutError(url)


def test_jupyterlab_needs_its_token_and_runs_this_python(tmp_path):
    rival = {"argv": ["another-python"], "display_name": "Another", "language": "python"}
    copying.write(tmp_path / "data/kernels/python3/kernel.json", json.dumps(rival).encode())
    folders = {"JUPYTER_DATA_DIR": "data", "JUPYTER_PATH": "data", "JUPYTER_CONFIG_DIR": "config"}
    environment = os.environ | {name: str(tmp_path / folder) for name, folder in folders.items()}
    command = [sys.executable, "-m", "treelab", "lab", "my course", "--no-browser", "--port=0"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            address = next(line for line in server.stderr if "http://127.0.0.1" in line).split()[-1]
            site, token = address.split(f"/lab/tree/{LESSON}")
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(f"{site}/api/kernelspecs")
            kernels = json.load(fetch(f"{site}/api/kernelspecs{token}"))["kernelspecs"]
            assert kernels["python3"]["spec"]["argv"][0] == sys.executable
            assert json.load(fetch(f"{site}/api/contents/{LESSON}{token}"))["writable"]
        finally:
            server.terminate()
            server.communicate()
