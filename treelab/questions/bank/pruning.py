"""Questions on pruning a tree that is shown in full."""

from fractions import Fraction
from random import Random

from treelab.explain import Working
from treelab.explain.markup import number
from treelab.hand.costs import Costs
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.bank.trees import TreeKind
from treelab.questions.kind import mistake, require


class PruningKind(TreeKind):
    topic, lesson = "pruning", "08_pruning"
    picture = TreeKind.draw_picture

    def draw(self, rng: Random, level: int) -> None:
        self.costs = Costs(fp=1, fn=rng.randint(2, 4)) if level == 3 else None
        self.draw_tree(rng, 4 if level == 1 else 5, self.costs)
        self.risk = [round(risk) for risk in self.tree.risk]
        measured = "the number of training rows that its leaves misclassify"
        if self.costs:
            measured = (
                f"the total cost of its training mistakes, at 1 for a false positive and "
                f"{self.costs.fn} for a false negative; each leaf takes its cheaper label"
            )
        self.convention = (
            rf"Cost complexity is $R + \alpha \times \text{{leaves}}$, where a "
            f"tree's risk $R$ is {measured}."
        )

    def story(self) -> str:
        return f"{self.setting} {self.outline()}{self.convention}"

    def below(self, node: int) -> list[int]:
        return [leaf for leaf in self.tree.leaves() if node in self.tree.path(leaf)]

    def total(self, leaves: list[int]) -> int:
        return sum(self.risk[leaf] for leaf in leaves)

    def risks(self) -> tuple[str, str]:
        each = ", ".join(f"node {node}: {self.risk[node]}" for node in sorted(self.tree.nodes()))
        return "Risk of each node, were it a leaf", each


class CostComplexity(PruningKind):
    id = "cost-complexity"
    hint = "Add the risks of the leaves only. Then add alpha once for each leaf."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.alpha = Fraction(rng.randint(3, 19), 2)
        self.cut = rng.choice(self.inner[1:]) if level > 1 else None
        self.leaves = self.tree.leaves()
        if self.cut:
            self.leaves = sorted({*self.leaves, self.cut} - {*self.below(self.cut)})

    def prompt(self) -> str:
        tree = f"the subtree in which node {self.cut} is made a leaf" if self.cut else "this tree"
        return (
            f"{self.story()} What is the cost complexity of {tree}, at "
            rf"$\alpha = {number(self.alpha)}$?"
        )

    def solve(self) -> Fraction:
        return self.total(self.leaves) + self.alpha * len(self.leaves)

    def working(self) -> Working:
        risk, parts = self.total(self.leaves), " + ".join(str(self.risk[k]) for k in self.leaves)
        score = (
            rf"${risk} + {number(self.alpha)} \times {len(self.leaves)} = {number(self.solve())}$"
        )
        steps = [
            ("Leaves", f"Nodes {common.series(self.leaves)}"),
            ("Their risks", f"${parts} = {risk}$"),
            ("Add the penalty", score),
        ]
        return Working("Cost complexity", steps, self.solve())

    @mistake(
        "You charged alpha for each split. It is charged for each leaf, and there is one more."
    )
    def splits_for_leaves(self) -> Fraction:
        return self.solve() - self.alpha

    @mistake("You charged alpha for every node. Only the leaves count towards a tree's size.")
    def nodes_for_leaves(self) -> Fraction:
        return self.solve() + self.alpha * (len(self.leaves) - 1)

    @mistake("That is the risk alone. Add the penalty, alpha times the number of leaves.")
    def penalty_forgotten(self) -> int:
        return self.total(self.leaves)

    @mistake("That is for the whole tree. First replace the branch by a single leaf.")
    def not_pruned(self) -> Fraction | None:
        return (
            self.total(self.tree.leaves()) + self.alpha * self.tree.n_leaves if self.cut else None
        )


class WeakestLink(PruningKind):
    id = "weakest-link"
    hint = "For each split node, divide the risk that its whole branch saves by the leaves it adds."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.saved = {node: self.risk[node] - self.total(self.below(node)) for node in self.inner}
        self.sizes = {node: len(self.below(node)) for node in self.inner}
        self.links = {k: Fraction(self.saved[k], self.sizes[k] - 1) for k in self.inner}
        self.weakest = common.clear_best({k: -g for k, g in self.links.items()}, 0.1)
        require(self.solve() > 2)

    def prompt(self) -> str:
        return (
            rf"{self.story()} As $\alpha$ rises from 0, at what value does weakest-link pruning "
            "first remove a branch?"
        )

    def solve(self) -> Fraction:
        return self.links[self.weakest]

    def working(self) -> Working:
        rule = (
            r"$g = (\text{risk as a leaf} - \text{risk of its branch}) / "
            r"(\text{leaves in the branch} - 1)$"
        )
        steps = [("Formula", rule), self.risks()]
        for node, link in self.links.items():
            top = f"{self.risk[node]} - {self.total(self.below(node))}"
            steps.append(
                (f"Node {node}", rf"$\frac{{{top}}}{{{self.sizes[node]} - 1}} = {result(link)}$")
            )
        verdict = (
            f"Node {self.weakest} has the least $g$, so it goes first, at "
            rf"$\alpha = {number(self.solve())}$."
        )
        return Working("Weakest link", [*steps, ("Conclusion", verdict)], self.solve())

    @mistake(
        "You divided by the branch's leaves. Pruning leaves one behind, so divide by leaves - 1."
    )
    def leaves_for_splits(self) -> Fraction:
        return min(Fraction(self.saved[node], self.sizes[node]) for node in self.inner)

    @mistake(
        "That is the strongest link. The first to go saves the least risk for each extra leaf."
    )
    def strongest_link(self) -> Fraction:
        return max(self.links.values())

    @mistake("That is rpart's cp, which is alpha over the root's risk. Alpha is in units of risk.")
    def cp_for_alpha(self) -> Fraction:
        return self.solve() / self.risk[0]

    @mistake(
        "You tried only the lowest splits. A whole branch can be weaker than any split inside it."
    )
    def lowest_splits_only(self) -> Fraction | None:
        lowest = min(link for node, link in self.links.items() if self.sizes[node] == 2)
        return lowest if lowest != self.solve() else None


