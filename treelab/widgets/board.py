"""Lay out pictures and working on a board of fixed shape, so that nothing jumps as they change.

The same scene is written as HTML for a live notebook, and as a PNG for a saved one.
"""

import io
import re
import textwrap
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from treelab import pages
from treelab.explain import Working
from treelab.explain.markup import plain
from treelab.plots import look
from treelab.widgets.svg import DPI, svg

WIDTH, HEIGHT = 960, 500  # with the controls, this fills a laptop's screen
HEADLINE = 54
LABEL_BELOW, LABEL_WIDTH = 28, 16  # pixels under a plot's axis, and in from its panel's left edge
BARE = (0, 0, 0, 0)
# A code span, which is left alone, or a formula.
_FORMULA = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|\$(.+?)\$")
# What a line should not break inside: a short bracket, or a sign and the term after it.
_TOGETHER = re.compile(r"\([^()]{1,20}\)|(?<= )[=+*/-] ")
_GLUE = "\N{NO-BREAK SPACE}"

Box = tuple[float, float, float, float]  # left, top, width, height


class Panel(NamedTuple):
    """One plot. It is drawn again only when its `key` changes; `mark` moves for nothing."""

    name: str  # for those who cannot see it
    box: Box
    draw: Callable[[Axes], Any]
    key: Hashable = None  # None: always draw
    mark: tuple[float, float] | None = None
    margins: Box = (62, 30, 16, 46)  # left, top, right, bottom


class Note(NamedTuple):
    """Working, or Markdown such as a table."""

    box: Box
    text: Working | str


class Scene(NamedTuple):
    """What an explorer shows: its conclusion, the pictures, and the arithmetic behind them."""

    headline: str
    panels: Sequence[Panel] = ()
    notes: Sequence[Note] = ()


class Board:
    """Writes scenes as HTML, and remembers each panel's last drawing."""

    def __init__(self) -> None:
        self._drawn: dict[Box, tuple[Hashable, str, Any]] = {}

    def html(self, scene: Scene) -> str:
        """The scene as one element."""
        parts = [_placed(panel.box, "picture", self._svg(panel)) for panel in scene.panels]
        parts += [_placed(note.box, "working", _typeset(note.text)) for note in scene.notes]
        return (
            f'<div class="treelab"><p class="headline" role="status">{pages.inline(scene.headline)}'
            f'</p><div class="board">{"".join(parts)}</div></div>'
        )

    def _svg(self, panel: Panel) -> str:
        *_, width, height = panel.box
        key = (panel.name, panel.key)
        if panel.key is None or self._drawn.get(panel.box, (None,))[0] != key:
            figure = Figure((width / DPI, height / DPI), DPI, frameon=False)
            ax = _draw(figure, panel._replace(box=(0, 0, width, height)))
            self._drawn[panel.box] = key, svg(figure, panel.name), ax.transData.frozen()
        _, drawing, to_pixels = self._drawn[panel.box]
        if panel.mark is None:
            return drawing
        x, y = to_pixels.transform(panel.mark)
        dot = f'<circle class="mark" cx="{x:.1f}" cy="{height - y:.1f}" r="7.5"/>'
        return f"{drawing.removesuffix('</svg>')}{dot}</svg>"


def png(scene: Scene, caption: str = "") -> bytes:
    """The scene as an image, with its working in plain text."""
    figure = Figure((WIDTH / DPI, (HEADLINE + HEIGHT) / DPI), DPI, facecolor="white")
    style: dict[str, Any] = {"color": look.INK, "va": "top", "parse_math": False}
    figure.text(0.005, 0.985, plain(scene.headline), size=12.5, **style)
    figure.text(0.005, 0.945, caption, size=9.5, va="top", color=look.GREY)
    for panel in scene.panels:
        left, top, width, height = panel.box
        ax = _draw(figure, panel._replace(box=(left, HEADLINE + top, width, height)))
        if panel.mark is not None:
            ax.plot(*panel.mark, scalex=False, scaley=False, **look.dot())
    for (left, top, width, height), text in scene.notes:
        words, size = _fitted(text, width - 16, height - 12)
        place = (left + 10) / WIDTH, 1 - (HEADLINE + top + 6) / (HEADLINE + HEIGHT)
        figure.text(*place, words, size=size * 72 / DPI, family="monospace", **style)
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=DPI)
    # Few colours keep a saved notebook small.
    Image.open(full).convert("RGB").quantize(256).save(small, "png")
    return small.getvalue()


def _draw(figure: Figure, panel: Panel) -> Axes:
    (x, y, width, height), (left, top, right, bottom) = panel.box, panel.margins
    across, down = figure.bbox.size
    corner = (x + left) / across, 1 - (y + height - bottom) / down
    ax = figure.add_axes((*corner, (width - left - right) / across, (height - top - bottom) / down))
    panel.draw(ax)
    # Left to matplotlib, each label would lay out the ticks twice more, and move with them.
    ax.xaxis.set_label_coords(0.5, -LABEL_BELOW / ax.bbox.height)
    ax.yaxis.set_label_coords((LABEL_WIDTH - left) / ax.bbox.width, 0.5)
    return ax


def _placed(box: Box, kind: str, content: str) -> str:
    sides = zip(("left", "top", "width", "height"), box, (WIDTH, HEIGHT) * 2, strict=True)
    style = ";".join(f"{side}:{length / whole:.2%}" for side, length, whole in sides)
    return f'<div class="{kind}" style="{style}">{content}</div>'


def _typeset(text: Working | str) -> str:
    """A browser never breaks a formula, so each is cut before its =, + and - signs."""

    def in_pieces(match: re.Match[str]) -> str:
        if match[2] is None:
            return match[0]
        pieces = [""]
        for piece in re.split(r" (?<!= )(?=[=+-] )", match[2]):
            last = pieces[-1]
            if last and last.count("{") == last.count("}") and last.count("(") == last.count(")"):
                pieces.append("{}")  # so that the sign is spaced as one between two terms
            pieces[-1] += f" {piece}"
        return "\N{ZERO WIDTH SPACE}".join(f"${piece.strip()}$" for piece in pieces)

    return pages.html(_FORMULA.sub(in_pieces, text if isinstance(text, str) else text.markdown))


def _fitted(text: Working | str, width: float, height: float) -> tuple[str, float]:
    """The text in plain lines, and the largest type, in pixels, at which they fit."""
    lines = repr(text).splitlines() if isinstance(text, Working) else _columns(plain(text))
    lines = [_TOGETHER.sub(lambda match: match[0].replace(" ", _GLUE), line) for line in lines]
    for size in range(14, 7, -1):
        letters = int(width / (0.602 * size))
        wrapped = [
            part
            for line in lines
            for part in textwrap.wrap(line.strip(), letters, subsequent_indent="  ")
        ]
        if 1.25 * size * len(wrapped) <= height:
            break
    return "\n".join(wrapped).replace(_GLUE, " "), size


def _columns(table: str) -> list[str]:
    rows = [line.strip("|").split("|") for line in table.splitlines() if "---" not in line]
    widths = [max(len(cell.strip()) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(c.strip().ljust(w) for c, w in zip(row, widths, strict=True)) for row in rows]


def table(*rows: Sequence[str]) -> str:
    """A Markdown table, headings first."""
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"|{'|'.join(line)}|" for line in lines)
