"""The search and the pruning, against trying everything."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import mean_poisson_deviance
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treelab as tl


def every_split(X, min_leaf):
    for name, column in X.items():
        values = sorted(column.dropna().unique())
        if name == "region":
            sides = [column.isin(c) for r in range(6) for c in combinations(values, r)]
        else:
            sides = [column <= value for value in values]
        for side, gaps_left in product(sides, [False, True]):
            left = (side | (column.isna() & gaps_left)).to_numpy()
            if min_leaf <= left.sum() <= len(X) - min_leaf:
                yield left


def assert_every_split_is_best(model, X, impurity):
    """`impurity(rows)` is a node's impurity times its size."""
    tree = model.tree_
    paths = [tree.path(leaf) for leaf in model.apply(X)]
    for node in tree.nodes():
        rows = np.flatnonzero([node in path for path in paths])
        assert len(rows) == tree.rows[node] >= model.min_samples_leaf
        if tree.depth[node] == model.max_depth:
            continue
        splits = every_split(X.iloc[rows], model.min_samples_leaf)
        best = min([impurity(rows), *(impurity(rows[s]) + impurity(rows[~s]) for s in splits)])
        sides = [np.flatnonzero([child in path for path in paths]) for child in tree.children(node)]
        assert sum(map(impurity, sides or [rows])) == pytest.approx(best, abs=1e-9)


def random_costs(rng, n_classes):
    loss = rng.integers(1, 9, (n_classes, n_classes)) * (1 - np.eye(n_classes, dtype=int))
    return loss, tl.Costs.from_table({k: dict(enumerate(row)) for k, row in enumerate(loss)})


@pytest.mark.parametrize("criterion", ["gini", "entropy", "cost"])
@pytest.mark.parametrize(
    ("n_classes", "min_leaf", "weighted"), list(product([2, 3], [1, 4], [0, 1]))
)
def test_classification_splits(messy, criterion, n_classes, min_leaf, weighted):
    seed = 100 * n_classes + 10 * min_leaf + weighted + len(criterion)
    X, y = messy(seed, n_classes=n_classes)
    if n_classes == 2 and min_leaf > 1:  # like rpart, only cuts of the levels' order are tried
        X = X.drop(columns="region")
    rng = np.random.default_rng(seed)
    weights = rng.uniform(0.2, 3, len(y)) if weighted else np.ones(len(y))
    loss, costs = random_costs(rng, n_classes)

    def impurity(rows):
        totals = np.bincount(y[rows], weights[rows], n_classes)
        if criterion == "cost":
            return (totals @ loss).min()
        mass = totals * loss.sum(axis=1)
        p = mass[mass > 0] / mass.sum()
        return mass.sum() * (1 - p @ p if criterion == "gini" else -p @ np.log(p))

    model = tl.TreeClassifier(criterion, costs=costs, min_samples_leaf=min_leaf, max_depth=3)
    assert_every_split_is_best(model.fit(X, y, weights), X, impurity)


@pytest.mark.parametrize("criterion", ["squared_error", "poisson"])
@pytest.mark.parametrize("seed", range(4))
def test_regression_splits(messy, criterion, seed):
    X, y = messy(seed, n_classes=0)
    rng = np.random.default_rng(seed)
    w = rng.uniform(0.2, 3, len(y)) if seed else np.ones(len(y))
    years = rng.uniform(0.1, 1, len(y))

    def impurity(rows):
        if criterion == "squared_error":
            return w[rows] @ (y[rows] - np.average(y[rows], weights=w[rows])) ** 2
        expected = years[rows] * (w[rows] @ y[rows]) / (w[rows] @ years[rows])
        claimed = y[rows] > 0
        return 2 * (w * y)[rows][claimed] @ np.log(y[rows][claimed] / expected[claimed])

    model = tl.TreeRegressor(criterion, max_depth=3)
    model.fit(X, y, w, exposure=years if criterion == "poisson" else None)
    assert_every_split_is_best(model, X, impurity)


def every_subtree(tree, node=0):
    yield (node,)
    if children := tree.children(node):
        for left, right in product(*(list(every_subtree(tree, child)) for child in children)):
            yield left + right


