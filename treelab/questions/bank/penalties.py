"""Questions on the pruning penalty: choosing among subtrees, and converting between its scales."""

from fractions import Fraction
from itertools import pairwise
from random import Random

from treelab.explain import Working
from treelab.explain.markup import number, ratio
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require

SCORE = r"$\text{RSS} + \alpha \times \text{leaves}$"


class SequenceKind(Kind):
    """The nested subtrees of a regression tree, each with its RSS."""

    topic, lesson = "pruning", "08_pruning"

    def draw(self, rng: Random, level: int) -> None:
        sizes = [1]
        for _ in range(4 + level):
            sizes.append(sizes[-1] + rng.randint(1, 4))
        # Each extra leaf saves less than the one before, as weakest-link pruning guarantees.
        self.savings = sorted(rng.sample(range(4, 120, 4), len(sizes) - 1), reverse=True)
        self.rss = {1: 2500 if level == 3 else rng.randrange(1500, 2500, 50)}
        for (small, large), saving in zip(pairwise(sizes), self.savings, strict=True):
            self.rss[large] = self.rss[small] - saving * (large - small)
        require(self.rss[sizes[-1]] > 200)
        self.sizes = sizes
        self.story = "Pruning a regression tree for claim cost gives these nested subtrees."
        self.story += common.table(["Leaves", *sizes], [["RSS", *self.rss.values()]])


class SubtreeForAlpha(SequenceKind):
    id = "subtree-for-alpha"
    hint = "Add alpha times the leaves to each RSS, and find the least total."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.alpha = rng.choice(self.savings[1:]) + rng.randint(1, 3)
        self.cp = Fraction(self.alpha, self.rss[1]) if level == 3 else None
        self.decoys = self.sizes

    def prompt(self) -> str:
        if self.cp:
            return (
                rf"{self.story}The best subtree minimises {SCORE}, and rpart's cp is $\alpha$ over "
                f"the root's RSS. How many leaves does it have at cp = {number(self.cp)}?"
            )
        return (
            f"{self.story}How many leaves are in the subtree that minimises "
            rf"{SCORE} at $\alpha = {self.alpha}$?"
        )

    def solve(self) -> int:
        return common.highest({size: -rss - self.alpha * size for size, rss in self.rss.items()})

    def working(self) -> Working:
        steps = (
            [("Alpha", rf"${number(self.cp)} \times {self.rss[1]} = {self.alpha}$")]
            if self.cp
            else []
        )
        for size, rss in self.rss.items():
            line = rf"${rss} + {self.alpha} \times {size} = {rss + self.alpha * size}$"
            steps.append((f"Size {size}", line))
        steps.append(("Conclusion", f"The subtree with {self.solve()} leaves scores least."))
        return Working("Cost complexity of each subtree", steps, self.solve())

    @mistake("The largest tree always has the least RSS. Add the penalty before you compare.")
    def penalty_forgotten(self) -> int | None:
        return None if self.cp else self.sizes[-1]

    @mistake(
        "You used cp as if it were alpha, which hardly penalises. Multiply it by the root's RSS."
    )
    def cp_for_alpha(self) -> int | None:
        return self.sizes[-1] if self.cp else None

    @mistake(
        "You stopped one subtree early. The next one's extra leaves each save more than alpha."
    )
    def one_step_short(self) -> int:
        return self.sizes[self.sizes.index(self.solve()) - 1]


