"""Small random trees to ask about. numpy is loaded only when one is drawn."""

from random import Random
from typing import Any

import treelab as tl
from treelab.hand.costs import Costs
from treelab.questions.bank.common import SETTINGS
from treelab.questions.kind import Kind, require

CUTS = {"age": range(25, 66, 5), "mileage": range(6, 21, 2), "tenure": range(2, 9)}
REGIONS = ("north", "south", "east", "west")
OUTLINE = "Each node is indented under its parent, and an arrow marks a leaf and its label."


class TreeKind(Kind):
    """A question about `self.tree`, which was typed in as `self.root`."""

    def draw_tree(
        self,
        rng: Random,
        leaves: int,
        costs: Costs | None = None,
        classes: tuple[str, str] = ("N", "P"),
        regions: bool = False,
    ) -> None:
        odds = 1.0 if costs is None else float(costs.fp / costs.fn)

        def leaf(positive: bool) -> dict[str, int]:
            """Counts that clearly earn one label or the other."""
            more = rng.randint(10, 36 if positive else 60)
            fewer = rng.randint(1, min(more - 2, 14))
            n, p = (fewer, more) if positive else (more, fewer)
            return dict(zip(classes, (round(n / odds), p), strict=True))

        def grow(size: int, left_open: dict[str, Any], positive: bool) -> Any:
            if size == 1:
                return leaf(positive)
            names = [name for name, cuts in left_open.items() if cuts]
            require(names)
            name = rng.choice(names)
            cut = rng.choice(left_open[name])
            if name == "region":
                test = f"region in {{{', '.join(cut)}}}"
                sides: list[list[int]] = [[], []]
            else:
                test = f"{name} < {cut}"
                sides = [
                    [c for c in left_open[name] if c < cut],
                    [c for c in left_open[name] if c > cut],
                ]
            share, label = rng.randint(1, size - 1), rng.random() < 0.5
            return tl.Split(
                test,
                grow(share, {**left_open, name: sides[0]}, label),
                grow(size - share, {**left_open, name: sides[1]}, not label),
            )

        tests = {**CUTS, "region": [rng.sample(REGIONS, 2)] if regions else []}
        self.setting = rng.choice(SETTINGS[:2])
        self.root = grow(leaves, tests, False)
        self.tree = tl.tree_from_counts(self.root, costs)
        nodes = self.tree.nodes()
        require(all(self.tree.cheapest[node].sum() == 1 for node in nodes))  # no tied label
        self.inner = [node for node in nodes if not self.tree.is_leaf(node)]

    def outline(self) -> str:
        return f"{OUTLINE}{block(self.tree.rules())}"

    def draw_picture(self) -> Any:
        return tl.plots.tree(self.tree, numbers=True).figure


def block(text: str) -> str:
    """Text set apart, with its spacing kept."""
    lines = "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))
    return f"\n\n```text\n{lines}\n```\n\n"