@pytest.mark.parametrize("seed", range(20))
def test_pruning_finds_the_smallest_best_subtree(messy, seed):
    X, y = messy(seed, n=120)
    costs = tl.Costs(fp=1, fn=1 + seed % 4)
    tree = tl.TreeClassifier(costs=costs, max_depth=4).fit(X, y).tree_
    risks = [tl.risk(counts, costs) for counts in tree.counts]
    subtrees = [(sum(risks[leaf] for leaf in leaves), leaves) for leaves in every_subtree(tree)]
    path = tree.pruning_path()
    corners = [Fraction(alpha).limit_denominator(100) for alpha in path.alpha]
    sizes = set()
    for alpha in [*corners, *(Fraction(k, 4) for k in range(40))]:
        risk, leaves = min(subtrees, key=lambda s: (s[0] + alpha * len(s[1]), len(s[1])))
        assert tuple(tree.prune(alpha=alpha).leaves()) == leaves
        assert path.risk[path.n_splits == len(leaves) - 1].tolist() == [risk]
        sizes.add(len(leaves) - 1)
    assert sorted(sizes) == path.n_splits.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_reduced_error_pruning_finds_the_cheapest_subtree(messy, seed):
    (X, y), (X_new, y_new) = messy(seed, n=120), messy(seed + 50, n=80)
    model = tl.TreeClassifier(costs=tl.Costs(fp=1, fn=3), max_depth=4).fit(X, y)
    tree, cost = model.tree_, np.zeros(len(model.tree_.rows))
    for leaf, truth in zip(model.apply(X_new), y_new, strict=True):
        for node in tree.path(leaf):
            cost[node] += [[0, 1], [3, 0]][truth][tree.label(node)]
    best = min(every_subtree(tree), key=lambda leaves: (cost[list(leaves)].sum(), len(leaves)))
    assert tuple(model.prune_on(X_new, y_new).tree_.leaves()) == best
    assert model.tree_ is tree


@pytest.mark.parametrize(
    "model",
    [
        tl.TreeClassifier(costs=tl.Costs(fp=1, fn=4)),
        tl.TreeClassifier(priors={0: 0.4, 1: 0.6}),
        tl.TreeClassifier(resample="over"),
        tl.TreeClassifier(resample="under"),
        tl.TreeRegressor(),
        tl.TreeRegressor("poisson"),
    ],
    ids=repr,
)
def test_cross_validation_agrees_with_a_plain_loop(messy, model):
    is_classifier = isinstance(model, tl.TreeClassifier)
    X, y = messy(3, n=150, n_classes=2 * is_classifier)
    rng, cv = np.random.default_rng(0), KFold(4, shuffle=True, random_state=1)
    w, years = rng.uniform(0.5, 4, len(y)), rng.uniform(0.2, 1, len(y))
    model = clone(model).set_params(max_depth=3, cv=cv)

    def fit(cp, rows):
        extra = {"exposure": years[rows]} if model.criterion == "poisson" else {}
        return clone(model).set_params(cp=cp).fit(X.iloc[rows], y[rows], w[rows], **extra)

    full = fit("min", np.arange(len(y)))
    table, root = full.cp_table_, full.tree_.risk[0] / w.mean()
    for row, cp in enumerate([1e9, *np.sqrt(table.cp[1:].to_numpy() * table.cp[:-1].to_numpy())]):
        called = np.empty(len(y))
        for train, test in cv.split(X):
            called[test] = fit(cp, train).predict(X.iloc[test])
        if is_classifier:
            stands_for = full.tree_.masses[0] / np.bincount(y, w)
            e = (called != y) * (stands_for * [1, 4 if model.costs else 1])[y]
        elif model.criterion == "poisson":
            e = np.array(
                [mean_poisson_deviance([n], [mu]) for n, mu in zip(y, called * years, strict=True)]
            )
        else:
            e = (y - called) ** 2
        v = w / w.mean()
        assert table.xerror[row] == pytest.approx(v @ e / root)
        assert table.xstd[row] == pytest.approx(np.sqrt(v @ e**2 - (v @ e) ** 2 / len(y)) / root)
    best = table.xerror.round(9).idxmin()
    assert full.n_leaves_ == table.n_splits[best] + 1
    within = table.n_splits[table.xerror <= table.xerror[best] + table.xstd[best]]
    assert full.prune("1se").n_leaves_ == within.min() + 1


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_large_trees_agree_with_scikit_learn(criterion):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 8)).astype(np.float32)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=len(X))
    ours, theirs = tl.TreeRegressor, DecisionTreeRegressor
    if criterion != "squared_error":
        y, ours, theirs = y > 1, tl.TreeClassifier, DecisionTreeClassifier
    options = {"criterion": criterion, "max_depth": 5, "min_samples_leaf": 100}
    weights = rng.uniform(1, 2, len(X))
    ours, theirs = ours(**options).fit(X, y, weights), theirs(**options).fit(X, y, weights)
    assert ours.n_leaves_ == theirs.get_n_leaves()
    assert np.allclose(ours.predict(X), theirs.predict(X))
    assert np.allclose(ours.feature_importances_, theirs.feature_importances_)
