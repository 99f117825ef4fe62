import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    cross_val_predict,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import treelab as tl
from treelab.evaluation import cross_validated_cost, roc

COSTS = tl.Costs(fp=1, fn=5)
FOLDS = KFold(4, shuffle=True, random_state=1)
X_B, Y_B = [[0]] * 82 + [[1]] * 18, ["N"] * 80 + ["P"] * 10 + ["N"] * 10
X, Y = tl.datasets.claims(800, fraud_rate=0.15)
WEIGHT = np.random.default_rng(0).integers(0, 4, 800)


def test_leave_one_out_by_hand():
    held = cross_validated_cost(tl.TreeClassifier(costs=COSTS), X_B, Y_B, cv=LeaveOneOut())
    assert held.cost.value == pytest.approx((10 * 1 + 2 * 5) / 100)
    values = {name: cost.value for name, cost in held.baselines.items()}
    assert values == pytest.approx({"flag nobody": 0.5, "flag everybody": 0.9})
    assert (held.baseline, held.saving.value) == ("flag nobody", pytest.approx(0.3))
    assert held.cost.standard_error == pytest.approx(sem([1] * 10 + [5] * 2 + [0] * 88, ddof=0))


def test_weights_and_priors_agree_with_a_plain_loop_that_prunes_in_each_fold():
    model = tl.TreeClassifier(costs=COSTS, priors={"no": 0.7, "yes": 0.3}, cp="min", cv=3)
    calls = np.empty(800, object)
    for train, test in FOLDS.split(X):
        fitted = model.fit(X.iloc[train], Y.iloc[train], sample_weight=WEIGHT[train])
        calls[test] = fitted.predict(X.iloc[test])
    false_alarms = np.average(calls == "yes", weights=WEIGHT * (Y == "no"))
    misses = np.average(calls == "no", weights=WEIGHT * (Y == "yes"))
    held = cross_validated_cost(model, X, Y, sample_weight=WEIGHT, cv=FOLDS)
    assert held.cost.value == pytest.approx(0.7 * false_alarms + 0.3 * 5 * misses)
    assert held.confusion.recall == pytest.approx(1 - misses)
    assert held.baselines["flag nobody"] == pytest.approx((1.5, 0))  # the priors fix it


def test_the_scale_of_weights_does_not_matter():
    model = tl.TreeClassifier(costs=COSTS, max_depth=2)
    small, large = (cross_validated_cost(model, X, Y, sample_weight=WEIGHT * k) for k in (1, 1000))
    assert small.cost == pytest.approx(large.cost)


def test_class_weights_count_as_costs_unless_costs_are_given():
    weighted = tl.TreeClassifier(class_weight={"P": 5})
    assert cross_validated_cost(weighted, X_B, Y_B).cost.value == pytest.approx(0.2)
    even = cross_validated_cost(weighted, X_B, Y_B, costs=tl.Costs(fp=1, fn=1))
    assert even.cost.value == pytest.approx(0.12)


def test_a_relabelled_model_keeps_its_labels_in_every_fold():
    model = tl.TreeClassifier().fit(X_B, Y_B).relabel(COSTS)
    assert cross_validated_cost(model, X_B, Y_B).confusion.tp == 8


@pytest.mark.parametrize("cp", [None, "min"])
def test_oversampled_noise_does_not_leak(cp):
    noise = np.random.default_rng(0).normal(size=(400, 3))
    y = np.repeat(["N", "P"], [380, 20])
    honest = cross_validated_cost(tl.TreeClassifier(resample="over", cp=cp), noise, y)
    assert roc(y, honest.probabilities).auc == pytest.approx(0.5, abs=0.15)
    copies, labels = tl.resample(noise, y, "over")
    leaky = cross_validated_cost(tl.TreeClassifier(cp=cp), copies, labels)
    assert roc(labels, leaky.probabilities).auc > 0.9


