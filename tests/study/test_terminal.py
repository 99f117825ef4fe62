import os
import re
import subprocess
import sys

from typer.testing import CliRunner

import treelab as tl
from treelab import questions
from treelab.cli import app
from treelab.study import terminal
from treelab.study.text import as_text


def run(command, *typed):
    result = CliRunner().invoke(app, command, input="".join(f"{line}\n" for line in typed))
    assert result.exit_code == 0, result.exception
    return " ".join(result.output.split())


def test_a_drill_diagnoses_hints_and_shows_the_working(scores):
    first, second = (questions.draw("cost-threshold", seed) for seed in (4, 5))
    trap = first.key.mistakes[0]
    output = run(
        "practice cost-threshold --seed 4 --count 2",
        *("eh", trap.answer, "?", "w", "", second.answer),
    )
    assert "could not read" in output and trap.advice in output and "Hint:" in output
    assert "04_costs_and_thresholds.ipynb" in output and "This drill: 1 of 2" in output
    assert scores() == [0, 1]
    assert "costs 1 of 2 improving" in run("progress")


def test_h_is_a_choice_when_there_are_eight(scores):
    assert "Hint" not in run("practice statements-costs --level 3", "h") and len(scores()) == 1


def test_the_end_of_input_hands_the_mock_in(scores):
    right = [question.answer for question in tl.exam("srm", 1, questions=3).questions]
    wrong = "A" if right[0] != "A" else "B"
    output = run("exam srm --seed 1 --questions 3", wrong, "z", "", right[2], 1, right[0])
    assert "Unanswered: question 2." in output and "paper 1: 2 of 3" in output
    assert output.count("Answer: (") == 3 and scores() == [1, 1]


def test_time_runs_out_at_the_prompt(clock, monkeypatch, capsys):
    mock = tl.exam(seed=1, questions=3, minutes=1)
    right = iter(question.answer for question in mock.questions)

    def slow_candidate(_):
        clock.now += 40
        return next(right)

    monkeypatch.setattr("builtins.input", slow_candidate)
    terminal.run_mock(mock)
    assert mock.result.score == 1 and "Time is up" in capsys.readouterr().out


def test_the_command_on_the_key_marks_the_printed_paper(tmp_path):
    run(["exam", "mas-ii", "--questions", "4", "--print", str(tmp_path / "p.html")])
    key = (tmp_path / "p-key.html").read_text(encoding="utf-8")
    letters = "".join(re.findall("<td>([A-E])</td>", key)[:4])
    assert ": 4 of 4" in run(re.search("treelab (exam .*)LETTERS", key)[1] + letters)


def test_a_written_task_is_self_marked():
    output = run("practice written-cutoff --count 1", "My answer.", "", *"yynyn")
    assert "Model answer" in output and "3 of 5" in output


def test_the_list_names_every_kind():
    assert set(questions.kinds()) <= set(re.findall(r"[\w-]+", run("practice --list")))


def test_a_whole_mock_loads_nothing_heavy_and_survives_a_windows_pipe():
    command = [sys.executable, "-X", "importtime", "-m", "treelab", "exam", "--seed", "1"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [*command, "--questions", "60"], input=b"", stdout=-1, stderr=-1, env=environment
    )
    assert done.returncode == 0 and b"0 of 60" in done.stdout
    # Another process sets the same paper.
    printed = "".join(re.findall(r"Answer: \(([A-E])\)", done.stdout.decode("cp1252")))
    assert printed == "".join(q.answer for q in tl.exam(seed=1, questions=60).questions)
    assert not re.search(rb"\| +(numba|sklearn|pandas|matplotlib|ipywidgets)\b", done.stderr)


def test_a_printout_keeps_its_layout_while_prose_wraps():
    text = as_text("one two three four\n\n```\n1) root   100  *\n  2) a very long line\n```", 10)
    assert text == "one two\nthree four\n\n1) root   100  *\n  2) a very long line"
