"""Give each node its best cut, and describe the two children that this makes."""

from typing import Any

import numpy as np

from treelab.formulas import TOLERANCE, poisson_deviance
from treelab.growing.compiler import callable_when_compiled, compiled
from treelab.growing.criteria import POISSON, SQUARED_ERROR, Task, add_rows, impurity_mass
from treelab.growing.entries import FORWARD, MISSING, RANK, RANK_SHIFT, ROW, stretch
from treelab.growing.search import first_gap, partition
from treelab.tree.splits import Array

NO_GAPS = -1
LAST_DIGITS = 1e-15  # targets that differ by less than this share of their size are the same

# A node owns entries[start:stop] of every column. `low` and `high` are the rows that lie
# either side of a cut: [0] for the node's split, [1] for the runner-up.
NODE = np.dtype(
    [(name, "i8") for name in ("start", "stop", "is_open", "is_split", "missing_left", "n_levels")]
    + [(name, "f8") for name in ("mass", "mean", "impurity")]
    + [("column", "i4", 2), ("low", "i4", 2), ("high", "i4", 2), ("gain", "f8", 2)]
)


@compiled
def choose_splits(
    task: Task,
    table: Array,
    is_unordered: Array,
    nodes: Array,
    cuts: Array,
    goes_left: Array,
    levels: Array,
    children: Array,
    spare: Array,
) -> tuple[int, int]:
    """Pick each node's column and mark its rows; return how many children and levels it wrote."""
    n_children = n_levels = 0
    for place in range(len(nodes)):
        node = nodes[place]
        node.column[0] = node.column[1] = -1
        if not node.is_open:
            continue
        for choice in range(2):
            _pick_column(table, node, cuts[:, place], choice)
        if node.column[0] < 0 or node.gain[0] < task.min_gain * node.mass * (1 - TOLERANCE):
            continue
        entries, cut = table[node.column[0]], cuts[node.column[0], place]
        n_left, at = 0, node.start
        node.is_split, node.missing_left = True, NO_GAPS
        while at < node.stop:  # level by level; or below the cut, above it, and missing
            rank, is_left = entries[at] >> RANK_SHIFT, at < cut.place
            if rank == MISSING or is_unordered[node.column[0]]:
                stop = stretch(entries, at, node.stop, FORWARD, RANK)
                if rank == MISSING:
                    node.missing_left = is_left = is_left or cut.missing_left != 0
                else:
                    levels[n_levels] = 2 * rank + is_left
                    n_levels, node.n_levels = n_levels + 1, node.n_levels + 1
            else:
                stop = cut.place if is_left else first_gap(entries, node)
            for entry in entries[at:stop]:
                goes_left[entry & ROW] = is_left
            n_left, at = n_left + is_left * (stop - at), stop
        if cut.missing_left:  # elsewhere the left child's rows already come first
            partition(entries[node.start : node.stop], goes_left, spare)
        left, right = children[n_children], children[n_children + 1]
        left.start, left.stop = node.start, node.start + n_left
        right.start, right.stop = node.start + n_left, node.stop
        left.column[0] = right.column[0] = node.column[0]  # where `describe` finds their rows
        n_children += 2
    return n_children, n_levels


@callable_when_compiled
def _pick_column(table: Array, node: Any, cuts: Array, choice: int) -> None:
    """Note the best column not yet chosen. A tie goes to the earliest."""
    best, gain = -1, 0.0
    for column in range(len(cuts)):
        if column != node.column[0] and cuts[column].gain > gain + TOLERANCE * node.impurity:
            best, gain = column, cuts[column].gain
    if best >= 0:
        node.column[choice], node.gain[choice] = best, gain
        node.low[choice] = table[best, cuts[best].place - 1] & ROW
        node.high[choice] = table[best, cuts[best].place] & ROW


@compiled
def describe(task: Task, table: Array, nodes: Array, sums: Array, spare: Array, depth: int) -> int:
    """Add up each node and decide whether to search it; return the rows to be searched."""
    open_rows = 0
    for place in range(len(nodes)):
        node, own = nodes[place], sums[place]
        entries = table[node.column[0]]
        add_rows(task, entries, node.start, node.stop, 0.0, own)
        if task.criterion >= SQUARED_ERROR:
            _describe_values(task, entries[node.start : node.stop], node, own)
        else:
            for k in range(len(own)):
                spare[k] = own[k] * task.scale[k]
            node.mass, node.impurity = sum(spare), impurity_mass(task, spare)
        rows = node.stop - node.start
        node.is_open = node.impurity > 0 and rows >= task.min_split and depth < task.max_depth
        open_rows += rows * node.is_open
    return open_rows


@callable_when_compiled
def _describe_values(task: Task, entries: Array, node: Any, sums: Array) -> None:
    mean, first = sums[1] / sums[0], task.value[entries[0] & ROW]
    total = deviance = spread = 0.0
    for entry in entries:
        value = task.value[entry & ROW]
        weight = task.weight[entry & ROW] if len(task.weight) else 1.0
        total += weight * (value - mean)
        if task.criterion == POISSON:
            deviance += weight * poisson_deviance(value, mean)
        else:
            deviance += weight * (value - mean) * (value - mean)
        spread = max(spread, abs(value - first))
    is_pure = spread <= LAST_DIGITS * abs(first)
    node.mass, sums[1] = sums[0], total
    node.mean, node.impurity = (first, 0.0) if is_pure else (mean, max(deviance, 0.0))
