"""Statements settled by running scikit-learn, whose trees owe nothing to treelab's."""

from itertools import pairwise, product

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn import metrics
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.class_weight import compute_class_weight

CORNERS = np.array(list(product([0, 1], repeat=2)))
EITHER = CORNERS[:, 0] ^ CORNERS[:, 1]


def classifier(X, y, **settings):
    return DecisionTreeClassifier(random_state=0, **settings).fit(X, y)


def regressor(X, y, **settings):
    return DecisionTreeRegressor(random_state=0, **settings).fit(X, y)


def boosted(X, y, **settings):
    return GradientBoostingRegressor(random_state=0, **settings).fit(X, y)


def forest(X, y, **settings):
    return RandomForestRegressor(**{"n_estimators": 25, "random_state": 0, **settings}).fit(X, y)


def error(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


def held_out(fit, noisy, **settings):
    X, y, _ = noisy
    return error(fit(X[:300], y[:300], **settings), X[300:], y[300:])


@pytest.fixture
def subtrees(noisy):
    """The weakest-link sequence, from the full tree to the root."""
    X, y = noisy[0][:60], noisy[1][:60]
    alphas = regressor(X, y).cost_complexity_pruning_path(X, y).ccp_alphas
    return [regressor(X, y, ccp_alpha=alpha * 1.000001) for alpha in alphas]


def cuts(model):
    return {(c, t) for c, t in zip(model.tree_.feature, model.tree_.threshold, strict=True)}


def test_greedy_is_optimal(key):
    # Two columns give the class exactly, at depth two. A decoy agrees with it 3 times in 4.
    y = np.tile(EITHER, 4)
    X = np.column_stack([np.tile(CORNERS, (4, 1)), np.r_[1 - EITHER, y[4:]]])
    assert classifier(X[:, :2], y, max_depth=2).score(X[:, :2], y) == 1
    assert key == (classifier(X, y, max_depth=2).score(X, y) == 1)


def test_leaves_and_splits(key, subtrees):
    assert key == all(t.get_n_leaves() == (t.tree_.feature >= 0).sum() + 1 for t in subtrees)


def test_leaves_at_depth(key, noisy):
    assert key == (regressor(*noisy[:2], max_depth=3).get_n_leaves() >= 9)


def test_log_of_predictor(key, noisy):
    X, y, _ = noisy
    leaves = [regressor(each, y, max_depth=4).apply(each) for each in (X, np.log(X))]
    assert key == np.array_equal(*leaves)


def test_standardising(key, noisy):
    X, y, _ = noisy
    used = [regressor(each, y, max_depth=4).tree_.feature for each in (X, X * [1, 1, 1, 1000])]
    assert key == ((used[1] == 3).sum() > (used[0] == 3).sum())


def test_predictor_reuse(key):
    assert key == (classifier([[1], [2], [3]], [0, 1, 0]).get_depth() == 1)


def test_interactions(key):
    both = CORNERS.prod(axis=1)
    assert key == (error(regressor(CORNERS, both), CORNERS, both) == 0)


def test_zero_gain_first(key):
    assert list(classifier(CORNERS, EITHER, max_depth=1).tree_.impurity) == [0.5] * 3
    assert key == (classifier(CORNERS, EITHER, max_depth=2).score(CORNERS, EITHER) == 1)


def test_bias_and_variance(key, noisy):
    X, y, _ = noisy

    def variance(depth):
        fits = [regressor(X[k::6], y[k::6], max_depth=depth) for k in range(6)]
        return np.var([fit.predict(X) for fit in fits], axis=0).mean()

    assert key == (variance(None) < variance(1))


def test_many_values(key):
    rng = np.random.default_rng(0)
    tables = [np.column_stack([rng.random(50), rng.random((50, 2)) < 0.5]) for _ in range(60)]
    roots = [classifier(t[:, :2], t[:, 2], max_depth=1).tree_.feature[0] for t in tables]
    assert key == (roots.count(0) > 2 * roots.count(1))


def test_linear_truth(key, noisy):
    line = held_out(lambda X, y: LinearRegression().fit(X, y), noisy)
    assert key == any(held_out(regressor, noisy, max_depth=d) < line for d in range(1, 8))


def test_accuracy_trap(key):
    assert key == (metrics.accuracy_score([0] * 99 + [1], [0] * 100) == 0.99)


def test_balanced_weights(key):
    common, rare = compute_class_weight("balanced", classes=np.arange(2), y=[0] * 9 + [1])
    assert key == (common > rare)


def test_weighted_proportion(key):
    leaf = classifier([[0]] * 18, [0] * 10 + [1] * 8, class_weight={0: 1, 1: 5})
    assert key == (leaf.predict_proba([[0]])[0, 1] == pytest.approx(8 / 18))


def test_oversampling_adds(key, noisy):
    X, _, y = noisy
    more, _ = RandomOverSampler(random_state=0).fit_resample(X, y)
    assert key == (len(np.unique(more, axis=0)) > len(X))


def test_undersampled_size(key):
    y = np.arange(10_000) < 20
    assert key == (len(RandomUnderSampler().fit_resample(np.zeros((10_000, 1)), y)[1]) == 40)


def test_undersampling_drops(key, noisy):
    X, _, y = noisy
    assert key == (RandomUnderSampler().fit_resample(X, y)[1].sum() < y.sum())


def test_oversampling_leaks(key, noisy):
    # The class is unrelated to the predictors, so an honest recall is about 0.1.
    X, y = RandomOverSampler(random_state=0).fit_resample(noisy[0], np.arange(600) % 10 == 0)
    recall = cross_val_score(DecisionTreeClassifier(random_state=0), X, y, scoring="recall")
    assert key == (recall.mean() > 0.9)


def test_stratified_folds(key, noisy):
    X, _, y = noisy
    shares = [y[fold].mean() for _, fold in StratifiedKFold().split(X, y)]
    assert key == (shares == pytest.approx([y.mean()] * 5, abs=0.01))


def test_alpha_grows(key, subtrees):
    assert key == any(b.get_n_leaves() > a.get_n_leaves() for a, b in pairwise(subtrees))


def test_nested(key, subtrees):
    assert key == all(cuts(b) <= cuts(a) for a, b in pairwise(subtrees))


def test_every_size(key, subtrees):
    assert key == ({tree.get_n_leaves() for tree in subtrees} == set(range(1, 61)))


def test_pruning_moves_cuts(key, subtrees):
    assert key == any(cuts(tree) - cuts(subtrees[0]) for tree in subtrees)


def test_large_alpha(key, subtrees):
    assert key == (subtrees[-1].get_n_leaves() == 1)


def test_pruning_training_rss(key, subtrees, noisy):
    errors = [error(tree, noisy[0][:60], noisy[1][:60]) for tree in subtrees]
    assert key == any(b < a for a, b in pairwise(errors))


def test_pruning_test_error(key, noisy):
    assert key == (held_out(regressor, noisy, ccp_alpha=0.02) < held_out(regressor, noisy))


def test_early_stopping(key):
    stopped = classifier(CORNERS, EITHER, min_impurity_decrease=0.01)
    pruned = classifier(CORNERS, EITHER, ccp_alpha=0.01)
    assert key == (stopped.get_n_leaves() < pruned.get_n_leaves())


def test_cv_monotone(key, noisy):
    trees = [DecisionTreeRegressor(ccp_alpha=alpha, random_state=0) for alpha in (0.02, 0)]
    small, large = (cross_val_score(tree, *noisy[:2]).mean() for tree in trees)
    assert key == (large >= small)


def test_extrapolation(key, noisy):
    X, y, _ = noisy
    assert key == (regressor(X, y).predict(np.r_[X, 10 * X]).max() > y.max())


def test_distinct_predictions(key, noisy):
    assert key == (len(set(regressor(*noisy[:2], max_leaf_nodes=6).predict(noisy[0]))) <= 6)


def test_continuous_prediction(key):
    assert key == (regressor([[0], [10]], [0, 10]).predict([[1], [4]]).std() > 0)


def test_residuals_sum(key, noisy):
    X, y, _ = noisy
    tree = regressor(X, y, max_depth=3)
    assert key == np.allclose(np.bincount(tree.apply(X), y - tree.predict(X)), 0)


def test_poisson_balance(key, noisy):
    X, _, claims = noisy
    years = X[:, 3]
    tree = DecisionTreeRegressor(criterion="poisson", max_depth=3).fit(X, claims / years, years)
    assert key == (tree.predict(X) @ years == pytest.approx(claims.sum()))


TRUTH = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
CALLS = [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]  # recall 3/4, precision 3/5, specificity 2/3
SCORES = np.array([0.8, 0.7, 0.6, 0.3, 0.9, 0.6, 0.3, 0.2, 0.1, 0.1])


def as_threshold_rises(measure, **settings):
    return list(pairwise(measure(TRUTH, cut < SCORES, **settings) for cut in np.arange(9) / 10))


def test_precision_definition(key):
    assert key == (metrics.precision_score(TRUTH, CALLS) == 3 / 4)


def test_specificity(key):
    assert key == (1 - metrics.recall_score(TRUTH, CALLS, pos_label=0) == pytest.approx(2 / 6))


def test_threshold_recall(key):
    assert key == all(low >= high for low, high in as_threshold_rises(metrics.recall_score))


def test_threshold_specificity(key):
    steps = as_threshold_rises(metrics.recall_score, pos_label=0)
    assert key == any(low > high for low, high in steps)


def test_threshold_precision(key):
    assert key == any(high < low for low, high in as_threshold_rises(metrics.precision_score))


def test_auc_pairs(key):
    wins = np.mean([(p > n) + (p == n) / 2 for p, n in product(SCORES[:4], SCORES[4:])])
    assert key == (metrics.roc_auc_score(TRUTH, SCORES) == pytest.approx(wins))


def test_auc_squared(key):
    assert key == (metrics.roc_auc_score(TRUTH, SCORES**2) != metrics.roc_auc_score(TRUTH, SCORES))


def test_auc_constant(key):
    assert key == (metrics.roc_auc_score([1] + [0] * 19, [0.05] * 20) == pytest.approx(0.05))


def test_prevalence_precision(key):
    def precision(share):
        weights = [0.9 * share, 0.1 * share, 0.1 * (1 - share), 0.9 * (1 - share)]
        return metrics.precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=weights)

    assert key == (precision(0.1) < precision(0.5))


