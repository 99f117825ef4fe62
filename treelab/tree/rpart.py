"""Print a tree and its cp table in R's layout, which is what exam papers show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from treelab.tree import rules
from treelab.tree.splits import Array

if TYPE_CHECKING:
    from treelab.tree.base import Tree

DEEPEST = 1000  # node numbers double at each level, so by here they fill several lines
HEADINGS = {"squared_error": "Regression tree:", "poisson": "Rates regression tree:"}
CP_COLUMNS = {"cp": "CP", "n_splits": "nsplit", "rel_error": "rel error"}


class Frame(NamedTuple):
    """What R prints about each node's prediction."""

    header: str
    yval: list[str] | Array
    yprob: Array | None


def numbered(tree: Tree) -> dict[int, int]:
    """{node: R's number for it}, in R's order: node i has children 2i and 2i + 1."""
    numbers, waiting = {}, [(0, 1)]
    while waiting:
        node, number = waiting.pop()
        numbers[node] = number
        if children := tree.children(node):
            first, second = sorted(children, key=tree.mean_response.__getitem__)
            waiting += [(second, 2 * number + 1), (first, 2 * number)]
    return numbers


def print_tree(tree: Tree, digits: int = 7) -> rules.Text:
    """The text of `print(fit)`."""
    numbers = numbered(tree)
    nodes = list(numbers)
    if tree.depth[nodes].max() > DEEPEST:
        raise ValueError(f"R's layout cannot show a tree over {DEEPEST} levels deep. Use rules().")
    frame = tree.rpart_frame(nodes)
    risks = r_format(_signif(tree.risk[nodes], digits))
    if frame.yprob is None:
        yvals = r_format(_signif(frame.yval, digits))
    else:
        n_classes = frame.yprob.shape[1]
        if n_classes < 5:
            shown = r_format(frame.yprob.ravel(), digits, least_decimals=digits)
        else:
            shown = [f"{chance:.2g}" for chance in frame.yprob.ravel()]
        yvals = [
            f"{label} ({' '.join(shown[row * n_classes : (row + 1) * n_classes])})"
            for row, label in enumerate(frame.yval)
        ]
    width = len(str(max(numbers.values())))
    lines = [f"n= {tree.rows[0]} ", "", f"node), split, n, {frame.header}"]
    lines += ["      * denotes terminal node", ""]
    for node, risk, yval in zip(nodes, risks, yvals, strict=True):
        start = f"{'  ' * tree.depth[node]}{numbers[node]:>{width}}) {_test(tree, node, digits)}"
        lines.append(
            f"{start} {tree.rows[node]} {risk} {yval} {'*' if tree.is_leaf(node) else ' '}"
        )
    return rules.Text("\n".join(lines))


def print_cp(tree: Tree, table: Mapping[str, Any], digits: int = 5) -> rules.Text:
    """The text of `printcp(fit)`, less the R call. `table` holds the cp table's columns."""
    used = sorted({tree.columns[place].name for place in tree.column[tree.is_split]}, key=str.lower)
    risk, rows = tree.avoidable_risk[0], tree.rows[0]
    total, mean = (r_format([value], digits)[0] for value in (risk, risk / rows))
    lines = ["", HEADINGS.get(tree.criterion, "Classification tree:")]
    lines += ["Variables actually used in tree construction:", *_vector(used), ""]
    lines += [f"Root node error: {total}/{rows} = {mean}", "", f"n= {rows} ", ""]
    columns = [[CP_COLUMNS.get(name, name), *r_format(table[name], digits)] for name in table]
    names = ["", *map(str, range(1, len(columns[0])))]
    columns = [[cell.rjust(max(map(len, column[:2]))) for cell in column] for column in columns]
    for name, *cells in zip(names, *columns, strict=True):
        lines.append(" ".join([name.ljust(len(names[-1])), *cells]))
    return rules.Text("\n".join(lines))


def r_format(values: Iterable[float], digits: int = 7, least_decimals: int = 0) -> list[str]:
    """R's `format`: one width, and enough decimals to show each value to `digits` digits.

    >>> r_format([1000, 4.1666667, 0])
    ['1000.000000', '   4.166667', '   0.000000']
    """
    values = list(values)
    decimals = mantissa = 0
    for value in filter(np.isfinite, values):
        figures, _, power = f"{abs(value):.{digits - 1}e}".partition("e")
        needed = len(figures.rstrip("0")) - 2 if digits > 1 else 0
        decimals, mantissa = max(decimals, needed - int(power)), max(mantissa, needed)
    shown = [f"{value:.{mantissa}e}" for value in values]
    if max(len(f"{value:.{decimals}f}") for value in values) <= max(map(len, shown)):
        shown = [f"{value:.{max(decimals, least_decimals)}f}" for value in values]
    width = max(map(len, shown))
    return [cell.replace("inf", "Inf").rjust(width) for cell in shown]


def _signif(values: Any, digits: int) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values]


def _vector(words: list[str]) -> list[str]:
    """R's printing of an unquoted character vector, 80 columns wide."""
    if not words:
        return ["character(0)"]
    width, margin = max(map(len, words)), len(f"[{len(words)}]")
    across = max((80 - margin) // (width + 1), 1)
    return [
        " ".join([f"[{at + 1}]".rjust(margin), *(w.ljust(width) for w in words[at : at + across])])
        for at in range(0, len(words), across)
    ]


def _test(tree: Tree, node: int, digits: int) -> str:
    if node == 0:
        return "root"
    parent, is_left = rules.side(tree, node)
    column, threshold = tree.columns[tree.column[parent]], tree.threshold[parent]
    # R has no such notation, since it places missing values by surrogate splits.
    gaps = ["<NA>"] if column.has_gaps and tree.grown.missing_left[parent] == is_left else []
    if column.is_unordered:
        levels = rules.levels_sent(tree, parent, is_left)
        if not levels and not gaps:  # a typed test names only the levels that pass it
            return f"{column.name}!={','.join(rules.levels_sent(tree, parent, True))}"
    elif threshold == np.inf:
        return f"{column.name}{'!=' if is_left else '='}<NA>"
    elif column.levels is not None:
        levels = [name for code, name in enumerate(column.levels) if (code < threshold) == is_left]
    else:
        cut = threshold if tree.search is None else tree.search.midpoint[parent]
        return ",".join([f"{column.name}{'< ' if is_left else '>='}{cut:.{digits}g}", *gaps])
    return f"{column.name}={','.join([*map(str, levels), *gaps])}"
