"""Grow a tree one depth at a time: search every column, choose, divide, and repeat."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from treelab.growing import divide, entries, search
from treelab.growing.criteria import CRITERIA, Task
from treelab.growing.encoding import Table
from treelab.growing.threads import Team
from treelab.tree.base import Limits, Search
from treelab.tree.splits import LEAF, Array, Column, Splits


class Sorted(NamedTuple):
    """A table and its `entries[column]`. Growing a tree uses the entries up."""

    table: Table
    entries: Array

    def repeated(self, repeats: Array, team: Team) -> "Sorted":
        """A copy that holds each row `repeats[row]` times, with no need to sort again."""
        chosen = np.empty((len(self.entries), _within_limit(int(repeats.sum()))), np.int64)

        def work(member: int, members: int) -> None:
            for column in range(member, len(chosen), members):
                entries.repeat_rows(self.entries[column], repeats, chosen[column])

        team.run(work, len(chosen), chosen.size)
        return Sorted(self.table, chosen)


class Grown(NamedTuple):
    """The fields that every `Tree` has, and each node's totals."""

    fields: dict[str, Any]
    sums: Array
    mean: Array
    impurity: Array


def sort_table(table: Table, classes: Array, n_classes: int, varied: int, team: Team) -> Sorted:
    """Sort every column. For regression, class 1 (`varied`) is every target other than 0."""
    packed = np.empty((len(table.columns), _within_limit(len(classes))), np.int64)
    columns = list(table.columns)

    def work(member: int, members: int) -> None:
        values = np.empty(len(classes))
        for place in range(member, len(packed), members):
            if team.cancelled[0]:
                return
            column, values[:] = columns[place], table.values[place]
            is_codes = column.is_unordered
            entries.sort_column(values, classes, n_classes, varied, is_codes, packed[place])
            columns[place] = _checked(column, values, packed[place], n_classes)

    team.run(work, len(packed), packed.size)
    return Sorted(Table(tuple(columns), table.values), packed)


def _within_limit(n_rows: int) -> int:
    if n_rows >= entries.MOST_ROWS:
        raise ValueError(f"X has {n_rows:,} rows; the limit is {entries.MOST_ROWS - 1:,}.")
    return n_rows


def _checked(column: Column, values: Array, ordered: Array, n_classes: int) -> Column:
    """Refuse what the search cannot handle, and note whether the column has gaps."""
    n_present = ordered.searchsorted(entries.MISSING << entries.RANK_SHIFT)
    has_gaps = bool(n_present < len(ordered))
    if any(abs(values[ordered[end] & entries.ROW]) == np.inf for end in (0, n_present - 1)):
        raise ValueError(f"X column {column.name!r} holds infinity. Use a number or a gap (NaN).")
    n_levels = len(column.levels or ()) + has_gaps
    if column.is_unordered and n_classes > 2 and n_levels > search.MOST_LEVELS:
        raise ValueError(
            f"X column {column.name!r} has {n_levels} levels, counting gaps as one. With three or "
            f"more classes every grouping is tried, so the limit is {search.MOST_LEVELS}. "
            "Merge some levels, or make the column an ordered Categorical."
        )
    return replace(column, has_gaps=True) if has_gaps else column


def make_task(
    criterion: str,
    limits: Limits,
    weight: Array | None,
    value: Array | None = None,
    scale: Array | None = None,
    loss: Array | None = None,
) -> Task:
    """Give every task the same types, so that one compiled search serves them all."""
    return Task(
        CRITERIA.index(criterion),
        entries.MOST_ROWS if limits.max_depth is None else int(limits.max_depth),
        int(limits.min_samples_leaf),
        int(max(limits.min_samples_split, 2 * limits.min_samples_leaf)),
        float(limits.min_gain) * _unit(criterion),
        np.empty(0) if weight is None else np.require(weight, float, "CW"),
        np.empty(0) if value is None else np.require(value, float, "CW"),
        np.ones(2) if scale is None else scale,
        np.empty((0, 0)) if loss is None else loss,
    )


def _unit(criterion: str) -> float:
    """The search works in nats; users see bits."""
    return math.log(2) if criterion == "entropy" else 1.0