def test_f1_mean(key):
    assert key == (metrics.f1_score(TRUTH, CALLS) == pytest.approx((3 / 4 + 3 / 5) / 2))


def test_f1_negatives(key):
    assert key == (metrics.f1_score([*TRUTH, 0], [*CALLS, 0]) == metrics.f1_score(TRUTH, CALLS))


def test_swapped_positive(key):
    assert key == (metrics.recall_score(TRUTH, CALLS, pos_label=0) == pytest.approx(2 / 3))


def test_accuracy_average(key):
    assert key == (metrics.accuracy_score(TRUTH, CALLS) == pytest.approx((3 / 4 + 2 / 3) / 2))


def test_out_of_bag_share(key, noisy):
    samples = forest(*noisy[:2], max_depth=1).estimators_samples_
    assert key == (np.mean([1 - len(set(rows)) / 600 for rows in samples]) > 0.5)


def test_bootstrap_replacement(key, noisy):
    rows = forest(*noisy[:2], max_depth=1).estimators_samples_[0]
    assert key == (len(set(rows)) == len(rows))


def test_out_of_bag_prediction(key, noisy):
    X, y, _ = noisy
    model = forest(X, y, max_depth=2, oob_score=True)
    pairs = zip(model.estimators_, model.estimators_samples_, strict=True)
    unseen = np.mean([tree.predict(X[:1]) for tree, rows in pairs if 0 not in rows])
    assert key == (model.oob_prediction_[0] == pytest.approx(unseen))


