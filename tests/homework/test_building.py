"""The spec, the key and the student's notebook."""

import base64
import json
import re
import zlib
from collections import Counter
from fractions import Fraction

import nbformat
import pytest
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME
from nbclient import NotebookClient
from typer.testing import CliRunner

from treelab import homework
from treelab.cli import app
from treelab.homework.ids import pick


def test_build_answer_in_a_kernel_save_and_grade(course):
    notebook = nbformat.reads(course.posted, as_version=4)
    nbformat.validate(notebook)
    client = NotebookClient(notebook, kernel_name=NATIVE_KERNEL_NAME, timeout=120)

    def run(name, source=None):
        cell = course.cell(notebook, name)
        cell.source = source or cell.source
        client.execute_cell(cell, notebook.cells.index(cell))
        return "".join(out.get("text") or out.data["text/markdown"] for out in cell.outputs)

    with client.setup_kernel():
        run("student-id")
        assert "Type your student ID" in run("setup") + run("question-1")
        run("student-id", 'STUDENT_ID = "0042"')
        run("setup")
        frauds, honest = re.search(r"(\d+) frauds and (\d+)", run("question-1")).groups()
        run("answer-1", f"f, h = {frauds}, {honest}\nhw.answer(1, f / (f + h))")
        assert run("question-2").endswith("Put your answer in quotes.")
        assert "Type one of: left, right" in run("answer-2", "hw.answer(2, 'up')")
        assert "Read as 0.5714." in run("answer-3", "hw.answer(3, '57.14%')")
        checked = run("check")
    assert "not yet run: question 4" in checked and "Unreadable: question 2" in checked
    (row,) = course.grade({"saved.ipynb": nbformat.writes(notebook).encode()}, "id\n42")
    assert list(row.values())[:9] == ["42", "", "graded", "5", "10", "2", "0", "3", "0"]


def test_the_notebook_holds_prompts_and_nothing_else(course):
    packed = re.search(r'pool=\\"(.*?)\\"', course.posted)[1]
    pool = zlib.decompress(base64.b64decode(packed)).decode()
    variants = [variant for item in json.loads(pool) for variant in item["variants"]]
    assert len(variants) == 61 and all(set(v) == {"prompt", "data", "form"} for v in variants)
    visible = course.posted.replace(packed, "") + pool
    key = homework.load(course.dir)
    secrets = ["seed", "odds", "tolerance", "Divide", "4/7", "0.571"]
    secrets += [variant.key.answer for variant in key.items[0].variants]
    assert [secret for secret in secrets if secret in visible] == []
    assert [path.name for path in (course.dir / "student").iterdir()] == ["hw1.ipynb"]


def test_the_reply_is_the_same_for_a_right_and_a_wrong_answer(course, capsys):
    replies = []
    for value in ("0.5714", "0.1234"):
        hw = course.open("a")
        hw.answer(3, value)
        hw.check()
        replies.append(capsys.readouterr().out.replace(value, "X"))
    assert replies[0] == replies[1] and "Read as X" in replies[0]


def test_slips_in_the_notebook_are_explained(course, capsys):
    hw = course.open("a")
    hw.answer(3, 0, 5714)
    assert "put it in quotes" in capsys.readouterr().out
    with pytest.raises(ValueError, match="from 1 to 4, comes first"):
        hw.answer(0.57)
    with pytest.raises(ValueError, match="edited by accident"):
        homework.Paper("a", build="0" * 8, version=1, pool="abc")
    with pytest.raises(ValueError, match="Upgrade"):
        homework.Paper("a", build="0" * 8, version=2, pool="")


def test_case_spaces_and_leading_zeros_change_nothing(course):
    key = homework.load(course.dir)
    assert key.paper("12ab") == key.paper(" 0012 AB\u200b") != key.paper("12ab0")
    assert key.paper(12) == key.paper("０12")


def test_an_id_always_picks_the_same_variant():
    # printf '0badf00d\n12ab\n3' | sha256sum, which notebooks already posted rely on
    assert pick("0badf00d", "012 AB", 3, 500) == 0x96A2080DDBAA4EF1 % 500


