"""Grow a tree by hand, then compare it with the greedy one."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from treelab import datasets, evaluation, explain
from treelab.estimators.classifier import TreeClassifier
from treelab.evaluation import Confusion
from treelab.explain import Working
from treelab.explain.markup import number, rounded, text
from treelab.hand import impurity
from treelab.hand.costs import Costs
from treelab.hand.inputs import Label
from treelab.plots import look
from treelab.widgets import controls, data, parts
from treelab.widgets.board import Note, Panel, Scene, table
from treelab.widgets.draft import Cut, Draft, Path, path_to
from treelab.widgets.explorer import Explorer

MOST_LEAVES = 12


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
            "node": controls.choice("Leaf", {"#0 all rows": 0}, 0, 1.3),
            "column": controls.choice("Column", dict(zip(names, names, strict=True)), names[0]),
            "cut": controls.Steps("Cut", 1.6),
        }
        self._follow("column")
        views = {"My next cut": False, "The greedy tree": True}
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
            self.controls["cut"].offer([self._brief(cut) for cut in self.offered])

    def _brief(self, cut: Cut) -> str:
        if cut.below is not None:
            return f"< {cut.below:.10g}"
        return f"{len(cut.levels)} level{'s' * (len(cut.levels) > 1)} left"

    def _test(self, cut: Cut) -> str:
        column = self.draft.columns[cut.column]
        if cut.below is not None:
            return f"{column.name} {self._brief(cut)}"
        names = [str((column.levels or ())[code]) for code in cut.levels]
        return f"{column.name} in {{{', '.join(names[:4])}{', ...' * (len(names) > 4)}}}"

    def _scene(self, node: int, column: str, cut: int, compare: bool) -> Scene:
        self.buttons["split"].disabled = not self._can_split()
        if compare:
            return self._comparison()
        mine = parts.tree(
            self.tree, (0, 0, 560, 500), (str(self.draft.cuts), node), highlight=node, numbers=True
        )
        if not self._can_split():
            why = f"{text(column)} does not vary in leaf {node}. Try another column or leaf."
            why = f"{MOST_LEAVES} leaves are the limit. Undo, or compare." if self.offered else why
            return Scene(f"**No cut:** {why}", [mine])
        chosen, children = list(self.offered.items())[cut]
        gain = explain.gain(children)
        steps = parts.without(gain, "Formula", "Conclusion", "Check")
        key, mark = (str(self.draft.cuts), node, column), (cut, self.gains[cut])
        return Scene(
            f"Splitting leaf {node} at {text(self._test(chosen))} would gain "
            f"**{rounded(gain.value)}**.",
            [mine, Panel("Gain", (560, 0, 400, 190), self._gains, key, mark, (74, 30, 24, 26))],
            [Note((560, 190, 400, 310), Working(gain.title, steps))],
        )

    def _gains(self, ax: Axes) -> None:
        look.axes(ax, f"Gain at each cut of {look.words(self.values['column'], 15)}", "", "Gain")
        ax.plot(self.gains, marker="o", ms=4, **look.line(0))
        cuts = list(self.offered)
        ticks = np.unique(np.linspace(0, len(cuts) - 1, 4).round().astype(int))
        places = [len(cuts[k].levels) or cuts[k].below for k in ticks]
        ax.set_xticks(ticks, [look.amount(place, 4) for place in places])
        ax.set_ylim(0, 1.1 * max(self.gains) or 0.01)

    def _comparison(self) -> Scene:
        train, test = self.draft.train, self.draft.test
        depth = max(1, int(self.tree.depth.max()))
        model = TreeClassifier(max_depth=depth).fit(train.X, train.y).relabel(train.costs)
        theirs = evaluation.confusion(test.y, model.predict(test.X), positive=test.classes[1])
        ours = self.draft.held_out(self.tree)
        headings = ["Tree", "Leaves", "Gini gain in all", "Training cost", "Held-out cost"]
        lines = [self._line("Yours", self.tree, ours), self._line("Greedy", model.tree_, theirs)]
        return Scene(
            f"**Held-out cost: yours {number(ours.cost(test.costs))}, greedy "
            f"{number(theirs.cost(test.costs))}.** Yours is on the left; the greedy tree of "
            f"depth {depth} is on the right.",
            [parts.tree(self.tree, (0, 0, 480, 390)), parts.tree(model.tree_, (480, 0, 480, 390))],
            [Note((0, 390, 960, 110), table(headings, *lines))],
        )

    def _line(self, name: str, tree: Any, matrix: Confusion) -> list[str]:
        leaves = tree.leaves()
        gain = impurity.gain(tree.counts[leaves].tolist()) if leaves[1:] else 0
        cost = parts.total_cost(matrix, self.draft.test.costs)
        return [name, str(len(leaves)), rounded(gain), number(tree.risk[leaves].sum()), cost]
