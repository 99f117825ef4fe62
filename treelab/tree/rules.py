"""Write a tree's tests so that following them by hand gives the tree's own answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from treelab.tree.base import Tree

DEEPEST_INDENT = 40


class Text(str):
    """Text that shows its lines, not its quotes, as the last value of a notebook cell."""

    def __repr__(self) -> str:
        return str(self)


def rules(tree: Tree) -> Text:
    """One line for each node, indented under its parent."""
    lines = []
    for node in tree.nodes():
        depth = tree.depth[node]
        indent = "  " * min(depth, DEEPEST_INDENT)
        under = f" under {tree.parent[node]}" if depth > DEEPEST_INDENT else ""
        lines.append(f"{indent}[{node}{under}] {condition(tree, node)}: {tree.summary(node)}")
    if tree.n_leaves == 1:
        lines.append("The tree is only a root; why_root() says why.")
    elif tree.search is not None:
        lines.append(
            "A gap or a new level that no rule covers takes the larger branch (else the first)."
        )
    return Text("\n".join(lines))


def condition(tree: Tree, node: int, short: bool = False) -> str:
    """The test that a row passed to come from the parent to `node`."""
    if node == 0:
        return "all rows"
    parent, is_left = side(tree, node)
    splits, column = tree.grown, tree.columns[tree.column[parent]]
    threshold, takes_missing = splits.threshold[parent], splits.missing_left[parent] == is_left
    if column.is_unordered:
        test = _level_test(tree, parent, is_left)
    elif threshold == np.inf:
        test = None
    elif column.levels is not None:
        test = f"{'<=' if is_left else '>'} {_spelled(column.levels[int(np.ceil(threshold)) - 1])}"
    else:
        test = f"{'<' if is_left else '>='} {_cut(threshold, short)}"
    if test is None:
        return f"{column.name} is {'missing' if takes_missing else 'not missing'}"
    is_larger = _is_larger(tree, parent, is_left)
    if takes_missing and tree.search is not None and (column.has_gaps or not is_larger):
        test += " or missing"
    return f"{column.name} {test}"


def side(tree: Tree, node: int) -> tuple[int, bool]:
    """The parent of `node`, and whether `node` is its left child."""
    parent = int(tree.parent[node])
    return parent, bool(tree.grown.left[parent] == node)


def levels_sent(tree: Tree, parent: int, left: bool) -> list[Any]:
    """The levels that `parent` met in training and sends to one side."""
    splits, levels = tree.grown, tree.columns[tree.column[parent]].levels or ()
    met = slice(splits.level_start[parent], splits.level_start[parent + 1])
    return [levels[code] for code in splits.levels[met][splits.level_left[met] == left]]


def _is_larger(tree: Tree, parent: int, is_left: bool) -> bool:
    left, right = tree.rows[tree.grown.left[parent] :][:2]
    return (left >= right) == is_left


def _level_test(tree: Tree, parent: int, is_left: bool) -> str | None:
    """Name the smaller side's levels, since the larger side also takes any new ones."""
    takes_unseen = bool(tree.grown.unseen_left[parent])
    named = [_spelled(level) for level in levels_sent(tree, parent, not takes_unseen)]
    if not named:
        return None
    column = tree.columns[tree.column[parent]]
    if is_left == takes_unseen and tree.search is not None and len(column.levels or ()) == 2:
        # "= yes" reads better than "!= no". A third level would be reported when it came.
        others = levels_sent(tree, parent, is_left)
        if len(others) == 1 and _is_larger(tree, parent, is_left):
            return f"= {_spelled(others[0])}"
    if len(named) == 1:
        return f"{'!=' if is_left == takes_unseen else '='} {named[0]}"
    return f"{'not in' if is_left == takes_unseen else 'in'} {{{', '.join(named)}}}"


def _spelled(level: Any) -> str:
    word = str(level)
    is_plain = word.strip() == word != "" and word.isprintable() and not set(word) & set(",{}")
    return word if is_plain and word != "missing" else repr(word)


def _cut(threshold: float, short: bool) -> str:
    exact = repr(float(threshold)).removesuffix(".0")
    return f"~{threshold:.7g}" if short and len(exact) > 11 else exact
