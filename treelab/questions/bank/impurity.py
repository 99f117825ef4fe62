"""Questions on the impurity of a node, and of a tree's leaves."""

import math
from fractions import Fraction
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.impurity import bracket
from treelab.explain.markup import decimals, number, ratio
from treelab.explain.measures import quotient
from treelab.hand.impurity import entropy, error_rate, gini
from treelab.hand.measures import deviance, pooled
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require

GINI = r"$G = 1 - \sum_k p_k^2$"
WRONG_BASE = (
    "You mixed up natural and base-2 logarithms. Entropy in bits is entropy in nats "
    "divided by ln 2 = 0.6931; check which one the question asks for."
)
BASE_TEN = "The calculator's log key is base 10. Use ln, and divide by ln 2 if you need bits."


class NodeKind(Kind):
    topic, lesson = "impurity", "02_impurity_and_splits"

    def draw(self, rng: Random, level: int) -> None:
        total = rng.choice(common.ROUND_TOTALS) if level == 1 else rng.randint(30, 240)
        self.counts = (
            common.draw_counts(rng, total, 3) if level == 3 else common.draw_rare(rng, total)
        )
        self.setting = common.setting(rng, len(self.counts))
        self.story = f"{self.setting} A node holds {common.holding(self.counts)}."


class NodeGini(NodeKind):
    id = "gini"
    hint = "Turn the counts into proportions, square each one, and take their sum from 1."

    def prompt(self) -> str:
        return f"{self.story} What is its Gini impurity, {GINI}?"

    def solve(self) -> Fraction:
        return gini(self.counts)

    def working(self) -> Working:
        return explain.gini(common.labelled(self.counts))

    @mistake(
        "That is the sum of the squared proportions, the chance that two draws agree. "
        "Impurity is the chance that they differ, so take it from 1."
    )
    def one_minus_forgotten(self) -> Fraction:
        return 1 - self.solve()

    @mistake(
        "You counted each unlike pair of draws in one order only. With two classes the "
        "shortcut is 2p(1 - p), not p(1 - p)."
    )
    def two_forgotten(self) -> Fraction:
        return self.solve() / 2

    @mistake("That is the error rate, 1 minus the largest proportion. Gini uses every class.")
    def error_rate_given(self) -> Fraction:
        return error_rate(self.counts)

    @mistake("The shortcut 2p(1 - p) is for two classes only. Square all three proportions.")
    def classes_merged(self) -> Fraction | None:
        most = max(self.counts)
        return gini([most, sum(self.counts) - most]) if len(self.counts) > 2 else None


class NodeEntropy(NodeKind):
    id = "entropy"
    hint = "Add up -p log p for every class. On a calculator, log2(p) is ln(p) / ln(2)."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.base = 2 if level == 1 else rng.choice(list(common.LOGS))

    def prompt(self) -> str:
        return f"{self.story} What is its entropy, using {common.LOGS[self.base]}?"

    def solve(self) -> float:
        return entropy(self.counts, base=self.base)

    def working(self) -> Working:
        return explain.entropy(common.labelled(self.counts), base=self.base)

    @mistake(WRONG_BASE)
    def wrong_log_base(self) -> float:
        return entropy(self.counts, base=math.e if self.base == 2 else 2)

    @mistake(BASE_TEN)
    def base_ten(self) -> float:
        return entropy(self.counts, base=10)

    @mistake("The logarithm of a proportion is negative; the formula's minus sign undoes that.")
    def sign_dropped(self) -> float:
        return -self.solve()

    @mistake("You added the surprises, -log p. Entropy is their average: weight each one by p.")
    def logs_not_weighted(self) -> float:
        return -sum(math.log(count / sum(self.counts), self.base) for count in self.counts)


class LeavesKind(Kind):
    topic, lesson = "impurity", "02_impurity_and_splits"

    def draw_leaves(self, rng: Random, leaves: int, classes: int) -> None:
        self.leaves = [common.draw_counts(rng, rng.randint(10, 60), classes) for _ in range(leaves)]
        self.rows = sum(map(sum, self.leaves))
        self.story = f"{common.setting(rng, classes)} A tree's leaves hold these training rows."
        self.story += common.counts_table("Leaf", self.leaves)


class ErrorRate(LeavesKind):
    id = "error-rate"
    hint = "In each leaf, count the rows outside its largest class. Then divide by all the rows."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_leaves(rng, leaves=level + 1, classes=3 if level == 3 else 2)

    def prompt(self) -> str:
        return f"{self.story}Each leaf predicts its largest class. What is the training error rate?"

    def errors(self) -> list[Fraction]:
        return [sum(leaf) * error_rate(leaf) for leaf in self.leaves]

    def solve(self) -> Fraction:
        return sum(self.errors(), Fraction(0)) / self.rows

    def working(self) -> Working:
        steps = [
            (f"Leaf {bracket(leaf)}", f"It gets ${sum(leaf)} - {max(leaf)} = {wrong}$ wrong.")
            for leaf, wrong in zip(self.leaves, self.errors(), strict=True)
        ]
        share = f"${quotient(sum(self.errors()), self.rows)}$"
        return Working("Training error rate", [*steps, ("Errors over rows", share)], self.solve())

    @mistake("That is the accuracy. The error rate counts the rows outside each leaf's label.")
    def accuracy_given(self) -> Fraction:
        return 1 - self.solve()

    @mistake(
        "You averaged the leaves' rates as equals. Add up the errors, then divide by the rows."
    )
    def sizes_ignored(self) -> Fraction:
        return sum(map(error_rate, self.leaves), Fraction(0)) / len(self.leaves)

    @mistake("That is the root's error rate. Each leaf chooses its own label.")
    def parent_label_kept(self) -> Fraction:
        return error_rate(pooled(self.leaves))

    @mistake("Every class but the largest is misclassified, not only the smallest.")
    def smallest_class_only(self) -> Fraction | None:
        return Fraction(sum(map(min, self.leaves)), self.rows) if len(self.leaves[0]) > 2 else None


