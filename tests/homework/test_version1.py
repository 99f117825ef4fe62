"""Files written in format version 1 must work in every later release.

Never make `version1/` again: a new format gets a folder of its own. Its submission was run and
saved in JupyterLab, and is named .json so that it is not run as one of the course's notebooks.
"""

import json
from pathlib import Path

from treelab import homework
from treelab.homework.spec import read_spec

FOLDER = Path(__file__).parent / "version1"
SUBMISSION = FOLDER / "submission.json"


def test_the_key_and_overrides_grade_the_submission(tmp_path):
    (row,), warnings = homework.grade(FOLDER, SUBMISSION, tmp_path, solutions=True)
    assert (row.id, row.status, row.score, row.note, warnings) == ("ab12", "graded", 4.5, "", [])
    assert [(mark.given, mark.verdict, mark.mistake, mark.points) for mark in row.marks] == [
        ("625 / (25 + 625)", "wrong", "swapped-costs", 1),
        ("p", "right", None, 1),
        ("271", "right", None, 1),  # a variable, so read from its saved output
        ("B", "right", None, 0.5),
        ("18%", "right", None, 1),
    ]


def test_the_notebook_shows_the_same_paper_and_saves_the_same_answer(capsys):
    cells = {cell["id"]: cell for cell in json.loads(SUBMISSION.read_bytes())["cells"]}
    names = {}
    for name in ("student-id", "setup"):
        exec("".join(cells[name]["source"]), names)
    hw = names["hw"]
    assert "costs 25 and a false negative costs 625" in hw.question(1)
    assert list(hw.data(3).iloc[0]) == [1940, 46, 12, "no"]
    hw.answer(3, 271)
    printed = capsys.readouterr().out
    for name in ("setup", "answer-3"):  # an older grader looks for these lines
        assert cells[name]["outputs"][0]["text"][0] in printed


def test_the_spec_is_read():
    questions = read_spec(FOLDER / "spec.toml")["question"]
    assert [question["points"] for question in questions] == [2, 1, 1, 1, 1]
