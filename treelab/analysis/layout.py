"""Lay an account out as text or as HTML. Everything in it is plain text, never markup.

A string is a paragraph and a list is bullet points. `backticks` mark the name of an option.
"""

import re
import textwrap
from collections.abc import Callable
from html import escape
from typing import NamedTuple, TypeAlias

from treelab import pages

MOST_LINES = 200  # of rules; more would bury the rest of the account
STYLE = """
.treelab table.figures :is(th, td):not(:first-child) { text-align: right; }
.treelab .warning { padding: .1em 1em; margin: 1em 0; border-left: 4px solid #d55e00;
                    background: #d55e0014; }
.treelab .warning h2, .treelab .warning h4 { margin-top: .7em; }
.treelab code { white-space: nowrap; }
.treelab .rules { white-space: pre-wrap; }
.treelab .rules div { text-indent: -4ch; }
"""
WARNINGS = "Read this first"


class Table(NamedTuple):
    """Rows of cells, the first being the header."""

    rows: list[list[str]]


class Listing(NamedTuple):
    """Lines to show exactly as they are."""

    text: str

    def shortened(self) -> str:
        lines = self.text.split("\n")
        more = f"... and {len(lines) - MOST_LINES:,} more lines, in the JSON or in result.rules."
        return self.text if len(lines) <= MOST_LINES else "\n".join([*lines[:MOST_LINES], more])


Block: TypeAlias = str | list[str] | Table | Listing
Sections: TypeAlias = dict[str, list[Block]]  # by heading
Spell: TypeAlias = Callable[[str], str]


def as_text(title: str, sections: Sections, spell: Spell, width: int) -> str:
    """For a terminal."""

    def wrapped(text: str, first: str) -> str:
        rest = " " * len(first)
        return textwrap.TextWrapper(width, first, rest, break_on_hyphens=False).fill(spell(text))

    def shown(block: Block) -> str:
        if isinstance(block, Table):
            widths = [max(map(len, column)) for column in zip(*block.rows, strict=True)]
            return "\n".join(
                "  ".join(["", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
                for first, *rest in block.rows
            )
        if isinstance(block, Listing):
            return textwrap.indent(block.shortened(), "  ")
        if isinstance(block, list):
            return "\n".join(wrapped(point, "  - ") for point in block)
        return wrapped(block, "  ")

    parts = [f"{name}\n" + "\n\n".join(map(shown, blocks)) for name, blocks in sections.items()]
    # A control character in someone's data must not steer the terminal.
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", "\n\n".join([title, *parts]))


def sentence(text: str, spell: Spell) -> str:
    """Text as HTML, with the names of options set as code."""
    return re.sub(r"`(\w+)`|(?<!\S)(--[\w-]+)", r"<code>\1\2</code>", escape(spell(text)))


def as_html(heading: str, blocks: list[Block], spell: Spell = str, level: int = 2) -> str:
    """One section."""

    def shown(block: Block) -> str:
        if isinstance(block, Table):
            tags = ["th"] + ["td"] * (len(block.rows) - 1)
            rows = (
                "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
                for tag, row in zip(tags, block.rows, strict=True)
            )
            return f'<table class="figures">{"".join(rows)}</table>'
        if isinstance(block, Listing):
            return (
                f'<pre class="rules">{"".join(map(_hanging, block.shortened().splitlines()))}</pre>'
            )
        if isinstance(block, list):
            return (
                "<ul>" + "".join(f"<li>{sentence(point, spell)}</li>" for point in block) + "</ul>"
            )
        return f"<p>{sentence(block, spell)}</p>"

    html = "\n".join([f"<h{level}>{escape(heading)}</h{level}>", *map(shown, blocks)])
    return f'<div class="warning">{html}</div>' if heading == WARNINGS else html


def _hanging(line: str) -> str:
    """A line that stays under its own indent when it wraps."""
    indent = len(line) - len(line.lstrip())
    return f'<div style="padding-left: {indent + 4}ch">{escape(line.lstrip())}</div>'


def for_notebook(title: str, sections: Sections) -> str:
    """For Jupyter, which would otherwise typeset whatever lies between two dollar signs."""
    body = "\n".join(as_html(name, blocks, level=4) for name, blocks in sections.items())
    body = f"<h3>{escape(title)}</h3>\n{body}".replace("$", "<span>$</span>")
    return f'<style>{pages.STYLE}{STYLE}</style><div class="treelab mathjax_ignore">{body}</div>'
