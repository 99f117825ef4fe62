"""Statements settled by exact arithmetic, over every small case or by one example."""

import math
from fractions import Fraction
from itertools import combinations, product
from statistics import mean, pvariance

import pytest

import treelab as tl

NODES = [(n, p) for n, p in product(range(7), repeat=2) if n + p]
TENTHS = [Fraction(k, 10) for k in range(1, 10)]
FOUR = tl.Costs(fp=1, fn=4)


def splits(n, p):
    return [[(a, b), (n - a, p - b)] for a in range(n + 1) for b in range(p + 1)][1:-1]


SPLITS = [split for node in NODES for split in splits(*node)]


def parent(split):
    return [a + b for a, b in zip(*split, strict=True)]


def odds(p):
    return p / (1 - p)


def adjust(p, sample, target):
    return tl.adjust_prior(p, sample_prior=sample, target_prior=target)


def label(node, costs):
    return tl.decide(Fraction(node[1], sum(node)), costs).label


def can_disagree(first, second):
    """Whether two scores rank some pair of splits of (6, 4) in opposite orders."""
    scores = [(first(split), second(split)) for split in splits(6, 4)]
    return any(a > c + 1e-9 and b < d - 1e-9 for (a, b), (c, d) in product(scores, repeat=2))


def bits(split):
    return tl.gain(split, criterion="entropy")


def test_category_splits(key):
    sides = [set(side) for size in (1, 2, 3) for side in combinations("abcd", size)]
    assert key == (sum("a" in side for side in sides) == 7)


def test_training_errors(key):
    assert key == all(min(a) + min(b) <= min(parent([a, b])) for a, b in SPLITS)


def test_gini_maximum(key):
    assert key == (max(map(tl.gini, NODES)) <= 0.5)


def test_gini_three_classes(key):
    assert key == any(tl.gini([*node, third]) >= 0.75 for node in NODES for third in range(7))


def test_small_gini(key):
    assert key == (tl.gini([50, 50]) < tl.gini([99, 1]))


def test_entropy_zero(key):
    assert key == all(0 in node for node in NODES if tl.entropy(node) == 0)


def test_log_base(key):
    assert key == can_disagree(bits, lambda s: tl.gain(s, criterion="entropy", base=math.e))


def test_gain_not_negative(key):
    assert key == all(tl.gain(split) >= 0 for split in SPLITS)


def test_impurer_child(key):
    assert key == (tl.gini([50, 10]) > tl.gini([90, 10]))


def test_gain_changes_label(key):
    assert key == (tl.gain([[40, 0], [50, 10]]) == 0)  # the same majority in both children


def test_same_best_split(key):
    a, b = [[5, 1], [1, 3]], [[3, 0], [3, 4]]
    assert key == ((tl.gain(a) > tl.gain(b)) == (bits(a) > bits(b)))


def test_gini_above_error(key):
    assert key == all(tl.gini(node) >= tl.error_rate(node) for node in NODES)


def test_doubled_counts(key):
    assert key == (tl.entropy([6, 2]) == pytest.approx(2 * tl.entropy([3, 1])))


def test_same_shares(key):
    assert key == all(abs(bits([(n, p), (2 * n, 2 * p)])) < 1e-12 for n, p in NODES)


def test_pure_child_wins(key):
    assert key == (tl.gain([[1, 0], [49, 50]]) > tl.gain([[40, 10], [10, 40]]))


def test_deviance_and_entropy(key):
    deviance = -2 * (7 * math.log(0.7) + 3 * math.log(0.3))
    assert key == (deviance == pytest.approx(20 * tl.entropy([7, 3], base=math.e)))


def test_random_labelling(key):
    errors = [truth != call for truth, call in product("aaaaabbbcc", repeat=2)]
    assert key == (Fraction(sum(errors), len(errors)) == tl.gini([5, 3, 2]))


def test_odds_multiplier(key):
    assert key == (len({odds(adjust(p, 0.2, 0.5)) / odds(p) for p in TENTHS}) == 1)


def test_probability_multiplier(key):
    assert key == (adjust(0.2, 0.1, 0.2) == Fraction(2, 5))


def test_adjustment_reorders(key):
    rows = [[adjust(p, a, b) for p in TENTHS] for a, b in product(TENTHS, repeat=2)]
    assert key == any(row != sorted(row) for row in rows)


def test_adjustment_relabels(key):
    assert key == (adjust(0.25, 0.2, 0.5) > 0.5)


def test_average_leaf(key):
    assert key == all(adjust(a, a, b) == b for a, b in product(TENTHS, repeat=2))


def test_pure_leaf_adjusted(key):
    assert key == (adjust(0, 0.01, 0.999) > 0)


def test_sampling_on_predictor(key):
    # Both leaves are (90, 10). The sample keeps all frauds, and 60 or 20 of the honest claims.
    assert key == (adjust(Fraction(10, 70), Fraction(20, 100), 0.1) == Fraction(1, 10))


def test_enriched_sample(key):
    assert key == any(p < adjust(p, 0.5, 0.05) for p in TENTHS)


def test_priors_change_splits(key):
    assert key == can_disagree(tl.gain, lambda s: tl.gain(s, weights=[0.1 / 0.6, 0.9 / 0.4]))


def test_round_trip(key):
    assert key == all(adjust(adjust(p, 0.1, 0.4), 0.4, 0.1) == p for p in TENTHS)


def test_equal_priors_half(key):
    assert key == (adjust(0.2, 0.1, 0.5) <= 0.5)


