"""Each model answer is checked against figures read back from its own prompt."""

import re

import pytest

from treelab import pages
from treelab.questions import written
from treelab.study.text import as_text


def tasks(id):
    return [written.draw(f"written-{id}", seed) for seed in range(60)]


def rows(task):
    """The numbers in each row of the prompt's table."""
    lines = [line for line in task.prompt.splitlines() if line.startswith("|")][2:]
    return [[float(x) for x in re.findall(r"(?<=\| )[\d.]+(?= \|)", line)] for line in lines]


def quotes(text, share):
    return any(abs(float(x) - 100 * share) < 0.051 for x in re.findall(r"([\d.]+)%", text))


@pytest.mark.parametrize("id", written.tasks())
def test_tasks_vary_repeat_and_display(id):
    drawn = [written.draw(id, seed) for seed in range(130)]
    assert len({task.prompt for task in drawn}) >= 100 and drawn[0] == written.draw(id, 0)
    text = "\n\n".join([drawn[0].prompt, drawn[0].model_answer, *drawn[0].checklist])
    assert as_text(text).isascii() and not re.search(r"[\\${}]", as_text(text) + pages.html(text))


def test_tree():
    for task in tasks("tree"):
        nodes = re.findall(r"\(([\d.]+) ([\d.]+)\)", task.prompt)
        chances = [float(yes) for _, yes in nodes]
        assert len(nodes) == 5 and re.search(r"rise>=\d+ \d+ +\d+ yes", task.prompt)
        assert quotes(task.checklist[1], max(chances)) and quotes(task.checklist[1], chances[0])


def test_cp_table():
    for task in tasks("cp-table"):
        lines = re.findall(r"(?m)^\d+ +(0\..*)", task.prompt)
        table = [list(map(float, line.split())) for line in lines]
        best = min(table, key=lambda row: row[3])
        chosen = next(row for row in table if row[3] <= best[3] + best[4])
        assert best is not table[-1] and f"tree with {chosen[1] + 1:g} leaves" in task.model_answer
        root = float(re.search(r"error: .* = ([\d.]+)", task.prompt)[1])
        assert quotes(task.model_answer, chosen[3] * root)


def test_accuracy():
    for task in tasks("accuracy"):
        tn, fn, fp, tp = map(int, re.findall(r"\d+", task.prompt.split("```")[1]))
        assert quotes(task.prompt, (tn + tp) / (tn + fn + fp + tp))
        assert quotes(task.checklist[1], (tn + fp) / (tn + fn + fp + tp))
        assert quotes(task.checklist[2], tp / (tp + fn)) and quotes(
            task.checklist[3], tp / (tp + fp)
        )


def test_cutoff():
    lower_wins = set()
    for task in tasks("cutoff"):
        alarm, miss = map(int, re.findall(r"costs (\d+)", task.prompt))
        best = min(rows(task), key=lambda row: alarm * row[2] + miss * row[3])[0]
        assert f"I recommend {best}." in task.model_answer
        lower_wins.add(best < 0.2)
    assert lower_wins == {True, False}


def test_resampling():
    for task in tasks("resampling"):
        prior, _, leaf = map(int, re.findall(r"(\d+)%", task.prompt))
        originals = (
            leaf * prior / (100 - prior)
        )  # each lawsuit was copied (100 - prior) / prior times
        chance = originals / (originals + 100 - leaf)
        assert quotes(task.checklist[4], chance) and prior / 100 < chance < 0.5


def test_frequency():
    for task in tasks("frequency"):
        new, old, _ = rows(task)
        assert new[2] / new[0] < old[2] / old[0] and new[2] / new[1] > old[2] / old[1]


def test_model_choice():
    for task in tasks("model-choice"):
        test = [auc for _, auc in rows(task)]
        best = "random forest" if test[2] == max(test) else "boosted trees"
        assert test[1] == min(test) and max(test) in test[2:]
        assert (
            f"recommend the {'pruned tree' if 'by hand' in task.prompt else best}"
            in task.model_answer
        )
