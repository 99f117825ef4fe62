import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from treelab.cli import app

# Each replaces the first dots left in the students' notebook: gini, gain, entropy.
RIGHT_AND_WRONG = [
    "return sum(a * (sum(counts) - a) for a in counts) / sum(counts) ** 2",
    "return gini([a + b for a, b in zip(left, right)]) - (gini(left) + gini(right)) / 2",
    "while True: counts.reverse()",
]


def test_otter_grades_right_wrong_and_endless_solutions(tmp_path):
    """The export itself has otter confirm that the model solutions earn full marks."""
    result = CliRunner().invoke(app, ["otter", str(tmp_path / "out"), "--lab", "2"])
    assert "One point each: gini, gain, entropy\n" in result.output, result.exception
    posted = tmp_path / "out/dist/student"
    assert {path.name for path in posted.iterdir()} == {"coding.ipynb", "inputs.json", "judging.py"}
    notebook = (posted / "coding.ipynb").read_text(encoding="utf-8")
    assert "    return" not in notebook and "hidden_inputs" not in notebook
    for answer in RIGHT_AND_WRONG:
        notebook = notebook.replace("    ...", f"    {answer}", 1)
    (tmp_path / "coding.ipynb").write_text(notebook, encoding="utf-8")
    autograder = next(tmp_path.glob("out/dist/autograder/*.zip"))
    command = [sys.executable, "-X", "utf8", "-m", "otter", "run", "-a", autograder, "coding.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tests = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    scores = {test["name"]: test["score"] for test in tests if "score" in test}
    assert scores == {"gini": 1, "gain": 0, "entropy": 0}
    assert "not by a half" in json.dumps(tests)


def test_an_export_never_replaces_files(tmp_path):
    (tmp_path / "mine.txt").touch()
    with pytest.raises(ValueError, match="Name a new one"):
        CliRunner().invoke(app, ["otter", str(tmp_path)], catch_exceptions=False)
