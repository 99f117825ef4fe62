"""What the pictures in notebooks 0 to 9 show. The text quotes them, and nbval cannot see them."""

import ast
import contextlib
import io
import shutil
import subprocess
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib.text import Text

import treelab as tl

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"

# For each picture in turn, the words and numbers on it that the lesson relies on.
WRITTEN = {
    0: [["claim_amount >= 5015", "policy_months < 11.5", "call yes", "0.419"]],
    1: [
        ["4,706 / 294", "#4 call no", "205 / 148", "#3 call no", "#5 call no", "#6 call no"],
        ["564", "860", "639"],
        ["policy_months", "claim_amount"],
        ["claim_amount", "2 never used"],
    ],
    2: [
        ["Gini", "Entropy", "Error rate"],
        ["Gini: gain 0.0133", "Error rate: gain 0.0000"],
        ["48 / 2", "2 / 8", "call P"],
    ],
    3: [["0.387", "0.856", "call yes"], ["0.060", "0.375", "weighted"]],
    4: [
        ["call N: 1.44", "call P: 1.64", "break-even: 0.2"],
        ["#10", "0.590"],
        ["#9", "#14", "201 / 50"],
        ["least cost 5,962", "5,962 at 0.1"],
    ],
    5: [["80 / 2", "10 / 8", "call P"], ["205 / 148", "call yes"]],
    6: [
        ["Entropy"],
        ["humidity < 29.5", "201 / 15"],
        ["humidity < 36.5", "340 / 16", "0.045", "0.0068", "5,000 / 5,000"],
        ["weighted share", "adjusted back"],
    ],
    7: [["Training claims", "99.0%", "New claims", "49.0%"]],
    8: [
        ["training", "new claims"],
        ["#0", "184 / 16", "#1", "124 / 6", "#2", "60 / 10"],
        ["minimum: 12 leaves", "1-SE rule: 5 leaves"],
        ["5 leaves", "policy_months < 11.5", "police_report = no", "111 / 30"],
    ],
    9: [["A tie", "call N: 20", "call P: 20", "break-even: 4"]],
}


def notebook(number):
    return nbformat.read(next(NOTEBOOKS.glob(f"{number:02}_*.ipynb")), as_version=4)


@cache
def run(number):
    """A notebook's pictures and variables, from its own cells up to the last that draws."""
    sources = [cell.source for cell in notebook(number).cells if cell.cell_type == "code"]
    sources = [source for source in sources if not source.startswith(("tl.explore", "tl.practice"))]
    last = max(place for place, source in enumerate(sources) if "tl.plots." in source)
    pictures, names = [], {}
    with contextlib.redirect_stdout(io.StringIO()):
        for source in sources[: last + 1]:
            body = ast.parse(source).body
            result = body.pop() if isinstance(body[-1], ast.Expr) else None
            exec("\n".join(map(ast.unparse, body)), names)
            if result and isinstance(value := eval(ast.unparse(result), names), tl.plots.Picture):
                pictures.append(value)
    return pictures, names


def words(picture):
    ticks = [label for ax in picture.axes for label in ax.get_yticklabels()]
    return " | ".join(text.get_text() for text in [*picture.figure.findobj(Text), *ticks])


def line(picture, label):
    (found,) = [line for line in picture.ax.lines if line.get_label().startswith(label)]
    return np.asarray(found.get_xydata(), float).T


@pytest.mark.parametrize("number", WRITTEN)
def test_each_picture_says_what_the_lesson_says(number):
    for picture, phrases in zip(run(number)[0], WRITTEN[number], strict=True):
        assert [phrase for phrase in phrases if phrase not in words(picture)] == []


def test_only_a_large_claim_on_a_new_policy_is_flagged_on_the_map():
    tree = run(1)[1]["corner"].tree_
    corners = [(months, amount) for months in (3, 36) for amount in (1000, 9000)]
    leaves = [tree.route({"policy_months": m, "claim_amount": a}) for m, a in corners]
    assert list(map(tree.label, leaves)) == ["no", "yes", "no", "no"]


def test_the_noise_columns_are_the_two_left_out():
    for picture in run(1)[0][-1], run(8)[0][-1]:
        assert "driver_age" not in words(picture) and "region" not in words(picture)


def test_impurity_peaks_at_a_half_until_it_is_weighted():
    for number, label, peak in [(2, "Gini", 0.5), (2, "Error", 0.5), (6, "Entropy", 0.1)]:
        shares, heights = line(run(number)[0][0], label)
        assert shares[heights.argmax()] == pytest.approx(peak)


def test_priors_keep_the_studys_splits_and_take_away_its_yes():
    pictures, names = run(3)
    before, after = names["as_sampled"].tree_, names["for_the_book"].tree_
    assert list(map(before.condition, before.nodes())) == list(map(after.condition, after.nodes()))
    assert "call yes" not in words(pictures[1])


def test_costs_relabel_two_leaves():
    trees = [run(4)[1][name].tree_ for name in ("plain", "costed")]
    flagged = [[leaf for leaf in tree.leaves() if tree.label(leaf) == "yes"] for tree in trees]
    assert flagged == [[10], [9, 10, 14]]


def test_weighted_shares_are_far_off_the_diagonal_and_adjusted_ones_near_it():
    calibration = run(6)[0][-1]
    assert np.subtract(*line(calibration, "weighted share")).min() > 0.2
    assert abs(np.subtract(*line(calibration, "adjusted back"))).max() < 0.03


def test_training_cost_never_rises_and_new_claims_cost_least_at_depth_four():
    picture = run(8)[0][0]
    assert (np.diff(line(picture, "training")[1]) <= 0).all()
    depths, pounds = line(picture, "new claims")
    assert depths[pounds.argmin()] == 4


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with rpart")
def test_the_r_code_in_lesson_5_prints_the_tree_shown_beneath_it(tmp_path):
    cells = notebook(5).cells
    place = next(place for place, cell in enumerate(cells) if "```r\n" in cell.source)
    call = cells[place].source.split("```r\n")[1].split("```")[0]
    tl.datasets.claims().frame.to_csv(tmp_path / "claims.csv", index=False)
    script = f'library(rpart)\nclaims <- read.csv("claims.csv", stringsAsFactors = TRUE)\n{call}'
    (tmp_path / "fit.R").write_text(script, encoding="utf-8")
    printed = subprocess.check_output(["Rscript", "fit.R"], cwd=tmp_path, text=True)
    assert printed.split() == cells[place + 1].outputs[0].data["text/plain"].split()
