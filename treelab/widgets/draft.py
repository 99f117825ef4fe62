"""A tree that a student grows by choosing each cut, on rows that are counted for them."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from treelab.estimators.classifier import TreeClassifier
from treelab.evaluation import Confusion
from treelab.growing import encoding
from treelab.tree.by_hand import Split, tree_from_counts
from treelab.tree.classification import ClassTree
from treelab.tree.splits import Array
from treelab.widgets.data import Rows

MOST_CUTS = 40  # on one slider; the column's best cut is always among them

Path = tuple[bool, ...]  # the turns from the root to a node; True is left


class Cut(NamedTuple):
    """Rows go left if they are `below` a number, or among some `levels`."""

    column: int
    below: float | None
    levels: tuple[int, ...] = ()

    def sends_left(self, values: Array, training: Array) -> Array:
        """Each row's side. A gap takes the side with more of the node's `training` rows."""
        left = np.isin(values, self.levels) if self.below is None else values < self.below
        gaps = np.isnan(values)
        return left | (gaps & (2 * left[training].sum() >= (training & ~gaps).sum()))


class Draft:
    """The cuts so far, by path, in the order in which they were made."""

    def __init__(self, rows: Rows) -> None:
        self.train, self.test = rows.held_out()
        self.columns, values = encoding.learn_columns(encoding.given_columns(self.train.X))
        held = encoding.given_columns(self.test.X).data
        self.values = [
            np.append(grown, encoding.encode(column, new)).astype(float)
            for column, grown, new in zip(self.columns, values, held, strict=True)
        ]
        self.is_positive = np.append(*(p.y == rows.classes[1] for p in (self.train, self.test)))
        self.is_training = np.arange(len(rows.y)) < len(self.train.y)
        self.cuts: dict[Path, Cut] = {}

    def rows_at(self, path: Path) -> Array:
        """Which rows, training and held-out, reach a node."""
        here = np.ones(len(self.is_training), bool)
        for depth, turn in enumerate(path):
            cut = self.cuts[path[:depth]]
            here &= cut.sends_left(self.values[cut.column], here & self.is_training) == turn
        return here

    def counts(self, rows: Array) -> list[int]:
        """(N, P) among some rows."""
        return np.bincount(self.is_positive[rows], minlength=2).tolist()

    def candidates(self, path: Path, column: int) -> dict[Cut, list[list[int]]]:
        """The cuts on offer for one column at one node, each with its children's counts."""
        here = self.rows_at(path) & self.is_training
        values, truth = self.values[column][here], self.is_positive[here]
        found = {}
        for cut in self._cuts(column, values, truth):
            left = cut.sends_left(values, np.ones(len(values), bool))
            if left.any() and not left.all():
                found[cut] = [np.bincount(truth[s], minlength=2).tolist() for s in (left, ~left)]
        return found

    def _cuts(self, column: int, values: Array, truth: Array) -> list[Cut]:
        known = np.isfinite(values)
        seen, place = np.unique(values[known], return_inverse=True)
        if len(seen) < 2:
            return []
        if self.columns[column].is_unordered:
            # With two classes, the best grouping is a cut in the order of the positive rate.
            rates = np.bincount(place, truth[known]) / np.bincount(place)
            order = np.argsort(rates, kind="stable")
            seen, place = seen[order], np.argsort(order)[place]
        ends = np.arange(1, len(seen))
        if len(ends) > MOST_CUTS:
            shares = np.linspace(0, 1, MOST_CUTS)
            spread = np.quantile(place, shares, method="lower").clip(1).astype(int)
            stump = TreeClassifier(max_depth=1).fit(place[:, None], truth[known]).tree_
            best = np.ceil(stump.threshold[: stump.n_leaves - 1]).astype(int)
            ends = np.union1d(spread, best)
        if self.columns[column].levels is not None:
            return [Cut(column, None, tuple(seen[:end].astype(int).tolist())) for end in ends]
        return [Cut(column, float(f"{seen[end - 1] / 2 + seen[end] / 2:.15g}")) for end in ends]

    def tree(self) -> ClassTree:
        """The tree so far, labelled by the costs."""
        typed = tree_from_counts(self._branch(()), self.train.costs)
        # It was typed with places for names, so that no name can be misread as part of a test.
        columns = []
        for column in typed.columns:
            real = self.columns[int(column.name)]
            levels = column.levels and tuple((real.levels or ())[int(k)] for k in column.levels)
            columns.append(replace(column, name=real.name, levels=levels))
        return replace(typed, columns=tuple(columns))

    def _branch(self, path: Path) -> Any:
        if (cut := self.cuts.get(path)) is None:
            counts = self.counts(self.rows_at(path) & self.is_training)
            return dict(zip(self.train.classes, counts, strict=True))
        levels = ", ".join(map(str, cut.levels))
        test = f"in {{{levels}}}" if cut.below is None else f"< {cut.below!r}"
        branches = (self._branch((*path, turn)) for turn in (True, False))
        return Split(f"{cut.column} {test}", *branches)

    def held_out(self, tree: ClassTree) -> Confusion:
        """How `self.tree()` calls the held-out rows."""
        counts = np.zeros((2, 2), int)
        for leaf in tree.leaves():
            rows = self.rows_at(path_to(tree, leaf)) & ~self.is_training
            counts[:, tree.calls[leaf]] += self.counts(rows)
        return Confusion(counts, self.train.classes)


def path_to(tree: ClassTree, node: int) -> Path:
    """The turns that lead to `node`. Unlike its number, they outlast other splits."""
    return tuple(bool(tree.grown.left[tree.parent[n]] == n) for n in tree.path(node)[1:])
