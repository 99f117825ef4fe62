"""The checks, on code such as students write."""

import math
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import treelab as tl
from treelab.coding.checking import EXERCISES
from treelab.coding.judging import judge, same

SUITES = {name: exercise.suite() for name, exercise in EXERCISES.items()}


def said(function, name):
    return " ".join(repr(judge(function, SUITES[name])).split())


def swept_split(x, y):
    """Sort once, and move one row at a time."""
    rows, left, right, scores = sorted(zip(x, y, strict=True)), Counter(), Counter(y), {}
    for (value, label), (following, _) in zip(rows, rows[1:], strict=False):
        left[label] += 1
        right[label] -= 1
        if value < following:
            scores[(value + following) / 2] = sum(c[0] * c[1] / c.total() for c in (left, right))
    return min(scores, key=scores.get)


def leaves(tree):
    return leaves(tree[1]) + leaves(tree[2]) if tree[1:] else [tree[0]]


def strength(tree):
    return (tree[0] - sum(leaves(tree))) / (len(leaves(tree)) - 1)


def branches(tree):
    return [tree, *branches(tree[1]), *branches(tree[2])] if tree[1:] else []


def prune_link_by_link(tree, alpha):
    """In place, as the textbooks describe it."""
    while tree[1:] and strength(weakest := min(branches(tree), key=strength)) <= alpha:
        del weakest[1:]
    return tree


def subtrees(tree):
    yield (tree[0],)
    if tree[1:]:
        yield from ((tree[0], a, b) for a in subtrees(tree[1]) for b in subtrees(tree[2]))


def prune_by_brute_force(tree, alpha):
    return min(subtrees(tree), key=lambda t: (sum(r + alpha for r in leaves(t)), len(leaves(t))))


def by_odds(p, sample, target):
    odds = p / (1 - p) * target / (1 - target) * (1 - sample) / sample
    return odds / (1 + odds)


def scikit_split(x, y):
    return DecisionTreeClassifier(max_depth=1).fit(np.c_[x], y).tree_.threshold[0]


RIGHT = [
    ("gini", lambda c: 1 - sum(Fraction(n, sum(c)) ** 2 for n in c)),
    ("gini", lambda c: 1 - np.square(np.float32(c) / sum(c)).sum()),
    ("gini", lambda c: (pd.Series(c) / sum(c)).pipe(lambda p: p * (1 - p)).sum()),
    ("entropy", lambda c, base=2: -np.nansum([n / sum(c) * np.log2(n / sum(c)) for n in c])),
    ("best_split", swept_split),
    ("best_split", scikit_split),
    ("total_cost", lambda t, c, fp, fn: np.array([[0, fp], [fn, 0]])[t, c].sum()),
    ("flag", lambda p, fp, fn: p > fp / (fp + fn)),
    ("flag", lambda p, fp, fn: np.argmin([p * fn, (1 - p) * fp])),
    ("flag", lambda p, fp, fn: p == 1 or p / (1 - p) > fp / fn),
    ("adjust_prior", lambda p, s, t: 1 if p == 1 else by_odds(p, s, t)),
    ("weighted_share", lambda c, w: c[1] * w[1] / np.dot(c, w)),
    ("risk", lambda c, fp, fn: np.multiply(c, [fp, fn]).min()),
    ("link_strength", strength),
    ("prune", prune_link_by_link),
    ("prune", prune_by_brute_force),
]


@pytest.mark.parametrize(("name", "function"), RIGHT)
def test_right_answers_pass_in_any_style(name, function):
    assert said(function, name).startswith("Correct")
    assert judge(function, EXERCISES[name].suite(seed=1))


def endless(counts):
    while True:
        try:
            counts.reverse()
        except Exception:
            continue


def bottomless(tree, alpha):
    return bottomless(tree, alpha)


def plain_gini(c):
    return 1 - sum((n / sum(c)) ** 2 for n in c)


