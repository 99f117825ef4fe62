"""Questions on the search for a split: the best cut of a small table, and how many there are."""

from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from treelab.explain import Working
from treelab.explain.impurity import bracket
from treelab.explain.markup import number
from treelab.hand.regression import rss
from treelab.questions.bank import common, splits
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require

MIDWAY = "Cuts lie midway between neighbouring ages."


class CutKind(Kind):
    """A table of ages and targets, and the loss that each cut leaves."""

    def draw_table(self, rng: Random, targets: list[Any], name: str, in_order: bool) -> None:
        self.ages = sorted(rng.sample(range(18, 76), len(targets)))
        cuts = [Fraction(low + high, 2) for low, high in pairwise(self.ages)]
        self.sides = {cut: [targets[:k], targets[k:]] for k, cut in enumerate(cuts, 1)}
        self.decoys = cuts
        rows = list(zip(self.ages, targets, strict=True))
        if not in_order:
            rng.shuffle(rows)
        ages, targets = map(list, zip(*rows, strict=True))
        self.table = common.table(["Age", *ages], [[name, *targets]])

    def least(self, losses: dict[Fraction, Any]) -> Fraction:
        return common.highest({cut: -loss for cut, loss in losses.items()})

    def if_wrong(self, cut: Fraction) -> Fraction | None:
        """A careless method often finds the best cut too; redrawing those would skew the rest."""
        return None if cut == self.solve() else cut


class BestCut(CutKind):
    id = "best-cut"
    topic, lesson = "splits", "02_impurity_and_splits"
    hint = "Sort by age. The best cut always lies where the class changes, so try only those."

    def draw(self, rng: Random, level: int) -> None:
        self.criterion = "entropy" if level == 3 else "gini"
        classes = rng.choices("NP", k=(7, 8, 9)[level - 1])
        require(2 <= sum(a != b for a, b in pairwise(classes)) <= level + 2)
        self.draw_table(rng, classes, "Class", in_order=level == 1)
        self.counts = {
            cut: [[side.count("N"), side.count("P")] for side in sides]
            for cut, sides in self.sides.items()
        }
        edges = [cut for cut, (left, right) in self.sides.items() if left[-1] != right[0]]
        self.losses = {cut: splits.weighted(self.counts[cut], self.criterion) for cut in edges}
        self.best = common.clear_best({c: -loss for c, loss in self.losses.items()}, splits.MARGIN)
        self.setting = common.setting(rng)

    def prompt(self) -> str:
        return (
            f"{self.setting} The table gives the customer's age in each case.{self.table}"
            f"A tree makes one split, `age < c`, by {splits.named(self.criterion)} with the "
            f"children weighted by size. {MIDWAY} What is c?"
        )

    def solve(self) -> Fraction:
        return self.best

    def working(self) -> Working:
        steps = [("Candidates", "In order of age, only a cut where the class changes can be best.")]
        for cut in self.losses:
            line = splits.weighted_line(self.counts[cut], self.criterion)
            steps.append((f"Cut at {number(cut)}", line))
        steps.append(("Conclusion", f"The cut at {number(self.best)} leaves the least impurity."))
        return Working("Best cut", steps, self.best)

    @mistake(splits.SIZES)
    def sizes_ignored(self) -> Fraction | None:
        means = {cut: splits.plain_mean(self.counts[cut], self.criterion) for cut in self.losses}
        return self.if_wrong(self.least(means))

    @mistake("Of the cuts where the class changes, that leaves the most impurity. Take the least.")
    def largest_impurity(self) -> Fraction:
        return common.highest(self.losses)


