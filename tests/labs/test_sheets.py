import json
import re

import nbformat
import pytest

import treelab as tl
from treelab.coding.checking import EXERCISES
from treelab.course import copying, sheets


def text(notebook, kind):
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


def test_the_sheet_has_no_solution_note_or_output(solved):
    sheet = sheets.student_sheet(solved)
    nbformat.validate(sheet)
    assert not re.search("(?i)instructor|solution|misconception", json.dumps(sheet))
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in sheet["cells"])
    hidden = re.findall("(?s)BEGIN SOLUTION\n(.*?)# END", "\n".join(text(solved, "code")))
    lines = {line.strip() for block in hidden for line in block.splitlines()} - {""}
    assert lines
    assert not lines & {line.strip() for code in text(sheet, "code") for line in code.splitlines()}


def test_the_blank_sheet_runs_and_no_check_passes(solved, monkeypatch):
    verdicts, check = [], tl.check
    monkeypatch.setattr(tl, "check", lambda function: verdicts.append(check(function)))
    exec("\n".join(text(sheets.student_sheet(solved), "code")), {"__name__": "__main__"})
    assert verdicts
    assert all("Replace the dots" in repr(verdict) and not verdict for verdict in verdicts)


def test_each_solution_passes_and_does_what_its_docstring_says(solved):
    scope = {"__name__": "__main__"}
    for cell in solved["cells"]:
        if name := cell["metadata"].get("exercise"):
            exec("".join(cell["source"]), scope)
            assert tl.check(scope[name])
            call, value = scope[name].__doc__.removesuffix(".").split(" is ")
            result, stated = eval(call, scope), eval(value.split(" = ")[-1])
            assert result == stated or result == pytest.approx(stated)


def test_a_lab_has_every_part_and_fills_fifty_minutes(solved):
    words = "\n".join(text(solved, "markdown"))
    for part in ("Predict", "Try", "Explain", "Exit ticket"):
        assert re.search(rf"^## (\d\. )?{part}", words, re.MULTILINE)
    assert all(f"**{part}.**" in words for part in ("Solution", "Misconception", "Discuss"))
    starts, ends = zip(*re.findall(r"Instructor, minutes (\d+)–(\d+)", words), strict=True)
    assert (*starts, "50") == ("0", *ends)


def test_links_lead_somewhere(lab, solved):
    links = re.findall(r"\]\((.+?)\)", "\n".join(text(solved, "markdown")))
    assert links
    assert [link for link in links if not (lab.parent / link).exists()] == []


def test_six_labs_set_every_exercise_once():
    labs = [sheets.read(path) for path in copying.source().glob("exercises/labs/*.ipynb")]
    names = [cell["metadata"].get("exercise") for lab in labs for cell in lab["cells"]]
    assert len(labs) == 6
    assert sorted(filter(None, names)) == sorted(EXERCISES)


@pytest.mark.parametrize(
    "code",
    [
        "# BEGIN SOLUTION\nx = 1",
        "x = 1\n# END SOLUTION",
        "#begin solution\nx = 1\n#end solution",
    ],
)
def test_a_mistyped_marker_stops_the_copy_instead_of_leaking(code):
    with pytest.raises(ValueError, match="needs a line"):
        sheets.without_solutions(code)