def test_more_trees_overfit(key, noisy):
    few, many = (held_out(forest, noisy, n_estimators=trees) for trees in (5, 100))
    assert key == (many > few)


def test_decorrelation(key, noisy):
    X, y, _ = noisy

    def correlation(candidates):
        trees = forest(X[:300], y[:300], max_features=candidates).estimators_
        return np.corrcoef([tree.predict(X[300:]) for tree in trees]).mean()

    assert key == (correlation(1) < correlation(4))


def test_subset_per_node_used(key, noisy):
    tree = forest(*noisy[:2], max_features=2, n_estimators=1).estimators_[0]
    assert key == (np.count_nonzero(tree.feature_importances_) <= 2)


def test_importance_direction(key, noisy):
    X, y, _ = noisy
    up, down = (forest(X, sign * y, max_depth=2).feature_importances_ for sign in (1, -1))
    assert key == (not np.allclose(up, down))


def test_variance_floor(key):
    covariance = np.full((500, 500), 0.3) + 0.7 * np.eye(500)
    assert key == (covariance.mean() == pytest.approx(0.3, abs=0.002))


def test_fits_residuals(key, noisy):
    X, y, _ = noisy
    model = boosted(X, y, n_estimators=2, max_depth=1)
    second = regressor(X, y - next(model.staged_predict(X)), max_depth=1)
    assert key == np.allclose(model.estimators_[1, 0].predict(X), second.predict(X))


