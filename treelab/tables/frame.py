"""A file as a DataFrame of numbers and categories."""

import io
import re
import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from treelab.hand.inputs import one_of
from treelab.tables.cells import Cells, cells_of, on_lines
from treelab.tables.columns import TextColumn
from treelab.tables.names import find_column, fold
from treelab.tables.numbers import MARKS, number
from treelab.tables.sources import Source, open_source

HEAD = 1000  # a longer file is worth handing to pandas' compiled parser
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\b:?", re.IGNORECASE)
_PLAIN = {mark: re.compile(rf"(-?\d+([{mark}]\d+)?([eE][-+]?\d+)?)?") for mark in MARKS}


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
    """Read CSV, TSV or a workbook, as people save them, into numbers and categories.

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
    table = cells_of(source, header, most=HEAD)
    dropped = {find_column(name, table.header) for name in as_list(drop)}
    verbatim = {find_column(name, table.header) for name in as_list(text)}
    gaps = {fold(word) for word in as_list(missing)}

    raw = _read_regular(source, table, dropped | verbatim, decimal)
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
            continue
        if column := written.get(name):
            mark = decimal or column.decimal_mark() or file_mark or _usual_mark(column, table)
            values = column.as_numbers(mark, table.notes)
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


def data_rows(source: Source, header: bool | None = None) -> Cells:
    """The table without the totals and footnotes beneath it."""
    table = cells_of(source, header)
    footer = []
    while table.rows and _is_footer(table.rows[-1], table.rows[0]):
        table.rows.pop()
        footer.append(table.lines.pop())
    if footer:
        table.notes.append(f"Skipped totals or footnotes on {on_lines(footer[::-1])}.")
    if not table.rows:
        raise ValueError(f"{source.name} has a header but no rows beneath it.")
    return table


def _is_footer(row: list[str], first: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    if row is first or not filled:
        return False
    if _TOTAL.fullmatch(filled[0]):
        above = first[row.index(filled[0])]
        return len(filled) < len(row) or number(above) is not None
    return len(row) > 2 and filled == row[:1] and " " in row[0] and number(row[0]) is None


def _usual_mark(column: TextColumn, table: Cells) -> str:
    """The decimal mark when nothing in the file shows it."""
    cell = column.doubtful()
    if cell is None or 2 * column.readings["."].count(None) > len(column.readings["."]):
        return "."
    if table.delimiter != ";" and ("." in cell or "$" in cell or "£" in cell):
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


def _read_regular(
    source: Source, head: Cells, verbatim: set[str], decimal: str | None
) -> dict[str, Any] | None:
    """A long file's columns from pandas' parser; None if it has anything irregular in it."""
    if len(head.rows) < HEAD or source.delimiter not in tuple(",;\t|"):
        return None
    if head.lines[-1] - head.lines[0] != HEAD - 1:
        return None
    samples = [np.array(cells, dtype=object) for cells in zip(*head.rows, strict=True)]
    shown = [TextColumn.of("", cells, (), str) for cells in samples]
    mark = decimal or ("," if any(column.decimal_mark() == "," for column in shown) else ".")
    types: dict[int, Any] = {}
    for k, (name, column) in enumerate(zip(head.header, shown, strict=True)):
        is_plain = all(map(_PLAIN[mark].fullmatch, column.cells)) and any(column.cells)
        is_sure = decimal or source.delimiter == "," or column.decimal_mark()
        if name not in verbatim and is_plain and (is_sure or not column.doubtful()):
            types[k] = float
        else:
            types[k] = "category" if len(column.cells) < HEAD / 2 else object
    start = 0
    for _ in range(head.lines[0] - 1):
        start = source.text.index("\n", start) + 1
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            body = pd.read_csv(
                io.BytesIO(source.text[start:].encode()),
                sep=source.delimiter,
                header=None,
                dtype=types,
                decimal=mark,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""],
            )
    except (ValueError, pd.errors.ParserWarning):  # the careful reader will name the line
        return None
    if body.shape[1] != len(types) or float not in types.values():  # a number stops a header
        return None
    numbers = [body[k].to_numpy() for k in types if types[k] is float]
    if any((np.abs(values) >= 1e15).any() for values in numbers):
        return None
    last = ["" if pd.isna(cell) else str(cell).strip() for cell in body.iloc[-1]]
    no_numbers = body[np.logical_and.reduce([np.isnan(values) for values in numbers])]
    if _is_footer(last, head.rows[0]) or (no_numbers.count(axis=1) < 2).any():
        return None
    return {
        name: body[k].to_numpy() if types[k] is float else body[k].array
        for k, name in enumerate(head.header)
    }
