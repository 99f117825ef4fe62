"""Confusion measures, AUC, lift, deviance, RSS and claim rates."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn import metrics

import treelab as tl

CELLS = {"tp": 8, "fp": 10, "fn": 2, "tn": 80}


def test_hanley_and_mcneil():
    rising = zip([33, 6, 6, 11, 2], [3, 2, 2, 11, 33], strict=True)
    assert tl.auc(list(rising)[::-1]) == Fraction(1321, 1479)


@pytest.mark.parametrize("seed", range(10))
def test_against_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(1, 20, (4, 2))
    truth, leaf = np.repeat([0, 1] * 4, groups.ravel()), np.repeat(range(4), groups.sum(axis=1))
    assert tl.auc(groups) == pytest.approx(metrics.roc_auc_score(truth, -leaf))
    assert tl.lift(groups, top=2) == pytest.approx(truth[leaf < 2].mean() / truth.mean())
    share = (groups[:, 1] / groups.sum(axis=1))[leaf]
    assert tl.deviance(groups) == pytest.approx(2 * len(truth) * metrics.log_loss(truth, share))
    cells = metrics.confusion_matrix(truth, leaf < 2).ravel()
    named = dict(zip(["tn", "fp", "fn", "tp"], cells, strict=True))
    for name in ["accuracy", "precision", "recall", "F1"]:
        theirs = getattr(metrics, f"{name.lower()}_score")(truth, leaf < 2)
        assert tl.measure(name, **named) == pytest.approx(theirs)
    y, mu = rng.poisson(1, 6), rng.uniform(0.1, 2, 6)
    assert tl.poisson_deviance(y, mu) == pytest.approx(6 * metrics.mean_poisson_deviance(y, mu))
    assert tl.rss(mu[:2], mu[2:]) == pytest.approx(2 * mu[:2].var() + 4 * mu[2:].var())


def test_labelled_groups_are_matched_by_label():
    assert tl.auc([{"yes": 8, "no": 10}, {"no": 80, "yes": 2}]) == Fraction(38, 45)


@pytest.mark.parametrize(
    ("name", "args", "options", "value", "shown"),
    [
        ("measure", ["negative predictive value"], CELLS, Fraction(40, 41), "80/(80 + 2)"),
        ("auc", [[[10, 8], [80, 2]]], {}, Fraction(38, 45), "8 * (80 + 10/2) = 680"),
        ("lift", [[[10, 8], [80, 2]]], {}, Fraction(40, 9), "8/18 = 0.4444"),
        ("deviance", [[[7, 0]]], {}, 0, "7 ln(7/7)"),
        ("leaf_mean", [[-1, 2.5]], {}, Fraction(3, 4), "((-1) + 2.5)/2"),
        ("rss", [[1, 2], [6]], {}, Fraction(1, 2), "(1 - 1.5)^2"),
        ("poisson_rate", [3, 10, 0.1], {"shrink": 0.5}, Fraction(7, 50), "(3 + 4)/(10 + 4 / 0.1)"),
        ("poisson_deviance", [[0], [0.25]], {}, 0.5, "(0 - (0 - 0.25))"),
    ],
)
def test_the_working_shows_the_numbers(name, args, options, value, shown):
    working = getattr(tl.explain, name)(*args, **options)
    assert getattr(tl, name)(*args, **options) == working.value == value
    assert shown in repr(working)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tl.measure("precision", tp=0, fp=0, fn=1, tn=9), "undefined"),
        (lambda: tl.measure("auc", **CELLS), "name must be one of"),
        (lambda: tl.auc([[5, 0], [3, 0]]), "only one class"),
        (lambda: tl.auc([90, 10]), "list of class counts"),
        (lambda: tl.lift([[5, 1]], top=2), "top must be"),
        (lambda: tl.leaf_mean([]), "one or more"),
        (lambda: tl.rss(), "one or more"),
        (lambda: tl.poisson_rate(1, 0), "exposure must be above 0"),
        (lambda: tl.poisson_deviance([1, 2], [1]), "each row"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
