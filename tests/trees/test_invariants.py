"""What must not matter, and what must agree."""

import re

import numpy as np
import pandas as pd
import pytest

import treelab as tl

L = tl.Costs(fp=1, fn=4)
seeds = pytest.mark.parametrize("seed", range(6))


def assert_same_tree(first, second):
    assert np.array_equal(first.tree_.splits.left, second.tree_.splits.left)
    assert np.array_equal(first.tree_.column, second.tree_.column)
    assert np.array_equal(first.tree_.rows, second.tree_.rows)
    assert np.allclose(first.cp_table_, second.cp_table_)


@seeds
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_row_order(messy, seed, n_classes):
    X, y = messy(seed, 300, n_classes)
    rng = np.random.default_rng(seed)
    weights, order = rng.choice([0.1, 0.3, 0.7], 300), rng.permutation(300)
    kind = tl.TreeClassifier if n_classes else tl.TreeRegressor
    first = kind(min_samples_leaf=1 + seed).fit(X, y, weights)
    second = kind(min_samples_leaf=1 + seed).fit(X.iloc[order], y[order], weights[order])
    assert_same_tree(first, second)
    assert np.array_equal(first.apply(X), second.apply(X))


@pytest.mark.parametrize("criterion", ["gini", "entropy", "cost"])
@pytest.mark.parametrize("scale", [1e-100, 0.1, 1 / 3, 7e9, 1e100])
def test_scale_of_weights_and_costs(messy, criterion, scale):
    X, y = messy(1, 300)
    options = {"criterion": criterion, "cp": "1se", "cv": 3, "min_gain": 0.002}
    plain = tl.TreeClassifier(costs=L, **options).fit(X, y)
    for scaled in [
        tl.TreeClassifier(costs=L, **options).fit(X, y, np.full(300, scale)),
        tl.TreeClassifier(costs=tl.Costs(fp=scale, fn=4 * scale), **options).fit(X, y),
        tl.TreeClassifier(class_weight={0: scale, 1: 4 * scale}, **options).fit(X, y),
    ]:
        assert_same_tree(plain, scaled)
        assert np.array_equal(plain.predict(X), scaled.predict(X))
        assert np.allclose(plain.predict_proba(X), scaled.predict_proba(X))


@pytest.mark.parametrize(
    "labels", [(False, True), (-1, 1), (0.0, 1.0), ("no", "YES"), ("ok", "fraud"), (2, 1)]
)
@pytest.mark.parametrize("dtype", [None, "category", object])
def test_spelling_and_type_of_labels(messy, labels, dtype):
    X, y = messy(2, 300)
    named = pd.Series(np.array(labels)[y], dtype=dtype)
    costs = tl.Costs(fp=1, fn=4, positive=labels[1]) if labels[0] in ("ok", 2) else L
    plain = tl.TreeClassifier(costs=L, min_samples_leaf=5).fit(X, y)
    spelled = tl.TreeClassifier(costs=costs, min_samples_leaf=5).fit(X, named)
    assert np.array_equal(np.array(labels)[plain.predict(X)], spelled.predict(X))
    assert np.allclose(plain.cp_table_, spelled.cp_table_)


@seeds
@pytest.mark.parametrize("transform", [np.exp, lambda x: 1e9 + x / 100, lambda x: x**3])
def test_monotone_transforms(messy, seed, transform):
    X, y = messy(seed, 300)
    moved = X.assign(**{name: transform(X[name]) for name in ["smooth", "rounded", "count"]})
    assert_same_tree(tl.TreeClassifier().fit(X, y), tl.TreeClassifier().fit(moved, y))


def test_offset_of_a_regression_target(messy):
    X, y = messy(0, 300, 0)
    assert_same_tree(tl.TreeRegressor().fit(X, y), tl.TreeRegressor().fit(X, y + 1e9))
    assert tl.TreeRegressor().fit([[0], [1]], [0.1 + 0.2, 0.3]).n_leaves_ == 1


@seeds
def test_whole_weights_are_repeated_rows_and_zero_is_no_row(messy, seed):
    X, y = messy(seed, 200)
    weights = np.random.default_rng(seed).integers(0, 3, 200)
    rows = np.repeat(np.arange(200), weights)
    weighted = tl.TreeClassifier(cp=0.01).fit(X, y, weights)
    repeated = tl.TreeClassifier(cp=0.01).fit(X.iloc[rows], y[rows])
    assert np.allclose(weighted.predict_proba(X.iloc[rows]), repeated.predict_proba(X.iloc[rows]))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_thread_count(messy, n_classes):
    X, y = messy(0, 60_000, n_classes)
    X["band"] = X["count"].map({0: "p", 1: "q", 2: "r", 3: "p"}).shift(1)
    one, three = (tl.TreeClassifier(n_jobs=n, cp="min", cv=2).fit(X, y) for n in (1, 3))
    assert one.rules() == three.rules()
    assert one.cp_table_.equals(three.cp_table_)
    assert np.array_equal(one.apply(X), three.apply(X))


