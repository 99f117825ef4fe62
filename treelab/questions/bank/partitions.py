"""Questions that match a tree to the rectangles that it cuts the plane into."""

from itertools import product
from random import Random
from string import ascii_uppercase
from typing import Any

from treelab.explain import Working
from treelab.questions.bank import common
from treelab.questions.kind import Kind, require
from treelab.questions.marking import Mistake

NAMES = ("age", "mileage")
BANDS = 3  # two possible cuts on each axis
SLIPS = {
    "axes-swapped": "You exchanged the predictors: age runs across the map, and mileage up it.",
    "sides-swapped": "You read the map back to front. A < test holds left of its cut, or below it.",
    "leaves-swapped": "Two neighbouring leaves are exchanged. Check each against its own test.",
}

Plan = Any  # a leaf's value, or (axis, bands below the cut, plan below it, plan above it)
Box = tuple[range, range]  # the bands that a region covers on each axis
WHOLE: Box = (range(BANDS), range(BANDS))


def halves(box: Box, axis: int, cut: int) -> list[Box]:
    """The two sides of a cut."""
    sides = range(box[axis].start, cut), range(cut, box[axis].stop)
    return [(box[0], side) if axis else (side, box[1]) for side in sides]


def regions(plan: Plan, box: Box = WHOLE) -> dict[int, Box]:
    """Each leaf's value, with its rectangle."""
    if isinstance(plan, int):
        return {plan: box}
    low, high = halves(box, *plan[:2])
    return regions(plan[2], low) | regions(plan[3], high)


def grid(plan: Plan) -> list[list[int]]:
    """The prediction in each cell, with the top row first."""
    cells = {cell: value for value, box in regions(plan).items() for cell in product(*box)}
    return [[cells[x, y] for x in range(BANDS)] for y in reversed(range(BANDS))]


