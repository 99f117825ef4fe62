"""What the explorers say, against hand calculation, pandas and scikit-learn."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier

import treelab as tl

COSTS = tl.Costs(fp=1, fn=10)
STEPS = tl.Split("a < 1", tl.Split("b < 1", [50, 0], [4, 6]), tl.Split("c < 1", [9, 2], [5, 24]))


def figures(text):
    return [float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", text)]


def test_split_shows_where_the_criteria_disagree(shown):
    explorer = tl.explore.split()
    assert shown(explorer) == "The criteria disagree. For A: Entropy. For B: Gini, Cost."
    # Gini: 0.18 - 1/6, and 0.18 - 0.85 * 32/289 - 0.15 * 4/9. Cost: 50 - 50, and 50 - 25 - 10.
    assert figures(shown(explorer, "td")) == [0.0133, 0.0192, 0.079, 0.0569, 0, 0, 0, 15]
    assert "Every criterion ties" in shown(explorer.set(b_n=50, b_p=10))  # A, mirrored


def test_a_child_never_outgrows_its_parent():
    explorer = tl.explore.split()
    explorer.controls["n"].value = 30
    assert (explorer.values["a_n"], explorer.values["b_n"]) == (30, 30)


def test_split_reads_labelled_counts_by_label():
    counts = [{"fraud": 1, "ok": 40}, {"ok": 50, "fraud": 9}]
    for named in [{"positive": "fraud"}, {"costs": tl.Costs(fp=1, fn=5, positive="fraud")}]:
        values = tl.explore.split(counts, **named).values
        assert [values[name] for name in ("n", "p", "a_n", "a_p")] == [90, 10, 40, 1]


def test_the_label_flips_just_past_the_threshold(shown):
    explorer = tl.explore.decision(0.2, costs=tl.Costs(fp=2, fn=8))
    assert shown(explorer).startswith("Call N (a tie).")
    assert shown(explorer.set(probability=0.21)).startswith("Call P.")
    explorer.set(probability=0.25, sample_prior=0.2, target_prior=0.5)
    assert figures(shown(explorer)) == [0.5714, 0.2]  # odds 1/3 * 1 / (1/4), so 4/7


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_threshold_moves_calls_but_no_split(shown, positive):
    model = tl.TreeClassifier(max_depth=2, costs=COSTS).fit(*tl.datasets.claims(2000))
    X, y = tl.datasets.claims(1000, seed=1)
    costs = tl.Costs(fp=1, fn=10, positive=positive)
    explorer = tl.explore.threshold(X, y, model=model, costs=costs)
    chances = model.predict_proba(X)[:, list(model.classes_).index(positive)]
    tests, seen = re.findall(r"\w+ [<>]=? [\d.]+", shown(explorer, "text")), set()
    for cut in [0, 0.03, 0.1, 0.9, 0.97, 1]:
        _, fp, fn, tp = confusion_matrix(y == positive, chances > cut).ravel()
        assert figures(shown(explorer.set(threshold=cut)))[2:] == [tp, fn, fp, fp + 10 * fn]
        assert re.findall(r"\w+ [<>]=? [\d.]+", shown(explorer, "text")) == tests
        seen.add(tp)
    assert tests and len(seen) > 2
    explorer.buttons["from_costs"].click()
    assert explorer.values["threshold"] == Fraction(1, 11)


def test_equivalent_remedies_agree_with_scikit_learn(shown):
    explorer = tl.explore.remedies()
    train, test = explorer.train, explorer.test
    assert len(train.y) + len(test.y) == 5822 and train.X.index.intersection(test.X.index).empty
    peer = DecisionTreeClassifier(max_depth=2, min_samples_leaf=20, class_weight={"Yes": 10})
    _, fp, fn, tp = confusion_matrix(test.y, peer.fit(train.X, train.y).predict(test.X)).ravel()
    share = explorer.values["prior"]
    for remedy in [{"weight": 10}, {"use_costs": True}, {"prior": 10 * share / (1 + 9 * share)}]:
        explorer.buttons["reset"].click()
        assert figures(shown(explorer.set(**remedy)))[:4] == [tp, fn, fp, fp + 10 * fn]
        assert "=0.0909" in shown(explorer, ".working")


def test_resampling_distorts_probabilities_until_they_are_corrected(shown):
    explorer = tl.explore.remedies().set(resample="over")
    predicted, observed = figures(shown(explorer, ".working"))[-2:]
    assert predicted == pytest.approx(observed, abs=0.01)
    assert figures(shown(explorer.set(adjusted=False), ".working"))[-2] > 4 * observed


def test_pruning_steps_through_the_links_worked_by_hand(shown):
    # The root makes 32 errors. Node 1 saves 6 - 4, node 2 saves 14 - 7, then the root 32 - 20.
    explorer = tl.explore.pruning(model=tl.tree_from_counts(STEPS))
    for leaves, errors, node in [(4, 11, 1), (3, 13, 2), (2, 20, 0)]:
        assert figures(shown(explorer)) == pytest.approx([leaves, errors / 32], abs=1e-4)
        assert f"Weakest link: node {node}" in shown(explorer, ".working")
        explorer.buttons["cut"].click()
    explorer.buttons["cut"].click()
    assert "Nothing is left to cut" in shown(explorer, ".working")


@pytest.mark.parametrize("rule", ["min", "1se"])
def test_pruning_rules_choose_the_estimators_own_tree(shown, rule):
    X, y = tl.datasets.hitters()
    model = tl.TreeRegressor(min_samples_leaf=10, cp=rule)
    explorer = tl.explore.pruning(X, y, model=model)
    assert not hasattr(model, "tree_")
    explorer.buttons[rule].click()
    assert figures(shown(explorer))[0] == model.fit(X, y).n_leaves_
    assert shown(tl.explore.pruning(model=model)) == shown(explorer.set(step=0))


def take_the_best_cut(explorer):
    options = []
    for node in explorer.tree.leaves():
        for _, column in explorer.controls["column"].options:
            explorer.set(node=node, column=column)
            rows = explorer.tree.rows[node]
            options += [(g * rows, node, column, cut) for cut, g in enumerate(explorer.gains)]
    _, node, column, cut = max(options)
    explorer.set(node=node, column=column, cut=cut).split()


def test_taking_each_best_cut_grows_scikit_learns_best_first_tree(shown):
    X, y = tl.datasets.claims(1500)
    explorer = tl.explore.grow(X[["claim_amount", "policy_months", "report_delay"]], y)
    for _ in range(3):
        take_the_best_cut(explorer)
    train = explorer.draft.train
    peer = DecisionTreeClassifier(max_leaf_nodes=4).fit(train.X, train.y)
    sizes = pd.Series(peer.apply(train.X)).value_counts()
    assert sorted(explorer.tree.rows[explorer.tree.leaves()]) == sorted(sizes)
    yours, greedy = figures(shown(explorer.set(compare=True)))
    assert yours == greedy


def test_a_grown_tree_counts_the_rows_that_its_printed_tests_select():
    explorer, rng = tl.explore.grow(tl.datasets.claims(900, gaps=0.2)), np.random.RandomState(0)
    for column in ["region", "report_delay", "claim_type", "driver_age", "region"]:
        node = max(explorer.tree.leaves(), key=lambda leaf: explorer.tree.rows[leaf])
        explorer.set(node=node, column=column)
        explorer.set(cut=rng.randint(len(explorer.offered))).split()
    tree, train, test = explorer.tree, explorer.draft.train, explorer.draft.test
    routed = pd.Series([tree.route(row) for row in train.X.to_dict("records")]).value_counts()
    assert tree.n_leaves == 6 and dict(routed) == {n: tree.rows[n] for n in tree.leaves()}
    calls = [tree.label(tree.route(row)) for row in test.X.to_dict("records")]
    assert (explorer.draft.held_out(tree).counts == confusion_matrix(test.y, calls)).all()


def test_undo_returns_to_the_same_screen(shown):
    explorer = tl.explore.grow().undo().split().set(node=2, column="claim_type", cut=0)
    before = explorer.view.value
    assert explorer.split().set(column="region").undo().view.value == before
    for _ in range(12):
        largest = max(explorer.tree.leaves(), key=lambda leaf: explorer.tree.rows[leaf])
        explorer.set(node=largest, column="claim_amount").split()
    assert explorer.tree.n_leaves == 8 and "limit" in shown(explorer)


def test_a_tree_of_depth_three_shows_every_flagged_leaf(shown):
    X, y = tl.datasets.claims()
    model = tl.TreeClassifier(max_depth=3, min_samples_leaf=50).fit(X, y)
    explorer = tl.explore.threshold(X, y, model=model, threshold=0.1)
    assert shown(explorer).startswith("3 of 8 leaves")
    drawn = shown(explorer, "svg[aria-label=Tree] text")
    assert "below" not in drawn
    assert all(share in drawn for share in ("0.367", "0.590", "0.199"))


def test_grow_opens_on_the_lower_of_two_middle_cuts(shown):
    X = pd.DataFrame({"boats": [0, 1, 2] * 20})
    assert "boats < 0.5" in shown(tl.explore.grow(X, X.boats > 0))


def test_a_long_pruning_curve_is_marked_in_powers_of_ten(shown):
    model = tl.TreeClassifier(costs=COSTS).fit(*tl.datasets.claims(2000))
    marks = shown(tl.explore.pruning(model=model), "svg[aria-label='Pruning curve'] text")
    assert marks.startswith("1 10 100 Leaves")