def test_any_scikit_learn_classifier():
    numbers = X[["policy_months", "past_claims"]]
    model = LogisticRegression(class_weight="balanced")
    calls = cross_val_predict(model, numbers, Y, cv=FOLDS)
    (_, fp), (fn, _) = metrics.confusion_matrix(Y, calls)
    held = cross_validated_cost(model, numbers, Y, costs=COSTS, cv=FOLDS)
    assert held.cost.value == pytest.approx((fp + 5 * fn) / 800)


def test_three_classes_have_a_baseline_each():
    table = {"a": [0, 1, 1], "b": [2, 0, 2], "c": [9, 4, 0]}
    costs = tl.Costs.from_table({k: dict(zip("abc", v, strict=True)) for k, v in table.items()})
    y = np.repeat(list("abc"), [60, 30, 10])
    held = cross_validated_cost(tl.TreeClassifier(costs=costs), (y == "a")[:, None], y)
    values = {name: cost.value for name, cost in held.baselines.items()}
    assert values == pytest.approx({"always a": 1.5, "always b": 1.0, "always c": 1.2})
    assert held.cost.value == pytest.approx(0.4)  # b and c share a leaf, called b


def test_squared_error_agrees_with_scikit_learn():
    players, salary = tl.datasets.hitters()
    model = tl.TreeRegressor(max_depth=2)
    predicted = cross_val_predict(model, players, salary, cv=FOLDS)
    held = cross_validated_cost(model, players, salary, cv=FOLDS)
    assert held.cost.value == pytest.approx(metrics.mean_squared_error(salary, predicted))
    root = cross_validated_cost(tl.TreeRegressor(max_depth=0), players, salary, cv=FOLDS)
    assert held.baselines["the overall mean"] == pytest.approx(root.cost)


def test_poisson_deviance_uses_the_exposure():
    years = np.random.default_rng(0).uniform(0.2, 2, 800)
    claims, others = X.past_claims, X.drop(columns="past_claims")
    model = tl.TreeRegressor("poisson", max_depth=2)
    rates = cross_val_predict(model, others, claims, cv=FOLDS, params={"exposure": years})
    held = cross_validated_cost(model, others, claims, exposure=years, cv=FOLDS)
    assert held.cost.value == pytest.approx(metrics.mean_poisson_deviance(claims, rates * years))


def test_progress_counts_the_fits():
    seen = []
    cross_validated_cost(tl.TreeClassifier(), X_B, Y_B, cv=3, progress=lambda *n: seen.append(n))
    assert seen == [(1, 3), (2, 3), (3, 3)]


def test_groups_keep_copies_out_of_each_others_folds():
    rows = np.tile(np.arange(200), 2)
    twice = X.iloc[rows], Y.iloc[rows]
    grouped = cross_validated_cost(tl.TreeClassifier(), *twice, cv=GroupKFold(4), groups=rows)
    assert grouped.cost.value > 2 * cross_validated_cost(tl.TreeClassifier(), *twice).cost.value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 1}, "at least 2"),
        ({"cv": ShuffleSplit(3, random_state=0)}, "exactly once"),
        ({"groups": range(100)}, "GroupKFold"),
        ({"y": ["N"] * 99 + ["P"]}, "every row of class 'P'"),
        ({"y": ["N"] * 100}, "only 'N'"),
        ({"y": Y_B[:5]}, "5 values"),
        ({"exposure": [1] * 100}, "Poisson"),
        ({"positive": "fraud"}, "positive must be"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        cross_validated_cost(tl.TreeClassifier(), X_B, **{"y": Y_B} | options)


@pytest.fixture(scope="module")
def comparison():
    return tl.compare_remedies(X, Y, COSTS, cv=FOLDS)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("no remedy", {}),
        ("costs", {"costs": COSTS}),
        ("equal priors", {"priors": "equal"}),
        ("balanced weights", {"class_weight": "balanced"}),
        ("oversampling", {"resample": "over"}),
        ("undersampling", {"resample": "under"}),
    ],
)
def test_each_remedy_is_that_option_alone_judged_by_the_same_costs(comparison, name, options):
    model = tl.TreeClassifier(max_depth=4, min_samples_leaf=20, **options)
    calls = cross_val_predict(model, X, Y, cv=FOLDS)
    p = cross_val_predict(model, X, Y, cv=FOLDS, method="predict_proba")[:, 1]
    (_, fp), (fn, tp) = metrics.confusion_matrix(Y, calls)
    expected = [(fp + 5 * fn) / 800, tp / (tp + fn), metrics.brier_score_loss(Y == "yes", p)]
    assert comparison.table.loc[name, ["cost", "recall", "brier"]].tolist() == pytest.approx(
        expected
    )


