"""Lay Markdown out for a terminal: prose wrapped, tables aligned, printouts left alone."""

import re
import textwrap
from itertools import groupby, zip_longest

from treelab.explain.markup import plain


def as_text(markdown: str, width: int = 88) -> str:
    """Markdown with LaTeX as plain text, at most `width` wide where it can be wrapped.

    >>> print(as_text("| Leaf | $p$ |\\n|---|---|\\n| A | 0.25 |"))
      Leaf  p
      ----  ----
      A     0.25
    """
    parts = re.split(r"(?ms)^(```.*?^```)$", markdown)
    laid_out = [plain(part) if i % 2 else _prose(part, width) for i, part in enumerate(parts)]
    return "".join(laid_out).strip("\n")


def _prose(markdown: str, width: int) -> str:
    lines = []
    for is_table, group in groupby(plain(markdown).split("\n"), lambda line: line.startswith("|")):
        run = list(group)
        lines += _table(run) if is_table else [wrap(line, width) for line in run]
    return re.sub(r"(?m)^(- .*(?:\n  .*)*)\n(?=\n- )", r"\1", "\n".join(lines))


def wrap(line: str, width: int) -> str:
    """One paragraph of plain text, with a hanging indent if it is an item in a list."""
    indent = "  " if line.startswith("- ") else ""
    return textwrap.fill(
        line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _table(lines: list[str]) -> list[str]:
    head, *body = (
        [cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]
        for line in [lines[0], *lines[2:]]
    )
    widths = [max(map(len, column)) for column in zip_longest(head, *body, fillvalue="")]
    rows = [head, ["-" * width for width in widths], *body]
    return [("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
