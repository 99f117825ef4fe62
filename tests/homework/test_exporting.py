"""Gradescope, Moodle XML and Canvas QTI."""

import ast
import json
import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest

from treelab import homework

needs_bash = pytest.mark.skipif(
    not (shutil.which("bash") and shutil.which("python3")), reason="Gradescope runs on Linux"
)


def autograde(course, files, user=(), roster=None):
    """Lay out what Gradescope documents, and run the autograder where treelab is not installed."""
    root = course.folder / "autograder"
    path, _ = homework.export(course.dir, "gradescope", roster=roster)
    with zipfile.ZipFile(path) as archive:
        archive.extractall(root / "source")
        (root / "run_autograder").write_bytes(archive.read("run_autograder"))
        (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
    (root / "submission").mkdir()
    for name, thing in files.items():
        (root / "submission" / name).write_bytes(course.content(thing))
    users = [{"email": "ann@example.org", "id": 1234, "name": "Ann", **dict(user)}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}), encoding="utf-8")
    subprocess.run([root / "run_autograder"], cwd=root, check=True)
    return json.loads((root / "results" / "results.json").read_bytes())


@needs_bash
def test_gradescope_marks_but_reveals_nothing_before_publication(course):
    files = {"hw1.ipynb": course.notebook("a", q2="...", q3="0.25"), "notes.pdf": b"%PDF"}
    results = autograde(course, files, {"sid": "00A"})
    assert results["score"] == 6
    assert [(t["score"], t["max_score"]) for t in results["tests"]] == [
        (2, 2),
        (0, 1),
        (0, 3),
        (4, 4),
    ]
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert "unadjusted" in results["tests"][2]["output"]
    assert "Blank: question 2" in results["output"] and "3" not in results["output"]
    assert results["output_format"] == results["test_output_format"] == "text"


@needs_bash
@pytest.mark.parametrize("case", ["pdf", "blank", "two", "no id", "sid", "roster"])
def test_gradescope_says_at_once_when_it_cannot_grade(course, case):
    files, message = {
        "pdf": ({"a.pdf": b"%PDF"}, "it is a PDF"),
        "blank": ({"a": course.posted.encode()}, "Every answer is blank"),
        "two": ({"a": course.notebook("a"), "b": course.notebook("a", q1="0")}, "more than one"),
        "no id": ({"a": course.notebook("")}, "No student ID"),
    }.get(case, ({"a": course.notebook("b")}, "not the one on record"))
    roster = course.folder / "roster.csv"
    roster.write_text("id,email\na,Ann@example.org\nb,bo@example.org", encoding="utf-8")
    user = {"sid": "a"} if case == "sid" else {}
    results = autograde(course, files, user, roster if case == "roster" else None)
    assert results["output"].startswith("NOT GRADED") and message in results["output"]
    assert results["score"] == 0


def test_the_autograder_is_laid_out_for_gradescope_and_its_python(course):
    with zipfile.ZipFile(homework.export(course.dir, "gradescope")[0]) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
        for name in archive.namelist():
            if name.endswith(".py"):
                ast.parse(archive.read(name), feature_version=(3, 10))


def test_moodle_xml(course):
    path, _ = homework.export(course.dir, "moodle")
    assert path.read_bytes().startswith(b"<?xml")
    questions = ElementTree.parse(path).getroot().findall("question")
    types = ["category", *["numerical"] * 20, "category", *["multichoice"] * 20, "category"]
    assert [question.get("type") for question in questions[:43]] == types
    assert questions[0].findtext("category/text") == "$course$/hw1/Question 1"
    for question in questions[1:21]:
        a, b = map(int, re.findall(r"\d+", question.findtext("questiontext/text")))
        right, odds, other = question.findall("answer")
        assert [answer.get("fraction") for answer in (right, odds, other)] == ["100", "50", "0"]
        assert float(right.findtext("text")) == pytest.approx(a / (a + b))
        assert float(odds.findtext("text")) == pytest.approx(a / b)
        assert odds.findtext("feedback/text") == "Those are the odds."
        assert (right.findtext("tolerance"), question.findtext("defaultgrade")) == ("0.0005", "2")
    for question in questions[22:42]:
        left, right = map(int, re.findall(r"\d+", question.findtext("questiontext/text")))
        correct = question.findtext("answer[@fraction='100']/text")
        assert correct == ("left" if left > right else "right")
    assert "&lt;probability&gt; &amp;" in questions[43].findall("answer")[1].findtext(
        "feedback/text"
    )


def qti(directory):
    with zipfile.ZipFile(homework.export(directory, "canvas")[0]) as archive:
        assert "imsmanifest.xml" in archive.namelist()
        (name,) = [n for n in archive.namelist() if re.search(r"/text2qti_assessment\w+\.xml", n)]
        return ElementTree.fromstring(archive.read(name))


def limits(item):
    return [float(item.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte")]


def test_canvas_qti(course):
    groups = qti(course.dir).findall(".//{*}section/{*}section")
    assert [len(group.findall("{*}item")) for group in groups] == [20, 20, 1, 20]
    assert [group.findtext(".//{*}selection_number") for group in groups] == ["1"] * 4
    assert [group.findtext(".//{*}points_per_item") for group in groups] == ["2", "1", "3", "4"]
    for item in groups[0].findall("{*}item"):
        a, b = map(
            int, re.search(r"(\d+) frauds and (\d+)", item.findtext(".//{*}mattext")).groups()
        )
        low, high = limits(item)
        assert low < a / (a + b) < high < a / b and high - low < 0.0012
    for item in groups[1].findall("{*}item"):
        left, right = map(
            int, re.search(r"(\d+) and (\d+)", item.findtext(".//{*}mattext")).groups()
        )
        correct = item.findall(".//{*}respcondition")[-1].findtext(".//{*}varequal")
        shown = item.findtext(f".//{{*}}response_label[@ident='{correct}']//{{*}}mattext")
        assert ("left" if left > right else "right") in shown


def test_canvas_takes_the_answers_that_text2qti_finds_hard(tmp_path):
    answers = [0, 0.0, 0.0005, -0.0005, 0.0004, -3, 12345]
    spec = "".join(f"[[question]]\nprompt = '$$x$$'\nanswer = {answer}\n" for answer in answers)
    (tmp_path / "hw.toml").write_text(spec, encoding="utf-8")
    homework.build(tmp_path / "hw.toml", tmp_path)
    for answer, item in zip(answers, qti(tmp_path).findall(".//{*}item"), strict=True):
        low, high = limits(item)
        assert low <= answer <= high <= low + 0.0012


def test_a_lost_notebook_comes_back_from_the_key(course):
    assert homework.export(course.dir, "notebook")[0].read_text(encoding="utf-8") == course.posted
