"""Line up the levels of a category, so that grouping them is the same as making a cut."""

from typing import Any, NamedTuple

import numpy as np

from treelab.formulas import TOLERANCE
from treelab.growing.compiler import callable_when_compiled, compiled
from treelab.growing.criteria import SQUARED_ERROR, Task, add_rows, cut_gain
from treelab.growing.entries import FORWARD, RANK, sort_by, stretch
from treelab.tree.splits import Array

MOST_LEVELS = 20  # with three or more classes, all 2 ** (levels - 1) - 1 groupings are tried


class Room(NamedTuple):
    """One thread's working memory."""

    entries: Array
    sums: Array  # the rows named below, then one for each level
    level_key: Array
    level_start: Array


LEFT, SPARE, FIRST_LEVEL = 0, 1, 2


def make_room(n_rows: int, n_sums: int, n_levels: int) -> Room:
    """Memory for columns of up to `n_levels` levels."""
    sums = np.empty((FIRST_LEVEL + MOST_LEVELS + 16, n_sums))  # padded: threads share no line
    return Room(np.empty(n_rows + 1, np.int64), sums, np.empty(n_levels), np.empty(n_levels, int))


@callable_when_compiled
def add_levels(task: Task, entries: Array, node: Any, room: Room) -> int:
    """Add up each level that the node holds; return how many there are.

    With two classes or a numeric target, the best grouping is a cut of the levels lined up
    by share, mean or rate, so that is their key. With more classes the key is their size.
    """
    n_levels, at, is_many = 0, node.start, room.sums.shape[1] > 2
    while at < node.stop:
        stop = stretch(entries, at, node.stop, FORWARD, RANK)
        sums = room.sums[FIRST_LEVEL + n_levels * is_many]
        add_rows(task, entries, at, stop, node.mean, sums)
        weight = sums[0] if task.criterion >= SQUARED_ERROR else sums[0] + sums[1]
        room.level_key[n_levels] = stop - at if is_many else sums[1] / weight
        room.level_start[n_levels] = (entries[at] & RANK) | at  # equal keys keep level order
        n_levels, at = n_levels + 1, stop
    return n_levels


@callable_when_compiled
def rearrange(entries: Array, node: Any, n_levels: int, room: Room) -> None:
    """Put the levels' entries in order of `level_key`, so that a grouping is just a cut."""
    if not sort_by(room.level_key, room.level_start, n_levels):
        return  # the parent's order often still holds
    filled = np.uint64(0)
    for level in range(n_levels):
        start = room.level_start[level] & ~RANK
        for at in range(
            np.uint64(start), np.uint64(stretch(entries, start, node.stop, FORWARD, RANK))
        ):
            room.entries[filled] = entries[at]
            filled += np.uint64(1)
    arranged = entries[node.start : node.stop]
    for place in range(len(arranged)):
        arranged[place] = room.entries[place]


@compiled
def search_groupings(
    task: Task,
    table: Array,
    columns: Array,
    nodes: Array,
    sums: Array,
    cuts: Array,
    room: Room,
    cancelled: Array,
) -> None:
    """Fill in `cuts[column, node]` for categories, where there are three or more classes."""
    for column in columns:
        for place in range(len(nodes)):
            node = nodes[place]
            if node.is_open and not cancelled[0]:
                n_levels = add_levels(task, table[column], node, room)
                _best_grouping(task, node, sums[place], cuts[column, place], n_levels, room)
                rearrange(table[column], node, n_levels, room)


@callable_when_compiled
def _best_grouping(task: Task, node: Any, sums: Array, cut: Any, n_levels: int, room: Room) -> None:
    """Try every way to part the levels, moving one level at a time (a Gray code)."""
    left, sizes = room.sums[LEFT], room.level_key
    for k in range(len(left)):
        left[k] = 0
    group = best_group = n_left = 0
    for step in range(1, 1 << (n_levels - 1)):
        level = 0
        while not step >> level & 1:
            level += 1
        group ^= 1 << level
        sign = 1 if group >> level & 1 else -1
        n_left += sign * int(sizes[level])
        for k in range(len(left)):
            left[k] += sign * room.sums[FIRST_LEVEL + level, k]
        if task.min_leaf <= n_left <= node.stop - node.start - task.min_leaf:
            gain = cut_gain(task, node, sums, left, room.sums[SPARE])
            if gain > cut.gain + TOLERANCE * node.impurity:
                cut.gain, cut.place, best_group = gain, node.start + n_left, group
    for level in range(n_levels):
        room.level_key[level] = 1 - (best_group >> level & 1)
