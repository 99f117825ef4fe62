"""Arguments, refusals, and what a saved notebook keeps."""

import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import treelab as tl
from treelab.explain import Working
from treelab.widgets import board
from treelab.widgets import explorer as module
from treelab.widgets.svg import DPI, svg

WIDGET = "application/vnd.jupyter.widget-view+json"
CLAIMS = tl.datasets.claims(300)
X, y = CLAIMS
WORDS = y.map({"yes": "fraud", "no": "ok"})


def outputs(explorer, monkeypatch):
    sent = []
    monkeypatch.setattr(module, "display", lambda *bundles, raw: sent.extend(bundles))
    explorer._ipython_display_()
    return sent


@pytest.mark.parametrize("name", tl.explore.__all__)
def test_a_saved_notebook_keeps_a_picture_and_a_fixed_sentence(name, monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    (bundle,) = outputs(getattr(tl.explore, name)(), monkeypatch)
    assert set(bundle) == {WIDGET, "image/png", "text/plain"}  # HTML would outrank the picture
    assert not any(map(str.isdigit, bundle["text/plain"]))
    pixels = np.asarray(
        Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))).convert("RGB")
    )
    assert (np.ptp(pixels, axis=2) > 100).sum() > 1000  # in colour, so more than text


def test_in_jupyterlab_the_picture_is_an_output_of_its_own(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "lesson.ipynb")
    live, still = outputs(tl.explore.split(), monkeypatch)
    assert (set(live), set(still)) == ({WIDGET, "text/plain"}, {"image/png"})


def test_a_picture_breaks_its_working_before_a_sign_and_outside_brackets():
    working = Working("Link", [("Saving per leaf", r"$g = \frac{900 - 801}{6 - 1} = 19.8$")])
    for width in range(240, 400, 10):
        for line in board._fitted(working, width, 200)[0].splitlines():
            assert line.count("(") == line.count(")")
            assert not line.endswith("=")


def test_every_way_to_give_a_table_is_the_same(shown):
    ways = [(CLAIMS,), (X, y), (CLAIMS.frame, "fraud"), (X, y.tolist()), (X, y == "yes")]
    assert len({shown(tl.explore.split(*way)) for way in ways}) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tl.explore.grow(X), "table and its target"),
        (lambda: tl.explore.grow("claims.csv", "fraud"), "read_table"),
        (lambda: tl.explore.grow(CLAIMS.frame, "fruad"), "target column"),
        (lambda: tl.explore.grow(X, y[:9]), "9 values"),
        (lambda: tl.explore.grow(X, WORDS), "positive="),
        (lambda: tl.explore.grow(X, X.region), "two classes"),
        (lambda: tl.explore.remedies(X, np.arange(300) == 0), "only 1"),
        (lambda: tl.explore.threshold(tl.TreeClassifier()), "model="),
        (lambda: tl.explore.threshold(model=tl.TreeRegressor()), "TreeClassifier"),
        (lambda: tl.explore.threshold(model=tl.TreeClassifier().fit(X, y)), "rows to judge"),
        (lambda: tl.explore.split([[1, 2], [3, 4]], rival=[[1, 1], [1, 1]]), "same node"),
        (lambda: tl.explore.split([[1.5, 2], [3, 4]]), "whole"),
        (lambda: tl.explore.split([[10**9, 2], [3, 4]]), "at most"),
        (lambda: tl.explore.split(criterion="variance"), "criterion"),
        (lambda: tl.explore.split().set(a_n=91), "0 to 90"),
        (lambda: tl.explore.split().set(depth=2), "control"),
        (lambda: tl.explore.decision(25), "probability"),
        (lambda: tl.explore.decision(target_prior=0), "prior"),
        (lambda: tl.explore.decision().set(target_prior=1.5), "prior"),
    ],
)
def test_bad_arguments_say_what_to_do(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_svg_puts_lines_and_text_where_matplotlib_does():
    figure = Figure((4, 2), DPI, frameon=False)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 4), ylim=(0, 2))
    ax.set_axis_off()
    ax.plot([1, 3], [0.5, 1], color="#0072b2")
    label = ax.text(2, 1, "a < 5 & Wide", ha="center", size=12)
    root = ElementTree.fromstring(svg(figure, 'a "plot"'))
    assert root.find(".//path").get("d") == "M96.0 144.0L288.0 96.0"
    assert root.find("text").text == "a < 5 & Wide"
    figure.savefig(io.BytesIO(), dpi=DPI)
    width = label.get_window_extent().width
    assert 2 * float(root.find("text").get("x")) == pytest.approx(width, rel=0.05)
