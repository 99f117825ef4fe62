"""A tree on one or two columns, as the boxes that it cuts the plane into."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch

from treelab.growing import encoding
from treelab.hand import inputs
from treelab.plots import cards, look
from treelab.plots.look import Picture, amount, words
from treelab.tree.classification import ClassTree
from treelab.tree.splits import Array, Column, goes_left

MOST_LEAVES = 1000
MOST_LEVELS = 40
MOST_POINTS = 3000  # of each class


def partition(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    columns: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Picture:
    """Each leaf as a region, coloured by what it predicts, with the rows (X, y) on top.

    `columns` names the axes, across then up. Rows with a gap have no place, and are counted.
    """
    tree = cards.tree_of(model)
    if tree.n_leaves > MOST_LEAVES:
        raise ValueError(f"A partition shows up to {MOST_LEAVES:,} leaves. Prune the tree first.")
    places = _places(tree, columns)
    points = None if X is None else _points(tree, places, X)
    edges = [_edges(tree, p, None if points is None else points[k]) for k, p in enumerate(places)]
    names = ["" if place is None else words(tree.columns[place].name, 44) for place in places]
    title = "1 leaf: the root" if tree.n_leaves == 1 else f"{tree.n_leaves:,} leaves"
    ax = look.axes(ax, title, names[0], names[1], (7.4, 4.8), grid="")
    leaf = _leaf_of_each_cell(tree, places, edges)
    if isinstance(tree, ClassTree):
        colours = look.class_colours(tree.classes, tree.positive)
        fills = np.array([look.tint(colour, 0.2) for colour in colours])[tree.calls[leaf.T]]
        key = [
            Patch(
                fc=look.tint(colours[k], 0.2),
                ec=look.GREY,
                label=f"call {words(tree.classes[k], 16)}",
            )
            for k in cards.class_order(tree)[: len(look.COLOURS)]
        ]
    else:
        values = tree.values[leaf.T]
        strength = (values - values.min()) / (np.ptp(values) or 1)
        fills, key = (
            1 - (0.06 + 0.6 * strength[..., None]) * (1 - np.array(look.tint(look.GREEN, 1))),
            [],
        )
    ax.pcolormesh(*edges, fills, rasterized=True)
    ax.add_collection(LineCollection(_borders(leaf, edges), colors=look.INK, lw=1, zorder=3))
    _name_regions(ax, tree, leaf, edges)
    if points is not None:
        key += _scatter(ax, tree, points, y)
    for axis, place, cuts in zip((ax.xaxis, ax.yaxis), places, edges, strict=True):
        if place is None:
            axis.set_ticks([])
        elif levels := tree.columns[place].levels:
            turned = 90 if axis is ax.xaxis and len(levels) > 6 else 0
            axis.set_ticks(cuts[:-1] + 0.5, [words(level, 14) for level in levels], rotation=turned)
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    if key:
        look.legend(ax, "upper left", key, bbox_to_anchor=(1, 1))
    return Picture(ax)


def _places(tree: Any, columns: Sequence[str] | None) -> list[Any]:
    """The column across and the column up; None where the tree has no second column."""
    names = [column.name for column in tree.columns]
    used = np.unique(tree.column[tree.is_split]).tolist()
    if columns is None:
        spare = [place for place in range(len(names)) if place not in used]
        places = sorted((used + spare)[:2])
    else:
        if isinstance(columns, str) or len(set(columns)) != 2 or len(columns) != 2:
            raise ValueError(f"columns must be two names, across then up; got {columns!r}.")
        for name in columns:
            inputs.one_of(str(name), "Each of columns", names)
        places = [names.index(str(name)) for name in columns]
    if not set(used) <= set(places):
        raise ValueError(
            f"The tree splits on {inputs.listing(names[place] for place in used)}, but a plane "
            "has room for two columns. Fit a tree to just those two, or use plots.tree."
        )
    return [*places, None, None][:2]


def _points(tree: Any, places: list[Any], X: Any) -> Array:
    """Where each row goes: [axis, row]. A level is spread over its band."""
    names, data = encoding.given_columns(X)
    points = np.random.default_rng(0).uniform(-0.38, 0.38, (2, len(data[0])))
    names = [c.name for c in tree.columns][: len(data)] if names is None else list(map(str, names))
    for axis, place in enumerate(places):
        if place is not None:
            column: Column = tree.columns[place]
            if column.name not in names:
                raise ValueError(f"X lacks {column.name!r}. Give the columns used in fit.")
            values = encoding.encode(column, data[names.index(column.name)])
            spread = np.where(values < 0, np.nan, values + points[axis])
            points[axis] = values if column.levels is None else spread
    return np.where(np.isfinite(points), points, np.nan)


def _edges(tree: Any, place: int | None, points: Array | None) -> Array:
    """Every cut along one axis, between its two ends."""
    if place is None:
        return np.array([-0.5, 0.5])
    column = tree.columns[place]
    if column.levels is not None:
        if len(column.levels) > MOST_LEVELS:
            raise ValueError(f"{column.name!r} has over {MOST_LEVELS} levels. Use plots.tree.")
        return np.arange(len(column.levels) + 1) - 0.5
    cuts = tree.threshold[tree.is_split & (tree.column == place)]
    cuts = np.unique(cuts[np.isfinite(cuts)])
    seen = cuts if points is None else np.append(cuts, points[~np.isnan(points)])
    low, high = (seen.min(), seen.max()) if len(seen) else (0, 1)
    margin = (high - low or abs(high) or 1) * (0.5 if points is None else 0.03)
    return np.concatenate([[low - margin], cuts, [high + margin]])


def _leaf_of_each_cell(tree: Any, places: list[Any], edges: list[Array]) -> Array:
    """The leaf in each cell of the grid of cuts, found by sending its middle down the tree."""
    middles = [(cuts[:-1] + cuts[1:]) / 2 for cuts in edges]
    leaf = np.zeros([len(middle) for middle in middles], int)
    waiting = [(0, [np.arange(len(middle)) for middle in middles])]
    while waiting:
        node, cells = waiting.pop()
        if tree.is_leaf(node):
            leaf[np.ix_(*cells)] = node
            continue
        axis = places.index(tree.column[node])
        left = np.array([goes_left(tree.splits, node, x) for x in middles[axis][cells[axis]]], bool)
        for child, side in zip(tree.children(node), (left, ~left), strict=True):
            waiting.append((child, [c[side] if k == axis else c for k, c in enumerate(cells)]))
    return leaf


def _borders(leaf: Array, edges: list[Array]) -> list[Any]:
    x, y = edges
    upright = [
        [(x[i + 1], y[j]), (x[i + 1], y[j + 1])] for i, j in np.argwhere(np.diff(leaf, axis=0))
    ]
    level = [
        [(x[i], y[j + 1]), (x[i + 1], y[j + 1])] for i, j in np.argwhere(np.diff(leaf, axis=1))
    ]
    return upright + level


def _name_regions(ax: Axes, tree: Any, leaf: Array, edges: list[Array]) -> None:
    """Write its probability or value in each region that has room."""
    if tree.n_leaves > 40:
        return
    for card in cards.cards(tree, 40):
        if card.children or not (leaf == card.node).any():
            continue
        spans = []
        for axis, cuts in enumerate(edges):
            cells = np.flatnonzero((leaf == card.node).any(axis=1 - axis))
            run = max(np.split(cells, np.flatnonzero(np.diff(cells) > 1) + 1), key=len)
            spans.append(cuts[[run[0], run[-1] + 1]])
        if np.ptp(spans[0]) > 0.1 * np.ptp(edges[0]) and np.ptp(spans[1]) > 0.06 * np.ptp(edges[1]):
            ax.text(
                spans[0].mean(),
                spans[1].mean(),
                card.estimate or card.label,
                ha="center",
                va="center",
                size=look.TEXT - 1,
                color=look.INK,
                bbox={"fc": "white", "ec": "none", "alpha": 0.85, "pad": 1.5},
                zorder=4,
                clip_on=True,
                gid=f"leaf {card.node}",
            )
    if isinstance(tree, ClassTree):
        title = f"{ax.get_title('left')}, with {cards.estimate_name(tree)}"
        ax.set_title(title, loc="left", size=look.TEXT + 1, weight="bold", color=look.INK, y=1)


def _scatter(ax: Axes, tree: Any, points: Array, y: Any) -> list[Any]:
    groups = [("rows", np.ones(points.shape[1], bool), look.GREY, "o")]
    if y is not None and isinstance(tree, ClassTree):
        truth = np.asarray(y)
        if truth.shape != points.shape[1:] or not set(pd.unique(truth)) <= set(tree.classes):
            raise ValueError(f"y needs one of {inputs.listing(tree.classes)} for each row of X.")
        colours = look.class_colours(tree.classes, tree.positive)
        groups = [
            (words(tree.classes[k], 16), truth == tree.classes[k], colours[k], "o^sDv<>P"[at % 8])
            for at, k in enumerate(cards.class_order(tree))
        ]
    key, placed = [], ~np.isnan(points).any(axis=0)
    for name, rows, colour, marker in groups:
        shown = np.random.default_rng(0).permutation(np.flatnonzero(rows & placed))[:MOST_POINTS]
        if len(shown) < rows.sum():
            name += f"\n({len(shown):,} of {amount(rows.sum())})"
        size, alpha = (3, 0.35) if len(shown) > 500 else (4.5, 0.85) if len(shown) > 50 else (7, 1)
        style: look.Style = {
            "marker": marker,
            "ms": size,
            "alpha": alpha,
            "mew": 0,
            "linestyle": "none",
        }
        key += ax.plot(*points[:, shown], color=colour, label=name, gid="rows", **style)
    return key[: len(look.COLOURS)]
