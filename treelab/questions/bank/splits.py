"""Questions on the gain of a split, and on choosing the best one."""

import math
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

from treelab import explain
from treelab.explain import Working
from treelab.explain.impurity import NAMES, bracket
from treelab.explain.markup import decimals, number, ratio
from treelab.hand import impurity as hand
from treelab.hand.measures import pooled
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.bank.impurity import BASE_TEN, WRONG_BASE
from treelab.questions.kind import Kind, mistake, require

SIZES = (
    "You averaged the children without their sizes. Weight each child's impurity by its share "
    "of the parent's rows, or a tiny pure child looks as good as a large one."
)
MARGIN = 0.003  # a winner must be clear to someone who carries four decimals


def impurity(node: Sequence[int], criterion: str, base: float = math.e) -> Any:
    """The impurity of whole-number counts."""
    return hand.impurity([Fraction(count) for count in node], criterion, base)


def plain_mean(children: list[list[int]], criterion: str, base: float = math.e) -> Any:
    """The children's impurities, wrongly averaged as equals."""
    return sum(impurity(child, criterion, base) for child in children) / len(children)


def weighted(children: list[list[int]], criterion: str, base: float = math.e) -> Any:
    """The children's impurities, weighted by size."""
    before = impurity(pooled(children), criterion, base)
    return max(before - hand.gain(children, criterion, base=base), 0)


def weighted_line(children: list[list[int]], criterion: str) -> str:
    """One line of working for `weighted`."""
    rows = sum(map(sum, children))
    terms = [rf"{ratio(sum(c), rows)} \times {number(impurity(c, criterion))}" for c in children]
    counts = " and ".join(map(bracket, children))
    return f"{counts}: ${' + '.join(terms)} = {result(weighted(children, criterion))}$"


def named(criterion: str, base: float = math.e) -> str:
    """A criterion in words, with its convention."""
    return NAMES[criterion] + (f" (with {common.LOGS[base]})" if criterion == "entropy" else "")


class SplitKind(Kind):
    topic, lesson = "splits", "02_impurity_and_splits"
    criterion, base = "gini", math.e

    def draw_split(self, rng: Random, level: int, classes: int = 2, ways: int = 2) -> None:
        total = rng.choice(common.ROUND_TOTALS[2:]) if level == 1 else rng.randint(40, 160)
        parent = common.draw_rare(rng, total) if classes == 2 else common.draw_counts(rng, total, 3)
        self.children = common.draw_children(rng, parent)
        if ways == 3:
            self.children[1:] = common.draw_children(rng, self.children[1])
        self.gain = hand.gain(self.children, self.criterion, base=self.base)
        require(self.gain >= 0.01)
        self.before = impurity(parent, self.criterion, self.base)
        require(self.before - self.gain >= 0.01)
        self.story = f"{common.setting(rng, classes)} A node is split into these children."
        self.story += common.counts_table("Child", self.children)


class GiniGain(SplitKind):
    id = "gini-gain"
    hint = "Add the children to get the parent. Gain is its impurity minus their weighted mean."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_split(rng, level, classes=3 if level == 3 else 2)

    def prompt(self) -> str:
        return (
            f"{self.story}What is the gain in {named(self.criterion, self.base)}, "
            "with the children weighted by size?"
        )

    def solve(self) -> Any:
        return self.gain

    def working(self) -> Working:
        return explain.gain(self.children, self.criterion, base=self.base)

    @mistake(SIZES)
    def sizes_ignored(self) -> Any:
        return self.before - plain_mean(self.children, self.criterion, self.base)

    @mistake("That is the impurity left in the children. Take it from the parent's for the gain.")
    def impurity_for_gain(self) -> Any:
        return self.before - self.gain

    @mistake("That is the parent's impurity. The gain is only the part that the split removes.")
    def parent_only(self) -> Any:
        return self.before

    @mistake("Your impurities are half their size. With two classes Gini is 2p(1 - p).")
    def two_forgotten(self) -> Any:
        return self.gain / 2 if self.criterion == "gini" and len(self.children[0]) == 2 else None


class InformationGain(GiniGain):
    id = "information-gain"
    criterion = "entropy"

    def draw(self, rng: Random, level: int) -> None:
        self.base = 2 if level == 1 else rng.choice(list(common.LOGS))
        self.draw_split(rng, level, ways=3 if level == 3 else 2)

    @mistake(WRONG_BASE)
    def wrong_log_base(self) -> Any:
        return self.gain * math.log(2) if self.base == 2 else self.gain / math.log(2)

    @mistake(BASE_TEN)
    def base_ten(self) -> Any:
        return self.gain * math.log10(self.base)


