"""Grow a tree by hand, then compare it with the greedy one."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import datasets, evaluation, explain
from treelab.explain import Working
from treelab.explain.markup import factor, number, rounded, text
from treelab.hand import impurity
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene
from treelab.widgets.draft import Cut, Draft, Path, path_to
from treelab.widgets.explorer import Explorer

MOST_LEAVES = 8  # more would be too small to read


def grow(
    X: Any = None, y: Any = None, *, costs: Costs | None = None, positive: Label | None = None
) -> Explorer:
    """Pick a leaf, a column and a cut; split or undo; then compare with the greedy tree.

    Gains are in Gini impurity, and the costs label the leaves. A third of the rows are held out.
    """
    rows = data.two_classes(X, y, lambda: datasets.claims(3000), costs, positive)
    return GrowExplorer(Draft(rows))


class GrowExplorer(Explorer):
    """`tree` is the student's tree so far."""

    title = "Grow-it-yourself"

    def __init__(self, draft: Draft) -> None:
        self.draft, self.tree = draft, draft.tree()
        names = [column.name for column in draft.columns]
        self.controls = {
            "node": controls.menu("Leaf", {"#0 all rows": 0}, 1.5),
            "column": controls.menu("Column", dict(zip(names, names, strict=True))),
            "cut": controls.count("Cut", 0, 0, width=1.3),
        }
        self.controls["cut"].readout = False  # its label names the cut instead
        self._follow("column")
        views = {"Next cut": False, "Greedy tree": True}
        actions = {
            "split": controls.button("Split", self.split),
            "undo": controls.button("Undo", self.undo),
            "compare": controls.choice("Show", views, False),
        }
        super().__init__(self.controls | actions)

    def split(self) -> "GrowExplorer":
        """Make the cut that the controls show, if there is one."""
        with self._changing():
            if self._can_split():
                path = self._path()
                self.draft.cuts[path] = list(self.offered)[self.values["cut"]]
                self._regrow((*path, True))
        return self

    def undo(self) -> "GrowExplorer":
        """Take back the last split, and return the controls to it."""
        with self._changing():
            if self.draft.cuts:
                path, cut = self.draft.cuts.popitem()
                self.controls["column"].index = cut.column
                self._regrow(path)
                self.controls["cut"].value = list(self.offered).index(cut)
        return self

    def _can_split(self) -> bool:
        return bool(self.offered) and self.tree.n_leaves < MOST_LEAVES

    def _path(self) -> Path:
        return path_to(self.tree, self.controls["node"].value)

    def _regrow(self, select: Path) -> None:
        self.tree = tree = self.draft.tree()
        menu = self.controls["node"]
        with menu.hold_sync():
            menu.options = [(f"#{leaf} {tree.condition(leaf)}", leaf) for leaf in tree.leaves()]
            menu.value = next(leaf for leaf in tree.leaves() if path_to(tree, leaf) == select)
        self._follow("node")

    def _follow(self, moved: str) -> None:
        if moved in ("node", "column"):
            self.offered = self.draft.candidates(self._path(), self.controls["column"].index)
            self.gains = [float(impurity.gain(children)) for children in self.offered.values()]
            slider = self.controls["cut"]
            with slider.hold_sync():
                slider.max, slider.disabled = max(0, len(self.offered) - 1), len(self.offered) < 2
                slider.value = slider.max // 2

    def _brief(self, cut: Cut) -> str:
        if cut.below is not None:
            return f"< {cut.below:.10g}"
        return f"after level {len(cut.levels)}"

    def _test(self, cut: Cut) -> str:
        column = self.draft.columns[cut.column]
        if cut.below is not None:
            return f"{column.name} {self._brief(cut)}"
        names = [str((column.levels or ())[code]) for code in cut.levels]
        return f"{column.name} in {{{', '.join(names[:4])}{', ...' * (len(names) > 4)}}}"

    def _scene(self, node: int, column: str, cut: int, compare: bool) -> Scene:
        cuts = list(self.offered)
        self.controls["cut"].description = f"Cut {self._brief(cuts[cut])}" if cuts else "Cut"
        if compare:
            return self._comparison()
        mine = parts.tree(
            self.tree,
            (0, 0, 590, 330),
            (str(self.draft.cuts), node),
            highlight=node,
            numbers=True,
            max_leaves=MOST_LEAVES,
        )
        if not self._can_split():
            why = f"{text(column)} does not vary in leaf {node}. Try another column or leaf."
            why = f"{MOST_LEAVES} leaves are the limit. Undo, or compare." if self.offered else why
            return Scene(f"**No cut:** {why}", [mine])
        gain = explain.gain(self.offered[cuts[cut]])
        steps = parts.without(gain, "Formula", "Conclusion", "Check")
        key, mark = (str(self.draft.cuts), node, column), (cut, self.gains[cut])
        return Scene(
            f"Splitting leaf {node} at {text(self._test(cuts[cut]))} would gain "
            f"**{rounded(gain.value)}**.",
            [mine, Panel("Gain", (0, 330, 590, 170), self._gains, key, mark, (92, 30, 40, 26))],
            [Note((590, 0, 370, 500), Working(gain.title, steps))],
        )

    def _gains(self, ax: Axes) -> None:
        look.axes(ax, f"Gain at each cut of {look.words(self.values['column'], 30)}", "", "Gain")
        ax.plot(self.gains, marker="o", ms=4, **look.line(0))
        cuts, levels = list(self.offered), self.draft.columns[self.controls["column"].index].levels
        ticks = np.unique(np.linspace(0, len(cuts) - 1, 5).round().astype(int))
        names = [
            f"+ {look.words(levels[cut.levels[-1]], 10)}" if levels else look.amount(cut.below, 4)
            for cut in (cuts[k] for k in ticks)
        ]
        ax.set_xticks(ticks, names)
        ax.set_ylim(0, 1.1 * max(self.gains) or 0.01)

    def _comparison(self) -> Scene:
        test = self.draft.test
        model = self.draft.train.greedy(max(2, self.tree.n_leaves)).relabel(test.costs)
        theirs = evaluation.confusion(test.y, model.predict(test.X), positive=test.classes[1])
        ours = self.draft.held_out(self.tree)
        both = [("Your tree", self.tree, ours), ("The greedy tree", model.tree_, theirs)]
        panels, notes = [], []
        for top, (name, tree, matrix) in zip((0, 250), both, strict=True):
            leaves = tree.leaves()
            gain = impurity.gain(tree.counts[leaves].tolist()) if leaves[1:] else 0
            risks = " + ".join(map(factor, tree.risk[leaves]))
            total = f" = {number(tree.risk[leaves].sum())}" * bool(leaves[1:])
            steps = [
                ("Gini gain, root to leaves", f"${rounded(gain)}$"),
                ("Training cost, leaf by leaf", f"${risks}{total}$"),
                ("Held-out cost", parts.total_cost(matrix, test.costs)),
            ]
            panels.append(parts.tree(tree, (0, top, 620, 250), max_leaves=MOST_LEAVES))
            notes.append(Note((620, top, 340, 250), Working(name, steps)))
        return Scene(
            f"**Held-out cost: yours {number(ours.cost(test.costs))}, greedy "
            f"{number(theirs.cost(test.costs))}.** The greedy tree made the best "
            "next split each time.",
            panels,
            notes,
        )
