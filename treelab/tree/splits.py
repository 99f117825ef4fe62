"""What a tree asks at each node, and how a row answers."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LEAF = -1
UNSEEN = -1  # the code of a level that the training rows never had
RARE = "(rare levels)"


@dataclass(frozen=True)
class Column:
    """A predictor. Its values reach the tree as floats: a number, or the place of a level."""

    name: str
    levels: tuple[Any, ...] | None = None
    ordered: bool = False
    pooled: bool = False  # the last level stands for every level that is not listed
    has_gaps: bool = False

    @property
    def is_unordered(self) -> bool:
        """Whether a split may group the levels in any way."""
        return self.levels is not None and not self.ordered

    def codes(self, values: Any) -> list[float]:
        """The place of each value among the levels. An unseen level has none in an order."""
        places = {level: place for place, level in enumerate(self.levels or ())}
        unseen = len(places) - 1 if self.pooled else np.nan if self.ordered else UNSEEN
        return [places.get(value, unseen) for value in values]


class Splits(NamedTuple):
    """The test at every node, as parallel arrays. Children are neighbours: left, left + 1."""

    left: Array  # LEAF where the node is not split
    column: Array
    threshold: Array  # values below go left; NaN for a set of levels; inf for "is not missing"
    missing_left: Array
    unseen_left: Array  # the side with more rows takes levels that the node has not met
    level_start: Array  # a node's levels are levels[level_start[node]:level_start[node + 1]]
    levels: Array  # rising within each node
    level_left: Array


def goes_left(splits: Splits, node: Any, value: float) -> bool:
    """The answer of one encoded value to the test at `node`."""
    threshold = splits.threshold[node]
    if value != value:
        return splits.missing_left[node]
    if threshold == threshold:
        return (value < threshold) | (threshold == np.inf)
    low, high = splits.level_start[node], splits.level_start[1:][node]
    while low < high:
        middle = (low + high) // 2
        if splits.levels[middle] == value:
            return splits.level_left[middle]
        if splits.levels[middle] < value:
            low = middle + 1
        else:
            high = middle
    return splits.unseen_left[node]


def descend(splits: Splits, values: Array, at: Array, moving: Array) -> None:
    """Move each row of `values[column, row]` from the root to its leaf, noted in `at[row]`.

    A batch of rows takes each step together, so that once this is compiled the processor can
    work on many at a time. `moving` is room for the rows of a batch still on their way.
    """
    index = np.uint64  # unsigned, or every look-up would check for a negative index
    for start in range(0, len(at), len(moving)):
        n_moving = min(len(moving), len(at) - start)
        for place in range(n_moving):
            at[start + place], moving[place] = 0, start + place
        while n_moving and splits.left[0] != LEAF:
            kept = 0
            for place in range(n_moving):
                row = index(moving[place])
                node = index(at[row])
                is_left = goes_left(splits, node, values[index(splits.column[node]), row])
                child = splits.left[node] + 1 - is_left
                at[row], moving[index(kept)] = child, row
                kept += splits.left[index(child)] != LEAF
            n_moving = kept
