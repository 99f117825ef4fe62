"""The shape of a tree, whatever it predicts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from treelab.explain import Working
from treelab.hand import inputs
from treelab.tree import pruning, reasons, rpart, rules
from treelab.tree.splits import LEAF, Array, Column, Splits, descend


class Limits(NamedTuple):
    """Pre-pruning: when growth stops early."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0


class Search(NamedTuple):
    """What the split search found at each node. Gains are per unit of the node's mass."""

    limits: Limits
    mass: Array
    gain: Array
    midpoint: Array  # the threshold with its rounding noise, which decides R's last digit
    rival_column: Array  # the best cut on any other column; -1 if none gains
    rival_midpoint: Array
    rival_gain: Array


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tree:
    """A binary tree in arrays. Nodes are numbered level by level from the root, 0.

    Pruning switches splits off and keeps the numbers, so a pruned branch can be explained.
    """

    columns: tuple[Column, ...]
    criterion: str
    grown: Splits
    is_split: Array
    depth: Array
    rows: Array
    search: Search | None = None  # None for a tree that was typed in
    pruned: pruning.Pruned | None = None

    @property
    def risk(self) -> Array:
        """The loss of each node, were it a leaf."""
        raise NotImplementedError

    @property
    def avoidable_risk(self) -> Array:
        """The part of the risk that better predictions could remove. Pruning works on this."""
        return self.risk

    def losses(self, nodes: Array, truth: Array) -> Array:
        """The avoidable loss of predicting with each of `nodes` where the target is `truth`."""
        raise NotImplementedError

    def summary(self, node: int) -> str:
        """What a node holds and predicts, for the printed rules."""
        raise NotImplementedError

    def why_label(self, node: int = 0) -> Working:
        """The working behind what `node` predicts."""
        raise NotImplementedError

    def split_working(self, node: int) -> Working:
        """The gain of the split that was grown at `node`, worked by hand."""
        raise NotImplementedError

    def rpart_frame(self, nodes: list[int]) -> rpart.Frame:
        """What R would print about `nodes`."""
        raise NotImplementedError

    @property
    def mean_response(self) -> Array:
        """R prints the child with the smaller mean response first."""
        raise NotImplementedError

    @cached_property
    def splits(self) -> Splits:
        """The tests that remain after pruning."""
        return self.grown._replace(left=np.where(self.is_split, self.grown.left, LEAF))

    @property
    def column(self) -> Array:
        """The place in `columns` of the column that each node tests."""
        return self.grown.column

    @property
    def threshold(self) -> Array:
        """The cut at each node that tests a number."""
        return self.grown.threshold

    @cached_property
    def parent(self) -> Array:
        """Each node's parent; -1 for the root."""
        return np.append(-1, np.repeat(np.flatnonzero(self.grown.left != LEAF), 2))

    @property
    def n_leaves(self) -> int:
        """One more than the number of splits."""
        return int(self.is_split.sum()) + 1

    def is_leaf(self, node: int) -> bool:
        """Whether rows stop at `node`."""
        return not self.is_split[node]

    def children(self, node: int) -> tuple[int, ...]:
        """Left then right; none for a leaf."""
        left = int(self.splits.left[node])
        return () if left == LEAF else (left, left + 1)

    def nodes(self) -> list[int]:
        """Every node in reading order: a parent, its left branch, its right branch."""
        order, waiting = [], [0]
        while waiting:
            order.append(waiting.pop())
            waiting += reversed(self.children(order[-1]))
        return order

    def leaves(self) -> list[int]:
        """The leaves, from left to right."""
        return [node for node in self.nodes() if self.is_leaf(node)]

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        nodes = [self.checked(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def checked(self, node: Any) -> int:
        """Refuse a number that is not one of this tree's nodes."""
        if not isinstance(node, Integral) or not 0 <= int(node) < len(self.rows):
            raise ValueError(
                f"node must be a number from 0 to {len(self.rows) - 1}, as shown by rules(); "
                f"got {node!r}."
            )
        return int(node)

    def summed_upwards(self, by_node: Array) -> Array:
        """Add to each node of the unpruned tree everything below it."""
        totals = by_node.copy()
        starts = np.searchsorted(self.depth, np.arange(1, self.depth[-1] + 2))
        for start, stop in zip(starts[-2::-1], starts[:0:-1], strict=True):
            siblings = totals[start:stop:2] + totals[start + 1 : stop : 2]
            totals[self.parent[start:stop:2]] += siblings
        return totals

    def route(self, record: Mapping[str, Any]) -> int:
        """The leaf for one record, given as {column name: value}. None is a missing value."""
        values = np.full((len(self.columns), 1), np.nan)
        for place in np.unique(self.column[self.is_split]):
            column = self.columns[place]
            if column.name not in record:
                raise ValueError(f"record lacks {column.name!r}. Give it, as None if missing.")
            if (value := record[column.name]) is not None and value == value:
                try:
                    values[place] = value if column.levels is None else column.codes([value])
                except ValueError:
                    raise ValueError(f"{column.name!r} needs a number; got {value!r}.") from None
        at = np.zeros(1, np.int64)
        descend(self.splits, values, at, at.copy())
        return int(at[0])

    @cached_property
    def links(self) -> pruning.Links:
        """The strength of each branch, and the penalty at which it is pruned."""
        return pruning.weakest_links(self.splits.left, self.avoidable_risk)

    def pruning_path(self) -> pruning.PruningPath:
        """The sequence of best subtrees. cp is alpha over the root's risk."""
        alpha = np.unique(self.links.alpha)[::-1]
        avoidable, risk, leaves = (
            pruning.leaf_totals(self.splits.left, self.links, by_node, alpha)
            for by_node in (self.avoidable_risk, self.risk, np.ones(len(self.rows), int))
        )
        if not (root := self.avoidable_risk[0]):
            return pruning.PruningPath(alpha, alpha, leaves - 1, risk, np.ones(1))
        return pruning.PruningPath(alpha, alpha / root, leaves - 1, risk, avoidable / root)

    def prune(self, cp: Any = None, *, alpha: Any = None) -> Self:
        """The smallest subtree that minimises risk + alpha * leaves; alpha = cp * root risk."""
        if (cp is None) == (alpha is None):
            raise ValueError("prune needs either cp or alpha, and not both.")
        if alpha is None:
            penalty = float(inputs.non_negative(cp, "cp")) * self.avoidable_risk[0]
        else:
            penalty = float(inputs.non_negative(alpha, "alpha"))
        return self._cut(pruning.Pruned(penalty, self.avoidable_risk, self.links, False))

    def prune_on_losses(self, losses: Array) -> Self:
        """Reduced-error pruning: keep a branch only if it lowers `losses`, a total per node."""
        links = pruning.weakest_links(self.splits.left, losses)
        return self._cut(pruning.Pruned(0.0, losses, links, True))

    def _cut(self, pruned: pruning.Pruned) -> Self:
        return replace(self, is_split=pruning.survives(pruned.links, pruned.alpha), pruned=pruned)

    def unpruned(self) -> Self:
        """The tree as it was grown."""
        if self.pruned is None:
            return self
        return replace(self, is_split=self.grown.left != LEAF, pruned=None)

    def importances(self) -> Array:
        """Each column's share of the impurity that the remaining splits remove."""
        inner = np.flatnonzero(self.is_split)
        if self.search is None:
            raise ValueError("A typed tree has no importances. Fit one to data.")
        removed = self.search.gain[inner] * self.search.mass[inner]
        totals = np.bincount(self.column[inner], removed, minlength=len(self.columns))
        return totals / (totals.sum() or 1.0)

    def condition(self, node: int, short: bool = False) -> str:
        """The test that leads into `node`. `short` rounds a long cut, and marks it with ~."""
        return rules.condition(self, self.checked(node), short)

    def rules(self) -> str:
        """The tree as text. Following it by hand gives the tree's prediction."""
        return rules.rules(self)

    def as_rpart(self, digits: int = 7) -> str:
        """The tree as R prints an rpart fit."""
        return rpart.print_tree(self, digits)

    def why_split(self, node: int = 0) -> Working:
        """Why `node` has this split and which came next, or why it has none."""
        return reasons.why_split(self, self.checked(node))

    def why_row(self, record: Mapping[str, Any]) -> Working:
        """Why a record, {column name: value}, ends in its leaf."""
        return reasons.why_row(self, record)

    def why_pruned(self, node: int = 0) -> Working:
        """Why the branch at `node` was pruned, or what it would take."""
        return reasons.why_pruned(self, self.checked(node))

    def why_root(self) -> Working:
        """Why the tree is only a root, and what would change that."""
        return reasons.why_root(self)

    def __repr__(self) -> str:
        return self.rules() if self.n_leaves <= 50 else f"<tree with {self.n_leaves:,} leaves>"
