import random
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import treelab as tl

L = tl.Costs(fp=1, fn=5)
TRIAGE = tl.Costs.from_table(
    {
        "pay": {"pay": 0, "check": 1, "refer": 4},
        "check": {"pay": 3, "check": 0, "refer": 2},
        "refer": {"refer": 1, "pay": 20, "check": 6},
    }
)
CALLS = [
    ("gini", [[90, 10], [1, 9]]),
    ("entropy", [{"a": 3, "b": 0, "c": 4}]),
    ("error_rate", [[5, 7, 9]]),
    ("gain", [[[4, 0], [0, 0], [3, 9]], "entropy", [1, 5], 10]),
    ("adjust_prior", [0.25, 0.2, 0.5]),
    ("adjust_prior", [1, 0.2, 0.5]),
    ("adjust_prior", [[0.5, 0.3, 0.2], [1 / 3] * 3, [0.8, 0.1, 0.1]]),
    ("threshold", [tl.Costs(fp=1, fn=5, tp=-2)]),
    ("decide", [1 / 6, L]),
    ("expected_costs", [{"pay": 0.7, "check": 0.2, "refer": 0.1}, TRIAGE]),
    ("risk", [[50, 5, 2], TRIAGE]),
    ("cost_reduction", [[[80, 2], [10, 8]], L]),
]


@pytest.mark.parametrize("seed", range(25))
def test_measures_follow_their_definitions(seed):
    rng = random.Random(seed)
    counts = [rng.randint(0, 30) for _ in range(rng.randint(1, 4))] + [1]
    weights = [rng.randint(1, 9) for _ in counts]
    rows = [k for k, count in enumerate(counts) for _ in range(count * weights[k])]
    shares = [F(rows.count(k), len(rows)) for k in range(len(counts))]
    assert tl.gini(counts, weights) == 1 - sum(p * p for p in shares)
    assert tl.error_rate(counts, weights) == 1 - max(shares)
    expected = stats.entropy([float(p) for p in shares], base=3)
    assert tl.entropy(counts, weights, base=3) == pytest.approx(expected)


def test_prior_adjustment_recovers_the_population_from_a_class_only_sample():
    in_leaf, in_all = {"a": 60, "b": 30, "c": 10}, {"a": 900, "b": 80, "c": 20}
    kept = {"a": F(1, 30), "b": F(1, 2), "c": F(1)}

    def shares(counts, sampled):
        scaled = {k: F(n) * (kept[k] if sampled else 1) for k, n in counts.items()}
        return {k: n / sum(scaled.values()) for k, n in scaled.items()}

    target = dict(reversed(shares(in_all, False).items()))
    adjusted = tl.adjust_prior(shares(in_leaf, True), shares(in_all, True), target)
    assert adjusted == shares(in_leaf, False)


def test_a_full_table_has_the_truth_in_its_rows():
    decision = tl.decide({"refer": 0.1, "pay": 0.7, "check": 0.2}, TRIAGE)
    assert decision.expected_costs == {"pay": F("2.6"), "check": F("1.3"), "refer": F("3.3")}
    assert decision.label == "check"
    assert tl.risk({"pay": 10}, TRIAGE) == 0


def test_classes_are_matched_by_label():
    backwards = tl.Costs.from_table({"P": {"P": 0, "N": 5}, "N": {"P": 1, "N": 0}})
    assert tl.risk([90, 10], backwards) == tl.risk({"P": 10, "N": 90}, L) == 50
    assert tl.gini({"P": 10, "N": 90}, weights=[1, 9]) == F(1, 2)
    assert tl.risk(pd.Series([1] * 10 + [0] * 3).value_counts(), L) == 3
    assert tl.decide(0.9, tl.Costs(fp=1, fn=1, positive="fraud")).label == "fraud"


@pytest.mark.parametrize("p", [1 / 6, 1 - 5 / 6, F(1, 6), "1/6"])
def test_rounding_noise_does_not_break_a_tie(p):
    assert tl.decide(p, L)[::2] == ("N", True)


