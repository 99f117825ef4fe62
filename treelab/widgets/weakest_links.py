"""Cost-complexity pruning, one weakest link at a time."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import clone

from treelab import datasets, plots
from treelab.estimators.base import TreeEstimator
from treelab.estimators.classifier import TreeClassifier
from treelab.estimators.cross_validation import chosen_row
from treelab.explain import Working
from treelab.explain.markup import number, ratio, rounded
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.plots import cards, look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene
from treelab.widgets.explorer import Explorer

TREE = (0, 0, 630, 500)


def pruning(
    X: Any = None,
    y: Any = None,
    *,
    model: Any = None,
    costs: Costs | None = None,
    positive: Label | None = None,
) -> Explorer:
    """Cut the weakest links in turn, against training and cross-validated cost.

    With data, a copy of `model` (by default a classifier of depth 4) is grown and cross-validated.
    Without, `model` may be a fitted classifier or regressor, or a `tree_from_counts`.
    """
    if model is None:
        rows = data.two_classes(X, y, lambda: datasets.claims(2000), costs, positive)
        smallest = rows.smallest_leaf
        model = TreeClassifier(costs=rows.costs, max_depth=4, min_samples_leaf=smallest, cp="min")
        model.fit(rows.X, rows.y)
    elif costs is not None or positive is not None:
        raise ValueError("With model=, put the costs in the model itself.")
    elif X is not None or (isinstance(model, TreeEstimator) and not hasattr(model, "tree_")):
        if not isinstance(model, TreeEstimator):
            raise ValueError("With data, model must be a TreeClassifier or a TreeRegressor.")
        model = clone(model).set_params(cp="min").fit(*data.table(X, y, datasets.claims))
    if isinstance(model, TreeEstimator):
        whole = model.prune(None)
        return PruningExplorer(whole.tree_.unpruned(), whole.cp_table_)
    tree = cards.tree_of(model).unpruned()
    return PruningExplorer(tree, pd.DataFrame(tree.pruning_path()._asdict()))


class PruningExplorer(Explorer):
    """Step 0 is the largest subtree worth keeping, and the last step is the root."""

    title = "Pruning"

    def __init__(self, tree: Any, table: pd.DataFrame) -> None:
        self.tree, self.table, self.last = tree, table, len(table) - 1
        row = {
            "step": controls.count("Pruning step", 0, self.last),
            "back": controls.button("Back", lambda: self._go(self.values["step"] - 1)),
            "cut": controls.button(
                "Cut the weakest link", lambda: self._go(self.values["step"] + 1)
            ),
        }
        if "xerror" in table:
            row["min"] = controls.button("Minimum", lambda: self._choose("min"))
            row["1se"] = controls.button("1-SE rule", lambda: self._choose("1se"))
        super().__init__(row)

    def _go(self, step: int) -> None:
        self.controls["step"].value = step  # the slider stops it at either end

    def _choose(self, rule: str) -> None:
        xerror, xstd = self.table.xerror.to_numpy(), self.table.xstd.to_numpy()
        self._go(self.last - chosen_row(xerror, xstd, rule))

    def _scene(self, step: int) -> Scene:
        row = self.table.iloc[self.last - step]
        tree = self.tree.prune(float(row.cp))
        headline = f"**{parts.leaves(tree.n_leaves)}:** training cost {rounded(row.rel_error)}"
        height = row.get("xerror", row.rel_error)
        if "xerror" in row and np.isfinite(row.xerror + row.xstd):
            headline += f", cross-validated {rounded(row.xerror)} ± {rounded(row.xstd)}"
        weakest = _weakest(tree)
        # A link inside a branch that there is no room to open is marked on that branch.
        drawn = {card.node for card in cards.cards(tree, parts.room_for_leaves(TREE))}
        lit = [max(drawn.intersection(tree.path(node))) for node in weakest]

        def curve(ax: Axes) -> None:
            plots.pruning_curve(self.table, ax=ax)
            ax.set_ylabel("Relative cost")
            if self.table.n_splits.max() >= 99:  # 50, 100 and 200 would run together
                ax.set_xticks([tick for tick in ax.get_xticks() if f"{tick:.0f}"[0] == "1"])
            low, high = ax.dataLim.intervaly
            span = high - low or 1
            ax.set_ylim(low - 0.08 * span, high + 0.5 * span)  # with room for the legend
            for line in ax.lines:
                line.set_label(str(line.get_label()).split(",")[0].split(":")[0])
                if line.get_gid() == "minimum":  # the solid dot is the tree on the screen
                    line.set(mfc="none", mec=look.INK, mew=1.8, ms=16)
            style: dict[str, Any] = {"handlelength": 1.2, "columnspacing": 0.6, "borderaxespad": 0}
            look.legend(ax, "upper right", ncols=2, markerscale=0.6, **style)

        mark = (tree.n_leaves, height) if np.isfinite(height) else None
        return Scene(
            f"{headline}, relative to the root.",
            [
                parts.tree(tree, TREE, highlight=lit, numbers=True),
                Panel("Pruning curve", (630, 0, 330, 270), curve, "fixed", mark),
            ],
            [Note((630, 270, 330, 230), _working(tree, weakest, lit))],
        )


def _weakest(tree: Any) -> list[int]:
    """The tops of the branches that go next. Links of equal strength go together."""
    alpha = tree.links.alpha
    inner = [node for node in tree.nodes() if not tree.is_leaf(node)]
    least = min(alpha[inner], default=0)
    return [n for n in inner if alpha[n] == least and (not n or alpha[tree.parent[n]] != least)]


def _working(tree: Any, weakest: list[int], lit: list[int]) -> Working:
    root = tree.avoidable_risk[0]
    if not weakest:
        return Working("Nothing is left to cut", [("The root", f"risk ${number(root)}$")])
    node, *tied = weakest
    why = tree.why_pruned(node)
    leaf, branch, saving = (step.body for step in why.steps[:3])
    steps = [
        ("As a leaf", leaf),
        ("As a branch", branch),
        ("Saving per leaf", saving),
        ("It goes at", f"cp $= {ratio(why.value, root)} = {rounded(why.value / root)}$"),
    ]
    if tied:
        steps.append(("Tied", f"{len(tied)} more will go with it."))
    where = f", in #{lit[0]}" * (lit[0] != node)
    return Working(f"Weakest link: node {node}{where}", steps)