class PruneAtAlpha(PruningKind):
    id = "prune-at-alpha"
    hint = "Work upwards. Keep a branch only if its best score beats the node's risk plus alpha."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        steps = self.tree.pruning_path().alpha
        self.alpha = rng.randint(1, int(steps[0]) + 1)
        self.best = self.tree.prune(alpha=self.alpha)
        require(min(abs(steps - self.alpha)) > 0.01 and 1 < self.best.n_leaves < self.tree.n_leaves)

    def prompt(self) -> str:
        return (
            rf"{self.story()} The tree is pruned to the subtree with the least cost complexity at "
            rf"$\alpha = {self.alpha}$. What is that subtree's risk $R$?"
        )

    def solve(self) -> int:
        return self.total(self.best.leaves())

    def working(self) -> Working:
        score = {node: self.risk[node] + self.alpha for node in self.tree.nodes()}
        steps = [
            self.risks(),
            ("Method", f"A leaf scores its risk plus {self.alpha}. Work upwards."),
        ]
        for node in sorted(self.inner, reverse=True):
            left, right = (score[child] for child in self.tree.children(node))
            verdict = "keep the split" if left + right < score[node] else "make it a leaf"
            line = (
                f"As a leaf {score[node]}; split, ${left} + {right} = {left + right}$: {verdict}."
            )
            steps.append((f"Node {node}", line))
            score[node] = min(score[node], left + right)
        leaves = common.series(sorted(self.best.leaves()))
        steps.append(("Conclusion", f"The leaves are nodes {leaves}, with risk {self.solve()}."))
        return Working("Best subtree", steps, self.solve())

    @mistake(
        "That is the whole tree's risk. Some branch does not save alpha for each leaf it adds."
    )
    def not_pruned(self) -> int:
        return self.total(self.tree.leaves())

    @mistake("That is the subtree's cost complexity. Its risk leaves out the penalty.")
    def penalty_included(self) -> int:
        return self.solve() + self.alpha * self.best.n_leaves

    @mistake(
        "You pruned back to the root. A weak split stays if the splits beneath it save enough."
    )
    def pruned_to_the_root(self) -> int:
        return self.risk[0]


class ValidationPruning(PruningKind):
    id = "validation-pruning"
    hint = "Labels come from the training counts, and errors from the validation counts."

    def draw(self, rng: Random, level: int) -> None:
        import numpy as np

        self.draw_tree(rng, level + 2)
        self.held = {leaf: [rng.randint(2, 15), rng.randint(2, 15)] for leaf in self.tree.leaves()}
        self.risk = [
            sum(self.held[leaf][1 - self.tree.calls[node]] for leaf in self.below(node))
            for node in range(len(self.tree.rows))
        ]
        self.best = self.tree.prune_on_losses(np.array(self.risk, float))
        require(1 < self.best.n_leaves < self.tree.n_leaves)

    def prompt(self) -> str:
        held = common.table(
            ["Leaf", "N", "P"], [[leaf, *held] for leaf, held in sorted(self.held.items())]
        )
        return (
            f"{self.setting} This tree shows training counts. {self.outline()}"
            f"These validation rows reach its leaves.{held}"
            "Working upwards, a branch becomes a leaf whenever that does not raise the number of "
            "validation errors. Every leaf predicts its training majority. "
            "How many validation errors does the pruned tree make?"
        )

    def solve(self) -> int:
        return self.total(self.best.leaves())

    def working(self) -> Working:
        steps = []
        errors = dict(enumerate(self.risk))
        for node in sorted(self.tree.nodes(), reverse=True):
            line = f"Labelled {self.tree.label(node)}, it makes {errors[node]} validation errors."
            if children := self.tree.children(node):
                branch = sum(errors[child] for child in children)
                verdict = "keep the split" if branch < errors[node] else "make it a leaf"
                line += f" Its branch makes {branch}: {verdict}."
                errors[node] = min(errors[node], branch)
            steps.append((f"Node {node}", line))
        steps.append(("Conclusion", f"The pruned tree makes {self.solve()} validation errors."))
        return Working("Reduced-error pruning", steps, self.solve())

    @mistake("That is the unpruned tree. At least one branch does worse than a single leaf would.")
    def not_pruned(self) -> int:
        return self.total(self.tree.leaves())

    @mistake("You labelled the leaves by their validation rows. Those rows only judge the labels.")
    def relabelled(self) -> int:
        return sum(map(min, self.held.values()))

    @mistake("You pruned back to the root. Keep any branch that makes fewer errors than a leaf.")
    def pruned_to_the_root(self) -> int:
        return self.risk[0]
