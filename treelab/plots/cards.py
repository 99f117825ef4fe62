"""What a picture says about each node of a tree, and which nodes it has room for."""

import heapq
from typing import Any, NamedTuple

import numpy as np

from treelab.explain.markup import decimals
from treelab.plots import look
from treelab.plots.look import amount, words
from treelab.tree.base import Tree
from treelab.tree.classification import ClassTree

MOST_COUNTS = 4  # classes whose counts fit in a node; beyond that, the bar shows them


class Card(NamedTuple):
    """One node, ready to draw."""

    node: int
    depth: int
    children: tuple[int, ...]  # those that are drawn
    hidden: int  # leaves below this node, if its children are not drawn
    column: str
    test: str
    label: str
    counts: str
    estimate: str
    mass: str  # empty unless weights or priors make it differ from the counts
    bar: list[tuple[float, str]]  # widths, as shares of the bar, with their colours
    colour: str

    def condition(self, width: int, lines: int) -> str:
        """The test that leads here. A long name is cut first, so that the sign always shows."""
        room = width * lines
        name = look.cut(self.column, max(room * 5 // 6 - len(self.test), room // 5))
        return words(name + self.test, width, lines)


def tree_of(model: Any) -> Any:
    """The tree in a fitted model, or the tree itself."""
    tree = getattr(model, "tree_", model)
    if not isinstance(tree, Tree):
        raise ValueError(
            f"This needs a fitted treelab model or a tree_from_counts; got {type(model).__name__}. "
            "If it is a treelab model, call fit first."
        )
    return tree


def cards(tree: Any, max_leaves: int) -> list[Card]:
    """The nodes in reading order. Past `max_leaves`, the branches with fewest rows stay shut."""
    opened: set[int] = set()
    waiting = [(0, 0)]
    while waiting and len(opened) < max_leaves - 1:
        _, node = heapq.heappop(waiting)
        if not tree.is_leaf(node):
            opened.add(node)
            for child in tree.children(node):
                heapq.heappush(waiting, (-tree.rows[child], int(child)))
    order, stack = [], [0]
    while stack:
        order.append(node := stack.pop())
        stack += [int(child) for child in tree.children(node)][::-1] if node in opened else []
    describe = _classes if isinstance(tree, ClassTree) else _values
    return [
        Card(
            node,
            int(tree.depth[node]),
            tuple(map(int, tree.children(node))) if node in opened else (),
            0 if node in opened or tree.is_leaf(node) else _leaves_below(tree, node),
            *_condition(tree, node),
            *contents,
        )
        for node, contents in zip(order, describe(tree, order), strict=True)
    ]


def _condition(tree: Any, node: int) -> tuple[str, str]:
    name = tree.columns[tree.column[tree.parent[node]]].name if node else ""
    return name, tree.condition(node, short=True).removeprefix(name)


def _leaves_below(tree: Any, node: int) -> int:
    leaves, stack = 0, [node]
    while stack:
        if tree.is_leaf(node := stack.pop()):
            leaves += 1
        else:
            stack += tree.children(node)
    return leaves


def class_order(tree: Any) -> list[int]:
    """Classes as they are shown: the positive one last."""
    return sorted(range(len(tree.classes)), key=lambda k: k == tree.positive)


def shown_class(tree: Any) -> int | None:
    """The class whose probability every node gives; with more than two, each gives its label's."""
    return class_order(tree)[-1] if len(tree.classes) <= 2 else None


def estimate_name(tree: Any) -> str:
    """What to call that probability."""
    shown = shown_class(tree)
    return "p(call)" if shown is None else f"p({words(tree.classes[shown], 10)})"


def _classes(tree: Any, nodes: list[int]) -> list[tuple[Any, ...]]:
    order, shown = class_order(tree), shown_class(tree)
    colours = look.class_colours(tree.classes, tree.positive)
    weighted = not np.allclose(tree.masses[nodes], tree.counts[nodes], rtol=1e-9, atol=0)

    def listed(amounts: np.ndarray) -> str:
        parts = amounts[order] if len(order) <= MOST_COUNTS else [amounts.sum()]
        return " / ".join(map(amount, parts))

    return [
        (
            str(tree.label(node)),
            listed(tree.counts[node]),
            _probability(tree.probabilities[node][tree.calls[node] if shown is None else shown]),
            listed(tree.masses[node]) if weighted else "",
            [(tree.counts[node][k] / tree.counts[node].sum(), colours[k]) for k in order],
            colours[tree.calls[node]],
        )
        for node in nodes
    ]


def _probability(p: float) -> str:
    """Three decimals, or two figures where a rare class would round away."""
    return decimals(p, 3) if p == 0 or p >= 0.01 else f"{p:.2g}"


def _values(tree: Any, nodes: list[int]) -> list[tuple[Any, ...]]:
    values = tree.values[nodes]
    low, span = min(0, values.min()), max(0, values.max()) - min(0, values.min())
    weighted = not np.allclose(tree.weight[nodes], tree.rows[nodes], rtol=1e-9, atol=0)
    return [
        (
            amount(value, 4),
            amount(tree.rows[node]),
            "",
            amount(tree.weight[node]) if weighted else "",
            [((value - low) / span if span else 0, look.GREEN)],
            look.GREEN,
        )
        for node, value in zip(nodes, values, strict=True)
    ]