def test_numpy_numbers_are_read_as_typed():
    assert tl.decide(np.float32(0.18), L).expected_costs["N"] == F(9, 10)
    assert tl.gain(np.array([[40, 0], [50, 10]])) == F(1, 75)


@pytest.mark.parametrize(("name", "arguments"), CALLS)
def test_working_reaches_the_same_value_and_prints_in_ascii(name, arguments):
    working = getattr(tl.explain, name)(*arguments)
    assert working.value == getattr(tl, name)(*arguments)
    names = [step.name for step in working.steps]
    assert (names[0], *names[-2:]) == ("Formula", "Conclusion", "Check")
    assert "$" in working._repr_markdown_()
    assert str(working).isascii()
    assert not set(str(working)) & set("$\\{}")


def test_working_shows_the_fraction_and_four_decimals():
    text = str(tl.explain.gain([[40, 0], [50, 10]]))
    assert "1 - (50/60)^2 - (10/60)^2 = 5/18 = 0.2778" in text
    assert "1/75 = 0.0133" in text
    assert "tie" in str(tl.explain.risk([20, 5], tl.Costs(fp=1, fn=4)))


def test_labels_stay_text_in_working():
    working = tl.explain.gini({"<b>$5": 1, "a*b*": 2})
    assert "`<b>$5`" in working.markdown
    assert "<b>$5 1/3, a*b* 2/3" in str(working)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tl.gini([5, -1]), r"counts\['P'\] cannot be negative"),
        (lambda: tl.entropy([0, 0]), "counts are all zero"),
        (lambda: tl.gini([1, float("nan")]), "finite number"),
        (lambda: tl.gini(90), "one number for each class"),
        (lambda: tl.gini([1, 2], weights=[1, 2, 3]), "weights needs one number for each"),
        (lambda: tl.gini([1, 0], weights=[0, 1]), "weights are zero"),
        (lambda: tl.gini({"ok": 9, "fraud": 1}, weights=[1, 9]), "Name the classes"),
        (lambda: tl.entropy([1, 2], base=1), "base must be above 1"),
        (lambda: tl.gain([90, 10]), "two or more children"),
        (lambda: tl.gain([[1, 2], [1, 2, 3]]), r"children\[1\] needs one number"),
        (lambda: tl.gain([[1, 2], [3, 4]], "gin"), "criterion must be one of"),
        (lambda: tl.decide(25, L), "probability must lie between 0 and 1.*write 0.25"),
        (lambda: tl.adjust_prior(0.2, 0, 0.5), "sample_prior gives a class no share"),
        (lambda: tl.adjust_prior(0.2, 0.1, [0.5, 0.6]), "target_prior must sum to 1"),
        (lambda: tl.adjust_prior(0.2, 0.1, {"N": 0.5, "Q": 0.5}), "target_prior names 'Q'"),
        (lambda: tl.Costs(fp=-1, fn=5), "fp cannot be negative"),
        (lambda: tl.Costs(fp=0, fn=0), "Give some mistake a cost"),
        (lambda: tl.Costs(fp=1, fn=5, tp=9), "not rewards"),
        (lambda: tl.Costs.from_table({"a": {"a": 0, "b": 1}, "b": {"a": 1}}), "leaves out 'b'"),
        (lambda: tl.Costs.from_table([[0, 1], [5, 0]]), "dict of dicts"),
        (lambda: tl.risk({"fraud": 1, "ok": 9}, L), "positive="),
        (lambda: tl.risk({"pay": 1, "deny": 9}, TRIAGE), "no row for 'deny'"),
        (lambda: tl.risk([9, 1], [[0, 1], [5, 0]]), "costs must be Costs"),
        (lambda: tl.threshold(TRIAGE), "no single threshold"),
    ],
)
def test_bad_input_names_the_argument_and_the_cure(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_hand_calculation_loads_no_heavy_library():
    code = (
        "import sys, treelab as tl; str(tl.explain.gain([[4, 0], [5, 1]]));"
        "print(*{'numpy', 'numba', 'sklearn', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