def test_a_class_gets_different_papers_spread_over_the_pool():
    papers = [tuple(pick("0badf00d", k, n, 50) for n in range(1, 11)) for k in range(3000)]
    assert len(set(papers)) == 3000
    counts = Counter(paper[0] for paper in papers)
    assert len(counts) == 50 and max(counts.values()) < 100


def test_the_spec_alone_does_not_give_the_key(course):
    one, two = (homework.build(course.folder / "hw1.toml", course.folder / name) for name in "xy")
    assert one.build != two.build and one.items[0].variants != two.items[0].variants


def test_a_key_is_never_overwritten(course):
    before = (course.dir / "instructor" / "key.json").read_bytes()
    with pytest.raises(ValueError, match="already exists"):
        homework.build(course.folder / "hw1.toml", course.dir)
    with pytest.raises(ValueError, match="must end that way"):
        homework.export(course.dir, "moodle", course.dir / "instructor" / "key.json")
    assert (course.dir / "instructor" / "key.json").read_bytes() == before


def test_grading_needs_only_the_key(course):
    (course.folder / "kinds.py").unlink()
    (course.folder / "hw1.toml").unlink()
    assert course.statuses({"a": course.notebook("a")}) == [("a", "graded", "10")]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"version": 1', '"version": 2', "version 2"),
        ("items", "x", "damaged"),
        ("{", "", "damaged"),
    ],
)
def test_a_key_that_cannot_be_used(course, old, new, message):
    path = course.dir / "instructor" / "key.json"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        homework.load(course.dir)


def test_the_key_command(course):
    command = ["homework", "key", str(course.dir), "--student", "A 1"]
    answers = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    worked = {str(n): text.strip("'") for n, text in course.right("a1").items()}
    assert answers == worked | {"1": str(Fraction(worked["1"]))}
    shown = CliRunner().invoke(app, command).stdout
    assert "{} frauds and {} honest".format(*course.counts("a1", 4)) in shown
    assert "Weight the odds by four." in shown


def test_the_kinds_command():
    assert "cost-threshold" in CliRunner().invoke(app, ["homework", "kinds"]).stdout
    shown = CliRunner().invoke(app, ["homework", "kinds", "cost-threshold"]).stdout
    assert "swapped-costs" in shown


Q = "[[question]]\n"
KIND = Q + "kind = 'cost-threshold'\n"


@pytest.mark.parametrize(
    "spec, message",
    [
        ("title = ", "not valid TOML"),
        ("title = 'x'", r"number of \[\[question\]\]"),
        ("version = 2\n" + KIND, "Upgrade"),
        ("name = '../x'\n" + KIND, "file name"),
        ("variants = 9999\n" + KIND, "from 1 to 500"),
        ("seed = 1\n" + KIND, "'seed' is not a setting"),
        ("kinds_from = ['absent.py']\n" + KIND, "absent.py"),
        (Q + "kind = 'cost-treshold'", "question 1.*Did you mean 'cost-threshold'"),
        (KIND + "point = 2", "Did you mean 'points'"),
        (KIND + "points = '2'", "must be a number"),
        (KIND + "points = nan", "must be a number"),
        (KIND + "points = -1", "points must be from"),
        (KIND + "difficulty = 4", "from 1 to 3"),
        (KIND + "partial = { swapped = 0.5 }", "the mistakes here are.*swapped-costs"),
        (KIND + "partial = { swapped-costs = 2 }", "from 0 to 1"),
        (Q + "prompt = 'Why?'", "a prompt and an answer"),
        (Q + "prompt = 'Why?'\nanswer = 'because'", "list the labels"),
        (Q + "prompt = '?'\nanswer = 'c'\nchoices = ['a', 'b']", "not among the choices"),
        (Q + "prompt = '?'\nanswer = 1\nmistake = [{name='m', answer=1, advice=''}]", "be told"),
    ],
)
def test_a_bad_spec_names_its_fault_and_writes_nothing(tmp_path, spec, message):
    (tmp_path / "hw.toml").write_text(spec, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        homework.build(tmp_path / "hw.toml", tmp_path / "out")
    assert not (tmp_path / "out").exists()
