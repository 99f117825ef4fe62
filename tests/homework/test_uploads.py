"""Folders, zips, clutter and limits."""

import io
import zipfile

import pytest

from treelab import homework
from treelab.homework.uploads import MAX_FILE, sender


@pytest.mark.parametrize(
    "label, expected",
    [
        ("doejane_4021_998877_hw1-2.ipynb", ("canvas", "4021", "doejane", False)),
        ("all/müller_jörg_late_7_9_hw_1_2_b.ipynb", ("canvas", "7", "müller_jörg", True)),
        ("doe_1_2_work.zip/roe_3_4_hw.ipynb", ("canvas", "1", "doe", False)),
        ("doe_1_2_x_9_assignsubmission_file_.ipynb", ("canvas", "1", "doe", False)),
        ("LATE_anon_a9Zk2_55_hw.ipynb", ("anonymous", "a9Zk2", "", True)),
        ("Jane Doe_77_assignsubmission_file/roe_3_4_hw.ipynb", ("moodle", "77", "Jane Doe", False)),
        ("王伟_8_assignsubmission_file_hw_1_2_a.ipynb", ("moodle", "8", "王伟", False)),
        ("stat_101_2027_spring/hw1.ipynb", None),
    ],
)
def test_senders(label, expected):
    found = sender(label)
    assert (found and found[:4]) == expected


@pytest.mark.parametrize("as_zip", [False, True])
def test_every_file_but_clutter_has_a_row(course, as_zip):
    files = {
        "a.ipynb": course.notebook("a"),
        "deep/Zoë 王.ipynb.txt": course.notebook("b"),
        "c.zip": course.zipped({"c.ipynb": course.notebook("c"), "__MACOSX/._c.ipynb": b"x"}),
        "cut.ipynb": course.content(course.notebook("d"))[:2000],
        "essay.pdf": b"%PDF-1.7\n\xff",
        "empty.ipynb": b"",
        "lesson.ipynb": {"cells": []},
        "nested.ipynb": b"[" * 100_000,
        "bad.zip": b"PK\x03\x04",
        "empty.zip": course.zipped({}),
        "__MACOSX/._a.ipynb": b"x",
        ".DS_Store": b"x",
        ".ipynb_checkpoints/a-checkpoint.ipynb": course.notebook("a", q1="0"),
    }
    rows = course.grade(files, as_zip=as_zip)
    assert [(row["id"], row["status"], row["score"]) for row in rows] == [
        *[(name, "graded", "10") for name in "abc"],
        ("d", "unreadable", ""),
        *[("", "unreadable", "")] * 6,
    ]
    notes = {row["file"]: row["note"] for row in rows}
    assert "PDF" in notes["essay.pdf"] and "cut short" in notes["cut.ipynb"]


def test_names_never_become_paths(course):
    names = ["../escape.ipynb", "/escape.ipynb", "C:\\..\\escape.ipynb", "CON.ipynb"]
    ids = ["../../escape", "/escape", "CON", "con."]
    before = set(course.folder.rglob("*"))
    rows = course.grade(dict(zip(names, map(course.notebook, ids), strict=True)), as_zip=True)
    assert [row["score"] for row in rows] == ["10"] * 4
    pages = {course.out / row["feedback"] for row in rows}
    assert len(pages) == 4 and set((course.out / "feedback").iterdir()) == pages
    made = set(course.folder.rglob("*")) - before - {course.folder / "download.zip"}
    assert all(path.is_relative_to(course.out) for path in made)


def test_two_entries_with_one_name_are_both_read(course):
    with zipfile.ZipFile(course.folder / "twice.zip", "w") as archive:
        archive.writestr("hw1.ipynb", course.content(course.notebook("a")))
        with pytest.warns(UserWarning, match="Duplicate"):
            archive.writestr("hw1.ipynb", course.content(course.notebook("b")))
    rows = homework.grade(course.dir, course.folder / "twice.zip", course.out).rows
    assert [(row.file.label, row.score) for row in rows] == [
        ("hw1.ipynb", 10),
        ("hw1.ipynb (2)", 10),
    ]


def test_one_file_past_a_limit_does_not_stop_the_others(course):
    nested = course.content(course.notebook("b"))
    for name in ["hw.ipynb", "1.zip", "2.zip", "3.zip"]:
        nested = course.zipped({name: nested})
    swollen = io.BytesIO()
    with zipfile.ZipFile(swollen, "w") as archive:
        for k in range(11):
            archive.writestr(f"{k}.ipynb", b"")
            archive.filelist[-1].file_size = MAX_FILE
    files = {
        "a.ipynb": course.notebook("a"),
        "large.ipynb": b" " * (MAX_FILE + 1),
        "nested.zip": nested,
        "swollen.zip": swollen.getvalue(),
    }
    good, large, deep, swollen = course.grade(files, as_zip=True)
    assert good["score"] == "10"
    assert "larger than 20 MB" in large["note"]
    assert "nested more than 3 deep" in deep["note"]
    assert "200 MB unpacked" in swollen["note"]


def test_a_download_past_the_limit_is_refused_unread(course):
    with zipfile.ZipFile(course.folder / "vast.zip", "w") as archive:
        for k in range(251):
            archive.writestr(f"{k}.ipynb", b"")
            archive.filelist[-1].file_size = MAX_FILE
    with pytest.raises(ValueError, match="5,000 MB unpacked.*smaller parts"):
        homework.grade(course.dir, course.folder / "vast.zip", course.out)
    assert not course.out.exists()


def test_a_damaged_entry_is_one_unreadable_row(course):
    packed = bytearray(course.zipped({"a.ipynb": course.notebook("a"), "b": course.notebook("b")}))
    packed[100:110] = bytes(10)
    (course.folder / "d.zip").write_bytes(packed)
    rows = homework.grade(course.dir, course.folder / "d.zip", course.out).rows
    assert [(row.status, row.score) for row in rows] == [("graded", 10), ("unreadable", None)]


def test_our_own_files_among_the_submissions_are_not_strays(course):
    course.out = course.inbox / "results"
    first = course.statuses({"a.ipynb": course.notebook("a")})
    assert first == course.statuses() == [("a", "graded", "10")]


@pytest.mark.parametrize(
    "source, message", [("inbox", "holds no files"), ("nowhere", "does not exist")]
)
def test_nothing_to_grade(course, source, message):
    with pytest.raises(ValueError, match=message):
        homework.grade(course.dir, course.folder / source, course.out)
