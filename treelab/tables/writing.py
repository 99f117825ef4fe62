"""Write CSV in which nobody's text can run as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"-|[+-][$£€]?[\d.,]+([eE][+-]?\d+)? ?[%€]?")  # a dash, or a signed number


def write_csv(
    path: str | PathLike[str],
    header: Iterable[Any],
    rows: Iterable[Iterable[Any]],
    *,
    delimiter: str = ",",
    bom: bool = True,
) -> None:
    """Write UTF-8 CSV. The byte-order mark is what makes Excel show accents properly.

    Text that a spreadsheet would run, such as `=1+1`, gains a leading apostrophe.
    Numbers, and text that spells one, are unchanged. None and NaN are left empty.
    """
    page = io.StringIO()  # the file is touched only once every row has been made
    writer = csv.writer(page, delimiter=delimiter)
    writer.writerows(map(_cell, row) for row in chain([header], rows))
    Path(path).write_text(page.getvalue(), encoding="utf-8-sig" if bom else "utf-8", newline="")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        runs = _FORMULA.match(value) and not _HARMLESS.fullmatch(value)
        return "'" + value if runs else value
    if isinstance(value, float):
        return value if value == value else None
    if isinstance(value, Fraction):  # a spreadsheet would take 3/4 for a date
        return int(value) if value.denominator == 1 else float(value)
    return value if value is None else _cell(str(value))
