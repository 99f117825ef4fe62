"""A file as a DataFrame of numbers and categories."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from treelab.hand.inputs import one_of
from treelab.tables import long_files
from treelab.tables.cells import Cells, cells_of, data_rows
from treelab.tables.columns import TextColumn
from treelab.tables.names import find_column, fold
from treelab.tables.numbers import MARKS, number
from treelab.tables.sources import Source, open_source


def read_table(
    path: str | PathLike[str],
    *,
    drop: Iterable[str] = (),
    text: Iterable[str] = (),
    missing: Iterable[str] = (),
    decimal: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, a workbook or R data, as people save them, into numbers and categories.

    `drop` names columns to leave out, and `text` columns to keep exactly as written.
    `missing` lists words or codes that mean no value. `decimal` is "." or ",", for a file
    that does not show which. Whatever was skipped or assumed is in `frame.attrs["notes"]`.
    """
    return frame_of(open_source(path, sheet, encoding), drop, text, missing, decimal, header)


def frame_of(
    source: Source,
    drop: Iterable[str] = (),
    text: Iterable[str] = (),
    missing: Iterable[str] = (),
    decimal: str | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """`read_table`, for a file that is already open."""
    one_of(decimal, "decimal", [None, *MARKS])
    table = cells_of(source, header, most=long_files.HEAD)
    dropped = {find_column(name, table.header) for name in as_list(drop)}
    verbatim = {find_column(name, table.header) for name in as_list(text)}
    verbatim |= source.factors.keys()  # a factor's levels are categories, even if they are digits
    gaps = {fold(word) for word in as_list(missing)}

    raw = long_files.read_regular(source, table, dropped | verbatim, decimal)
    if raw is None:
        table = data_rows(source, header)
        grid = np.array(table.rows, dtype=object)
        raw = {name: grid[:, k] for k, name in enumerate(table.header)}

    def where(row: int) -> str:
        lines = table.lines if row < len(table.lines) else data_rows(source, header).lines
        return f"{source.name}, line {lines[row]}"

    kept = {name: values for name, values in raw.items() if name not in dropped}
    written = {
        name: TextColumn.of(name, values, gaps, where)
        for name, values in kept.items()
        if values.dtype != float
    }
    head = [
        TextColumn.of(name, np.array(cells, dtype=object), gaps, where)
        for name, cells in zip(table.header, zip(*table.rows, strict=True), strict=True)
        if name in kept and name not in written
    ]
    evidence = head + [column for name, column in written.items() if name not in verbatim]
    marks = {column.decimal_mark() for column in evidence} - {None}
    file_mark = marks.pop() if len(marks) == 1 else None

    columns: dict[str, Any] = {}
    for name, values in kept.items():
        if name in verbatim:
            columns[name] = written[name].as_categories(None)
            if (factor := source.factors.get(name)) is not None and factor.ordered:
                levels = dict.fromkeys(str(level).strip() for level in factor.categories)
                columns[name] = columns[name].set_categories(list(levels), ordered=True)
            continue
        if column := written.get(name):
            mark = decimal or column.decimal_mark() or file_mark
            values = column.as_numbers(mark or _usual_mark(column, table, source), table.notes)
            if values is None:
                columns[name] = column.as_categories(table.notes)
                continue
        codes = [code for word in gaps if (code := number(word)) is not None]
        values = np.where(np.isin(values, codes), np.nan, values) if codes else values
        is_whole = (np.abs(values) < 2**53).all() and (values == np.trunc(values)).all()
        columns[name] = values.astype(np.int64) if is_whole else values
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs["notes"] = table.notes
    return frame


def as_list(names: Any) -> list[Any]:
    """One name, or several, as a list."""
    return list(names) if pd.api.types.is_list_like(names) else [names]


def _usual_mark(column: TextColumn, table: Cells, source: Source) -> str:
    """The decimal mark when nothing in the file shows it."""
    cell = column.doubtful()
    if cell is None or 2 * column.readings["."].count(None) > len(column.readings["."]):
        return "."
    # A workbook's true numbers have no decimal mark to doubt, but its text does.
    is_text = any(isinstance(v, str) and v.strip() == cell for row in source.sheet for v in row)
    if table.delimiter != ";" and (("." in cell and not is_text) or "$" in cell or "£" in cell):
        return "."
    if table.delimiter == ",":  # where commas part the cells, they are seldom decimal marks
        table.notes.append(
            f"In {column.name!r}, {cell!r} is read as {number(cell):g}. "
            "If its comma is a decimal mark, set `decimal` to a comma."
        )
        return "."
    raise ValueError(
        f"{column.place(cell)}: {cell!r} could be {number(cell, '.'):g} or {number(cell, ','):g}, "
        "and nothing else in the file shows which. Set `decimal` to a point or a comma."
    )