class PartitionKind(Kind):
    """Each option is the answer under some of three slips, so any could be the original."""

    topic, lesson = "reading", "02_impurity_and_splits"
    shuffle = False  # the picture has to know each option's letter

    def draw(self, rng: Random, level: int) -> None:
        self.cuts = [
            sorted(rng.sample(range(25, 66, 5), 2)),
            sorted(rng.sample(range(6, 21, 2), 2)),
        ]
        values = rng.sample(range(1, 10), level + 2)
        self.plan = self.grow(rng, values.copy(), len(values), WHOLE)
        place = rng.randrange(len(values) - 1)
        self.pair = list(regions(self.plan))[place : place + 2]
        slips = [
            [name for name, made in zip(SLIPS, flags, strict=True) if made]
            for flags in product((0, 1), repeat=3)
        ]
        self.slips = [[], *rng.sample(slips[1:], 4)]
        rng.shuffle(self.slips)
        self.plans = [self.slipped(self.plan, made) for made in self.slips]
        require(len({str(grid(plan)) for plan in self.plans}) == 5)
        self.choices = [self.option(plan) for plan in self.plans]

    def grow(self, rng: Random, values: list[int], leaves: int, box: Box) -> Plan:
        if leaves == 1:
            return values.pop()
        cuts = [(axis, cut) for axis in (0, 1) for cut in box[axis][1:]]
        require(cuts)
        (axis, cut), share = rng.choice(cuts), rng.randint(1, leaves - 1)
        low, high = halves(box, axis, cut)
        return (
            axis,
            cut,
            self.grow(rng, values, share, low),
            self.grow(rng, values, leaves - share, high),
        )

    def slipped(self, plan: Plan, slips: list[str]) -> Plan:
        if isinstance(plan, int):
            return (
                sum(self.pair) - plan if "leaves-swapped" in slips and plan in self.pair else plan
            )
        axis, cut, low, high = plan
        if "sides-swapped" in slips:
            cut, low, high = BANDS - cut, high, low
        return (
            axis ^ ("axes-swapped" in slips),
            cut,
            self.slipped(low, slips),
            self.slipped(high, slips),
        )

    def option(self, plan: Plan) -> str:
        raise NotImplementedError

    def written(self, plan: Plan, nested: bool = False) -> str:
        if isinstance(plan, int):
            return str(plan)
        axis, cut, low, high = plan
        test = f"{NAMES[axis]} < {self.cuts[axis][cut - 1]}"
        words = f"if {test} then {self.written(low, True)} else {self.written(high, True)}"
        return f"({words})" if nested else words

    def span(self, axis: int, bands: range) -> str:
        ends = [f"{self.cuts[axis][bands.start - 1]} <="] if bands.start else []
        if bands.stop < BANDS:
            return " ".join([*ends, NAMES[axis], f"< {self.cuts[axis][bands.stop - 1]}"])
        return (
            f"{NAMES[axis]} >= {self.cuts[axis][bands.start - 1]}" if ends else f"any {NAMES[axis]}"
        )

    def bands(self, axis: int) -> list[str]:
        return [self.span(axis, range(band, band + 1)) for band in range(BANDS)]

    def solve(self) -> str:
        return self.option(self.plan)

    def working(self) -> Working:
        steps = [("Method", "Each leaf is one rectangle, bounded by the tests on the way to it.")]
        for value, box in regions(self.plan).items():
            steps.append(
                (f"Predict {value}", f"`{self.span(0, box[0])}` and `{self.span(1, box[1])}`")
            )
        letter = ascii_uppercase[self.slips.index([])]
        steps.append(("Conclusion", f"Only ({letter}) agrees: {self.solve()}"))
        return Working("A tree and its partition", steps, self.solve())

    def mistakes(self) -> list[Mistake]:
        return [
            Mistake("-and-".join(made), choice, " ".join(SLIPS[slip] for slip in made))
            for made, choice in zip(self.slips, self.choices, strict=True)
            if made
        ]

    def paint(self, ax: Any, plan: Plan) -> None:
        for value, (across, up) in regions(plan).items():
            ax.bar(
                across.start, len(up), len(across), up.start, align="edge", fc="none", ec="black"
            )
            middle = (across.start + len(across) / 2, up.start + len(up) / 2)
            ax.text(*middle, str(value), ha="center", va="center", size=13)
        ax.set(xlim=(0, BANDS), ylim=(0, BANDS), xlabel=NAMES[0], ylabel=NAMES[1], aspect=1)
        ax.set_xticks(range(1, BANDS), self.cuts[0])
        ax.set_yticks(range(1, BANDS), self.cuts[1])
        ax.spines[:].set_visible(True)


class TreeToPartition(PartitionKind):
    id = "tree-to-partition"
    hint = "The first split cuts right across the plane. Each later one stays inside its own side."

    def option(self, plan: Plan) -> str:
        return f"`{' / '.join(' '.join(map(str, row)) for row in grid(plan))}`"

    def prompt(self) -> str:
        across, down = (
            common.series(f"`{b}`" for b in bands) for bands in (self.bands(0), self.bands(1)[::-1])
        )
        return (
            "A regression tree predicts claim cost, in thousands."
            f"\n\n`{self.written(self.plan)}`\n\n"
            "Each option is a map of predictions, written row by row from the top. Its rows are "
            f"{down}. Its columns are {across}. Which map is this tree's?"
        )

    def picture(self) -> Any:
        from treelab.plots.look import panels

        axes = panels(5, size=(10, 2.4))
        for ax, plan, letter in zip(axes, self.plans, ascii_uppercase, strict=False):
            self.paint(ax, plan)
            ax.set_title(f"({letter})")
        return axes[0].figure


class PartitionToTree(PartitionKind):
    id = "partition-to-tree"
    hint = "Look for a line that crosses the whole map: the first split must be one of those."

    def option(self, plan: Plan) -> str:
        return f"`{self.written(plan)}`"

    def prompt(self) -> str:
        rows = [
            [band, *row] for band, row in zip(self.bands(1)[::-1], grid(self.plan), strict=True)
        ]
        return (
            "This map shows a regression tree's predicted claim cost, in thousands."
            f"{common.table(['Prediction', *self.bands(0)], rows)}Which tree gives it?"
        )

    def picture(self) -> Any:
        from treelab.plots.look import panels

        (ax,) = panels(1, size=(3.2, 3.2))
        self.paint(ax, self.plan)
        return ax.figure
