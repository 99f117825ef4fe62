"""Grow a tree one depth at a time: search every column, choose, divide, and repeat."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treelab.growing import divide, entries, levels, search
from treelab.growing.assemble import Grown, assemble
from treelab.growing.criteria import CRITERIA, Task, gain_unit
from treelab.growing.encoding import Table
from treelab.growing.threads import Team
from treelab.tree.base import Limits
from treelab.tree.splits import Array, Column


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
    if column.is_unordered and n_classes > 2 and n_levels > levels.MOST_LEVELS:
        raise ValueError(
            f"X column {column.name!r} has {n_levels} levels, counting gaps as one. With three or "
            f"more classes every grouping is tried, so the limit is {levels.MOST_LEVELS}. "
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
        float(limits.min_gain) * gain_unit(criterion),
        np.empty(0) if weight is None else np.require(weight, float, ["C", "W"]),
        np.empty(0) if value is None else np.require(value, float, ["C", "W"]),
        np.ones(2) if scale is None else scale,
        np.empty((0, 0)) if loss is None else loss,
    )


def grow(data: Sorted, task: Task, limits: Limits, team: Team) -> Grown:
    """Grow until every node is pure, too small, too deep, or has no cut worth making."""
    columns, table = data.table.columns, data.entries
    n_rows, n_sums = table.shape[1], len(task.scale)
    is_unordered = np.array([column.is_unordered for column in columns])
    n_levels = 1 + max((len(c.levels or ()) for c in columns if c.is_unordered), default=0)
    grouped = np.flatnonzero(is_unordered & (n_sums > 2))
    groupings = len(grouped) * 2 ** min(n_levels, levels.MOST_LEVELS)
    rooms = [levels.make_room(n_rows, n_sums, n_levels) for _ in range(team.size)]
    goes_left = np.empty(len(data.table.values[0]), np.uint8)
    found, spare = np.empty(n_rows if is_unordered.any() else 0, np.int64), np.empty(n_sums)

    def work(member: int, members: int) -> None:
        room, stop = rooms[member], team.cancelled
        search.search_columns(
            task, table, is_unordered, goes_left, nodes, sums, cuts, room, member, members, stop
        )
        if len(grouped):  # a loop of its own, so that it is compiled only for those who need it
            own = grouped[grouped % members == member]
            levels.search_groupings(task, table, own, nodes, sums, cuts, room, stop)

    nodes = np.zeros(1, divide.NODE)
    nodes["stop"] = n_rows
    generations: list[tuple[Array, Array, Array]] = []
    while len(nodes):
        sums = np.empty((len(nodes), n_sums))
        open_rows = divide.describe(task, table, nodes, sums, spare, len(generations))
        cuts = np.zeros((len(table), len(nodes) if open_rows else 0), search.CUT)
        if open_rows:
            cells = open_rows * len(table) + groupings * len(nodes)
            team.run(work, len(table), cells * n_sums / 2)
        children = np.zeros(2 * len(nodes), divide.NODE)
        n_children, n_found = divide.choose_splits(
            task, table, is_unordered, nodes, cuts, goes_left, found, children, rooms[0].entries
        )
        generations.append((nodes, sums, found[:n_found].copy()))
        nodes = children[:n_children]
    return assemble(data.table, task, limits, generations)