class BestRegressionCut(CutKind):
    id = "best-regression-cut"
    topic, lesson = "regression", "12_regression_and_claim_frequency"
    hint = "Sort by age. For each cut, add the RSS of the left side to the RSS of the right."

    def draw(self, rng: Random, level: int) -> None:
        sizes = [rng.randint(1, 8 * level + 4) for _ in range(7 if level == 3 else 6)]
        self.draw_table(rng, sizes, "Claim", in_order=level == 1)
        self.losses = {cut: rss(*sides) for cut, sides in self.sides.items()}
        self.best = common.clear_best({cut: -loss for cut, loss in self.losses.items()}, 0.5)

    def prompt(self) -> str:
        return (
            f"The table gives each driver's age, and their claim in thousands.{self.table}"
            "A regression tree makes one split, `age < c`, to minimise the RSS. "
            f"{MIDWAY} What is c?"
        )

    def solve(self) -> Fraction:
        return self.best

    def working(self) -> Working:
        steps = [("Formula", r"Each side's RSS is $\sum y^2 - (\sum y)^2 / n$. Add the two.")]
        for cut, sides in self.sides.items():
            parts = " + ".join(number(rss(side)) for side in sides)
            line = f"{' and '.join(map(bracket, sides))}: ${parts} = {result(self.losses[cut])}$"
            steps.append((f"Cut at {number(cut)}", line))
        steps.append(("Conclusion", f"The cut at {number(self.best)} leaves the least RSS."))
        return Working("Best cut", steps, self.best)

    @mistake("That cut has the largest jump between neighbours, but RSS depends on every row.")
    def largest_jump(self) -> Fraction | None:
        jumps = {cut: abs(left[-1] - right[0]) for cut, (left, right) in self.sides.items()}
        return self.if_wrong(common.highest(jumps))

    @mistake("That cut leaves the largest RSS. RSS measures misfit, so the tree takes the least.")
    def largest_rss(self) -> Fraction:
        return common.highest(self.losses)


class CountSplits(Kind):
    id = "count-splits"
    topic, lesson = "splits", "16_greedy_against_optimal"
    hint = "Ordered values can be cut only between neighbours. Unordered ones go in any two groups."

    def draw(self, rng: Random, level: int) -> None:
        self.values, self.levels = rng.randint(8, 60), rng.randint(3, 8)
        self.bands = rng.randint(4, 7) if level > 1 else 1
        self.columns = rng.randint(2, 6) if level == 3 else 1

    def prompt(self) -> str:
        numeric = "a numeric predictor with"
        if self.columns > 1:
            numeric = f"{self.columns} numeric predictors, each with"
        items = [f"{numeric} {self.values} distinct values"]
        items.append(f"an unordered region with {self.levels} levels")
        if self.bands > 1:
            items.append(f"an ordered risk grade with {self.bands} levels")
        return (
            f"The policies in a node have {common.series(items)}. An exhaustive search tries every "
            "two-way split on one predictor, with no shortcuts. Swapping left and right does not "
            "make a new split. How many splits does it try?"
        )

    def ordered(self) -> int:
        return self.columns * (self.values - 1) + self.bands - 1

    def solve(self) -> int:
        return self.ordered() + 2 ** (self.levels - 1) - 1

    def working(self) -> Working:
        gaps = rf"{self.columns} \times " if self.columns > 1 else ""
        gaps += f"({self.values} - 1)"
        gaps += f" + ({self.bands} - 1)" if self.bands > 1 else ""
        groups = self.solve() - self.ordered()
        steps = [
            ("Ordered", f"One cut in each gap between neighbours: ${gaps} = {self.ordered()}$"),
            (
                "Unordered",
                "Fix one level on the left. The rest can go either way, but not all left: "
                f"$2^{{{self.levels - 1}}} - 1 = {groups}$",
            ),
            ("Total", f"${self.ordered()} + {groups} = {self.solve()}$"),
        ]
        return Working("Candidate splits", steps, self.solve())

    @mistake("Regions have no order, so any group of them can go left: 2^(k - 1) - 1 splits.")
    def levels_as_ordered(self) -> int:
        return self.ordered() + self.levels - 1

    @mistake("You counted each grouping of the regions twice, once from each side.")
    def mirrors_counted(self) -> int:
        return self.ordered() + 2**self.levels - 2

    @mistake("A cut lies between two values, so k ordered values give k - 1 cuts.")
    def values_for_gaps(self) -> int:
        return self.solve() + self.columns + (self.bands > 1)