def test_the_threshold_changes_only_the_calls(comparison):
    plain, moved = comparison.results["no remedy"], comparison.results["threshold"]
    pd.testing.assert_frame_equal(plain.probabilities, moved.probabilities)
    assert ((moved.predictions == "yes") == (plain.probabilities["yes"] > 1 / 6 + 1e-12)).all()


def test_differences_are_paired(comparison):
    gaps = comparison.results["threshold"].losses - comparison.results["costs"].losses
    assert comparison.difference("threshold", "costs") == pytest.approx(
        (gaps.mean(), sem(gaps, ddof=0))
    )
    assert comparison.difference("equal priors", "balanced weights") == (0, 0)
    assert "The same calls: equal priors = balanced weights." in comparison.verdict
    assert repr(comparison).isascii()


def test_reshuffling_adds_the_spread_between_runs_to_the_error():
    result = tl.compare_remedies(X, Y, COSTS, cv=2)
    losses = np.array([run["undersampling"].losses for run in result.runs])
    between = losses.mean(axis=1).var()
    assert len(losses) == 3 and between > 0
    variance = np.mean(sem(losses, axis=1, ddof=0) ** 2) + between
    assert result.cost("undersampling") == pytest.approx((losses.mean(), variance**0.5))


def test_on_noise_no_remedy_beats_flagging_nobody():
    noise = np.random.default_rng(0).normal(size=(400, 3))
    y = np.repeat(["ok", "fraud"], [380, 20])
    seen = []
    costs = tl.Costs(fp=1, fn=5, positive="fraud")
    result = tl.compare_remedies(noise, y, costs, progress=lambda *n: seen.append(n))
    assert "flag nobody" in result.as_good
    assert "only 20 positives" in result.verdict
    assert seen == [(done, 90) for done in range(1, 91)]


def test_a_comparison_refuses_a_model_with_a_remedy_or_an_unnamed_class():
    with pytest.raises(ValueError, match="already sets 'resample'"):
        tl.compare_remedies(X, Y, COSTS, model=tl.TreeClassifier(resample="over"))
    with pytest.raises(ValueError, match="positive="):
        tl.compare_remedies(X, Y.map({"no": "ok", "yes": "fraud"}), COSTS)


def test_a_pipeline_is_judged_as_the_tree_at_its_end():
    tree = tl.TreeClassifier(costs=COSTS, max_depth=2)
    pipeline = make_pipeline(FunctionTransformer(), tree)
    bare, piped = (cross_validated_cost(m, X, Y, sample_weight=WEIGHT) for m in (tree, pipeline))
    assert piped.cost == bare.cost


def test_groups_reach_the_folds_that_choose_the_pruning():
    tree, groups = tl.TreeClassifier(costs=COSTS, cp="min", cv=GroupKFold(3)), np.arange(800) // 4
    held = cross_validated_cost(tree, X, Y, cv=GroupKFold(4), groups=groups)
    expected = cross_val_predict(
        tree, X, Y, cv=list(GroupKFold(4).split(X, Y, groups)), params={"groups": groups}
    )
    assert repr(held.confusion) == repr(tl.evaluation.confusion(Y, expected))


def test_a_root_saves_exactly_nothing():
    amounts = np.random.default_rng(0).gamma(2, 1000, 800)
    saving = cross_validated_cost(tl.TreeRegressor(cp=1), X, amounts).saving
    assert (saving.value, saving.margin) == (0, 0)
