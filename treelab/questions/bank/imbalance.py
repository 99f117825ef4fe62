"""Questions on rare classes: the accuracy trap, class weights and resampling."""

from fractions import Fraction
from random import Random
from typing import Any

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number, ratio
from treelab.formulas import reweighted
from treelab.hand.impurity import entropy, gain, gini
from treelab.hand.measures import measure, pooled
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require

UNWEIGHTED = (
    "You left out the class weights. Multiply each count by its weight before anything else."
)
WRONG_CLASS = "You swapped the weights. Multiply each class's count by that class's own weight."


class ImbalanceKind(Kind):
    topic = "imbalance"

    def draw(self, rng: Random, level: int) -> None:
        self.rows = rng.choice((500, 800, 1000, 1200, 1500, 2000, 2500))
        self.rare = rng.randrange(20, self.rows // 5, 5 if level == 1 else 2)
        self.rest = self.rows - self.rare
        self.story = f"{common.setting(rng)} Of {self.rows} rows, {self.rare} are P."
        self.level = level


class AccuracyTrap(ImbalanceKind):
    id = "accuracy-trap"
    lesson = "01_accuracy_trap"
    hint = "Count the rows that the rule gets right in each class, then divide by all the rows."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.tp = rng.randint(self.rare // 4, self.rare - 1) if level > 1 else 0
        self.fp = rng.randint(self.rare, 2 * self.rare) if level > 1 else 0
        self.cells = {
            "tp": self.tp,
            "fp": self.fp,
            "fn": self.rare - self.tp,
            "tn": self.rest - self.fp,
        }
        self.baseline = Fraction(self.rest, self.rows) if level == 3 else 0

    def prompt(self) -> str:
        if self.level == 1:
            return f"{self.story} A rule calls every row N. What is its accuracy?"
        rule = f"A tree calls {self.tp + self.fp} rows P, and {self.tp} of those really are P."
        if self.level == 2:
            return f"{self.story} {rule} What is its accuracy?"
        return (
            f"{self.story} {rule} By how much does the accuracy of always calling N, as a "
            "proportion, exceed the tree's?"
        )

    def asked(self, accuracy: Fraction) -> Fraction:
        return self.baseline - accuracy if self.baseline else accuracy

    def solve(self) -> Fraction:
        answer = self.asked(measure("accuracy", **self.cells))
        require(answer >= 0.01)
        return answer

    def working(self) -> Working:
        working = explain.measure("accuracy", **self.cells)
        idle = f"Always calling N scores ${ratio(self.rest, self.rows)}$, yet finds no P at all."
        steps = [*working.steps[:-1], ("The trap", idle)]
        if self.baseline:
            gap = (
                f"{ratio(self.rest, self.rows)} - {number(working.value)} = {result(self.solve())}"
            )
            steps.append(("Difference", f"${gap}$"))
        return Working("Accuracy", steps, self.solve())

    @mistake(
        "You used the recall, which looks only at P. Accuracy counts right calls in both classes."
    )
    def recall_given(self) -> Fraction:
        return self.asked(measure("recall", **self.cells))

    @mistake("You used the error rate. Accuracy is the share of rows that are called correctly.")
    def error_rate_given(self) -> Fraction:
        return self.asked(1 - measure("accuracy", **self.cells))

    @mistake("You took off only the false alarms. Each P that is called N is a mistake too.")
    def misses_forgotten(self) -> Fraction:
        return self.asked(1 - Fraction(self.fp, self.rows))


class BalancingWeight(ImbalanceKind):
    id = "balancing-weight"
    lesson = "06_class_weights"
    hint = "A class's weighted total is its count times its weight. Write the share that you want."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.share = common.hundredths(rng, 25, 40, 5) if level == 3 else Fraction(1, 2)
        self.weight_n = rng.randint(2, 5) if level == 2 else 1
        self.tolerance = round(0.003 * float(self.solve()), 4)  # a rare share has few digits

    def prompt(self) -> str:
        aim = "gives the root its greatest possible entropy"
        if self.level == 3:
            aim = f"makes P {number(self.share)} of the weighted total"
        return f"{self.story} Each N has weight {self.weight_n}. What weight on each P {aim}?"

    def solve(self) -> Fraction:
        return self.weight_n * self.rest * self.share / (1 - self.share) / self.rare

    def working(self) -> Working:
        mass = self.weight_n * self.rest
        steps = [
            ("Aim", f"P must be {number(self.share)} of the weighted total."),
            ("Weighted N", rf"${self.rest} \times {self.weight_n} = {mass}$"),
            (
                "Equation",
                rf"$\frac{{{self.rare} w}}{{{mass} + {self.rare} w}} = {number(self.share)}$",
            ),
            (
                "Solve",
                rf"$w = {ratio(mass, self.rare)} \times {ratio(self.share, 1 - self.share)} = "
                f"{result(self.solve())}$",
            ),
        ]
        if self.level < 3:
            steps.insert(0, ("Entropy", "It is greatest when the classes weigh the same."))
        return Working("Class weight", steps, self.solve())

    @mistake("You balanced P against all the rows. It has to balance only the N rows.")
    def total_for_negatives(self) -> Fraction:
        return self.solve() * self.rows / self.rest

    @mistake("You inverted the ratio of the counts. The rarer class needs the larger weight.")
    def ratio_inverted(self) -> Fraction:
        return self.solve() * Fraction(self.rare, self.rest) ** 2

    @mistake("That would be right if each N had weight 1. Only the ratio of the weights matters.")
    def other_weight_ignored(self) -> Fraction | None:
        return self.solve() / self.weight_n if self.weight_n > 1 else None

    @mistake("That makes the classes equal. The question asks for a smaller share than a half.")
    def fully_balanced(self) -> Fraction | None:
        return Fraction(self.rest, self.rare) if self.level == 3 else None


class WeightKind(Kind):
    topic, lesson = "imbalance", "06_class_weights"

    def draw(self, rng: Random, level: int) -> None:
        self.counts = common.draw_rare(rng, rng.choice(common.ROUND_TOTALS[2:]))
        self.weights = [1 if level < 3 else rng.randint(2, 3), rng.randint(2, 5 * level + 1)]
        require(self.weights[1] > self.weights[0])
        self.story = (
            f"{common.setting(rng)} Each N has weight {self.weights[0]} "
            f"and each P has weight {self.weights[1]}."
        )


class WeightedImpurity(WeightKind):
    id = "weighted-impurity"
    hint = "Multiply each count by its weight, then take proportions of the weighted total."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.bits = level > 1 and rng.random() < 0.5

    def prompt(self) -> str:
        wanted = f"entropy, with {common.LOGS[2]}" if self.bits else "Gini impurity"
        return (
            f"{self.story} A node holds {common.holding(self.counts)}. "
            f"What is its weighted {wanted}?"
        )

    def impurity(self, weights: list[int] | None) -> Any:
        return entropy(self.counts, weights) if self.bits else gini(self.counts, weights)

    def solve(self) -> Any:
        answer = self.impurity(self.weights)
        require(answer < 0.93 * self.impurity(self.counts[::-1]))  # not near the maximum
        return answer

    def working(self) -> Working:
        return (explain.entropy if self.bits else explain.gini)(self.counts, self.weights)

    @mistake(UNWEIGHTED)
    def weights_ignored(self) -> Any:
        return self.impurity(None)

    @mistake(WRONG_CLASS)
    def weights_swapped(self) -> Any:
        return self.impurity(self.weights[::-1])

    @mistake("You divided weighted counts by the number of rows. Divide by the weighted total.")
    def not_normalised(self) -> Any:
        heavy = [Fraction(n * w) for n, w in zip(self.counts, self.weights, strict=True)]
        return None if self.bits else 1 - sum((m / sum(self.counts)) ** 2 for m in heavy)

    @mistake("That is the weighted proportion of P. Go on to put it in the impurity formula.")
    def proportion_given(self) -> Any:
        return reweighted(list(map(Fraction, self.counts)), self.weights)[1]


class WeightedGain(WeightKind):
    id = "weighted-gain"
    hint = "Replace every count by count times weight. After that it is an ordinary gain."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.children = common.draw_children(rng, self.counts)
        self.gain = gain(self.children, weights=self.weights)
        require(self.gain >= 0.01)

    def prompt(self) -> str:
        return (
            f"{self.story} A node is split in two.{common.counts_table('Child', self.children)}"
            "What is the Gini gain, with the weights used both for the proportions and for the "
            "children's shares?"
        )

    def solve(self) -> Any:
        return self.gain

    def working(self) -> Working:
        return explain.gain(self.children, weights=self.weights)

    @mistake(UNWEIGHTED)
    def weights_ignored(self) -> Any:
        return gain(self.children)

    @mistake(
        "You weighted the proportions but not the shares. A child's size is its weighted total."
    )
    def shares_by_rows(self) -> Any:
        after = sum(sum(child) * gini(child, self.weights) for child in self.children)
        return gini(self.counts, self.weights) - after / sum(pooled(self.children))

    @mistake("That is the impurity left in the children. Take it from the parent's for the gain.")
    def impurity_for_gain(self) -> Any:
        return gini(self.counts, self.weights) - self.gain

    @mistake(WRONG_CLASS)
    def weights_swapped(self) -> Any:
        return gain(self.children, weights=self.weights[::-1])
