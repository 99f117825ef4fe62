"""Questions on leaves ranked by probability: cutoffs, AUC, lift and cost on test data."""

from fractions import Fraction
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number
from treelab.explain.measures import quotient
from treelab.hand.measures import auc, lift, measure, pooled
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.bank.evaluation import ALSO, EvaluationKind, other_measures
from treelab.questions.kind import mistake, require
from treelab.questions.marking import Mistake


class RankedKind(EvaluationKind):
    """Leaves, each with a score and the (N, P) counts of its test rows."""

    def draw_leaves(self, rng: Random, leaves: int, in_order: bool) -> None:
        self.scores = [Fraction(k, 100) for k in sorted(rng.sample(range(4, 80, 4), leaves))][::-1]
        self.groups = []
        for score in self.scores:
            rows = rng.randrange(10, 31 + int(70 * (1 - score)), 5)
            positives = max(1, round(rows * score) + rng.randint(-2, 2))
            require(positives < rows)
            self.groups.append([rows - positives, positives])
        lines = [[score, *group] for score, group in zip(self.scores, self.groups, strict=True)]
        if not in_order:
            rng.shuffle(lines)
        self.story = (
            f"{common.setting(rng)} The table shows each leaf's predicted probability of P, and "
            "the test rows that reach it."
        ) + common.table(["Probability", "N", "P"], lines)
        self.ranking = ("Rank the leaves", f"Highest first: {common.series(self.scores)}.")


class Cutoff(RankedKind):
    id = "cutoff"
    hint = "Mark the leaves above the cutoff. Their rows are the true and the false positives."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_leaves(rng, level + 2, in_order=level == 1)
        self.top = rng.randint(1, level + 1)
        self.cutoff = self.scores[self.top] + Fraction(2 * (level < 3), 100)  # level 3 hits a leaf
        self.name = rng.choice(["recall", "specificity", "precision"])
        self.cells = self.matrix(self.top)

    def matrix(self, top: int) -> dict[str, int]:
        (fp, tp), (n, p) = pooled(self.groups[:top]), pooled(self.groups)
        return {"tp": tp, "fp": fp, "fn": p - tp, "tn": n - fp}

    def prompt(self) -> str:
        return (
            f"{self.story}A row is called P, the positive class, if its probability is strictly "
            f"above {number(self.cutoff)}. What is the {ALSO.get(self.name, self.name)}?"
        )

    def solve(self) -> Fraction:
        return measure(self.name, **self.cells)

    def working(self) -> Working:
        called = (
            "Called P",
            f"Every row with probability {common.series(self.scores[: self.top])}.",
        )
        return common.extended(explain.measure(self.name, **self.cells), before=[called])

    def mistakes(self) -> list[Mistake]:
        return [*other_measures(self.name, self.cells), *super().mistakes()]

    @mistake("One leaf sits exactly on the cutoff. It is not strictly above it, so it is called N.")
    def value_on_the_cut(self) -> Fraction | None:
        on_cut = self.cutoff in self.scores
        return measure(self.name, **self.matrix(self.top + 1)) if on_cut else None


class Auc(RankedKind):
    id = "auc"
    hint = "For each leaf's P rows, count the N rows that score lower, plus half of those that tie."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_leaves(rng, level + 1, in_order=level == 1)
        n, p = pooled(self.groups)
        self.ties = Fraction(sum(a * b for a, b in self.groups), n * p)
        self.area = auc(self.groups)
        require(self.area > 0.55)

    def prompt(self) -> str:
        return (
            f"{self.story}What is the area under the ROC curve, "
            "whose points are joined by straight lines?"
        )

    def solve(self) -> Fraction:
        return self.area

    def working(self) -> Working:
        return common.extended(explain.auc(self.groups), before=[self.ranking])

    @mistake(
        "You gave nothing for a P and an N in the same leaf. A tie counts a half: the triangle."
    )
    def ties_dropped(self) -> Fraction:
        return self.area - self.ties / 2

    @mistake("You counted a P and an N in the same leaf as a win. A tie counts only a half.")
    def ties_as_wins(self) -> Fraction:
        return self.area + self.ties / 2

    @mistake("That is the area above the curve. Count the pairs in which the P scores higher.")
    def ranking_reversed(self) -> Fraction:
        return 1 - self.area

    @mistake("That is the Gini coefficient of the ranking, 2 AUC - 1, and not the area itself.")
    def gini_coefficient(self) -> Fraction:
        return 2 * self.area - 1


