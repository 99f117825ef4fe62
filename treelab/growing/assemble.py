"""Turn the search's node records into the arrays of a `Tree`."""

from typing import Any, NamedTuple

import numpy as np

from treelab.growing import divide
from treelab.growing.criteria import CRITERIA, Task, gain_unit
from treelab.growing.encoding import Table
from treelab.tree.base import Limits, Search
from treelab.tree.splits import LEAF, Array, Splits


class Grown(NamedTuple):
    """The fields that every `Tree` has, and each node's totals."""

    fields: dict[str, Any]
    sums: Array
    mean: Array
    impurity: Array


def assemble(
    table: Table, task: Task, limits: Limits, generations: list[tuple[Array, Array, Array]]
) -> Grown:
    """`generations` holds each depth's nodes, their sums, and the levels of their splits."""
    criterion = CRITERIA[task.criterion]
    by_depth, sums, levels = zip(*generations, strict=True)
    # Joined as bytes, because numpy compares the fields of every pair of record arrays.
    nodes = np.frombuffer(bytearray().join(part.tobytes() for part in by_depth), divide.NODE)
    is_split, rows = nodes["is_split"] == 1, nodes["stop"] - nodes["start"]
    left = np.where(is_split, 2 * np.cumsum(is_split) - 1, LEAF)
    larger_left = rows[left] >= rows[np.where(is_split, left + 1, LEAF)]
    found = np.concatenate(levels)
    found = found[np.lexsort((found, np.repeat(np.arange(len(nodes)), nodes["n_levels"])))]
    low, high = _either_side(table, nodes)
    middle = low / 2 + high / 2
    gaps = nodes["missing_left"]
    splits = Splits(
        left=left,
        column=nodes["column"][:, 0].astype(np.int64),
        threshold=_thresholds(low[:, 0], middle[:, 0], high[:, 0]),
        missing_left=np.where(gaps == divide.NO_GAPS, larger_left, gaps == 1),
        unseen_left=larger_left,
        level_start=np.append(0, np.cumsum(nodes["n_levels"])),
        levels=found >> 1,
        level_left=found & 1 == 1,
    )
    mass = np.where(nodes["impurity"] > 0, nodes["mass"], 0)  # 0 marks a pure node
    gain, rival_gain = nodes["gain"].T / np.where(mass > 0, mass, 1) / gain_unit(criterion)
    fields = {
        "columns": table.columns,
        "criterion": criterion,
        "grown": splits,
        "is_split": is_split,
        "depth": np.repeat(np.arange(len(by_depth)), list(map(len, by_depth))),
        "rows": rows,
        "search": Search(
            limits, mass, gain, middle[:, 0], nodes["column"][:, 1].copy(), middle[:, 1], rival_gain
        ),
    }
    return Grown(fields, np.concatenate(sums), nodes["mean"].copy(), nodes["impurity"].copy())


def _either_side(table: Table, nodes: Array) -> Array:
    """The values just below and just above each cut, as [side, node, choice]; NaN for levels."""
    column, rows = nodes["column"].ravel(), np.stack([nodes["low"].ravel(), nodes["high"].ravel()])
    sides = np.full(rows.shape, np.nan)
    order = np.argsort(column, kind="stable")
    starts = column[order].searchsorted(np.arange(len(table.columns) + 1))
    for place in np.flatnonzero(np.diff(starts)):
        if not table.columns[place].is_unordered:
            cuts = order[starts[place] : starts[place + 1]]
            sides[:, cuts] = table.values[place][rows[:, cuts]]
    return sides.reshape(2, -1, 2)


def _thresholds(low: Array, middle: Array, high: Array) -> Array:
    """Midpoints as a person would write them: between 0.1 and 0.7 lies 0.4, not 0.39999..."""
    with np.errstate(all="ignore"):
        unit = 10.0 ** np.clip(14 - np.floor(np.log10(np.maximum(abs(low), abs(high)))), 0, 22)
        written = np.round(middle * unit) / unit
        middle = np.where(abs(written - middle) <= (high - low) / 1000, written, middle)
    cut = np.where(middle > low, middle, high)  # neighbouring floats have nothing between them
    return np.where(np.isnan(high) & ~np.isnan(low), np.inf, cut)
