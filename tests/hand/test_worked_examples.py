"""The course's printed values, and some published ones, as literals."""

import math
from fractions import Fraction as F

import pytest

import treelab as tl

A, B = [[40, 0], [50, 10]], [[30, 5], [60, 5]]


def test_w1_gini_prefers_the_split_with_a_pure_child():
    assert tl.gini([90, 10]) == F(18, 100)
    assert [tl.gini(child) for child in A] == [0, F(5, 18)]
    assert [tl.gini(child) for child in B] == [F(12, 49), F(24, 169)]
    assert (tl.gain(A), tl.gain(B)) == (F(1, 75), F(9, 4550))
    assert [round(0.18 - tl.gain(split), 4) for split in (A, B)] == [0.1667, 0.1780]
    assert tl.decide(F(10, 60), tl.Costs(fp=1, fn=1)).label == "N"


def test_w2_and_c3_prior_adjustment_moves_the_label():
    adjusted = tl.adjust_prior(0.25, sample_prior=0.2, target_prior=0.5)
    assert adjusted == F(4, 7)
    assert [tl.decide(p, tl.Costs(fp=1, fn=1)).label for p in (0.25, adjusted)] == ["N", "P"]


def test_w3_the_dearer_mistake_does_not_decide_alone():
    costs = tl.Costs(fp=2, fn=8)
    assert tl.decide(0.18, costs) == ("N", {"N": F("1.44"), "P": F("1.64")}, False)
    assert tl.threshold(costs) == F(1, 5)
    assert tl.decide(0.21, costs).label == "P"


def test_w4_each_child_takes_its_own_label():
    costs = tl.Costs(fp=1, fn=5)
    assert [tl.risk(node, costs) for node in ([90, 10], [80, 2], [10, 8])] == [50, 10, 10]
    assert tl.cost_reduction([[80, 2], [10, 8]], costs) == 30


@pytest.mark.parametrize(
    ("fires", "accuracy", "bits", "weight"),
    [(10, "0.999", 0.01141, 999), (20, "0.998", 0.02081, 499)],
)
def test_w5_wildfires(fires, accuracy, bits, weight):
    days = [10_000 - fires, fires]
    assert 1 - tl.error_rate(days) == F(accuracy)
    assert round(tl.entropy(days), 5) == bits
    assert tl.entropy(days, weights=[1, weight]) == 1
    _, kept = tl.resample([[day] for day in range(10_000)], [0] * days[0] + [1] * fires, "under")
    assert len(kept) == 2 * fires


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error"])
def test_c1_children_like_their_parent_gain_nothing(criterion):
    assert tl.gain([[40, 10], [40, 10]], criterion) == 0


def test_c2():
    assert tl.gini([72, 8]) == F("0.1800")


def test_c4():
    costs = tl.Costs(fp=2, fn=6)
    assert (tl.decide(0.20, costs).label, tl.threshold(costs)) == ("N", F(1, 4))
    assert tl.decide(0.30, costs).label == "P"


def test_c5_hides_a_tie():
    costs, children = tl.Costs(fp=1, fn=4), [[25, 0], [20, 5]]
    assert (tl.risk([45, 5], costs), tl.cost_reduction(children, costs)) == (20, 0)
    assert tl.decide(5 / 25, costs)[::2] == ("N", True)
    assert tl.gain(children) == F(1, 50)


def test_elements_of_statistical_learning_9_2_3():
    even, lopsided = [[300, 100], [100, 300]], [[200, 400], [200, 0]]
    assert [F(1, 2) - tl.gain(split, "error") for split in (even, lopsided)] == [F(1, 4)] * 2
    assert [F(1, 2) - tl.gain(split) for split in (even, lopsided)] == [F(3, 8), F(1, 3)]


def test_play_tennis_outlook():
    outlook = [[2, 3], [4, 0], [3, 2]]
    assert round(tl.entropy([9, 5]), 4) == 0.9403
    assert round(tl.gain(outlook, "entropy"), 4) == 0.2467
    assert tl.gain(outlook, "entropy", base=math.e) == pytest.approx(
        0.24675 * math.log(2), abs=1e-5
    )


def test_rpart_vignette_kyphosis():
    assert round(float(81 * tl.gain([[56, 6], [8, 11]])), 3) == 6.762