def test_priors_as_weights(key):
    negatives, positives = 30 * Fraction(5, 8), 10 * Fraction(5, 2)
    assert key == (positives / (negatives + positives) == adjust(0.25, 0.2, 0.5))


def test_adjustment_adds(key):
    assert key == (len({adjust(p, 0.2, 0.5) - p for p in TENTHS}) == 1)


def test_threshold_formula(key):
    assert key == all((1 - p < 4 * p) == (p > Fraction(1, 5)) for p in TENTHS)


def test_dearer_miss(key):
    assert key == (tl.threshold(tl.Costs(fp=1, fn=9)) > tl.threshold(FOUR))


def test_scaled_costs(key):
    assert key == any(label(n, FOUR) != label(n, tl.Costs(fp=10, fn=40)) for n in NODES)


def test_minority_label(key):
    assert key == (label((92, 8), tl.Costs(fp=1, fn=19)) == "P")


def test_dearer_class_wins(key):
    assert key == (label((82, 18), tl.Costs(fp=2, fn=8)) == "P")


def test_split_raises_cost(key):
    assert key == any(tl.cost_reduction(split, FOUR) < 0 for split in SPLITS)


def test_same_label_no_saving(key):
    alike = [s for s in SPLITS if label(s[0], FOUR) == label(s[1], FOUR)]
    assert key == ({tl.cost_reduction(split, FOUR) for split in alike} == {0})


def test_gini_implies_saving(key):
    split = [[25, 0], [20, 5]]
    assert key == ((tl.gain(split) > 0) == (tl.cost_reduction(split, FOUR) > 0))


def test_criteria_disagree(key):
    assert key == can_disagree(tl.gain, lambda split: tl.cost_reduction(split, FOUR))


def test_equal_costs(key):
    assert key == all(tl.risk(node, tl.Costs(fp=3, fn=3)) == 3 * min(node) for node in NODES)


def test_costs_and_accuracy(key):
    assert key == any(node[label(node, FOUR) == "P"] > max(node) for node in NODES)


def test_risk_at_threshold(key):
    assert key == (max(TENTHS, key=lambda p: min(1 - p, 4 * p)) == tl.threshold(FOUR))


def test_balanced_root(key):
    assert key == (tl.entropy([997, 3], weights=[1 / 997, 1 / 3]) == pytest.approx(1))


def test_weights_as_copies(key):
    assert key == all(
        tl.gain(split, weights=[1, 3]) == tl.gain([(n, 3 * p) for n, p in split])
        for split in splits(6, 4)
    )


def test_common_weight(key):
    assert key == can_disagree(
        lambda split: tl.gain(split, weights=[1, 3]), lambda split: tl.gain(split, weights=[2, 6])
    )


def test_weights_as_threshold(key):
    assert key == all((9 * p > 100 - p) == (p > 10) for p in range(101))


def test_accuracy_pruning(key):
    # 20% in one child, and 2% overall.
    assert key == (tl.cost_reduction([[40, 10], [940, 10]], tl.Costs(fp=1, fn=1)) == 0)


def test_balanced_is_cheapest(key):
    balanced = tl.Costs(fp=1, fn=9)  # for a population of (90, 10)
    assert key == all(label(node, balanced) == label(node, FOUR) for node in NODES)


def rss(*groups):
    return sum(len(group) * pvariance(list(map(Fraction, group))) for group in groups)


def cuts(y):
    return [(y[:k], y[k:]) for k in range(1, len(y))]


def best_cut(y):
    return min(cuts(y), key=lambda cut: rss(*cut))


def test_leaf_mean(key):
    y = [1, 2, 12]
    assert key == (min(range(13), key=lambda c: sum((each - c) ** 2 for each in y)) == mean(y))


def test_rss_weighting(key):
    left, right = [1, 3], [4, 8]
    residuals = [-1, 1, -2, 2]
    assert key == (sum(each**2 for each in residuals) == (rss(left) + rss(right)) / 2)


def test_rss_reduction(key):
    pairs = [cut for y in product(range(3), repeat=4) for cut in cuts(y)]
    assert key == all(mean(a) != mean(b) for a, b in pairs if rss(a, b) < rss(a + b))


def test_largest_gap(key):
    y = [0, 0, 0, 0, 5, 5, 5, 9]
    assert key == (best_cut(y) == max(cuts(y), key=lambda cut: mean(cut[1]) - mean(cut[0])))


def test_shifted_response(key):
    assert key == any(
        len(best_cut(y)[0]) != len(best_cut([each + 1000 for each in y])[0])
        for y in product(range(3), repeat=4)
    )


def test_log_response(key):
    y = [1, 100, 1000]
    assert key == (len(best_cut(y)[0]) != len(best_cut(list(map(math.log, y)))[0]))


def test_response_outlier(key):
    assert key == (len(best_cut([1, 2, 8, 9])[0]) == len(best_cut([1, 2, 8, 900])[0]))


def test_binary_response(key):
    for split in splits(6, 4):
        left, right = ([0] * n + [1] * p for n, p in split)
        assert key == (rss(left + right) - rss(left, right) == 5 * tl.gain(split))


def test_child_variance(key):
    y = [0, 0, 0, 0, 10, 2]
    assert key == all(pvariance(child) <= pvariance(y) for child in best_cut(y))


def test_poisson_rate(key):
    policies = [(1, 0.5), (0, 1), (1, 2.5)]  # claims and exposure: 2 in 4 years

    def likelihood(rate):
        return math.prod(math.exp(-rate * t) * (rate * t) ** n for n, t in policies)

    assert key == (max(TENTHS, key=likelihood) == 0.5)