def grow(data: Sorted, task: Task, limits: Limits, team: Team) -> Grown:
    """Grow until every node is pure, too small, too deep, or has no cut worth making."""
    columns, table = data.table.columns, data.entries
    n_rows, n_sums = table.shape[1], len(task.scale)
    is_unordered = np.array([column.is_unordered for column in columns])
    n_levels = 1 + max((len(c.levels or ()) for c in columns if c.is_unordered), default=0)
    groupings = 2**n_levels if n_sums > 2 else 0
    rooms = [search.make_room(n_rows, n_sums, n_levels) for _ in range(team.size)]
    goes_left = np.empty(len(data.table.values[0]), np.uint8)
    found, spare = np.empty(n_rows if is_unordered.any() else 0, np.int64), np.empty(n_sums)

    def work(member: int, members: int) -> None:
        room, stop = rooms[member], team.cancelled
        search.search_columns(
            task, table, is_unordered, goes_left, nodes, sums, cuts, room, member, members, stop
        )

    nodes = np.zeros(1, divide.NODE)
    nodes["stop"] = n_rows
    generations: list[tuple[Array, Array, Array]] = []
    while len(nodes):
        sums = np.empty((len(nodes), n_sums))
        open_rows = divide.describe(task, table, nodes, sums, spare, len(generations))
        cuts = np.zeros((len(table), len(nodes) if open_rows else 0), search.CUT)
        if open_rows:
            team.run(work, len(table), open_rows * len(table) + groupings * len(nodes))
        children = np.zeros(2 * len(nodes), divide.NODE)
        n_children, n_found = divide.choose_splits(
            task, table, is_unordered, nodes, cuts, goes_left, found, children, rooms[0].entries
        )
        generations.append((nodes, sums, found[:n_found].copy()))
        nodes = children[:n_children]
    return _assemble(data.table, task, limits, generations)


def _assemble(
    table: Table, task: Task, limits: Limits, generations: list[tuple[Array, Array, Array]]
) -> Grown:
    criterion = CRITERIA[task.criterion]
    by_depth, sums, levels = zip(*generations, strict=True)
    # Joined as bytes, because numpy compares the fields of every pair of record arrays.
    nodes = np.frombuffer(bytearray().join(part.tobytes() for part in by_depth), divide.NODE)
    is_split, rows = nodes["is_split"] == 1, nodes["stop"] - nodes["start"]
    left = np.where(is_split, 2 * np.cumsum(is_split) - 1, LEAF)
    larger_left = rows[left] >= rows[np.where(is_split, left + 1, LEAF)]
    found = np.concatenate(levels)
    found = found[np.lexsort((found, np.repeat(np.arange(len(nodes)), nodes["n_levels"])))]
    thresholds = _thresholds(table, nodes)
    gaps = nodes["missing_left"]
    splits = Splits(
        left=left,
        column=nodes["column"][:, 0].astype(np.int64),
        threshold=thresholds[:, 0].copy(),
        missing_left=np.where(gaps == divide.NO_GAPS, larger_left, gaps == 1),
        unseen_left=larger_left,
        level_start=np.append(0, np.cumsum(nodes["n_levels"])),
        levels=found >> 1,
        level_left=found & 1 == 1,
    )
    mass = np.where(nodes["impurity"] > 0, nodes["mass"], 0)  # 0 marks a pure node
    gain, rival_gain = nodes["gain"].T / np.where(mass > 0, mass, 1) / _unit(criterion)
    fields = {
        "columns": table.columns,
        "criterion": criterion,
        "grown": splits,
        "is_split": is_split,
        "depth": np.repeat(np.arange(len(by_depth)), list(map(len, by_depth))),
        "rows": rows,
        "search": Search(
            limits, mass, gain, nodes["column"][:, 1].copy(), thresholds[:, 1].copy(), rival_gain
        ),
    }
    return Grown(fields, np.concatenate(sums), nodes["mean"].copy(), nodes["impurity"].copy())


def _thresholds(table: Table, nodes: Array) -> Array:
    """The midpoint of the values either side of each cut, as `Splits.threshold` wants it."""
    column, rows = nodes["column"].ravel(), np.stack([nodes["low"].ravel(), nodes["high"].ravel()])
    sides = np.full(rows.shape, np.nan)
    order = np.argsort(column, kind="stable")
    starts = column[order].searchsorted(np.arange(len(table.columns) + 1))
    for place in np.flatnonzero(np.diff(starts)):
        if not table.columns[place].is_unordered:
            cuts = order[starts[place] : starts[place + 1]]
            sides[:, cuts] = table.values[place][rows[:, cuts]]
    low, high = sides
    with np.errstate(all="ignore"):
        middle = low / 2 + high / 2
        # Between 0.1 and 0.7 the cut is the 0.4 that a person would write, not 0.39999...
        unit = 10.0 ** np.clip(14 - np.floor(np.log10(np.maximum(abs(low), abs(high)))), 0, 22)
        written = np.round(middle * unit) / unit
        is_close = abs(written - middle) <= (high - low) / 1000
    middle = np.where(is_close, written, middle)
    cut = np.where(middle > low, middle, high)  # neighbouring floats have nothing between them
    return np.where(np.isnan(high) & ~np.isnan(low), np.inf, cut).reshape(-1, 2)
