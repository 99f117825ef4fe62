import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import treelab as tl
from treelab import evaluation as ev

COSTS = tl.Costs(fp=1, fn=5)


def leaves(*counts):
    """Rows for leaves of (N, P), each scored by its own share of P."""
    y = [label for n, p in counts for label in ["N"] * n + ["P"] * p]
    return y, [p / (n + p) for n, p in counts for _ in range(n + p)]


def random_case(seed):
    rng = np.random.default_rng(seed)
    y = np.append(rng.random(60) < 0.3, [True, False])
    return y, rng.integers(0, 8, 62) / 7, rng.integers(1, 4, 62)


@pytest.mark.parametrize("seed", range(10))
def test_rates_agree_with_scikit_learn(seed):
    y, p, w = random_case(seed)
    matrix = ev.confusion(y, p > 0.4, sample_weight=w)
    for mine, theirs in [
        (matrix.accuracy, metrics.accuracy_score),
        (matrix.sensitivity, metrics.recall_score),
        (matrix.precision, metrics.precision_score),
        (matrix.f1, metrics.f1_score),
    ]:
        assert mine == pytest.approx(theirs(y, p > 0.4, sample_weight=w))
    assert matrix.specificity == pytest.approx(metrics.recall_score(~y, p <= 0.4, sample_weight=w))


def test_the_positive_class_is_asked_for_not_guessed():
    y, calls = ["fraud", "fraud", "ok", "ok", "ok"], ["fraud", "ok", "ok", "ok", "ok"]
    with pytest.raises(ValueError, match="positive="):
        ev.confusion(y, calls)
    matrix = ev.confusion(y, calls, positive="fraud")
    assert (matrix.tp, matrix.fn, matrix.fp, matrix.tn) == (1, 1, 0, 3)
    assert matrix.cost(tl.Costs(fp=1, fn=5, positive="fraud")) == 5
    assert "Positive class        fraud" in repr(matrix)


def test_both_columns_of_predict_proba_give_the_positive_one():
    both = np.array([[0.9, 0.1], [0.2, 0.8], [0.1, 0.9]])  # fraud sorts first
    assert ev.roc(["fraud", "ok", "ok"], both, positive="fraud").auc == 1


def test_flagging_nobody_has_no_precision():
    matrix = ev.confusion(["N"] * 9 + ["P"], ["N"] * 10)
    assert math.isnan(matrix.precision)
    assert (matrix.accuracy, matrix.recall, matrix.f1) == (0.9, 0, 0)
    assert "0/0, which is undefined" in repr(matrix.explain())


def test_working_shows_the_counts():
    working = ev.Confusion.from_counts(tp=8, fp=10, fn=2, tn=80).explain()
    assert "TP/(TP + FP) = 8/18 = 0.4444" in repr(working)
    assert working.value["f1"] == pytest.approx(16 / 28)


def test_three_classes_have_a_matrix_but_no_positive():
    matrix = ev.confusion(list("aabc"), list("abbc"))
    assert matrix.table.loc["a"].tolist() == [1, 1, 0]
    assert matrix.accuracy == 0.75
    with pytest.raises(ValueError, match="one against the rest"):
        _ = matrix.recall


def test_auc_of_hanley_and_mcneils_ratings():
    ratings = np.tile([1, 2, 3, 4, 5], 2)
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    assert ev.roc([0] * 5 + [1] * 5, ratings, sample_weight=counts).auc == pytest.approx(
        1321 / 1479
    )


def test_the_best_threshold_may_flag_nobody():
    curve = ev.cost_curve(*leaves((490, 10), (475, 25)), COSTS)
    assert (curve.best_flagged, curve.best_cost) == (0, 175)
    assert curve.table.cost.tolist() == [175, 525, 965]


def test_a_tie_on_cost_flags_fewer():
    curve = ev.cost_curve(*leaves((25, 0), (20, 5)), tl.Costs(fp=1, fn=4))
    assert curve.best_flagged == 0
    assert curve.cost_at(curve.formula_threshold) == 20


@pytest.mark.parametrize("seed", range(20))
def test_every_row_of_the_cost_curve_is_what_its_threshold_does(seed):
    y, p, w = random_case(seed)
    curve = ev.cost_curve(y, p, tl.Costs(fp=2, fn=7, tp=1, tn=-1), sample_weight=w)

    def cost(threshold):
        return w @ np.where(p > threshold, np.where(y, 1, 2), np.where(y, 7, -1))

    assert curve.table.cost.tolist() == [cost(t) for t in curve.table.threshold]
    assert curve.best_cost == cost(curve.best_threshold) == min(map(cost, [-1, *p]))
    assert [curve.cost_at(t) for t in (0, 0.3, 1)] == [cost(t) for t in (0, 0.3, 1)]


@pytest.mark.parametrize("measure", [ev.roc, ev.precision_recall, ev.gains])
def test_a_whole_weight_is_that_many_copies_in_any_order(measure):
    y, p, w = random_case(0)
    w[0] = 0
    copies = np.random.default_rng(0).permutation(np.repeat(np.arange(len(y)), w))
    pd.testing.assert_frame_equal(
        measure(y, p, sample_weight=w).table, measure(y[copies], p[copies]).table
    )


def test_gain_shares_a_tied_leaf_out_evenly():
    gains = ev.gains(*leaves((80, 2), (10, 8)))
    assert gains.gain_at(0.18) == pytest.approx(0.8)
    assert gains.gain_at(0.09) == pytest.approx(0.4)
    assert gains.lift_at(0) == gains.lift_at(0.18) == pytest.approx((8 / 18) / 0.1)


def test_calibration_has_a_group_per_leaf_with_wilsons_interval():
    table = ev.calibration(*leaves((40, 0), (80, 2), (10, 8))).table
    assert table.rows.tolist() == [40, 82, 18]
    for row, events in zip(table.itertuples(), [0, 2, 8], strict=True):
        assert row.predicted == pytest.approx(row.observed)
        expected = binomtest(events, row.rows).proportion_ci(method="wilson")
        assert (row.low, row.high) == pytest.approx(expected)


def test_many_probabilities_are_grouped_by_equal_size():
    p = np.linspace(0, 1, 100) ** 6
    assert ev.calibration(np.arange(100) % 2, p, bins=4).table.rows.tolist() == [25] * 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ev.roc([0, 1], [0.5]), "1 rows but y has 2"),
        (lambda: ev.roc([0, 0], [0.1, 0.2]), "two classes"),
        (lambda: ev.roc([0, None], [0.1, 0.2]), "y is missing"),
        (lambda: ev.roc(["N", "P"], ["N", "P"]), "not labels"),
        (lambda: ev.roc([0, 1], [0.1, 0.2], positive=2), "positive must be"),
        (lambda: ev.roc([0, 1], [0.1, 0.2], sample_weight=[1, -2]), "negative"),
        (lambda: ev.roc(pd.Series([0, 1]), pd.Series([0.9, 0.1], [1, 0])), "different orders"),
        (lambda: ev.calibration([0, 1], [10, 25]), "between 0 and 1"),
        (lambda: ev.calibration([0, 1], [0.1, 0.2], bins=0), "bins must"),
        (lambda: ev.confusion([0, 1], [0.2, 0.7]), "as from predict"),
        (lambda: ev.confusion(["N", "P"], [0, 1]), "mix text and numbers"),
        (lambda: ev.confusion([], []), "at least one row"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
