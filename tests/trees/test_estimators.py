"""The estimators among scikit-learn's tools, on awkward tables and on bad input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.ensemble import BaggingClassifier, BaggingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import treelab as tl

X4, Y4 = pd.DataFrame({"a": [1, 2, 3, 4], "b": list("uvuv")}), ["N", "N", "P", "P"]


def expected_failures(estimator):
    reason = (
        "Pure leaves keep their labels under any class weight. The check stops scikit-learn's "
        "trees early through an option that treelab lacks."
    )
    return {"check_class_weight_classifiers": reason}


@parametrize_with_checks(
    [
        tl.TreeClassifier(),
        tl.TreeRegressor(),
        tl.TreeRegressor("poisson"),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_pipelines_searches_and_ensembles(messy):
    X, y = messy(0, 400, gaps=False)
    numbers, tree = X.drop(columns="region"), tl.TreeClassifier(costs=tl.Costs(fp=1, fn=2), cp=0.02)
    search = GridSearchCV(tree, {"max_depth": [0, 3]}, scoring="roc_auc").fit(X, y)
    assert search.best_params_ == {"max_depth": 3}
    scaled = make_pipeline(StandardScaler(), tree).fit(numbers, y).predict(numbers)
    assert np.array_equal(scaled, tree.fit(numbers, y).predict(numbers))
    for model in [
        make_sampling_pipeline(SMOTE(random_state=0), tree),
        BaggingClassifier(tree, random_state=0),
    ]:
        assert model.fit(numbers, y).predict(numbers)[y == 1].mean() > 0.6
    assert (
        BaggingRegressor(tl.TreeRegressor(), random_state=0).fit(numbers, y).score(numbers, y) > 0.7
    )


def test_a_tree_5000_levels_deep():
    X, y = np.arange(5001.0)[:, None], np.arange(5001) % 2
    model = pickle.loads(pickle.dumps(tl.TreeClassifier().fit(X, y)))
    assert model.tree_.depth.max() == 5000
    assert np.array_equal(model.predict(X), y)
    assert (model.prune(0).n_leaves_, model.prune(0.01).n_leaves_) == (5001, 1)
    assert len(model.rules().splitlines()) == 10_002


def test_columns_go_in_as_they_are():
    X = pd.DataFrame(
        {
            "text": ["None", "None", "b", None],
            "category": pd.Categorical([3, 3, 1, None]),
            "flag": [False, False, True, True],
            "maybe": pd.array([False, False, True, None], "boolean"),
            "whole": pd.array([1, 2, 3, None], "Int64"),
            "boxed": pd.array([1, 2.5, 3, None], object),
            "grade": pd.Categorical(["low", "low", "high", None], ["low", "mid", "high"], True),
            "gap": [np.nan, np.nan, 1, 1],
        }
    )
    tests = []
    for name in X:
        model = tl.TreeClassifier().fit(X[[name]], Y4)
        assert model.predict(X[[name]]).tolist() == Y4
        assert [model.why_row(X[[name]].iloc[[i]]).value for i in range(4)] == list(
            model.apply(X[[name]])
        )
        tests.append(model.tree_.condition(2))
    assert tests == [
        "text = b or missing",
        "category = 1 or missing",
        "flag = True",
        "maybe = True or missing",
        "whole >= 2.5 or missing",
        "boxed >= 2.75 or missing",
        "grade > low or missing",
        "gap is missing",
    ]


def test_only_pictures_and_reasons_round_a_long_cut():
    model = tl.TreeClassifier().fit([[0], [2 / 3]], [0, 1])
    assert "x0 < 0.333333333333333:" in model.rules()
    assert "x0 < ~0.3333333 against" in str(model.why_split())


def test_columns_are_matched_by_name():
    assert tl.TreeClassifier().fit(X4, Y4).predict(X4[["b", "a"]]).tolist() == Y4


def test_an_identifier_is_named_and_not_memorised():
    X, y = pd.DataFrame({"policy": [f"p{i}" for i in range(5000)]}), np.arange(5000) % 7 == 0
    with pytest.warns(UserWarning, match="'policy' has 5,000 levels"):
        assert tl.TreeClassifier().fit(X, y).n_leaves_ == 1


def test_too_many_levels_for_three_classes():
    X, y = pd.DataFrame({"make": [f"m{i % 21}" for i in range(210)]}), np.arange(210) % 3
    with pytest.raises(ValueError, match="'make' has 21 levels.*limit is 20"):
        tl.TreeClassifier().fit(X, y)
    assert tl.TreeClassifier().fit(X[X.make != "m0"], y[X.make != "m0"]).n_leaves_ == 3


def test_pre_pruning(grouped):
    def fit(**limits):
        return tl.TreeClassifier(**limits).fit(*grouped({0: (40, 0), 1: (50, 10)}))

    for name, grows, stops in [
        ("min_gain", 1 / 75, 0.0134),
        ("min_samples_leaf", 40, 51),
        ("min_samples_split", 100, 101),
        ("max_depth", 1, 0),
    ]:
        assert (fit(**{name: grows}).n_leaves_, fit(**{name: stops}).n_leaves_) == (2, 1)
        assert name in str(fit(**{name: stops}).why_root())


def test_splitters_see_groups_and_rows_of_weight_zero(messy):
    X, y = messy(0, 120)
    weights, groups = np.arange(120) % 4 > 0, np.arange(120) // 20
    by_group = tl.TreeClassifier(cp="min", cv=GroupKFold(6)).fit(X, y, weights, groups)
    dropped = tl.TreeClassifier(cp="min", cv=KFold(6)).fit(X[weights], y[weights])
    assert np.allclose(by_group.cp_table_, dropped.cp_table_)


def test_an_unshrunk_rate_of_zero_loses_cross_validation(messy):
    model = tl.TreeRegressor("poisson", shrink=0, cp="1se").fit(*messy(0, 200, 0))
    assert model.cp_table_.xerror.iloc[-1] == np.inf
    assert not model.cp_table_.isna().any().any()
    assert model.tree_.values[model.tree_.leaves()].min() > 0


@pytest.mark.parametrize("cp", [None, 0.01, "1se"])
@pytest.mark.parametrize("model", [tl.TreeClassifier(), tl.TreeRegressor("poisson")], ids=repr)
def test_a_constant_target(model, cp):
    model.set_params(cp=cp).fit(X4, [0] * 4)
    assert model.predict(X4).tolist() == [0] * 4
    assert "pure" in str(model.why_root())
    assert "root 4 0 0" in model.as_rpart()
    assert "0/4 = 0" in model.printcp()


@pytest.mark.parametrize(
    ("options", "X", "y", "message"),
    [
        ({"priors": {"N": 0.5, "P": 0.6}}, X4, Y4, "priors must sum to 1"),
        ({"priors": {"N": 0.5, "P": 0.5}}, X4, ["N"] * 4, "priors names 'P'"),
        ({"priors": [0.5, 0.5]}, X4, Y4, "priors must be 'equal' or"),
        ({"class_weight": {"Q": 2}}, X4, Y4, "class_weight names 'Q'"),
        ({"costs": tl.Costs(fp=1, fn=2, positive="p")}, X4, Y4, "positive='p' is not a class"),
        ({"costs": tl.Costs(fp=1, fn=2)}, X4, [0, 1, 2, 2], "Costs.from_table"),
        ({"criterion": "error"}, X4, Y4, "criterion must be one of"),
        ({"resample": "smote"}, X4, Y4, "resample must be one of"),
        ({"cp": "best"}, X4, Y4, "cp, unless a number"),
        ({"cp": -1}, X4, Y4, "cp cannot be negative"),
        ({"cp": "min", "cv": 1}, X4, Y4, "cv must be at least 2"),
        ({"min_samples_leaf": 0.1}, X4, Y4, "min_samples_leaf must be a whole number"),
        ({}, X4, ["N", np.nan, "P", None], "y is missing .* in 2 of 4 rows"),
        ({}, X4, ["N", 1, "P", 1], "y mixes text and numbers"),
        ({}, X4, [0.5, 1, 2, 3], "use TreeRegressor"),
        ({}, X4, Y4[:3], "y has 3 values, but X has 4 rows"),
        ({}, X4.assign(a=[1, 2, "n/a", 4]), Y4, "'a' mixes numbers with text such as 'n/a'"),
        ({}, X4.assign(a=[1, 2, np.inf, np.nan]), Y4, "'a' holds infinity"),
        ({}, X4.assign(a=pd.Timestamp("2020")), Y4, "'a' holds datetime"),
        ({}, X4[["a", "a"]], Y4, "more than one column named 'a'"),
        ({}, X4[:0], [], "at least one row"),
    ],
)
def test_bad_input_to_fit(options, X, y, message):
    with pytest.raises(ValueError, match=message):
        tl.TreeClassifier(**options).fit(X, y)


def test_bad_input_after_fit():
    model = tl.TreeClassifier().fit(X4, Y4)
    for call, message in [
        (lambda: model.predict(X4[["a"]]), "X lacks 'b'"),
        (lambda: model.predict(X4.assign(c=1)), "X has 'c', unseen in fit"),
        (lambda: model.predict(X4.assign(a="1")), "'a' held numbers in fit"),
        (lambda: model.relabel(threshold=25), "write 0.25"),
        (lambda: model.prune("1se"), "needs cross-validation"),
        (lambda: model.prune_on(X4, ["N", "Q"] * 2), "y has 'Q'"),
        (lambda: model.why_split(9), "node must be a number from 0 to 2"),
        (
            lambda: tl.TreeRegressor().fit(X4, [1] * 4, exposure=[1] * 4),
            "needs criterion='poisson'",
        ),
        (
            lambda: tl.TreeRegressor("poisson").fit(X4, [1] * 4, exposure=[1, 0] * 2),
            "exposure is 0",
        ),
        (lambda: tl.TreeRegressor("poisson").fit(X4, [1, -1] * 2), "y cannot be negative"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(NotFittedError):
        tl.TreeClassifier().rules()


def test_a_rate_is_scored_against_claims_per_exposure():
    rng = np.random.default_rng(0)
    X, years = rng.random((300, 2)), rng.uniform(0.1, 1, 300)
    claims = rng.poisson(years * (1 + 4 * X[:, 0]))
    model = tl.TreeRegressor("poisson", max_depth=2).fit(X, claims, exposure=years)
    expected = r2_score(claims / years, model.predict(X), sample_weight=years)
    assert model.score(X, claims, exposure=years) == pytest.approx(expected)
    with pytest.raises(ValueError, match="score needs exposure="):
        model.score(X, claims)


@pytest.mark.filterwarnings("error")
def test_a_class_rarer_than_the_folds_prunes_without_a_warning():
    model = tl.TreeClassifier(cp="min").fit(np.arange(40)[:, None], [1] * 3 + [0] * 37)
    assert model.n_leaves_ == 2


@pytest.mark.parametrize(
    ("row", "message"), [(3, "X.iloc"), ({"a": "old", "b": "u"}, "'a' needs a number")]
)
def test_why_row_names_a_bad_row(row, message):
    with pytest.raises(ValueError, match=message):
        tl.TreeClassifier().fit(X4, Y4).why_row(row)
