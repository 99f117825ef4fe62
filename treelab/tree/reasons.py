"""A tree's account of itself: its splits, its routing and its pruning."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from treelab.explain import Working
from treelab.explain.markup import number, ratio, rounded, text
from treelab.formulas import TOLERANCE
from treelab.tree import rules
from treelab.tree.splits import LEAF

if TYPE_CHECKING:
    from treelab.tree.base import Tree


def why_split(tree: Tree, node: int) -> Working:
    """The gain of the split at `node` and of the runner-up, or what stopped growth there."""
    left = tree.grown.left[node]
    if left == LEAF:
        return Working(f"Why node {node} is not split", [("Reason", _why_stopped(tree, node))])
    working = tree.split_working(node)
    sides = " against ".join(text(tree.condition(child, short=True)) for child in (left, left + 1))
    steps = [("Split", sides), *(step for step in working.steps if step.name != "Check")]
    if tree.search is not None:
        steps.append(("Runner-up", _runner_up(tree, node, float(working.value))))
    if tree.is_leaf(node):
        steps.append(("Afterwards", f"This split was pruned; `why_pruned({node})` says why."))
    return Working(f"Why node {node} has this split", steps, working.value)


def why_row(tree: Tree, record: Mapping[str, Any]) -> Working:
    """Each test that a record met on its way down."""
    leaf = tree.route(record)
    steps = []
    for node in tree.path(leaf)[1:]:
        parent = int(tree.parent[node])
        column = tree.columns[tree.column[parent]]
        value = record[column.name]
        met = rules.levels_sent(tree, parent, True) + rules.levels_sent(tree, parent, False)
        if value is None or value != value:
            found = "missing, so it takes the side for missing values"
        elif column.is_unordered and not column.pooled and value not in met:
            found = f"{text(value)}, a level new to this node, so it joins the levels not named"
        elif column.levels is not None and np.isnan(column.codes([value])[0]):
            found = f"{text(value)}, which is not in the order, so it counts as missing"
        else:
            found = f"{text(value)}, so"
        goes = f"{text(tree.condition(node))}. Go to node {node}."
        joint = " " if found.endswith("so") else ": "
        steps.append((f"Node {parent}", f"{text(column.name)} is {found}{joint}{goes}"))
    steps += [
        (f"Leaf {leaf}, {name[0].lower()}{name[1:]}", body)
        for name, body in tree.why_label(leaf).steps
        if name not in ("Formula", "Check")
    ]
    return Working(f"Why this row ends in node {leaf}", steps, leaf)


def why_pruned(tree: Tree, node: int) -> Working:
    """What the branch at `node` saves for each split, against the penalty."""
    if tree.grown.left[node] == LEAF:
        reason = "It was never split. " + _why_stopped(tree, node)
        return Working(f"Node {node} was not pruned", [("Reason", reason)])
    top = next((above for above in tree.path(node) if tree.is_leaf(above)), node)
    pruned = tree.pruned
    links, risk = (pruned.links, pruned.risk) if pruned else (tree.links, tree.avoidable_risk)
    saved, n_splits = links.saved[top], links.n_splits[top]
    strength = saved / n_splits
    name = "loss on the validation rows" if pruned and pruned.on_validation else "risk"
    steps = [("Ancestor", f"It went with the whole branch at node {top}.")] if top != node else []
    steps += [
        (f"Node {top} as a leaf", f"{name} ${number(risk[top])}$"),
        (
            "The strongest version of its branch",
            f"{name} ${number(risk[top] - saved)}$, with {n_splits + 1} leaves",
        ),
        (
            "Saving for each extra leaf",
            rf"$g = \frac{{{number(risk[top])} - {number(risk[top] - saved)}}}"
            rf"{{{n_splits + 1} - 1}} = {number(strength)}$",
        ),
        ("Conclusion", _verdict(tree, top, links.alpha[top], risk[0])),
    ]
    title = f"Why node {node} {'was pruned' if tree.is_leaf(node) else 'keeps its branch'}"
    return Working(title, steps, float(strength))


def why_root(tree: Tree) -> Working:
    """Why no split was made or none was kept, and what would change that."""
    title = "Why the tree is only a root"
    if tree.n_leaves > 1:
        return Working("The tree is more than a root", [("Size", f"{tree.n_leaves} leaves.")])
    if tree.grown.left[0] == LEAF or tree.pruned is None:
        return Working(title, [("Reason", _why_stopped(tree, 0))])
    working, pruned = tree.split_working(0), tree.pruned
    saved = pruned.risk[0] - pruned.risk[1] - pruned.risk[2]
    saved = saved if abs(saved) > TOLERANCE * pruned.risk[0] else 0
    if pruned.on_validation:
        cure = "More validation rows, or costs or priors that give the rare class more say."
    elif pruned.links.alpha[0] > 0:
        cure = f"A cp below {rounded(pruned.links.alpha[0] / pruned.risk[0])} keeps a branch."
    else:
        cure = (
            "No leaf predicts better than the root, so no cp keeps a branch. Costs, priors or "
            "class weights that favour the rare class can change a leaf's label; "
            "`cp=None` keeps the splits for their probabilities."
        )
    found = f"{text(tree.condition(1, short=True))}. {working.title}: {rounded(working.value)}."
    steps = [
        ("Best split", f"{found} Fall in risk: ${number(saved)}$. Pruning looks only at the risk."),
        *why_pruned(tree, 0).steps,
        ("What would change that", cure),
    ]
    return Working(title, steps)


def _verdict(tree: Tree, node: int, falls_at: float, root_risk: float) -> str:
    pruned = tree.pruned
    if pruned and pruned.on_validation:
        if tree.is_leaf(node):
            return "The branch does no better than a leaf on the validation rows, so it goes."
        return "The branch does better than a leaf on the validation rows, so it stays."

    def penalty(alpha: float) -> str:
        cp = rounded(alpha / root_risk) if root_risk else "0"
        return rf"$\alpha = {number(alpha)}$ (cp $= {ratio(alpha, root_risk)} = {cp}$)"

    if pruned and tree.is_leaf(node):
        return f"That is no more than the penalty for a leaf, {penalty(pruned.alpha)}, so it goes."
    return f"The branch stays, alone or with those above it, until {penalty(falls_at)}."


def _runner_up(tree: Tree, node: int, gain: float) -> str:
    search = tree.search
    if search is None or search.rival_column[node] < 0:
        return "No other column has a cut that gains anything."
    column, cut = tree.columns[search.rival_column[node]], search.rival_midpoint[node]
    where = f"at {cut:.6g}" if column.levels is None and np.isfinite(cut) else "at its best"
    share = search.rival_gain[node] / search.gain[node]
    line = f"{text(column.name)}, cut {where}, gains {rounded(share * gain)}."
    return line + (" That is a tie, which the earlier column wins." if share > 1 - 1e-9 else "")


def _why_stopped(tree: Tree, node: int) -> str:
    search = tree.search
    if search is None:
        return "It was typed in as a leaf."
    limits, rows = search.limits, tree.rows[node]
    if not search.mass[node]:
        return "It is pure: its rows do not differ in any way that costs anything."
    if limits.max_depth is not None and tree.depth[node] >= limits.max_depth:
        return f"It is at `max_depth={limits.max_depth}`. A larger depth lets it grow."
    if search.gain[node] > 0:
        return (
            f"Its best cut gains {rounded(search.gain[node])}, below "
            f"`min_gain={limits.min_gain}`. A lower minimum lets it grow."
        )
    for name, needed in [
        ("min_samples_split", limits.min_samples_split),
        ("min_samples_leaf", 2 * limits.min_samples_leaf),
    ]:
        if rows < needed:
            return f"It has {rows} rows, and `{name}` asks for {needed}. Lower that to let it grow."
    legal = f" that leaves {limits.min_samples_leaf} rows a side" * (limits.min_samples_leaf > 1)
    if tree.criterion == "cost":
        return (
            f"No single cut{legal} changes a label, so none lowers the cost. "
            'With `criterion="gini"` the tree can pass through such a cut to better ones.'
        )
    return f"No single cut{legal} gains anything. Only another predictor would change that."
