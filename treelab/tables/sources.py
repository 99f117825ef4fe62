"""Open a text file, a workbook or an R data frame as numbered rows of text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from treelab.hand.inputs import listing
from treelab.tables.names import matches

Row: TypeAlias = tuple[int, list[str]]  # its line in the file, and its cells

MOST_BYTES = 2**30
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods, and xls, begin
R_FILES = {".rda", ".rdata", ".rds"}


@dataclass
class Source:
    """A file's contents: delimited text, or the rows of one sheet."""

    name: str
    text: str = ""
    delimiter: str = ""  # none for a sheet
    sheet: list[list[Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    factors: dict[str, Any] = field(default_factory=dict)  # an R table's, as pandas types

    def rows(self) -> Iterator[Row]:
        """Each row that holds anything, without the padding around its cells."""
        for line, cells in self._split() if self.delimiter else self._cells():
            if any(cells):
                yield line, cells

    def _cells(self) -> Iterator[Row]:
        for line, values in enumerate(self.sheet, 1):
            yield line, list(map(_as_text, values))

    def _split(self) -> Iterator[Row]:
        lines = (match[0] for match in re.finditer(r".*\n|.+", self.text))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, list(map(str.strip, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(
                f"{self.name}, line {line}: a quotation mark is out of place or never closed, "
                f"or a cell is too long ({error}). Correct that line."
            ) from None


def open_source(
    path: str | PathLike[str], sheet: str | None = None, encoding: str | None = None
) -> Source:
    """Open a table by what the file holds, whatever its name ends in."""
    path = Path(path).expanduser()
    if not path.exists() or path.is_dir():
        raise ValueError(f"There is no file {str(path)!r}. Check its name and folder.")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path.name} is over the limit of 1 GB. Save fewer rows or columns.")
    if path.suffix.lower() in R_FILES:
        return _open_r(path, sheet, encoding)
    data = path.read_bytes()
    if data.startswith(WORKBOOKS):
        return _open_workbook(path.name, data, sheet)
    if sheet is not None:
        raise ValueError(f"{path.name} is not a workbook, so it has no sheet {sheet!r}.")
    return _open_text(path.name, data, encoding)


def _open_text(name: str, data: bytes, encoding: str | None) -> Source:
    from bs4.dammit import UnicodeDammit

    if encoding:
        try:
            data = data.decode(encoding).encode()
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"{name} cannot be read in that encoding ({error}).") from None
    # A byte-order mark decides; otherwise it is UTF-8, or what Excel saves on Windows.
    text = UnicodeDammit(data or b"\n", user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError(f"{name} is neither a workbook nor text. Save it as CSV UTF-8 or xlsx.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if stated := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name the delimiter
        return Source(name, text[stated.end() - 1 :], stated[1])
    return Source(name, text, _delimiter(text))


def _delimiter(text: str) -> str:
    bare = re.sub(r'"[^"]*"', "x", text[:100_000])  # nothing between quotation marks can be it
    lines = [line for line in bare.split("\n")[:200] if line.strip()][:30]
    marks = [mark for mark in "\t;,|" if 2 * sum(mark in line for line in lines) > len(lines)]
    if not marks:  # spaces are a last resort, since names hold them
        return " " if lines and _is_spaced(lines) else ","
    if len(marks) == 1 or marks[0] == "\t":
        return marks[0]
    from clevercsv import Detector

    # The delimiter is on the header as well as the rows; a title above them would mislead.
    start = next((k for k, line in enumerate(lines) if all(m in line for m in marks)), 0)
    above = [mark for mark in marks if start and mark in lines[start - 1]]
    if above and len({line.count(above[0]) for line in lines[start - 1 :]}) == 1:
        marks = above
    if ";" in marks:  # on a header it is seldom punctuation, and a comma often is
        marks = [mark for mark in marks if mark != ","]
    # Other signs go, as the library would try each as a quote or escape character.
    sample = re.sub(r"[^\w\n\t ,;|.+-]", "", "\n".join(lines[start:]))
    dialect = Detector().detect(sample, delimiters=marks, method="consistency")
    return dialect.delimiter if dialect and dialect.delimiter else marks[0]


def _is_spaced(lines: list[str]) -> bool:
    """Whether these are columns set apart by spaces, rather than one column of names."""
    rows = [re.findall(r'"[^"]*"|\S+', line) for line in lines[len(lines) // 2 :]]
    has_numbers = all(any(re.fullmatch(r"-?[\d.]+", cell) for cell in row) for row in rows)
    return has_numbers and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1


def _open_workbook(name: str, data: bytes, wanted: str | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted is not None and not (names := matches(wanted, book.sheet_names)):
            raise ValueError(
                f"{name} has no sheet {wanted!r}. Its sheets are {listing(book.sheet_names)}."
            )
        merges = b"opendocument" not in data[:100]  # the library cannot list those of an ods file
        sheets = [book.get_sheet_by_name(sheet, load_merged_cells=merges) for sheet in names]
        # A cover page or a list of notes is smaller than the table that it describes.
        chosen = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        source = Source(name, sheet=chosen.to_python(skip_empty_area=False))
    except CalamineError as error:
        raise ValueError(
            f"{name} cannot be opened as a workbook ({error}). Unpack it if it is a zip, "
            "or save it again as xlsx or CSV, without a password."
        ) from None
    for (top, left), (bottom, _) in chosen.merged_cell_ranges if merges else []:
        for row in source.sheet[top + 1 : bottom + 1]:  # a merged cell speaks for all its rows
            row[left : left + 1] = source.sheet[top][left : left + 1]
    if others := [sheet.name for sheet in sheets if sheet is not chosen and sheet.height]:
        source.notes.append(f"Read the largest sheet, {chosen.name!r}, and not {listing(others)}.")
    return source


def _open_r(path: Path, wanted: str | None, encoding: str | None) -> Source:
    """A data frame that R saved, as CSV, so that every option reads it as it does any table."""
    import pandas as pd
    import rdata

    dates: dict[str | bytes, Any] = {
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s"),
    }
    cure = 'In R, save the table with write.csv(table, "table.csv", row.names = FALSE).'
    try:
        with warnings.catch_warnings(action="ignore"):  # of classes, such as tibble, that it skips
            saved = rdata.read_rds(  # which also reads what R's save() wrote
                path,
                constructor_dict={**rdata.conversion.DEFAULT_CLASS_MAP, **dates},
                default_encoding=encoding or "utf-8",
            )
    except Exception as error:  # the library has no error type of its own
        raise ValueError(f"{path.name} cannot be read as R data ({error}). {cure}") from None
    objects = saved if isinstance(saved, dict) else {path.stem: saved}
    frames = {str(name): x for name, x in objects.items() if isinstance(x, pd.DataFrame)}
    if not frames:
        raise ValueError(f"{path.name} holds no data frame. {cure}")
    if not (names := list(frames) if wanted is None else matches(wanted, frames)):
        raise ValueError(f"{path.name} has no table {wanted!r}. It has {listing(frames)}.")
    name = max(names, key=lambda name: frames[name].size)
    source = Source(path.name, frames[name].to_csv(index=False, lineterminator="\n"), ",")
    source.factors = {str(k): t for k, t in frames[name].dtypes.items() if t == "category"}
    if others := [other for other in names if other != name]:
        source.notes.append(f"Read the largest table, {name!r}, and not {listing(others)}.")
    return source


def _as_text(value: Any) -> str:
    """A workbook's value as it would be saved in CSV."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).strip()
