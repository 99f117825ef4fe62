"""Questions on a node's risk, and on splitting to lower it."""

from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.impurity import bracket
from treelab.hand.costs import Costs
from treelab.hand.decisions import cost_reduction, risk
from treelab.hand.impurity import gain
from treelab.questions.bank import common, splits
from treelab.questions.bank.costs import SWAPPED, stated
from treelab.questions.kind import Kind, mistake, require

EQUAL = Costs(fp=1, fn=1)
ERRORS = "You counted mistakes instead of costing them. Multiply each kind of mistake by its cost."


def draw_costs(rng: Random, level: int) -> Costs:
    """Whole-number costs, with a miss the dearer mistake."""
    fp = 1 if level == 1 else rng.randint(2, 4)
    return Costs(fp=fp, fn=fp + rng.randint(1, 9 * min(level, 2)))


class RiskKind(Kind):
    topic, lesson = "costs", "05_splitting_on_cost"

    def draw(self, rng: Random, level: int) -> None:
        self.costs = draw_costs(rng, level)
        self.swapped = Costs(fp=self.costs.fn, fn=self.costs.fp)
        self.parent = common.draw_rare(rng, rng.choice(common.ROUND_TOTALS[2:]))
        self.story = f"{common.setting(rng)} {stated(self.costs)}"


class NodeRisk(RiskKind):
    id = "node-risk"
    hint = "Cost the whole node under label N and under label P. Its risk is the smaller total."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.leaves = common.draw_children(rng, self.parent) if level == 3 else [self.parent]

    def prompt(self) -> str:
        if len(self.leaves) == 1:
            return (
                f"{self.story} A node holds {common.holding(self.parent)}. What is its risk: "
                "the total cost of its rows under the cheaper label?"
            )
        return (
            f"{self.story} A tree has two leaves.{common.counts_table('Leaf', self.leaves)}"
            "What is its risk: the total cost of its rows when each leaf takes its cheaper label?"
        )

    def total(self, costs: Costs) -> int:
        return int(sum(risk(leaf, costs) for leaf in self.leaves))

    def solve(self) -> int:
        return self.total(self.costs)

    def working(self) -> Working:
        if len(self.leaves) == 1:
            return explain.risk(self.parent, self.costs)
        steps = explain.cost_reduction(self.leaves, self.costs).steps[2:4]
        parts = " + ".join(str(risk(leaf, self.costs)) for leaf in self.leaves)
        named = [(name.replace("Child", "Leaf"), body) for name, body in steps]
        return Working("Risk", [*named, ("Total", f"${parts} = {self.solve()}$")], self.solve())

    @mistake(
        "That is the cost under the dearer label. Cost both labels: the majority need not win."
    )
    def dearer_label(self) -> int:
        return self.both_labels() - self.solve()

    @mistake("You added the costs of both labels. A node takes one label, and pays only for that.")
    def both_labels(self) -> int:
        return int(self.parent[0] * self.costs.fp + self.parent[1] * self.costs.fn)

    @mistake(SWAPPED)
    def swapped_costs(self) -> int | None:
        return self.total(self.swapped) if self.costs.fp > 1 else None  # else it counts errors

    @mistake(ERRORS)
    def errors_counted(self) -> int:
        return self.total(EQUAL)


class CostReduction(RiskKind):
    id = "cost-reduction"
    hint = "Find three risks: the parent's and each child's. Each node takes its own cheaper label."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.children = common.draw_children(rng, self.parent)
        self.one_child = level == 3
        self.before = int(risk(self.parent, self.costs))
        self.saving = int(cost_reduction(self.children, self.costs))
        require(self.saving or rng.random() < 0.04)  # now and then, a split that saves nothing

    def prompt(self) -> str:
        split = f"A node is split in two.{common.counts_table('Child', self.children)}"
        if self.one_child:
            split = (
                f"A node with {common.holding(self.parent)} is split in two, and one child gets "
                f"{common.holding(self.children[0])}. "
            )
        return (
            f"{self.story} {split}A node's risk is the total cost of its rows under its cheaper "
            "label. By how much does the split reduce the risk?"
        )

    def solve(self) -> int:
        return self.saving

    def working(self) -> Working:
        return explain.cost_reduction(self.children, self.costs)

    @mistake(
        "You kept the parent's label in both children, which can never save anything. "
        "Let each child take its own cheaper label."
    )
    def parent_label_kept(self) -> int | None:
        return 0 if self.saving else None

    @mistake("That is the children's total risk. Take it from the parent's to get the reduction.")
    def risk_for_reduction(self) -> int:
        return self.before - self.saving

    @mistake("You gave the parent its majority label. It too takes whichever label costs less.")
    def majority_in_parent(self) -> int | None:
        extra = int(self.parent[1] * self.costs.fn) - self.before
        return self.saving + extra if extra else None

    @mistake("Risks are totals, so they already reflect size. Add the children's; do not average.")
    def children_averaged(self) -> int:
        weighted = sum(sum(child) * risk(child, self.costs) for child in self.children)
        return round(self.before - weighted / sum(self.parent))


class BestCostSplit(splits.ChoiceOfSplit):
    id = "best-cost-split"
    topic, lesson = "costs", "05_splitting_on_cost"
    hint = "For each split, add the two children's risks. The least total is the largest saving."

    def draw(self, rng: Random, level: int) -> None:
        self.costs = draw_costs(rng, level)
        self.draw_splits(
            rng, rng.choice(common.ROUND_TOTALS[2:]) if level < 3 else rng.randint(60, 300)
        )
        self.savings = {k: cost_reduction(c, self.costs) for k, c in self.splits.items()}

    def prompt(self) -> str:
        return (
            f"{self.story}{stated(self.costs)} Each child takes its cheaper label. "
            "Which split leaves the lowest total cost?"
        )

    def solve(self) -> str:
        return common.clear_best(self.savings, 1)

    def working(self) -> Working:
        fp, fn = self.costs.fp, self.costs.fn
        steps = [("Formula", rf"A child $(N, P)$ costs $\min({fp} \times N, {fn} \times P)$.")]
        for label, children in self.splits.items():
            parts = " + ".join(rf"\min({fp * n}, {fn * p})" for n, p in children)
            total = sum(risk(child, self.costs) for child in children)
            steps.append((label, f"{' and '.join(map(bracket, children))}: ${parts} = {total}$"))
        steps.append(("Conclusion", f"Split on {self.solve()}: it leaves the lowest cost."))
        return Working("Risk after each split", steps, self.solve())

    @mistake(
        "That split has the best Gini gain, but Gini knows nothing of the costs. Compare risks."
    )
    def gini_used(self) -> str:
        return common.highest({label: gain(children) for label, children in self.splits.items()})

    @mistake("No other split costs more than that one. You want the lowest total risk.")
    def largest_risk(self) -> str:
        return common.highest({label: -saving for label, saving in self.savings.items()})