class Deviance(LeavesKind):
    id = "deviance"
    lesson = "13_reading_r_output"
    hint = "For each class in each leaf, multiply its count by ln(its proportion in that leaf)."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_leaves(rng, leaves=2 if level == 1 else 3, classes=2)
        self.mean = level == 3
        self.divisor = self.rows - len(self.leaves) if self.mean else 1
        self.tolerance = 0.0005 if self.mean else round(0.0004 * self.rows, 4)

    def prompt(self) -> str:
        wanted = (
            "residual mean deviance, which R's `tree` divides by rows minus leaves"
            if self.mean
            else "deviance"
        )
        return (
            rf"{self.story}Deviance is $-2 \sum n \ln p$ over the classes in every leaf, "
            "where $n$ is a class's count and $p$ its proportion in that leaf. "
            f"What is the tree's {wanted}?"
        )

    def solve(self) -> float:
        return deviance(self.leaves) / self.divisor

    def working(self) -> Working:
        working = explain.deviance(self.leaves)
        mean = rf"${number(working.value)} \div ({self.rows} - {len(self.leaves)}) = "
        last = ("Divide by rows minus leaves", f"{mean}{result(self.solve())}$")
        return common.extended(working, after=[last] if self.mean else [])

    @mistake("That is minus the log-likelihood. Deviance is twice that.")
    def two_forgotten(self) -> float:
        return self.solve() / 2

    @mistake("Deviance uses natural logarithms, whichever base is used for entropy.")
    def wrong_log_base(self) -> float:
        return self.solve() / math.log(2)

    @mistake("That is for the root. Take each proportion within its own leaf.")
    def leaves_pooled(self) -> float:
        return deviance([pooled(self.leaves)]) / self.divisor

    @mistake("Each leaf uses up a degree of freedom: divide by rows minus leaves, not by rows.")
    def divided_by_rows(self) -> float | None:
        return deviance(self.leaves) / self.rows if self.mean else None


class GiniBackwards(Kind):
    id = "gini-backwards"
    topic, lesson = "impurity", "02_impurity_and_splits"
    hint = "With two classes G = 2p(1 - p). Solve that quadratic for p, then turn p into a count."

    def draw(self, rng: Random, level: int) -> None:
        self.rows = rng.choice((50, 80, 100, 200)) if level == 1 else rng.randint(40, 150)
        self.counts = common.draw_rare(rng, self.rows)
        require(self.counts[1] < 0.42 * self.rows)  # near a half, Gini is too flat to invert
        self.pure = rng.randrange(10, 61, 10) if level == 3 else 0
        self.share = Fraction(self.rows, self.rows + self.pure)
        self.shown = decimals(gini(self.counts) * self.share)
        self.setting = common.setting(rng)

    def prompt(self) -> str:
        known = f"A node of {self.rows} rows has Gini impurity {self.shown}"
        if self.pure:
            known = (
                f"A split gives a pure node of {self.pure} rows and a mixed node of {self.rows}. "
                f"Weighted by size, their Gini impurity is {self.shown}"
            )
        return (
            f"{self.setting} {known}, to four decimals, where {GINI}. "
            f"P is the smaller class among the {self.rows} rows. How many of them are P?"
        )

    def solve(self) -> int:
        return self.counts[1]

    def working(self) -> Working:
        impurity, p = decimals(gini(self.counts)), decimals(Fraction(self.solve(), self.rows))
        unweighted = rf"$G = {self.shown} \div {ratio(self.rows, self.rows + self.pure)}"
        steps = [("Undo the weighting", rf"{unweighted} \approx {impurity}$")] if self.pure else []
        steps += [
            ("Formula", r"$G = 2p(1 - p)$, whose smaller root is $p = (1 - \sqrt{1 - 2G}) / 2$"),
            ("Numbers in", rf"$p = (1 - \sqrt{{1 - 2 \times {impurity}}}) / 2 \approx {p}$"),
            ("Count", rf"${p} \times {self.rows} \approx {self.solve()}$"),
        ]
        return Working("From Gini back to counts", steps, self.solve())

    @mistake("That is the other root of the quadratic, which counts the larger class, N.")
    def larger_class(self) -> int:
        return self.counts[0]

    @mistake("Gini impurity is not the share of P. It is 2p(1 - p), so solve for p first.")
    def gini_as_proportion(self) -> int:
        return round(float(self.shown) * self.rows)

    @mistake("You solved G = 2p. The factor (1 - p) matters unless P is very rare.")
    def quadratic_ignored(self) -> int:
        return round(float(self.shown) * self.rows / 2)
