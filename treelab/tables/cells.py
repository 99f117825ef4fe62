"""Find the table in a file: its header, its rows, and the lines that are neither."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice, pairwise, takewhile
from os import PathLike
from statistics import median_high

from treelab.hand.inputs import listing
from treelab.tables.numbers import MARKS, number
from treelab.tables.sources import Row, Source, open_source

HEAD = 200  # rows that decide where the header is
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum):?", re.IGNORECASE)


@dataclass
class Cells:
    """A table as text. Every row is as long as the header, whose names are all different."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # where each row is in the file, for messages
    notes: list[str]  # what was skipped or assumed, in sentences
    delimiter: str  # empty for a workbook


def read_cells(
    path: str | PathLike[str],
    *,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Cells:
    """Read CSV, TSV or a workbook as text, so that an ID such as 00123 keeps its zeros.

    Padding, blank rows, titles and repeats of the header are removed. `header` says whether
    the file has one; by default the first row is judged. Without one, the names are V1, V2, ...
    """
    return cells_of(open_source(path, sheet, encoding), header)


def cells_of(source: Source, header: bool | None, most: int | None = None) -> Cells:
    """The table in `source`, or its first `most` rows."""
    remaining = source.rows()
    head = list(islice(remaining, HEAD))
    if not head:
        raise ValueError(f"{source.name} is empty. It needs a header and at least one row.")
    start = _count_titles([cells for _, cells in head])
    skipped, head = [line for line, _ in head[:start]], head[start:]
    first = head[0][1]
    table = Cells([], [], [], list(source.notes), source.delimiter)
    if header is None:
        header = _is_header(first, [cells for _, cells in head if cells != first])
    if not header:
        first = [f"V{k + 1}" for k in range(max(_extent(cells) for _, cells in head))]
        table.notes.append(f"There is no header, so the columns are named V1 to V{len(first)}.")

    width = len(first)
    for line, cells in islice(chain(head[header:], remaining), most):
        if len(cells) != width:
            cells = _to_width((line, cells), width, source)
        if cells == first:  # a second block, perhaps under a title of its own
            while table.rows and width > 2 and _filled(table.rows[-1]) == 1:
                table.rows.pop()
                skipped.append(table.lines.pop())
            skipped.append(line)
        else:
            table.rows.append(cells)
            table.lines.append(line)
    if skipped:
        table.notes.append(f"Skipped titles or repeated headers on {_on_lines(sorted(skipped))}.")
    _name_columns(table, first)
    return table


def data_rows(source: Source, header: bool | None = None) -> Cells:
    """The table without the totals and footnotes beneath it."""
    table = cells_of(source, header)
    if not table.rows:
        raise ValueError(f"{source.name} has a header but no rows beneath it.")
    footer = skip_footer(
        list(zip(table.lines[1:][-HEAD:], table.rows[1:][-HEAD:], strict=True)), table
    )
    if footer:
        del table.rows[-len(footer) :], table.lines[-len(footer) :]
    return table


def skip_footer(last: list[Row], table: Cells) -> list[int]:
    """Which lines at the end of `last` are totals or footnotes. They go in the table's notes."""
    rows = takewhile(lambda row: _is_footer(row[1], table.rows[0]), reversed(last))
    if lines := sorted(line for line, _ in rows):
        table.notes.append(f"Skipped totals or footnotes on {_on_lines(lines)}.")
    return lines


def _is_footer(row: list[str], first: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    if _TOTAL.fullmatch(filled[0]):
        above = dict(zip(row, first, strict=False)).get(filled[0], "")
        return len(filled) < len(first) or number(above) is not None
    return len(first) > 2 and filled == row[:1] and number(row[0]) is None


def _on_lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listing(lines, 5)}"


def _is_number(cell: str) -> bool:
    return any(number(cell, mark) is not None for mark in MARKS)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _extent(cells: list[str]) -> int:
    """How many cells there are, up to the last that holds anything."""
    return max((k + 1 for k, cell in enumerate(cells) if cell), default=0)


def _count_titles(rows: list[list[str]]) -> int:
    """How many rows come before the table. A title fills far fewer cells than a header."""
    below = rows[len(rows) // 2 :]
    usual, widest = median_high(map(_extent, below)), max(map(_filled, rows))
    if usual == 1:
        return 0
    for count, cells in enumerate(rows):
        is_short = _extent(cells) < usual and _filled(cells) <= 2
        if not (is_short or 2 * _filled(cells) < widest or cells[0].startswith("# ")):
            return count
    return 0


def _is_header(first: list[str], rows: list[list[str]]) -> bool:
    """A first row is data if it has numbers above the numbers, and familiar words above words."""
    numbers, familiar = [], []
    for k, name in enumerate(first):
        below = [row[k] for row in rows if k < len(row) and row[k]][:40]
        if not name or not below:
            continue
        if 2 * sum(map(_is_number, below)) > len(below):
            if not _is_number(name) and name != "NA" and name not in below:
                return True
            numbers.append(name)
        elif 4 * len(set(below)) < len(below):
            familiar.append(name in below)
    if familiar:
        return not (all(familiar) or any(familiar) and bool(numbers))
    counts_up = len(numbers) > 1 and all(  # names such as 0, 1, 2 or 2023, 2024
        a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(numbers)
    )
    return not numbers or counts_up


def _to_width(row: Row, width: int, source: Source) -> list[str]:
    line, cells = row
    if any(cells[width:]):
        raise ValueError(
            f"{source.name}, line {line}: there are {_extent(cells)} cells but {width} column "
            f"names. Put quotation marks round any cell that holds {source.delimiter!r}, "
            "or add the missing name to the header."
        )
    return cells[:width] + [""] * (width - len(cells))


def _name_columns(table: Cells, names: list[str]) -> None:
    """Drop columns with no name and no contents, and tell the rest apart."""
    kept = [k for k, name in enumerate(names) if name or any(row[k] for row in table.rows)]
    if len(kept) < len(names):
        table.rows = [[row[k] for k in kept] for row in table.rows]
    seen: Counter[str] = Counter()
    for place, k in enumerate(kept, 1):
        name = given = " ".join(names[k].split()) or f"V{place}"
        while seen[name]:
            seen[given] += 1
            name = f"{given} ({seen[given]})"
        if name != given:
            table.notes.append(f"Two columns are called {given!r}; the later is now {name!r}.")
        seen[name] += 1
        table.header.append(name)