class Lift(RankedKind):
    id = "lift"
    hint = (
        "Take leaves from the highest probability down. Compare their share of P with everyone's."
    )

    def draw(self, rng: Random, level: int) -> None:
        self.draw_leaves(rng, level + 2, in_order=level == 1)
        self.top = 1 if level == 1 else rng.randint(2, level)
        self.chosen, self.everyone = pooled(self.groups[: self.top]), pooled(self.groups)
        self.tolerance = 0.003  # a quotient of two four-decimal shares
        require(self.everyone[1] >= 0.15 * sum(self.everyone))

    def prompt(self) -> str:
        return (
            f"{self.story}The {sum(self.chosen)} rows with the highest probabilities are reviewed. "
            "What is the cumulative lift: their rate of P over the rate in all the test rows?"
        )

    def solve(self) -> Fraction:
        return lift(self.groups, self.top)

    def working(self) -> Working:
        return common.extended(explain.lift(self.groups, self.top), before=[self.ranking])

    @mistake("That is the rate of P among the rows reviewed. Divide it by the overall rate.")
    def precision_given(self) -> Fraction:
        return Fraction(self.chosen[1], sum(self.chosen))

    @mistake("That is the share of all P that is caught. Divide it by the share of rows reviewed.")
    def gain_given(self) -> Fraction:
        return Fraction(self.chosen[1], self.everyone[1])

    @mistake(
        "You compared with the rows left over. Lift compares with all the rows, these included."
    )
    def compared_with_the_rest(self) -> Fraction:
        rest = pooled(self.groups[self.top :])
        return self.precision_given() / Fraction(rest[1], sum(rest))

    @mistake("That is the lift of the last leaf taken. Cumulative lift pools every row reviewed.")
    def not_cumulative(self) -> Fraction | None:
        last = self.groups[self.top - 1]
        return (
            lift([last, *self.groups[: self.top - 1], *self.groups[self.top :]])
            if self.top > 1
            else None
        )


class HeldOutCost(RankedKind):
    id = "held-out-cost"
    lesson = "10_case_study_caravan"
    hint = "The costs give a threshold. Label leaves by their probability, then cost the test rows."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_leaves(rng, level + 2, in_order=level == 1)
        self.fp = 1 if level == 1 else rng.randint(2, 3)
        self.fn = self.fp + rng.randint(1, 9)
        self.cut = Fraction(self.fp, self.fp + self.fn)
        require(self.scores[-1] < self.cut < self.scores[0] and self.cut not in self.scores)
        self.rows = sum(pooled(self.groups))
        self.tolerance = 0.001

    def prompt(self) -> str:
        return (
            f"{self.story}A false positive costs {self.fp}, a false negative costs {self.fn}, and "
            "right calls cost nothing. Each leaf makes the call with the lower expected cost under "
            "its predicted probability. What is the mean cost per test row?"
        )

    def errors(self, cut: Fraction) -> tuple[int, int]:
        leaves = list(zip(self.scores, self.groups, strict=True))
        return sum(g[0] for s, g in leaves if s > cut), sum(g[1] for s, g in leaves if s <= cut)

    def mean_cost(self, cut: Fraction, fp: int, fn: int) -> Fraction:
        alarms, misses = self.errors(cut)
        return Fraction(alarms * fp + misses * fn, self.rows)

    def solve(self) -> Fraction:
        return self.mean_cost(self.cut, self.fp, self.fn)

    def working(self) -> Working:
        alarms, misses = self.errors(self.cut)
        total = rf"{alarms} \times {self.fp} + {misses} \times {self.fn}"
        steps = [
            ("Threshold", f"${quotient(self.fp, self.fp + self.fn)}$"),
            ("Mistakes", f"Leaves above it flag {alarms} N; leaves below it miss {misses} P."),
            ("Mean cost", rf"$\frac{{{total}}}{{{self.rows}}} = {result(self.solve())}$"),
        ]
        return Working("Cost on test data", steps, self.solve())

    @mistake(
        "You labelled the leaves at 0.5. With unequal costs the cutoff is the cost of a false "
        "alarm over the sum of both costs."
    )
    def half_as_threshold(self) -> Fraction:
        return self.mean_cost(Fraction(1, 2), self.fp, self.fn)

    @mistake("That is the error rate. Multiply each kind of mistake by its cost.")
    def errors_counted(self) -> Fraction:
        return self.mean_cost(self.cut, 1, 1)

    @mistake("Your labels are right but the costs are swapped. An N called P is a false positive.")
    def swapped_costs(self) -> Fraction:
        return self.mean_cost(self.cut, self.fn, self.fp)