def test_boosting_overfits(key, noisy):
    few, many = (held_out(boosted, noisy, n_estimators=n, learning_rate=0.5) for n in (5, 100))
    assert key == (many > few)


def test_shrinkage_trees(key, noisy):
    slow, fast = (boosted(*noisy[:2], learning_rate=r, n_estimators=20) for r in (0.05, 0.5))
    assert key == ((slow.train_score_ > 0.6).sum() < (fast.train_score_ > 0.6).sum())


def interaction(depth):
    model = boosted(CORNERS, CORNERS.prod(axis=1), max_depth=depth, max_leaf_nodes=3)
    return model.predict(CORNERS) @ [1, -1, -1, 1]


def test_stumps_additive(key):
    assert key == (abs(interaction(depth=1)) < 1e-9)


def test_interaction_depth(key):
    assert key == (interaction(depth=2) > 0.9)


def test_boosting_averages(key, noisy):
    X, y, _ = noisy
    model = boosted(X, y, n_estimators=5, init="zero")
    average = np.mean([tree.predict(X) for tree in model.estimators_[:, 0]], axis=0)
    assert key == np.allclose(model.predict(X), average)


def test_boosting_training_error(key, noisy):
    scores = boosted(*noisy[:2], n_estimators=30, learning_rate=0.9).train_score_
    assert key == all(after <= before for before, after in pairwise(scores))


def test_shrinkage_step(key):
    model = boosted([[0], [1]], [20, 20], n_estimators=1, learning_rate=0.1, init="zero")
    assert key == (model.predict([[0]])[0] == pytest.approx(18))


def test_adaboost_vote(key, noisy):
    model = AdaBoostClassifier(n_estimators=10, random_state=0).fit(noisy[0], noisy[2])
    assert key == (np.corrcoef(model.estimator_errors_, model.estimator_weights_)[0, 1] > 0)


def test_boosting_range(key):
    model = boosted(CORNERS[:3], [0, 1, 1], max_depth=1)
    assert key == (model.predict([[1, 1]])[0] > 1)
