"""Type a small tree in from its counts, to draw, prune and explain like a fitted one."""

import re
from typing import Any, NamedTuple

import numpy as np

from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label
from treelab.tree.classification import ClassTree
from treelab.tree.splits import LEAF, Column, Splits
from treelab.tree.weighting import weighting

NUMERIC = re.compile(r"(.+?)\s*<\s*([-+]?[\d.]+(?:e[-+]?\d+)?)")
LEVELS = re.compile(r"(.+?)(?:\s+in\s*\{(.+)\}|\s*==?\s*(.+))")


class Split(NamedTuple):
    """A test, then the branch where it holds and the branch where it fails.

    The test is `"age < 25"`, `"region in {north, east}"` or `"cover = basic"`.
    A branch is another `Split`, or a leaf's class counts.
    """

    test: str
    left: Any
    right: Any


def tree_from_counts(
    root: Any,
    costs: Costs | None = None,
    priors: Any = None,
    class_weight: Any = None,
    criterion: str = "gini",
) -> ClassTree:
    """Build a tree from a `Split`, or from one node's counts.

    >>> tree_from_counts(Split("claim < 5000", [80, 2], [10, 8]), Costs(fp=1, fn=5))
    [0] all rows: (N, P) = (90, 10), p(P) = 0.1000
      [1] claim < 5000: (80, 2), p(P) = 0.0244 -> N
      [2] claim >= 5000: (10, 8), p(P) = 0.4444 -> P
    """
    inputs.one_of(criterion, "criterion", ["gini", "entropy", "cost"])
    nodes, depth = [root], [0]
    left = []
    for node, branch in enumerate(nodes):  # the list grows as it is read: level by level
        left.append(len(nodes) if isinstance(branch, Split) else LEAF)
        if isinstance(branch, Split):
            nodes += [branch.left, branch.right]
            depth += [depth[node] + 1] * 2
    classes, counts = _counts(nodes, left, costs)
    columns, splits = _splits(nodes, left, counts.sum(axis=1))
    totals = counts[0].astype(float)
    weights = weighting(classes, totals, totals, costs, priors, class_weight)
    return ClassTree(
        columns=columns,
        criterion=criterion,
        grown=splits,
        is_split=splits.left != LEAF,
        depth=np.array(depth),
        rows=counts.sum(axis=1),
        classes=tuple(classes),
        counts=counts,
        weights=counts.astype(float),
        class_totals=totals,
        growth=weights,
        decision=weights,
        factor_levels=tuple(range(len(classes))),
    )


def _counts(nodes: list[Any], left: list[int], costs: Costs | None) -> tuple[list[Label], Any]:
    leaves, order = {}, []
    for node, branch in enumerate(nodes):
        if left[node] == LEAF:
            if costs is not None and not inputs.is_labelled(branch):
                order = require_costs(costs).order()
            leaves[node] = inputs.node_counts(branch, order)
            order = list(leaves[node])
    classes = list(dict.fromkeys(label for leaf in leaves.values() for label in leaf))
    if any(count.denominator > 1 for leaf in leaves.values() for count in leaf.values()):
        raise ValueError("counts must be whole numbers of rows. Put weights in class_weight.")
    counts = np.zeros((len(nodes), len(classes)), np.int64)
    for node in reversed(range(len(nodes))):
        if node in leaves:
            counts[node] = [leaves[node].get(label, 0) for label in classes]
        else:
            counts[node] = counts[left[node]] + counts[left[node] + 1]
    return classes, counts


def _splits(nodes: list[Any], left: list[int], rows: Any) -> tuple[tuple[Column, ...], Splits]:
    known: dict[str, list[str] | None] = {}
    column, threshold = np.zeros(len(nodes), np.int64), np.full(len(nodes), np.nan)
    larger_left = np.zeros(len(nodes), bool)
    codes: list[list[int]] = [[] for _ in nodes]
    for node in np.flatnonzero(np.array(left) != LEAF):
        name, cut, named = _parse(nodes[node].test)
        levels = known.setdefault(name, [] if named else None)
        if (levels is None) == bool(named):
            raise ValueError(f"{name!r} is tested both as a number and by level. Use one kind.")
        if levels is not None:
            levels += [level for level in named if level not in levels]
            codes[node] = sorted(map(levels.index, named))
        column[node], threshold[node] = list(known).index(name), cut
        larger_left[node] = rows[left[node]] >= rows[left[node] + 1]
    flat = np.array([code for listed in codes for code in listed], np.int64)
    splits = Splits(
        left=np.array(left),
        column=column,
        threshold=threshold,
        missing_left=larger_left,
        unseen_left=np.zeros(len(nodes), bool),  # a level that the test omits fails it
        level_start=np.cumsum([0, *map(len, codes)]),
        levels=flat,
        level_left=np.ones(len(flat), bool),
    )
    columns = [Column(name, levels and tuple(levels) or None) for name, levels in known.items()]
    return tuple(columns), splits


def _parse(test: str) -> tuple[str, float, list[str]]:
    if match := NUMERIC.fullmatch(str(test).strip()):
        return match[1], float(match[2]), []
    if (match := LEVELS.fullmatch(str(test).strip())) and match[1][-1] not in "<>!":
        named = [level.strip() for level in match[2].split(",")] if match[2] else [match[3]]
        return match[1], np.nan, list(dict.fromkeys(named))
    raise ValueError(
        f"test must look like 'age < 25', 'region in {{north, east}}' or 'cover = basic'; "
        f"got {test!r}. For '>=', write '<' and swap the branches."
    )