WRONG = [
    ("gini", lambda c: 2 * c[0] * c[1] / sum(c) ** 2, "more than two classes"),
    ("gini", lambda c: 1 - (c[0] / sum(c)) ** 2 - (c[1] / sum(c)) ** 2, "more than two classes"),
    ("gini", lambda c: 1 - sum(n * n for n in c), "Divide each count by the total"),
    ("gini", lambda c: 1 - sum((n / sum(c)) ^ 2 for n in c), "a power is written **"),
    ("gini", lambda c: 1 - (c / sum(c)) ** 2, "Inputs are plain lists"),
    ("gini", lambda c: round(plain_gini(c), 4), "Do not round"),
    ("gini", lambda c: print(plain_gini(c)), "`print` only shows"),
    ("gini", lambda c: plain_gini(c) if all(c) else None, "without reaching a `return`"),
    ("gini", lambda c: str(plain_gini(c)), "Return one number"),
    ("gini", lambda c: np.array(c) / sum(c), "Return one number"),
    ("gini", lambda c: 10**400, "OverflowError"),
    ("gini", lambda c: sys.exit(), "SystemExit"),
    ("gini", lambda c: c[5], "IndexError: list index out of range, at `("),
    ("gini", lambda: 0, "def gini(counts):"),
    ("gini", None, "not a function"),
    ("gini", endless, "never changes"),
    ("gini", tl.gini, "Write the steps yourself"),
    ("gini", lambda c: tl.gini(c), "Write the steps yourself"),
    ("entropy", lambda c: -sum(n / sum(c) * math.log2(n / sum(c)) for n in c), "Skip it"),
    ("entropy", lambda c: -sum(n / sum(c) * np.log2(n / sum(c)) for n in c), "Skip it"),
    ("entropy", lambda c: -sum(n / sum(c) * math.log(n / sum(c)) for n in c if n), "nats"),
    ("gain", lambda a, b: plain_gini(np.add(a, b)) - (plain_gini(a) + plain_gini(b)) / 2, "half"),
    ("gain", lambda a, b: None - plain_gini(a), "unfinished"),
    ("best_split", lambda x, y: max(v for v in x if v < swept_split(x, y)), "not at the lower"),
    ("best_split", lambda x, y: (swept_split(x, y), 0.1), "Return the cut"),
    ("flag", lambda p, fp, fn: p >= fp / (fp + fn), "cost the same"),
    ("flag", lambda p, fp, fn: p > fn / (fp + fn), "swapped"),
    ("flag", lambda p, fp, fn: "yes", "Return True or False"),
    ("adjust_prior", by_odds, "infinite odds"),
    ("adjust_prior", lambda p, s, t: p * t / s, "Reweight the negatives too"),
    ("link_strength", lambda t: (t[0] - sum(leaves(t))) / len(leaves(t)), "one fewer"),
    ("prune", bottomless, "calls itself for ever"),
    ("prune", lambda t, alpha: prune_link_by_link(t, alpha - 0.001), "On a tie"),
]


@pytest.mark.parametrize(("name", "function", "advice"), WRONG)
def test_wrong_answers_are_explained(name, function, advice, capsys):
    tracer, words = sys.gettrace(), said(function, name)
    assert words.startswith("Not yet")
    assert advice in words
    assert capsys.readouterr().out == ""
    assert sys.gettrace() is tracer


@pytest.mark.parametrize("name", EXERCISES)
def test_every_listed_mistake_is_caught_and_named(name):
    suite = SUITES[name]
    for advice, gives in suite.mistakes.items():
        # Where the mistake's formula is undefined, answer correctly.
        wrong = [a if g is None else g for g, a in zip(gives, suite.answers, strict=True)]
        assert not same(wrong, suite.answers)
        replies = iter(wrong)
        assert advice in said(lambda *_, replies=replies: next(replies), name)


def test_the_smallest_failure_is_shown():
    words = said(lambda c: plain_gini(c) if min(c) < 2 else 0.123, "gini")
    assert "gini(counts=[2, 2]) Expected: 0.5 Yours: 0.123 Hint: Work this input by hand" in words


def test_a_chance_agreement_names_no_mistake():
    assert "Work this input by hand" in said(lambda c: 1 + 0 * c[0], "gini")


def test_check_says_how_to_call_it():
    assert tl.check(plain_gini, "gini")
    with pytest.raises(ValueError, match="best_split"):
        tl.check(plain_gini)
    with pytest.raises(ValueError, match="the function itself"):
        tl.check(0.5)
