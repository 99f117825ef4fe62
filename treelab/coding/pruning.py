"""Exercises on weakest-link pruning. A leaf is `[risk]`; a branch is `[risk, left, right]`."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from treelab.coding.exercise import Exercise

Branch = list[Any]


def _leaves(tree: Branch) -> list[int]:
    return _leaves(tree[1]) + _leaves(tree[2]) if tree[1:] else tree


def _saving(tree: Branch) -> int:
    return tree[0] - sum(_leaves(tree))


def _strength(tree: Branch) -> Fraction:
    return Fraction(_saving(tree), len(_leaves(tree)) - 1)


def _own_saving(tree: Branch) -> int:
    return tree[0] - tree[1][0] - tree[2][0]


def _per_leaf(tree: Branch) -> Fraction:
    return Fraction(_saving(tree), len(_leaves(tree)))


def _prune(tree: Branch, alpha: float, strength: Callable[[Branch], Any] = _strength) -> Branch:
    if not tree[1:]:
        return tree
    kept = [tree[0], *(_prune(child, alpha, strength) for child in tree[1:])]
    return kept if strength(kept) > alpha else tree[:1]


def _prune_from_top(tree: Branch, alpha: float) -> Branch:
    if not tree[1:] or _strength(tree) <= alpha:
        return tree[:1]
    return [tree[0], *(_prune_from_top(child, alpha) for child in tree[1:])]


def _tiny_trees() -> Iterator[Branch]:
    for top in (0, 1, 3):
        yield [3 + top, [1], [2]]
    for top, below in product((0, 1, 4), repeat=2):
        twig: Branch = [1 + below, [0], [1]]
        yield [twig[0] + 1 + top, twig, [1]]
        yield [twig[0] + 1 + top, [1], twig]


def _draw_tree(rng: Random, leaves: int) -> Branch:
    if leaves == 1:
        return [rng.randint(0, 9)]
    on_left = rng.randint(1, leaves - 1)
    left, right = _draw_tree(rng, on_left), _draw_tree(rng, leaves - on_left)
    return [left[0] + right[0] + rng.choice([0, 1, 2, 3, 5, 8, 12]), left, right]


PER_SPLIT = "Divide by the leaves that pruning would remove: one fewer than the branch has."
WHOLE_BRANCH = "Compare the node with all the leaves below it, not just with its two children."
AT_A_LEAF = dict.fromkeys(
    ["IndexError", "ValueError", "ZeroDivisionError"],
    "A leaf is just [risk], with no children. Test len(tree) == 1 before going further.",
)

EXERCISES = [
    Exercise(
        "link_strength",
        "one number",
        solve=_strength,
        small=lambda: ([tree] for tree in _tiny_trees()),
        draw=lambda rng: [_draw_tree(rng, rng.randint(2, 7))],
        mistakes={
            PER_SPLIT: _per_leaf,
            WHOLE_BRANCH: _own_saving,
            "That is the whole saving. Divide by the number of splits.": _saving,
            "The sign is reversed: it is the node minus its leaves.": lambda t: -_strength(t),
            "That is cp. Do not divide by the node's risk.": lambda t: _strength(t) / t[0],
        },
        errors=AT_A_LEAF,
    ),
    Exercise(
        "prune",
        "a tree, in which a collapsed branch is [risk]",
        solve=lambda tree, alpha: _prune(tree, alpha),
        small=lambda: product([[1], *_tiny_trees()], [0, 1, 2]),
        draw=lambda rng: (_draw_tree(rng, rng.randint(3, 7)), rng.randint(1, 12) / 2),
        mistakes={
            "On a tie the smaller tree wins: collapse when strength <= alpha.": lambda t, a: _prune(
                t, a - 1e-6
            ),
            "Prune below a node first: losing weak links makes it stronger.": _prune_from_top,
            PER_SPLIT: lambda t, a: _prune(t, a, _per_leaf),
            WHOLE_BRANCH: lambda t, a: _prune(t, a, _own_saving),
            "Test every branch, however deep, by its saving for each extra leaf.": lambda t, a: (
                _prune(t, a, _saving)
            ),
            "Only the root is tested. Prune each child too.": lambda t, a: (
                t if t[1:] and _strength(t) > a else t[:1]
            ),
            "Nothing is pruned. Return the new tree, built from pruned children.": lambda t, a: t,
        },
        errors=AT_A_LEAF,
    ),
]
