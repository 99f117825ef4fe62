"""Exact weakest-link pruning.

A subtree's penalised risk is R + alpha * leaves. As alpha rises, branches collapse in turn,
each at the alpha where its saving per split no longer pays the penalty.
"""

import heapq
from typing import NamedTuple

import numpy as np

from treelab.formulas import TOLERANCE
from treelab.tree.splits import LEAF, Array

SAME_ALPHA = 10 * TOLERANCE  # a penalty is a difference of risks, so it is noisier than they are


class Links(NamedTuple):
    """For each split node: the version of its branch that saves the most risk per split."""

    saved: Array
    n_splits: Array
    alpha: Array  # the node is split while the penalty is below this; 0 at a leaf


class PruningPath(NamedTuple):
    """The best subtrees, from the root alone to the largest. Each is best from its `alpha` up."""

    alpha: Array
    cp: Array
    n_splits: Array
    risk: Array
    rel_error: Array


class Pruned(NamedTuple):
    """The evidence on which a tree was pruned."""

    alpha: float
    risk: Array
    links: Links
    on_validation: bool


def weakest_links(left: Array, risk: Array) -> Links:
    """Find the penalty at which each node collapses, in one pass up the tree and one down.

    A branch is a heap of pieces, each of which collapses as one. A node absorbs the pieces
    below it that are stronger than it is, since they can only fall when it does.
    """
    inner = np.flatnonzero(left != LEAF).tolist()
    first, risks = left.tolist(), risk.tolist()
    saved, n_splits = [0.0] * len(first), [1] * len(first)
    pieces: dict[int, list[tuple[float, int]]] = {}
    for node in reversed(inner):  # children come after their parent
        child = first[node]
        heap, smaller = pieces.pop(child, []), pieces.pop(child + 1, [])
        if len(heap) < len(smaller):
            heap, smaller = smaller, heap
        for piece in smaller:
            heapq.heappush(heap, piece)
        saving, splits = risks[node] - risks[child] - risks[child + 1], 1
        while heap and -heap[0][0] > saving / splits:
            top = heapq.heappop(heap)[1]
            saving, splits = saving + saved[top], splits + n_splits[top]
        saved[node] = saving if abs(saving) > TOLERANCE * risks[node] else 0.0
        n_splits[node] = splits
        heapq.heappush(heap, (-saved[node] / splits, node))
        pieces[node] = heap
    alpha = np.maximum(np.divide(saved, n_splits), 0).tolist()
    for node in inner:
        for child in (first[node], first[node] + 1):
            if alpha[child] > alpha[node]:
                alpha[child] = alpha[node]
    return Links(np.array(saved), np.array(n_splits), _without_noise(np.array(alpha)))


def survives(links: Links, alpha: float) -> Array:
    """Which nodes stay split. On a tie the smaller tree wins."""
    return links.alpha > alpha * (1 + SAME_ALPHA)


def leaf_totals(left: Array, links: Links, by_node: Array, alphas: Array) -> Array:
    """The sum of `by_node` over the leaves of the best subtree, for each penalty in `alphas`."""
    inner = np.flatnonzero(left != LEAF)
    inner = inner[np.argsort(links.alpha[inner], kind="stable")]
    change = by_node[inner] - by_node[left[inner]] - by_node[left[inner] + 1]
    leaves = np.setdiff1d(np.concatenate([[0], left[inner], left[inner] + 1]), inner, True)
    totals = np.cumsum(np.append(by_node[leaves].sum(), change))
    totals[-1] = by_node[0]
    return totals[np.searchsorted(links.alpha[inner], alphas * (1 + SAME_ALPHA), side="right")]


def _without_noise(alpha: Array) -> Array:
    """Give penalties that differ only by rounding one value, so that they are one step."""
    distinct, place = np.unique(alpha, return_inverse=True)
    is_new = np.append(True, np.diff(distinct) > SAME_ALPHA * distinct[1:])
    return distinct[is_new][np.cumsum(is_new) - 1][place]