class AlphaToPrune(SequenceKind):
    id = "alpha-to-prune"
    hint = "Find the alpha at which this subtree ties with its neighbour in the sequence."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.place = rng.randrange(1, len(self.sizes) - 1)
        self.largest = level == 1 or rng.random() < 0.5
        self.step = self.place - self.largest  # the step in the sequence at which the tie falls
        self.small, self.large = self.sizes[self.step : self.step + 2]
        self.scale = self.rss[1] if level == 3 else 1
        self.decoys = [Fraction(saving, self.scale) for saving in self.savings]
        self.tolerance = 0.0001

    def prompt(self) -> str:
        penalty = r"cp, which is $\alpha$ over the root's RSS," if self.scale > 1 else r"$\alpha$"
        return (
            f"{self.story}The best subtree minimises {SCORE}. What is the "
            f"{'largest' if self.largest else 'smallest'} {penalty} at which the subtree with "
            f"{self.sizes[self.place]} leaves is best, or tied for best?"
        )

    def solve(self) -> Fraction:
        return self.saved() / (self.large - self.small)

    def saved(self) -> Fraction:
        return Fraction(self.rss[self.small] - self.rss[self.large], self.scale)

    def working(self) -> Working:
        small, large, alpha = self.small, self.large, self.solve() * self.scale
        rival = (
            "A larger penalty favours the next smaller"
            if self.largest
            else "A smaller penalty favours the next larger"
        )
        steps = [
            ("Rival", f"{rival} subtree, so compare {small} and {large} leaves."),
            (
                "Tie",
                rf"${self.rss[small]} + {small} \, \alpha = {self.rss[large]} + {large} \, \alpha$",
            ),
            (
                "Solve",
                rf"$\alpha = {ratio(self.rss[small] - self.rss[large], large - small)} = {alpha}$",
            ),
        ]
        if self.scale > 1:
            steps.append(("As cp", f"${ratio(alpha, self.scale)} = {number(self.solve())}$"))
        return Working("Where two subtrees tie", steps, self.solve())

    @mistake(
        "That is the other end of this subtree's range. A larger penalty favours smaller trees."
    )
    def wrong_neighbour(self) -> Fraction:
        return self.decoys[self.place - (not self.largest)]

    @mistake("That is the whole fall in RSS. Divide it by the number of extra leaves.")
    def extra_leaves_ignored(self) -> Fraction | None:
        return self.saved() if self.large - self.small > 1 else None

    @mistake(
        "You divided by all the larger subtree's leaves. Only the extra ones change the penalty."
    )
    def all_leaves_counted(self) -> Fraction:
        return self.saved() / self.large


class CpAndAlpha(Kind):
    id = "cp-and-alpha"
    topic, lesson = "pruning", "08_pruning"
    hint = "cp is alpha as a share of the root's risk, so find R for the root as a single leaf."

    def draw(self, rng: Random, level: int) -> None:
        self.counts = common.draw_rare(rng, rng.choice((200, 400, 500, 800)))
        self.rows, self.level = sum(self.counts), level
        self.cp = Fraction(rng.randrange(10, 100, 5), 1000)
        self.alpha = rng.randint(2, self.counts[1] // 4)
        self.fn = rng.randint(3, 9) if level == 3 else 1
        self.root = min(self.counts[0], self.fn * self.counts[1])
        self.setting = common.setting(rng)
        self.tolerance = 0.0001

    def prompt(self) -> str:
        risk = "the number of rows misclassified"
        if self.fn > 1:
            risk = f"the total cost, at 1 for a false positive and {self.fn} for a false negative"
        asked = rf"What $\alpha$ is equivalent to rpart's cp = {number(self.cp)}?"
        if self.level == 2:
            asked = rf"What value of rpart's cp is equivalent to $\alpha = {self.alpha}$?"
        return (
            f"{self.setting} A tree is grown on {common.holding(self.counts)}, and pruned to "
            rf"minimise $R + \alpha \times \text{{leaves}}$, where $R$ is {risk}. {asked}"
        )

    def converted(self, root: int) -> Fraction:
        return Fraction(self.alpha, root) if self.level == 2 else self.cp * root

    def solve(self) -> Fraction:
        return self.converted(self.root)

    def working(self) -> Working:
        n, p = self.counts
        sums = (
            ratio(self.alpha, self.root)
            if self.level == 2
            else rf"{number(self.cp)} \times {self.root}"
        )
        steps = [
            ("Formula", r"$\alpha = \text{cp} \times \text{risk of the root}$"),
            (
                "Root",
                rf"Under its better label, $R = \min({n}, {p} \times {self.fn}) = {self.root}$.",
            ),
            ("Convert", f"${sums} = {result(self.solve())}$"),
        ]
        return Working("cp and alpha", steps, self.solve())

    @mistake("cp and alpha are on different scales: cp is alpha as a share of the root's risk.")
    def cp_for_alpha(self) -> Fraction:
        return self.converted(1)

    @mistake(
        "You scaled by the number of rows. cp is relative to the root's risk, not to its size."
    )
    def rows_for_risk(self) -> Fraction:
        return self.converted(self.rows)

    @mistake(
        "You costed the root under its worse label. Its risk is the smaller of the two totals."
    )
    def dearer_label(self) -> Fraction:
        return self.converted(max(self.counts[0], self.fn * self.counts[1]))

    @mistake("You counted the root's errors. Here its risk is a cost, so weigh the errors first.")
    def errors_counted(self) -> Fraction | None:
        return self.converted(self.counts[1]) if self.fn > 1 else None
