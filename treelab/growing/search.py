"""Find the best cut of every column, for every node at one depth.

Impurity is concave, so along a run of one class the gain is highest at an end of the run.
Only those ends are scored, with the first and last cuts that the leaf size allows.
When a class is rare, that is a small share of all cuts, and the search is still exact.
"""

from typing import Any, NamedTuple

import numpy as np

from treelab.formulas import TOLERANCE
from treelab.growing.compiler import callable_when_compiled, compiled, inlined
from treelab.growing.criteria import SQUARED_ERROR, Task, add_rows, add_run, cut_gain
from treelab.growing.entries import BACK, FORWARD, MISSING, RANK, RANK_SHIFT, ROW, sort_by, stretch
from treelab.tree.splits import Array

MOST_LEVELS = 20  # with three or more classes, all 2 ** (levels - 1) - 1 groupings are tried

# Rows before `place` go left, with the missing ones if `missing_left`.
CUT = np.dtype([("gain", "f8"), ("place", "i4"), ("missing_left", "i4")])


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


@compiled
def search_columns(
    task: Task,
    table: Array,
    is_unordered: Array,
    goes_left: Array,
    nodes: Array,
    sums: Array,
    cuts: Array,
    room: Room,
    member: int,
    members: int,
    cancelled: Array,
) -> None:
    """Hand each parent's entries to its two children, then fill in `cuts[column, node]`."""
    for column in range(member, len(table), members):
        entries = table[column]
        for place in range(len(nodes)):
            node, cut = nodes[place], cuts[column, place]
            if cancelled[0]:
                return
            if place % 2 == 0 and len(nodes) > 1 and column != node.column[0]:
                sibling = nodes[place + 1]
                if (node.is_open or sibling.is_open) and _varies(entries, node.start, sibling.stop):
                    partition(entries[node.start : sibling.stop], goes_left, room.entries)
            if not node.is_open or not _varies(entries, node.start, node.stop):
                continue
            if is_unordered[column]:
                n_levels = _add_levels(task, entries, node, room)
                if sums.shape[1] > 2:
                    _best_grouping(task, node, sums[place], cut, n_levels, room)
                _rearrange(entries, node, n_levels, room)
                if sums.shape[1] > 2:
                    continue
            # Try the missing values on the right, where they sort; then on the left.
            stop = node.stop
            for _ in range(1 if is_unordered[column] else 2):
                _scan(task, entries, node, stop, sums[place], cut, room)
                stop = first_gap(entries, node)
                if stop == node.stop:
                    break


@inlined
def _varies(entries: Array, start: int, stop: int) -> bool:
    """A column with one value is of no use in this node, or in any below it."""
    return (entries[start] ^ entries[stop - 1]) & RANK != 0


@callable_when_compiled
def first_gap(entries: Array, node: Any) -> int:
    """Where a node's missing values start, in a column of numbers."""
    if entries[node.stop - 1] >> RANK_SHIFT != MISSING:
        return node.stop
    return stretch(entries, node.stop - 1, node.start - 1, BACK, RANK) + 1


@callable_when_compiled
def partition(entries: Array, goes_left: Array, right: Array) -> None:
    """Move the left child's entries to the front, keeping both children sorted."""
    n_left = n_right = np.uint64(0)
    for entry in entries:  # writing both and keeping one is quicker than an unpredictable `if`
        is_left = np.uint64(goes_left[entry & ROW])
        entries[n_left] = right[n_right] = entry
        n_left += is_left
        n_right += np.uint64(1) - is_left
    for place in range(n_right):
        entries[n_left + place] = right[place]


@callable_when_compiled
def _scan(
    task: Task, entries: Array, node: Any, stop: int, sums: Array, cut: Any, room: Room
) -> None:
    """Improve `cut` with the cuts before `stop`; any rows after `stop` go left."""
    left, spare, start, mean = room.sums[LEFT], room.sums[SPARE], node.start, node.mean
    first = start + max(task.min_leaf - (node.stop - stop), 1)
    last = stop - task.min_leaf
    if first > last:
        return
    first = stretch(entries, first - 1, stop, FORWARD, RANK)
    last = stretch(entries, last, start - 1, BACK, RANK) + 1
    add_rows(task, entries, stop, node.stop, mean, left)
    noise, best, best_place = TOLERANCE * node.impurity, 0.0, 0
    at = start
    while at < last:
        at = add_run(task, entries, at, first if at < first else last, mean, left)
        if first <= at <= last and (entries[at - 1] ^ entries[at]) & RANK:
            gain = cut_gain(task, node, sums, left, spare)
            if gain > best + noise:
                best, best_place = gain, at
    if best > cut.gain + noise or (best >= cut.gain - noise and 0 < best_place < cut.place):
        cut.gain, cut.place, cut.missing_left = best, best_place, stop < node.stop


@callable_when_compiled
def _add_levels(task: Task, entries: Array, node: Any, room: Room) -> int:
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


@callable_when_compiled
def _rearrange(entries: Array, node: Any, n_levels: int, room: Room) -> None:
    """Put the levels' entries in order of `level_key`, so that a grouping is just a cut."""
    sort_by(room.level_key, room.level_start, n_levels)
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
