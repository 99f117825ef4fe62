"""The look that every plot shares, and the picture that each returns.

Nothing here touches pyplot or rcParams, so no figure is left open and no setting changes.
"""

import base64
import io
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, RED, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, YELLOW = "#E69F00", "#56B4E9", "#F0E442"
INK, GREY, FAINT = "#222222", "#666666", "#E4E4E4"
COLOURS = (BLUE, RED, GREEN, PINK, ORANGE, SKY, INK, YELLOW)
DASHES = ("-", "--", "-.", (0, (1, 1)))  # so that colour is never the only cue
TEXT = 11  # points
SIZE = (6.4, 4.2)  # inches
DPI = 110

Style: TypeAlias = Any  # keyword arguments for matplotlib


class Picture:
    """A finished plot. It shows itself in Jupyter; `ax` and `figure` are matplotlib's."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.figure: Any = ax.figure.figure

    @property
    def axes(self) -> list[Axes]:
        """Every panel of the figure."""
        return self.figure.axes

    def png(self) -> bytes:
        """The figure as a PNG image."""
        image = io.BytesIO()
        self.figure.savefig(image, format="png", dpi=DPI, metadata={"Software": None})
        return image.getvalue()

    def save(self, path: str | Path) -> None:
        """Write the figure to a .png, .svg or .pdf file."""
        self.figure.savefig(path, dpi=2 * DPI)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if self.figure.canvas.manager is None:  # pyplot shows its own figures
            image = base64.b64encode(self.png()).decode("ascii")
            display({"image/png": image, "text/plain": repr(self)}, raw=True)

    def __repr__(self) -> str:
        return "<treelab picture>"


def panels(columns: int = 2, rows: int = 1, size: tuple[float, float] | None = None) -> list[Axes]:
    """Empty panels on one figure, to pass as `ax=`. The last plot drawn shows them all."""
    size = size or (min(5.2 * columns, 11), 4.2 * rows)
    figure = Figure(size, dpi=DPI, layout="constrained", facecolor="white")
    return list(figure.subplots(rows, columns, squeeze=False).flat)


def axes(
    ax: Axes | None, title: str, x: str, y: str, size: tuple[float, float] = SIZE, grid: str = "y"
) -> Axes:
    """`ax`, or a new one, dressed and labelled."""
    ax = panels(1, size=size)[0] if ax is None else ax
    ax.set_title(title, loc="left", fontsize=TEXT + 1, fontweight="bold", color=INK, y=1)
    ax.set_xlabel(x, fontsize=TEXT, color=INK)
    ax.set_ylabel(y, fontsize=TEXT, color=INK)
    ax.set_facecolor("white")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(labelsize=TEXT - 1, color=GREY, labelcolor=INK)
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))  # ticks are slow to draw
        if name == grid:
            axis.grid(True, color=FAINT)
    ax.set_axisbelow(True)
    return ax


def legend(ax: Axes, where: Any = "best", handles: Any = None, **options: Any) -> None:
    """A legend in the shared look."""
    style = {"fontsize": TEXT - 1, "labelcolor": INK, "facecolor": "white", "edgecolor": "none"}
    ax.legend(handles=handles, loc=where, framealpha=0.85, **style, **options)


def percent(*which: Any) -> None:
    """Label each axis in per cent."""
    for axis in which:
        axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def line(k: int) -> Style:
    """The style of the kth line."""
    return {"color": COLOURS[k % len(COLOURS)], "linestyle": DASHES[k % len(DASHES)], "lw": 2.4}


def reference(colour: str = GREY) -> Style:
    """The style of a line to compare against, such as chance."""
    return {"color": colour, "linestyle": (0, (2, 2)), "lw": 1.4, "zorder": 1.5}


def dot(colour: str = INK, marker: str = "o") -> Style:
    """The style of a point that matters."""
    shape = {"marker": marker, "ms": 10, "mec": "white", "mew": 1.2, "linestyle": "none"}
    return shape | {"color": colour, "zorder": 5, "clip_on": False}


def class_colours(classes: Sequence[Any], positive: int | None) -> list[str]:
    """A colour for each class: with two, the positive is always red and the other blue."""
    if len(classes) == 2 and positive == 0:
        return [RED, BLUE]
    return [COLOURS[k % len(COLOURS)] for k in range(len(classes))]


def tint(colour: str, strength: float) -> tuple[float, ...]:
    """`colour` thinned with white, so that dark text can be read on it."""
    return tuple(1 - strength * (1 - np.array(to_rgb(colour))))


def cut(text: str, room: int) -> str:
    """`text` without its middle if it is too long, since similar names often differ at the end."""
    return text if len(text) <= room else f"{text[: room // 2]}…{text[-((room - 1) // 2) :]}"


def words(name: Any, width: int = 32, lines: int = 1) -> str:
    r"""Someone's label, cut to fit, and safe from being typeset as mathematics.

    >>> print(words("from $5 to $10"), words("a very long column name < 5", 16))
    from \$5 to \$10 a very l…ame < 5
    """
    text = " ".join(str(name).split())
    text = re.sub(r"( [<>=!]+) ", "\\1\N{NO-BREAK SPACE}", text)  # keep a sign with its number
    room = width * lines
    while len(wrapped := textwrap.wrap(cut(text, room), width, break_on_hyphens=False)) > lines:
        room -= 1
    safe = "\n".join(wrapped).replace("\N{NO-BREAK SPACE}", " ").replace("$", r"\$")
    return f" {safe}" if safe.startswith("_") else safe  # a legend would skip "_name"


def amount(value: Any, digits: int = 3) -> str:
    """A number for a label: whole if it is large, else to a few significant figures.

    >>> amount(12345.6), amount(17 / 3), amount(0.0123456), amount(20.0)
    ('12,346', '5.67', '0.0123', '20')
    """
    value = float(value)
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"
