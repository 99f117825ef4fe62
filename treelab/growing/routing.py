"""Send many rows down a tree at once."""

from collections.abc import Mapping

import numpy as np

from treelab.growing.compiler import compiled, inlined
from treelab.growing.threads import Team
from treelab.tree import splits
from treelab.tree.base import Tree
from treelab.tree.splits import Array

BLOCK, BATCH = 1 << 17, 256  # cells, then rows, at a time: few enough for the processor's caches

inlined(splits.goes_left)
_descend = compiled(splits.descend)


def used_columns(tree: Tree) -> list[int]:
    """The places of the columns that the tree tests."""
    return np.flatnonzero(np.bincount(tree.column[tree.is_split])).tolist()


def leaves_of(tree: Tree, values: Mapping[int, Array], n_rows: int, team: Team) -> Array:
    """The leaf of every row. `values` holds the encoded columns that the tree tests."""
    slot = np.zeros(len(tree.columns), np.int64)
    slot[list(values)] = range(len(values))
    tests = tree.splits._replace(column=slot[tree.column])
    leaves = np.empty(n_rows, np.int64)
    size = min(max(BLOCK // (len(values) + 2), 2048), n_rows)

    def work(member: int, members: int) -> None:
        block, moving = np.empty((len(values), size)), np.empty(BATCH, np.int64)
        for start in range(member * size, n_rows, members * size):
            if team.cancelled[0]:
                return
            at = leaves[start : start + size]
            for row, column in zip(block, values.values(), strict=True):
                row[: len(at)] = column[start : start + size]
            _descend(tests, block, at, moving)

    team.run(work, n_rows, n_rows * len(values))
    return leaves
