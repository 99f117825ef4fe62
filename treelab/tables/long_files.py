"""A short cut for long text files: once the first rows show the layout, pandas parses the rest."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from treelab.tables.cells import Cells, skip_footer
from treelab.tables.columns import TextColumn
from treelab.tables.numbers import MARKS
from treelab.tables.sources import Row, Source

HEAD = 300  # rows that show the layout
_PLAIN = {mark: re.compile(rf"(-?\d+([{mark}]\d+)?([eE][-+]?\d+)?)?") for mark in MARKS}


def read_regular(
    source: Source, head: Cells, as_text: set[str], decimal: str | None
) -> dict[str, Any] | None:
    """Each column: floats if it is plainly numbers, otherwise text.

    None if the file is short or irregular; then it must be read row by row.
    """
    if len(head.rows) < HEAD or source.delimiter not in tuple(",;\t|"):
        return None
    if head.lines[-1] - head.lines[0] != HEAD - 1:
        return None
    samples = [np.array(cells, dtype=object) for cells in zip(*head.rows, strict=True)]
    shown = [TextColumn.of("", cells, (), str) for cells in samples]
    mark = decimal or ("," if any(column.decimal_mark() == "," for column in shown) else ".")
    types = {}  # never "category": pandas would turn its 007 into 7
    for k, (name, column) in enumerate(zip(head.header, shown, strict=True)):
        is_plain = all(map(_PLAIN[mark].fullmatch, column.cells)) and any(column.cells)
        is_sure = (
            decimal or source.delimiter == "," or column.decimal_mark() or not column.doubtful()
        )
        types[k] = "float64" if is_plain and is_sure and name not in as_text else "object"

    start, end = 0, len(source.text)
    for _ in range(head.lines[0] - 1):
        start = source.text.index("\n", start) + 1
    with_footer = replace(head, notes=[])
    if footer := skip_footer(_last_rows(source), with_footer):
        for _ in range(source.text.count("\n") + 2 - footer[0]):
            end = source.text.rindex("\n", 0, end)
    data = source.text[start:end].encode()
    body = _parse(data, source.delimiter, mark, types)
    if body is None:  # perhaps NA, or a stray word, far down a column of numbers
        body = _parse(data, source.delimiter, mark, dict.fromkeys(types, "object"))
    if body is None or body.shape[1] != len(types):
        return None
    columns = {name: body[k].to_numpy() for k, name in enumerate(head.header)}
    if _has_clutter(body, head.header):
        return None
    head.notes += with_footer.notes
    return columns


def _last_rows(source: Source) -> list[Row]:
    tail = source.text[-20_000:].split("\n")[1:][-30:]
    try:
        rows = list(replace(source, text="\n".join(tail)).rows())
    except ValueError:  # the tail began inside a quoted cell
        return []
    before = source.text.count("\n") + 1 - len(tail)
    return [(before + line, cells) for line, cells in rows]


def _parse(data: bytes, delimiter: str, mark: str, types: dict[int, str]) -> pd.DataFrame | None:
    try:
        body = pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            header=None,
            dtype=types,
            decimal=mark,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
        )
    except ValueError:
        return None
    if any((body[k].abs() >= 1e15).any() for k in types if k in body and types[k] == "float64"):
        return None  # infinities, or codes too long for a float
    return body.dropna(how="all") if body[0].hasnans else body


def _has_clutter(body: pd.DataFrame, header: list[str]) -> bool:
    """Whether some row may be the header again."""
    if (body.dtypes == "float64").any():  # a name would not have parsed as a number
        return False
    return any(" ".join(str(cell).split()) == header[-1] for cell in body.iloc[:, -1].unique())
