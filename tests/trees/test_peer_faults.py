"""Small inputs on which other tree libraries go wrong."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import treelab as tl

A, B, L = {0: (40, 0), 1: (50, 10)}, {0: (80, 2), 1: (10, 8)}, tl.Costs(fp=1, fn=5)


def at(*values):
    return pd.DataFrame({"x": values})


def test_cross_validation_uses_the_loss_matrix_as_given(grouped):
    model = tl.TreeClassifier(costs=L, cp="min", cv=LeaveOneOut()).fit(*grouped(B))
    assert model.cp_table_.xerror.tolist() == pytest.approx([1.0, 0.4])


def test_a_root_only_tree_says_why(grouped):
    model = tl.TreeClassifier(cp=0).fit(*grouped(A))
    reason = str(model.why_root())
    assert model.n_leaves_ == 1
    assert "Gini impurity: 0.0133. Fall in risk: 0." in reason
    assert "Costs, priors or class weights" in reason


def test_priors_and_costs_are_matched_by_label(grouped):
    costs = tl.Costs.from_table({"P": {"P": 0, "N": 5}, "N": {"P": 1, "N": 0}})
    assert tl.TreeClassifier(costs=costs).fit(*grouped(B)).predict(at(0, 1)).tolist() == ["N", "P"]
    root = tl.TreeClassifier(priors={"P": 0.3, "N": 0.7}, max_depth=0).fit(*grouped(B))
    assert root.predict_proba(at(0))[0] == pytest.approx([0.7, 0.3])
    with pytest.raises(ValueError, match="priors names 'Q'"):
        tl.TreeClassifier(priors={"Q": 0.3, "N": 0.7}).fit(*grouped(B))


def test_the_positive_class_is_never_guessed():
    with pytest.raises(ValueError, match="positive="):
        tl.TreeClassifier(costs=L).fit(at(0, 1), ["fraud", "ok"])


def test_an_unseen_level_takes_the_larger_branch_and_is_reported(grouped):
    model = tl.TreeClassifier().fit(*grouped({"a": (3, 0), "b": (0, 5)}))
    with pytest.warns(UserWarning, match="'z'.*more rows"):
        assert model.predict(at("a", "z")).tolist() == ["N", "P"]
    assert "a new level that no rule covers takes the larger branch" in model.rules()


@pytest.mark.parametrize("seed", range(3))
def test_tied_splits_go_to_the_earliest_column_then_the_lowest_threshold(grouped, seed):
    X, y = grouped({0: (8, 0), 1: (0, 2), 2: (8, 0)})
    model = tl.TreeClassifier(random_state=seed).fit(X.assign(copy=X.x), y)
    assert model.tree_.condition(1) == "x < 0.5"
    assert "copy, cut at 0.5" in str(model.why_split())
    assert "tie" in str(model.why_split())


@pytest.mark.parametrize(
    ("low", "high"),
    [(250000.01, 250000.02), (1.0, np.nextafter(1, 2)), (-5e-324, 0), (1e308, 1.7e308)],
)
def test_close_values_stay_apart(grouped, low, high):
    X, y = grouped({low: (8, 0), high: (0, 2)})
    assert (tl.TreeClassifier().fit(X[::-1], y[::-1]).predict(X) == y).all()


@pytest.mark.parametrize(("low", "high", "cut"), [(0.1, 0.7, 0.4), (0.001, 0.003, 0.002)])
def test_the_printed_threshold_is_the_threshold(grouped, low, high, cut):
    model = tl.TreeClassifier().fit(*grouped({low: (8, 0), high: (0, 2)}))
    assert f"x >= {cut}:" in model.rules()
    assert model.predict(at(np.nextafter(cut, 0), cut)).tolist() == ["N", "P"]


@pytest.mark.parametrize(
    ("gaps", "rule", "label"),
    [((0, 2), "x < 1.5 or missing", "P"), ((2, 0), "x >= 1.5 or missing", "N")],
)
def test_rules_say_where_missing_values_go(grouped, gaps, rule, label):
    model = tl.TreeClassifier().fit(*grouped({1: (0, 2), 2: (8, 0), np.nan: gaps}))
    assert rule in model.rules()
    assert model.predict(at(np.nan)).tolist() == [label]


def test_categories_are_grouped(grouped):
    groups = {"A": (10, 0), "B": (4, 6), "C": (10, 0), "D": (4, 6)}
    model = tl.TreeClassifier(max_depth=1).fit(*grouped(groups))
    assert model.apply(at(*"ABCD")).tolist() == [1, 2, 1, 2]
    assert float(model.why_split().value) == 0.18


def test_true_counts_are_shown_apart_from_weighted_mass(grouped):
    model = tl.TreeClassifier(class_weight="balanced").fit(*grouped(B))
    assert "(90, 10)" in model.rules()
    assert "Weighted mass: N 50, P 50" in str(model.why_label(0))


def test_class_weights_leave_probabilities_alone(grouped):
    model = tl.TreeClassifier(class_weight={"N": 1, "P": 5}).fit(*grouped(B))
    assert model.predict_proba(at(0, 1))[:, 1] == pytest.approx([2 / 82, 8 / 18])
    assert model.predict_proba(at(0, 1), adjusted=False)[:, 1] == pytest.approx([1 / 9, 0.8])
    assert model.predict(at(0, 1)).tolist() == ["N", "P"]


@pytest.mark.parametrize("seed", range(10))
def test_rounding_noise_makes_no_split_and_no_pruning_step(grouped, messy, seed):
    model = tl.TreeClassifier(class_weight="balanced")
    assert model.fit(*grouped({0: (4, 3), 1: (4, 3)})).n_leaves_ == 1
    cp = model.fit(*messy(seed, n=400)).cp_table_.cp.to_numpy()
    assert cp[-1] == 0
    assert (np.diff(cp) < -1e-9).all()


def test_flagging_nobody_can_be_best(grouped):
    model = tl.TreeClassifier(costs=L).fit(*grouped({0: (490, 10), 1: (475, 25)}))
    assert model.predict(at(0, 1)).tolist() == ["N", "N"]
    assert model.tree_.risk[model.tree_.leaves()].sum() == 175


def test_oversampling_does_not_leak_into_any_fold():
    X, y = np.random.default_rng(0).normal(size=(400, 3)), np.arange(400) < 20
    model = tl.TreeClassifier(resample="over", cp="min")
    scores = cross_val_predict(model, X, y, method="predict_proba")[:, 1]
    assert abs(roc_auc_score(y, scores) - 0.5) < 0.15
    assert model.fit(X, y).cp_table_.xerror.iloc[-1] > 0.8


@pytest.mark.parametrize("method", ["over", "under"])
def test_weights_and_index_travel_with_resampled_rows(grouped, method):
    X, y = grouped(B)
    X.index = [f"claim {row}" for row in range(len(X))]
    y, weights = pd.Series(y, X.index), pd.Series(np.arange(1.0, 101), X.index)
    new_X, new_y, new_weights = tl.resample(X, y, method, weights)
    assert set(new_y.value_counts()) == {90 if method == "over" else 10}
    assert new_weights.equals(weights[new_X.index])
    assert new_y.equals(y[new_X.index])


def test_a_negative_weight_is_refused(grouped):
    with pytest.raises(ValueError, match="sample_weight cannot be negative"):
        tl.TreeClassifier().fit(*grouped(B), sample_weight=[1] * 99 + [-2])


def test_a_right_call_may_cost_something(grouped):
    def fit(tp):
        return tl.TreeClassifier(costs=tl.Costs(fp=1, fn=5, tp=tp)).fit(*grouped(B))

    assert fit(1).tree_.risk.tolist() == [50, 10, 18]
    assert [fit(tp).predict(at(1))[0] for tp in (1, 4)] == ["P", "N"]
