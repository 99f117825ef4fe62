"""No position of any control may raise, warn, leave a figure behind or draw twice."""

import gc
import random
import re
import weakref

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import treelab as tl
from treelab.widgets import board

pytestmark = pytest.mark.filterwarnings("error")
NAMES = tl.explore.__all__
MARKUP = "<img src=x> $a_b$ | *c* `d`"


def positions(control):
    if isinstance(control, ipywidgets.IntSlider):
        return [control.min, control.max]
    values = [value for _, value in control.options]
    return values if len(values) <= 4 else [values[0], values[-1]]


def check(explorer):
    assert explorer.scene.panels, explorer.scene.headline
    assert not re.search(r"\b(nan|inf)\b", explorer.view.value, re.IGNORECASE)
    assert "<code>\\" not in explorer.view.value  # LaTeX that could not be typeset


def shake(explorer, rounds):
    """Throw every control to an end at once, and press a button."""
    rng = random.Random(0)
    for _ in range(rounds):
        with explorer._changing():
            for name, control in explorer.controls.items():
                control.value = rng.choice(positions(control))
                explorer._follow(name)
        check(explorer)
        if explorer.buttons:
            rng.choice(list(explorer.buttons.values()))._click_handlers.callbacks[0](None)
            check(explorer)


@pytest.mark.parametrize("name", NAMES)
def test_each_control_to_each_end_draws_once(name):
    explorer, drawings = getattr(tl.explore, name)(), []
    draw = explorer._board.html
    explorer._board.html = lambda scene: drawings.append(scene) or draw(scene)
    for control in explorer.controls.values():
        start = control.value
        for value in [*positions(control), start]:
            moves, before = value != control.value, len(drawings)
            control.value = value
            assert len(drawings) - before == moves
            check(explorer)
    shake(explorer, 8)


def awkward():
    rng = np.random.RandomState(0)
    table = {
        f"a < 1 {MARKUP}": np.where(rng.rand(90) < 0.2, np.nan, rng.randn(90) * 1e-7),
        "level": rng.choice(["x, y", "{z}", MARKUP, "漢字"], 90),
        "constant": 1,
        "empty": np.nan,
        "band": pd.Categorical(rng.choice(["low", "high"], 90), ["low", "high"], ordered=True),
        "flag": rng.rand(90) < 0.5,
    }
    target = np.where(rng.rand(90) < 0.1 + 0.5 * (table["level"] == MARKUP), MARKUP, "zero")
    return pd.DataFrame(table | {"target": target}, index=rng.permutation(90) // 2)


@pytest.mark.parametrize("name", NAMES)
def test_awkward_table_and_its_text_stays_text(name):
    explorer = getattr(tl.explore, name)(awkward(), "target", positive=MARKUP)
    assert explorer.png().startswith(b"\x89PNG")
    shake(explorer, 3)
    assert "<img" not in explorer.view.value and "<em>" not in explorer.view.value


@pytest.mark.parametrize("name", ["decision", "threshold", "remedies", "pruning", "grow"])
@pytest.mark.filterwarnings("ignore:The least populated class")
def test_a_tiny_table_that_no_cut_helps(name):
    shake(getattr(tl.explore, name)(np.ones((9, 1)), [0, 0, 1] * 3), 2)


@pytest.mark.parametrize("name", ["split", "decision", "threshold", "remedies"])
@pytest.mark.parametrize("costs", [{"fp": 0, "fn": 1}, {"fp": 250, "fn": 9e6, "tp": 250, "tn": -5}])
def test_unusual_costs(name, costs):
    explorer = getattr(tl.explore, name)(costs=tl.Costs(**costs))
    check(explorer)
    assert (explorer.values["fp"], explorer.values["fn"]) == (costs["fp"], costs["fn"])


def test_impossible_costs_get_a_sentence_and_recover(shown):
    explorer = tl.explore.decision(costs=tl.Costs(fp=1, fn=9, tp=4))
    explorer.controls["fn"].value = 2
    assert "cheaper than the right one" in shown(explorer, ".treelab")
    explorer.controls["fn"].value = 9
    check(explorer)


def test_no_figure_outlives_a_move(monkeypatch):
    explorer, figures = tl.explore.threshold(), []
    svg = board.svg
    monkeypatch.setattr(
        board, "svg", lambda f, name: figures.append(weakref.ref(f)) or svg(f, name)
    )
    explorer.set(threshold=0.05, fn=3)
    assert len(figures) == 3  # the ROC curve is kept, and only its point moves
    assert not any(figure() for figure in figures) and gc.isenabled()
