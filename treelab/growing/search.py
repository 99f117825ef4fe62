"""Find the best cut of every column, for every node at one depth.

Impurity is concave, so along a run of one class the gain is highest at an end of the run.
Only those ends are scored, with the first and last cuts that the leaf size allows.
When a class is rare, that is a small share of all cuts, and the search is still exact.
"""

from typing import Any

import numpy as np

from treelab.formulas import TOLERANCE
from treelab.growing.compiler import callable_when_compiled, compiled, inlined
from treelab.growing.criteria import Task, add_rows, add_run, cut_gain
from treelab.growing.entries import BACK, FORWARD, MISSING, RANK, RANK_SHIFT, ROW, stretch
from treelab.growing.levels import LEFT, SPARE, Room, add_levels, rearrange
from treelab.tree.splits import Array

# Rows before `place` go left, with the missing ones if `missing_left`.
CUT = np.dtype([("gain", "f8"), ("place", "i4"), ("missing_left", "i4")])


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
                if sums.shape[1] > 2:  # left to `search_groupings`
                    continue
                rearrange(entries, node, add_levels(task, entries, node, room), room)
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
