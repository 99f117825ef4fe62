import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_poisson_deviance
from sklearn.model_selection import StratifiedKFold

import treelab as tl
from treelab.analysis.screening import reason_to_leave_out


def test_figures_match_a_hand_calculation(two_groups):
    result = tl.fit(two_groups, "Outcome", positive="FRAUD", cost_fp=1, cost_fn=5)
    assert (result.rows, result.class_counts, result.n_leaves) == (100, {"ok": 90, "fraud": 10}, 2)
    assert result.cost_per_case == pytest.approx((10 * 1 + 2 * 5) / 100)
    assert result.baseline_cost_per_case == pytest.approx(10 * 5 / 100)
    assert "above 16.7%" in repr(result)
    assert "finds 80.0% of the 'fraud' cases, and 44.4%" in result.as_text(width=500)


def test_the_cost_is_that_of_a_plain_loop_that_prunes_inside_each_fold(claims):
    result = tl.fit(claims, "fraud", cost_fp=1, cost_fn=8, folds=4, seed=3, min_samples_leaf=5)
    X, y, total = claims.drop(columns="fraud"), claims.fraud.to_numpy(), 0
    options = {"cp": "1se", "cv": 4, "random_state": 3, "min_samples_leaf": 5}
    for train, test in StratifiedKFold(4, shuffle=True, random_state=3).split(X, y):
        model = tl.TreeClassifier(costs=tl.Costs(fp=1, fn=8), **options)
        calls = model.fit(X.iloc[train], y[train]).predict(X.iloc[test])
        total += np.where(y[test] == "yes", 8, 1)[calls != y[test]].sum()
    assert result.cost_per_case == pytest.approx(total / len(y))


def test_noise_is_not_flattered():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 3))).assign(y=[0] * 360 + [1] * 40)
    result = tl.fit(frame, "y", cost_fn=9, cp=None, min_samples_leaf=1)
    assert result.model.score(frame.drop(columns="y"), frame.y) == 1
    assert result.cost_per_case > 0.85 * result.baseline_cost_per_case


@pytest.mark.parametrize("priors", [0.5, "equal", {"Fraud": 0.5}, {"ok": 0.5, "fraud": 0.5}])
def test_priors_reweight_the_cost(two_groups, priors):
    result = tl.fit(two_groups, "outcome", priors=priors)
    assert result.cost_per_case == pytest.approx(0.5 * 10 / 90 + 0.5 * 2 / 10)
    assert result.baseline_cost_per_case == pytest.approx(0.5)


def test_a_rare_class_with_no_costs_is_explained_and_the_advice_works(two_groups):
    result = tl.fit(two_groups, "outcome")
    (warning,) = result.warnings
    assert "never predicts 'fraud'" in warning and "`cost_fn` 9" in warning
    advised = tl.fit(two_groups, "outcome", positive="fraud", cost_fp=1, cost_fn=9)
    assert (advised.n_leaves, advised.warnings) == (2, [])


def test_a_tree_that_never_flags_is_right_as_often_as_the_common_class():
    result = tl.fit(tl.datasets.claims(3000).frame, "fraud")
    assert result.held_out.confusion.fp  # some fold's tree did flag
    assert "right 93.7% of the time. That class is 6.3% of cases" in result.warnings[0]


def test_a_root_is_explained(two_groups):
    result = tl.fit(two_groups, "outcome", positive="fraud", cost_fn=1000)
    assert "no split changes which label is cheapest" in result.warnings[0]
    assert result.as_dict()["verdict"] == "The tree does no better than 'flag everybody'."


def test_columns_that_give_the_outcome_away_are_named(claims):
    is_fraud = claims.fraud == "yes"
    leaky = claims.assign(recovered=is_fraud * 250.5, court=np.where(is_fraud, "crown", None))
    assert "'recovered' or 'court' tells" in tl.fit(leaky, "fraud", folds=2).warnings[0]
    assert not tl.fit(leaky, "fraud", folds=2, cost_fn=9, drop=["court", "recovered"]).warnings


AMOUNTS = np.random.default_rng(0).choice(90_000, 200, replace=False)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("case", np.random.default_rng(0).permutation(200), "identifier"),
        ("PolicyNumber", AMOUNTS, "identifier"),
        ("customerID", AMOUNTS[:100].repeat(2), "identifier"),
        ("policy", 40_000_000 + AMOUNTS, "identifier"),
        ("holder", [f"name {k}" for k in range(200)], "identifier"),
        ("opened", ["2024-03-01", "2024-03-02"] * 100, "dates"),
        ("opened", pd.date_range("2024", periods=200), "dates"),
        ("year", [2012] * 200, "same"),
        ("paid", AMOUNTS, None),
        ("PAID", AMOUNTS, None),
        ("score", np.linspace(0, 1, 200), None),
        ("claim_number", [0, 1, 2, 3] * 50, None),
        ("ticked", ["x", None] * 100, None),
    ],
)
def test_what_is_left_out(name, values, reason):
    found = reason_to_leave_out(pd.Series(values, name=name))
    assert found is None if reason is None else reason in found


