"""Choose how far to prune, from the loss on rows that a tree was not grown on."""

import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from treelab.formulas import TOLERANCE
from treelab.tree import pruning
from treelab.tree.base import Tree
from treelab.tree.splits import Array


def folds(
    cv: Any, classes: Array, stratify: bool, random_state: Any, groups: Any = None
) -> Iterable[tuple[Array, Array]]:
    """(train, test) rows. A number means that many shuffled folds, or one a row if fewer."""
    from sklearn.model_selection import KFold, StratifiedKFold, check_cv  # slow to import

    if isinstance(cv, Integral):
        if int(cv) < 2:
            raise ValueError(f"cv must be at least 2 folds, or a splitter; got {cv}.")
        if len(classes) < 2:
            raise ValueError("cv needs at least 2 rows; got 1 sample. Give cp as a number.")
        n_splits = min(int(cv), len(classes))
        stratify = stratify and np.bincount(classes).max() >= n_splits
        cv = (StratifiedKFold if stratify else KFold)(
            n_splits, shuffle=True, random_state=random_state
        )
        if stratify and np.bincount(classes).min() < n_splits:
            with warnings.catch_warnings():  # a rare class that misses some folds does no harm
                warnings.filterwarnings("ignore", "The least populated class")
                return list(cv.split(classes, classes, groups))
    pairs = check_cv(cv).split(np.empty((len(classes), 0)), classes, groups)
    return ((np.asarray(train, int), np.asarray(test, int)) for train, test in pairs)


def node_losses(
    tree: Tree, leaves: Array, truth: Array, weight: Array, per_unit: Array
) -> tuple[Array, Array]:
    """Sum w * e and w * e ** 2 over the rows that pass through each node, were it a leaf.

    A row's loss e is `per_unit` times the tree's own loss for it.
    """
    totals, squares = np.zeros(len(tree.rows)), np.zeros(len(tree.rows))
    at, rows = leaves, np.arange(len(leaves))
    while len(rows):
        loss = per_unit[rows] * tree.losses(at, truth[rows])
        weighted = weight[rows] * loss
        np.add.at(totals, at, weighted)
        np.add.at(squares, at, weighted * loss)
        is_below_root = at > 0
        at, rows = tree.parent[at[is_below_root]], rows[is_below_root]
    return totals, squares


def losses_by_cp(tree: Tree, by_node: Array, cps: Array) -> Array:
    """The total of `by_node` over the leaves, with `tree` pruned for each row of a cp table.

    A row's subtree is best over a range of cp, so it is tested at the geometric mean of
    that range's ends. The first row is the root alone.
    """
    alphas = np.append(np.inf, np.sqrt(cps[1:]) * np.sqrt(cps[:-1]) * tree.avoidable_risk[0])
    is_infinite = np.isinf(by_node)
    finite, infinite = (
        pruning.leaf_totals(tree.splits.left, tree.links, part, alphas)
        for part in (np.where(is_infinite, 0, by_node), is_infinite.astype(int))
    )
    return np.where(infinite > 0, np.inf, finite)


def chosen_row(xerror: Array, xstd: Array, rule: str) -> int:
    """The smallest tree with the least xerror ("min"), or within one xstd of it ("1se")."""

    def smallest_within(limit: float) -> int:
        return int(np.argmax(xerror <= limit * (1 + TOLERANCE)))

    best = smallest_within(xerror.min())
    return best if rule == "min" else smallest_within(xerror[best] + xstd[best])
