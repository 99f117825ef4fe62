"""A tree typed in from counts is pruned and explained by the code that serves fitted ones."""

import pytest

import treelab as tl

SHAPE = tl.Split("claim < 5000", [80, 2], tl.Split("region in {north, east}", [4, 6], [6, 2]))


@pytest.fixture
def tree():
    return tl.tree_from_counts(SHAPE, tl.Costs(fp=1, fn=2))


def test_weakest_links_worked_by_hand(tree):
    # Risks: root 20; node 1 4; node 2 10; its leaves 4 and 4.
    path = tree.pruning_path()
    assert (path.alpha.tolist(), path.risk.tolist()) == ([6, 2, 0], [20, 14, 12])
    assert [tree.prune(cp).n_leaves for cp in (0.09, 0.1, 0.29, 0.3)] == [3, 2, 2, 1]


def test_routing(tree):
    records = [(4999, "east"), (5000, "east"), (5000, "west"), (None, "east")]
    assert [tree.route({"claim": c, "region": r}) for c, r in records] == [1, 3, 4, 1]
    assert "claim is 5000, so claim >= 5000" in str(tree.why_row({"claim": 5000, "region": "x"}))


def test_reasons(tree):
    assert "g = (10 - 8)/(2 - 1) = 2" in str(tree.prune(0.2).why_pruned(2))
    assert "whole branch at node 0" in str(tree.prune(0.5).why_pruned(2))
    assert "until alpha = 6" in str(tree.why_pruned(0))
    assert "cp below 0.3000" in str(tree.prune(0.5).why_root())
    assert "Call N: 6 * 2 = 12" in str(tree.why_label(3))
    on_cost = tl.tree_from_counts(SHAPE, tl.Costs(fp=1, fn=5), criterion="cost")
    assert on_cost.why_split().value == 30


@pytest.mark.parametrize(
    ("root", "message"),
    [
        (tl.Split("age >= 3", [1, 2], [3, 4]), "swap the branches"),
        (tl.Split("age <= 3", [1, 2], [3, 4]), "test must look like"),
        (tl.Split("age < 3", [0, 0], [3, 4]), "all zero"),
        (tl.Split("age < 3", [0.5, 1], [3, 4]), "whole numbers"),
        (tl.Split("age < 3", [1, 1], tl.Split("age = old", [1, 2], [3, 4])), "Use one kind"),
    ],
)
def test_bad_trees(root, message):
    with pytest.raises(ValueError, match=message):
        tl.tree_from_counts(root)