def passes(rule, row):
    """Follow one printed test as a reader would; None if it is silent on a missing value."""
    name, sign, operand = re.fullmatch(r"(\w+) (not in|in|is|\S+) (.+)", rule).groups()
    value = row[name]
    if sign == "is":
        return pd.isna(value) == (operand == "missing")
    if pd.isna(value):
        return operand.endswith(" or missing") or None
    operand = operand.removesuffix(" or missing")
    if sign in ("<", ">="):
        return (value < float(operand)) == (sign == "<")
    return (value in operand.strip("{}").split(", ")) == (sign in ("in", "="))


@seeds
@pytest.mark.filterwarnings("ignore:X column 'region' has levels")
def test_following_the_printed_rules_gives_the_prediction(messy, seed):
    resample = [None, "over", "under"][seed % 3]
    model = tl.TreeClassifier(costs=L, resample=resample).fit(*messy(seed, 200, gaps=seed < 3))
    lines = re.findall(
        r"(?m)^( *)\[(\d+)\] (.+?): .*?\((\d+), (\d+)\).*?(?:-> (\d).*)?$", model.rules()
    )
    new, _ = messy(seed + 10, 150)
    new.loc[::9, "region"] = "z"
    new.loc[::7, "smooth"] = np.nan
    new.loc[::4, "rounded"] += 0.05  # on a cut
    for (_, row), leaf, label in zip(
        new.iterrows(), model.apply(new), model.predict(new), strict=True
    ):
        at = 0
        while not lines[at][5]:
            below = [i for i in range(at + 1, len(lines)) if lines[i][0] == lines[at][0] + "  "][:2]
            stated = [i for i in below if passes(lines[i][2], row)]
            assert len(stated) <= 1
            at = stated[0] if stated else max(below, key=lambda i: sum(map(int, lines[i][3:5])))
        assert (int(lines[at][1]), int(lines[at][5])) == (leaf, label)
        assert model.why_row(row).value == leaf


@seeds
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_fitted_nodes_agree_with_hand_calculations(messy, seed, criterion):
    X, y = messy(seed, 200)
    tree = tl.TreeClassifier(criterion, costs=L, max_depth=3).fit(X, y).tree_
    moved = tl.TreeClassifier(criterion, priors={0: 0.9, 1: 0.1}, max_depth=3).fit(X, y).tree_
    for node in tree.nodes():
        counts = tree.counts[node]
        assert tree.risk[node] == tl.risk(counts, L)
        assert tree.label(node) == (tl.decide(counts[1] / counts.sum(), L).label == "P")
        if children := list(tree.children(node)):
            by_hand = tl.gain(tree.counts[children], criterion, weights=[1, 4])
            assert tree.search.gain[node] == pytest.approx(by_hand)
            assert tree.why_split(node).value == pytest.approx(by_hand)
    for counts, chances in zip(moved.counts, moved.probabilities, strict=True):
        assert chances[1] == pytest.approx(tl.adjust_prior(counts[1] / counts.sum(), y.mean(), 0.1))


@pytest.mark.parametrize("method", ["over", "under"])
def test_resampling_grows_the_resampled_tree_and_adjusts_it_back(messy, method):
    X, y = messy(0, 400, gaps=False)
    model = tl.TreeClassifier(resample=method, min_samples_leaf=9).fit(X, y)
    naive = tl.TreeClassifier(min_samples_leaf=9).fit(*tl.resample(X, y, method))
    adjusted = [float(tl.adjust_prior(p, 0.5, y.mean())) for p in naive.predict_proba(X)[:, 1]]
    assert np.array_equal(model.predict(X), naive.predict(X))
    assert model.predict_proba(X)[:, 1] == pytest.approx(adjusted)
    assert model.tree_.counts[0].tolist() == np.bincount(y).tolist()


@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced"}, {"resample": "under"}])
def test_relabelling_changes_only_labels(messy, options):
    X, y = messy(0, 400)
    model = tl.TreeClassifier(min_samples_leaf=10, **options).fit(X, y)
    before, chances = model.predict(X), model.predict_proba(X)
    for relabelled in (
        model.relabel(threshold=0.2),
        model.relabel(L),
        model.relabel(L).prune(None),
    ):
        assert np.array_equal(relabelled.predict(X), chances[:, 1].round(12) > 0.2)
        assert np.array_equal(relabelled.predict_proba(X), chances)
    assert np.array_equal(model.predict(X), before)