def test_an_identifier_is_named_and_can_be_kept(two_groups):
    frame = two_groups.assign(ref=range(100))
    assert list(tl.fit(frame, "outcome").left_out) == ["ref"]
    assert "ref" in tl.fit(frame, "outcome", keep="ref").as_dict()["predictors"]


def test_rows_with_no_outcome_are_counted(two_groups):
    two_groups.loc[[0, 1], "outcome"] = [None, "NA"]
    result = tl.fit(two_groups, "outcome")
    assert result.class_counts == {"ok": 88, "fraud": 10}
    assert "Left out 2 of 100 rows" in repr(result)


def test_three_classes_and_one_against_the_rest():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5] * 20, "y": list("abc") * 20})
    result = tl.fit(frame, "y")
    assert (result.cost_per_case, result.n_leaves) == (0, 3)
    assert result.baseline_cost_per_case == pytest.approx(2 / 3)
    assert tl.fit(frame, "y", positive="b", cost_fn=3).class_counts == {"not b": 40, "b": 20}


def test_too_many_levels_for_three_classes_are_left_out():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5] * 40, "y": list("abc") * 40})
    frame["make"] = [f"make {k % 30}" for k in range(120)]
    assert "over 20 categories" in tl.fit(frame, "y").left_out["make"]


def test_a_lone_misspelt_label_is_named(two_groups):
    two_groups.loc[0, "outcome"] = "okk"
    with pytest.raises(ValueError, match="only one row of 'okk'"):
        tl.fit(two_groups, "outcome")


def test_an_amount():
    frame = pd.DataFrame({"x": [0, 1] * 100, "y": np.tile([9.5, 29.5, 10.5, 30.5], 50)})
    result = tl.fit(frame, "y")
    assert result.predict(frame[:2]).predicted.tolist() == [10, 30]
    assert result.cost_per_case == pytest.approx(0.25, rel=0.05)
    assert json.loads(json.dumps(result.as_dict()))["class_counts"] == {}


def test_claim_frequency():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"young": [True, False] * 400, "years": rng.uniform(0.1, 1, 800)})
    frame["n"] = rng.poisson(np.where(frame.young, 1.0, 0.2) * frame.years)
    result = tl.fit(frame, "n", exposure="years", shrink=0)
    totals, scored = frame.groupby("young").sum(), result.predict(frame)
    assert scored.predicted_rate[0] == pytest.approx((totals.n / totals.years)[True])
    assert scored.expected_count.sum() == pytest.approx(frame.n.sum())
    expected = result.held_out.predictions * frame.years
    assert result.cost_per_case == pytest.approx(mean_poisson_deviance(frame.n, expected))


def test_a_file_and_its_frame_agree(claims, tmp_path):
    claims.to_csv(path := tmp_path / "claims.csv", sep=";", decimal=",", index=False)
    options = {"cost_fn": 8, "folds": 3}
    assert (
        tl.fit(path, "fraud", **options).as_dict() == tl.fit(claims, "fraud", **options).as_dict()
    )


def test_new_rows_are_read_as_the_old_were(tmp_path):
    frame = pd.DataFrame({"past": ["1", "none", "Many"] * 20, "y": [1, 0, 1] * 20})
    result = tl.fit(frame, "y")
    (path := tmp_path / "new.csv").write_text("id,PAST\n007,1\n008,1\n", encoding="utf-8")
    assert result.predict(path)[["id", "predicted"]].to_numpy().tolist() == [["007", 1], ["008", 1]]
    scored = result.predict(pd.DataFrame({"past": ["NONE ", "new"], "leaf": 0}, index=[7, 3]))
    assert scored.probability_1.to_dict() == {7: 0, 3: 1}
    assert "'new'" in scored.attrs["notes"][0] and "leaf_new" in scored


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cost_fn": 5}, "Name it with `positive`; the rarest is 'fraud'"),
        ({"positive": "theft"}, "classes of 'outcome' are 'ok', 'fraud'"),
        ({"criterion": "poisson"}, "holds words"),
        ({"criterion": "poisson", "cost_fn": 2}, "asks for classes"),
        ({"weight": "group"}, "must hold numbers"),
        ({"drop": "group"}, "No column is left"),
        ({"drop": "outcome"}, "cannot also be"),
        ({"folds": 1}, "from 2 to 100"),
        ({"priors": 6}, "For 6%, write 0.06"),
        ({"predict": pd.DataFrame({"x": [1]})}, "lacks 'group'"),
        ({"sheet": "one"}, "is for reading a file"),
    ],
)
def test_refusals(two_groups, options, message):
    with pytest.raises(ValueError, match=message):
        tl.fit(two_groups, "outcome", **options)


def test_a_misspelt_option(two_groups):
    with pytest.raises(TypeError, match="Did you mean max_depth"):
        tl.fit(two_groups, "outcome", maxdepth=2)