class SplitImpurity(SplitKind):
    id = "split-impurity"
    hint = "Find each child's impurity, then average them with the children's sizes as weights."

    def draw(self, rng: Random, level: int) -> None:
        self.criterion = "gini" if level == 1 else rng.choice(["gini", "entropy"])
        self.draw_split(rng, level, classes=3 if level == 3 else 2)

    def prompt(self) -> str:
        return (
            f"{self.story}What is the {named(self.criterion)} after the split, "
            "averaged over the children with their sizes as weights?"
        )

    def solve(self) -> Any:
        return self.before - self.gain

    def working(self) -> Working:
        whole = explain.gain(self.children, self.criterion, base=self.base).steps
        steps = [step for step in whole if step.name.startswith("Child")]
        return Working(f"Weighted {NAMES[self.criterion]}", steps, self.solve())

    @mistake(SIZES)
    def sizes_ignored(self) -> Any:
        return plain_mean(self.children, self.criterion)

    @mistake("You added the children's impurities. Multiply each by its share of the rows first.")
    def children_added(self) -> Any:
        return 2 * plain_mean(self.children, self.criterion)

    @mistake("That is the gain, the impurity removed. The question asks for what is left.")
    def gain_for_impurity(self) -> Any:
        return self.gain

    @mistake("You used base-2 logarithms. This question, like Exam SRM, uses ln.")
    def wrong_log_base(self) -> Any:
        return self.solve() / math.log(2) if self.criterion == "entropy" else None


class Improve(SplitKind):
    id = "rpart-improve"
    topic, lesson = "reading", "13_reading_r_output"
    hint = "rpart reports the gain as a total over the node's rows, not as an average."

    def draw(self, rng: Random, level: int) -> None:
        self.criterion = "entropy" if level == 3 else "gini"
        self.draw_split(rng, level)
        self.rows = sum(map(sum, self.children))
        self.tolerance = round(0.0004 * self.rows, 4)

    def prompt(self) -> str:
        return (
            f"{self.story}The node is the root, and rpart splits on {named(self.criterion)}, with "
            "no priors, losses or weights. Its summary gives each split's `improve`: the fall in "
            "total impurity over the node's rows. What is that for this split?"
        )

    def solve(self) -> Any:
        return self.rows * self.gain

    def working(self) -> Working:
        line = rf"${self.rows} \times {decimals(self.gain, 7)} \approx {decimals(self.solve())}$"
        gain = explain.gain(self.children, self.criterion, base=self.base)
        return Working(
            "rpart's improve", [*gain.steps[:-2], ("Rows times gain", line)], self.solve()
        )

    @mistake("That is the gain for one row. rpart multiplies it by the rows in the node.")
    def rows_forgotten(self) -> Any:
        return self.gain

    @mistake(SIZES)
    def sizes_ignored(self) -> Any:
        return self.rows * (self.before - plain_mean(self.children, self.criterion))

    @mistake("That is the impurity left in the children. rpart reports the fall from the parent's.")
    def impurity_for_gain(self) -> Any:
        return self.rows * (self.before - self.gain)


class ChoiceOfSplit(Kind):
    """Three candidate splits of one node."""

    topic, lesson = "splits", "02_impurity_and_splits"
    labels = ("age", "region", "channel")

    def draw_splits(self, rng: Random, total: int) -> None:
        self.parent = common.draw_rare(rng, total)
        self.splits = {label: common.draw_children(rng, self.parent) for label in self.labels}
        self.story = (
            f"{common.setting(rng)} A node holds {common.holding(self.parent)}. "
            "It can be split on one of three predictors."
        ) + common.table(
            ["Split on", "Left (N, P)", "Right (N, P)"],
            [[label, *map(bracket, children)] for label, children in self.splits.items()],
        )


class BestSplit(ChoiceOfSplit):
    id = "best-split"
    hint = "The parent is the same for all three, so find the least weighted impurity."

    def draw(self, rng: Random, level: int) -> None:
        self.criterion = "entropy" if level == 3 else "gini"
        self.draw_splits(rng, rng.choice((20, 30, 40)) if level == 1 else rng.randint(40, 120))
        self.gains = {k: hand.gain(c, self.criterion, base=math.e) for k, c in self.splits.items()}

    def prompt(self) -> str:
        return f"{self.story}Which is best by {named(self.criterion)}, weighting children by size?"

    def solve(self) -> str:
        return common.clear_best(self.gains, MARGIN)

    def working(self) -> Working:
        steps = [(label, weighted_line(c, self.criterion)) for label, c in self.splits.items()]
        steps.append(("Conclusion", f"Split on {self.solve()}: it leaves the least impurity."))
        return Working(f"Weighted {NAMES[self.criterion]} of each split", steps, self.solve())

    @mistake(SIZES)
    def sizes_ignored(self) -> str:
        return common.highest({k: -plain_mean(c, self.criterion) for k, c in self.splits.items()})

    @mistake("That split leaves the most impurity. The best has the least, so the largest gain.")
    def largest_impurity(self) -> str:
        return common.highest({label: -gain for label, gain in self.gains.items()})

    @mistake("That split has the purest child, but both children count, each by its size.")
    def purest_child(self) -> str:
        purest = {k: -min(impurity(c, "gini") for c in both) for k, both in self.splits.items()}
        return common.highest(purest)
