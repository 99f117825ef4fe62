"""Draw a tree: as a diagram while that fits a page, and then as an outline."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from treelab.hand import inputs
from treelab.plots import cards, look
from treelab.plots.cards import Card
from treelab.plots.look import Picture, words
from treelab.tree.classification import ClassTree

DIAGRAM_LEAVES = 8  # more would make the text too small on a page
MOST_LEAVES = 200
LETTER, LINE = 0.086, 0.19  # inches that a character needs, across and down
POINTS = 10


def tree(
    model: Any,
    *,
    layout: str = "auto",
    max_leaves: int = 40,
    highlight: int | Sequence[int] = (),
    numbers: bool = False,
    ax: Axes | None = None,
) -> Picture:
    """Each node's true counts, class bar, probability and label; or its rows and value.

    `layout` is "diagram", "outline", or "auto" for a diagram up to 8 leaves. A tree with more
    than `max_leaves` shows its largest branches and says what is left out. `highlight` outlines
    nodes, such as `tree.path(leaf)`; `numbers` shows the node numbers that `why_split` takes.
    """
    fitted = cards.tree_of(model)
    inputs.one_of(layout, "layout", ["auto", "diagram", "outline"])
    if not isinstance(max_leaves, int | np.integer) or not 1 <= max_leaves <= MOST_LEAVES:
        raise ValueError(f"max_leaves must be from 1 to {MOST_LEAVES}; got {max_leaves!r}.")
    shown = cards.cards(fitted, max_leaves)
    ends = sum(not card.children for card in shown)
    sheet = _Sheet(set(np.atleast_1d(highlight).tolist()), numbers)
    headings = _key(sheet, fitted, shown, ends)
    if layout == "diagram" or (layout == "auto" and ends <= DIAGRAM_LEAVES):
        _diagram(sheet, shown, headings, 9 if ax is None else ax.bbox.width / ax.figure.dpi)
    else:
        _outline(sheet, shown, headings)
    return sheet.draw(ax)


class _Sheet:
    """Boxes, lines and text placed in inches from the top left, then scaled to fit."""

    def __init__(self, highlight: set[int], numbers: bool) -> None:
        self.highlight, self.numbers = highlight, numbers
        self.boxes: list[tuple[Any, ...]] = []
        self.lines: list[tuple[Any, ...]] = []
        self.texts: list[tuple[float, float, str, dict[str, Any]]] = []
        self.width = self.height = 0.0

    def box(
        self, x: float, y: float, w: float, h: float, fill: Any, edge: Any = "none", lw: float = 1
    ) -> None:
        self.boxes.append(([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], fill, edge, lw))
        self.width, self.height = max(self.width, x + w), max(self.height, y + h)

    def bar(self, x: float, y: float, w: float, h: float, card: Card) -> None:
        self.box(x, y, w, h, look.FAINT)
        for share, colour in card.bar:
            self.box(x, y, w * share, h, colour)
            x += w * share

    def branch(self, points: list[tuple[float, float]], into: Card, lw: float) -> None:
        lit = into.node in self.highlight
        line = (points, look.INK if lit else "#AAAAAA", lw + 1.5 * lit)
        self.lines.insert(len(self.lines) if lit else 0, line)  # a route lies over its forks

    def text(self, x: float, y: float, text: str, ha: str = "left", **style: Any) -> None:
        if text:
            self.texts.append((x, y, text, {"ha": ha, "color": look.INK} | style))
        if ha == "left":
            self.width = max(self.width, x + _across([text]))

    def draw(self, ax: Axes | None) -> Picture:
        width, height = self.width + 0.2, self.height + 0.2
        if ax is None:
            ax = Figure((width, height), look.DPI, facecolor="white").add_axes((0, 0, 1, 1))
        room = np.array(ax.bbox.size) / ax.figure.dpi
        scale = min(1.3, *(room / (width, height)))
        spare = (room / scale - (width, height)) / 2
        ax.set(
            xlim=(-0.1 - spare[0], width - 0.1 + spare[0]), ylim=(height - 0.1 + 2 * spare[1], -0.1)
        )
        ax.set_axis_off()
        if self.lines:
            points, colours, widths = zip(*self.lines, strict=True)
            branches = LineCollection(
                points, colors=colours, lw=np.multiply(widths, scale), zorder=0
            )
            ax.add_collection(branches, autolim=False)
        corners, fills, edges, widths = zip(*self.boxes, strict=True)
        boxes = PolyCollection(corners, facecolors=fills, edgecolors=edges, linewidths=widths)
        ax.add_collection(boxes, autolim=False)
        common: look.Style = {"va": "center", "size": POINTS * scale, "in_layout": False}
        texts = [ax.text(x, y, text, **common, **style) for x, y, text, style in self.texts]
        ax.add_artist(_FitText(texts))
        return Picture(ax)


class _FitText(Artist):
    """Sizes the text just before it is drawn, since a layout may have resized the axes."""

    zorder = 0

    def __init__(self, texts: list[Any]) -> None:
        super().__init__()
        self.texts = texts
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        scale = min(abs(ax.bbox.size / ax.viewLim.size)) / ax.figure.dpi
        for text in self.texts:
            text.set_fontsize(round(POINTS * scale, 1))


def _across(texts: Iterable[str]) -> float:
    return LETTER * max(len(line) for text in texts for line in text.split("\n"))


def _key(sheet: _Sheet, fitted: Any, shown: list[Card], ends: int) -> dict[str, str]:
    """Write the lines above the tree, and return a heading for each part of a card."""
    size = "1 leaf: the root" if fitted.n_leaves == 1 else f"{fitted.n_leaves:,} leaves"
    if ends < fitted.n_leaves:
        size += f", cut off at {ends} branches"
    sheet.text(0, LINE / 2, size, weight="bold")
    sheet.height = LINE
    if not isinstance(fitted, ClassTree):
        mass, label = ("exposure", "rate") if fitted.criterion == "poisson" else ("weight", "mean")
        return {"counts": "rows", "mass": mass, "estimate": "", "label": label}
    x, y = _across([size]) * 1.1 + 0.3, 0.0
    colours = look.class_colours(fitted.classes, fitted.positive)
    for k in cards.class_order(fitted)[: len(look.COLOURS)]:
        name = words(fitted.classes[k], 24)
        if x + _across([name]) > 7:
            x, y = 0, y + 1.2 * LINE
        sheet.box(x, y + 0.03, 0.14, LINE - 0.06, colours[k])
        sheet.text(x + 0.2, y + LINE / 2, name)
        x += _across([name]) + 0.45
    estimate = cards.estimate_name(fitted)
    return {"counts": "rows", "mass": "weighted", "estimate": estimate, "label": "call"}


def _diagram(sheet: _Sheet, shown: list[Card], headings: dict[str, str], page: float) -> None:
    bodies = {card.node: _body(card, headings) for card in shown}
    letters = max(10, *(len(line) for body in bodies.values() for line in body))
    verb = headings["label"] + " "
    longest = max(len(verb + card.label) + 4 * sheet.numbers for card in shown)
    letters = max(letters, min(20, longest + 2))  # bold needs a little more
    width = letters * LETTER * 0.92 + 0.12
    height = LINE * (1 + max(map(len, bodies.values()))) + 0.3
    ends = [card.node for card in shown if not card.children]
    pitch = max(width + 0.14, min(2.1, page / len(ends)))
    centre = {node: (k + 0.5) * pitch for k, node in enumerate(ends)}
    room = dict.fromkeys(ends, pitch)
    for card in reversed(shown):
        if card.children:
            room[card.node] = 1.45 * pitch  # a branch is at least two leaves wide
            centre[card.node] = float(np.mean([centre[child] for child in card.children]))
    tests = {card.node: card.condition(int(room[card.node] / LETTER), 4) for card in shown}
    gap = 0.36 + LINE * max(test.count("\n") + 1 for test in tests.values())
    top, by_node = sheet.height + 0.2, {card.node: card for card in shown}
    for card in shown:
        x, y = centre[card.node], top + card.depth * (height + gap)
        fill, edge = (
            ("white", "#AAAAAA") if card.children else (look.tint(card.colour, 0.16), card.colour)
        )
        lit = card.node in sheet.highlight
        sheet.box(
            x - width / 2, y, width, height, fill, look.INK if lit else edge, 3 if lit else 1.3
        )
        opening = f"#{card.node} " * sheet.numbers + verb
        label = opening + words(card.label, letters - len(opening))
        style = {"color": look.GREY} if card.children else {"weight": "bold"}
        sheet.text(x, y + 0.06 + LINE / 2, label, "center", gid=f"label {card.node}", **style)
        sheet.bar(x - width / 2 + 0.08, y + LINE + 0.1, width - 0.16, 0.1, card)
        body = bodies[card.node]
        middle = y + 0.25 + LINE * (1 + len(body) / 2)
        sheet.text(x, middle, "\n".join(body), "center", gid=f"body {card.node}", linespacing=1.3)
        for child in card.children:
            fork, below = y + height + 0.12, centre[child]
            path = [(x, y + height), (x, fork), (below, fork), (below, y + height + gap)]
            sheet.branch(path, by_node[child], 1.4)
            tall = LINE * (tests[child].count("\n") + 1)
            middle = fork + (gap - 0.12) / 2
            sheet.box(below - 0.05, middle - tall / 2, 0.1, tall, "white")
            sheet.text(below, middle, tests[child], "center", gid=f"condition {child}")
    sheet.width = max(sheet.width, pitch * len(ends))


def _body(card: Card, headings: dict[str, str]) -> list[str]:
    lines = ["1 row" if card.counts == "1" else f"{card.counts} rows"]
    lines += [f"{headings['estimate']} {card.estimate}"] * bool(card.estimate)
    if "/" in card.mass:  # an amount for each class needs a line of its own
        lines += [headings["mass"], card.mass]
    elif card.mass:
        lines.append(f"{headings['mass']} {card.mass}")
    return lines + [f"{card.hidden:,} leaves below"] * bool(card.hidden)


def _outline(sheet: _Sheet, shown: list[Card], headings: dict[str, str]) -> None:
    indent = min(0.22, 3 / max(1, *(card.depth for card in shown)))
    tests = {}
    for card in shown:
        test = f"#{card.node} " * sheet.numbers
        test += card.condition(int((6.4 - indent * card.depth) / LETTER), 2)
        tests[card.node] = test + f"  ({card.hidden:,} leaves below)" * bool(card.hidden)
    x = max(indent * card.depth + 0.92 * _across([tests[card.node]]) for card in shown) + 0.4
    bar, x = x, x + 1.05
    y, columns = sheet.height + 0.15, {}
    for part in ("counts", "mass", "estimate", "label"):
        cells = [words(getattr(card, part), 16 if part == "label" else 60) for card in shown]
        if any(cells):
            x += _across([*cells, headings[part]]) + 0.2
            columns[part] = x, cells
            sheet.text(x, y + LINE / 2, headings[part], "right", color=look.GREY)
    y += LINE + 0.05
    middles = {}
    for row, card in enumerate(shown):
        height = 0.05 + LINE * (tests[card.node].count("\n") + 1)
        middle = middles[card.node] = y + height / 2
        left = indent * card.depth + 0.12
        if not card.children or card.node in sheet.highlight:
            fill = "none" if card.children else look.tint(card.colour, 0.14)
            edge = look.INK if card.node in sheet.highlight else "none"
            sheet.box(left, y + 0.012, x + 0.08 - left, height - 0.024, fill, edge, 1.5)
        sheet.text(left + 0.04, middle, tests[card.node], gid=f"condition {card.node}")
        sheet.bar(bar, middle - 0.05, 1, 0.1, card)
        for part, (right, cells) in columns.items():
            style = (
                {"color": look.GREY}
                if card.children
                else {"weight": "bold"}
                if part == "label"
                else {}
            )
            sheet.text(right, middle, cells[row], "right", gid=f"{part} {card.node}", **style)
        y += height
    by_node = {card.node: card for card in shown}
    for card in shown:
        stem, start = indent * card.depth + 0.12 + indent / 3, middles[card.node] + LINE / 2
        for child in card.children:
            path = [(stem, start), (stem, middles[child]), (stem + indent * 2 / 3, middles[child])]
            sheet.branch(path, by_node[child], 1)
    sheet.width = x + 0.08
