"""Questions on reading a tree: routing a record, and R's printout."""

from fractions import Fraction
from random import Random
from typing import Any

from treelab import explain
from treelab.explain import Working
from treelab.explain.measures import quotient
from treelab.hand.measures import measure, pooled
from treelab.questions.bank import common
from treelab.questions.bank.evaluation import ALSO, other_measures
from treelab.questions.bank.trees import CUTS, REGIONS, TreeKind, block
from treelab.questions.kind import Kind, mistake, require
from treelab.questions.marking import Mistake

FITTED = (
    "An rpart tree predicts whether a motor policy lapses (No or Yes), "
    "with no priors, losses or weights."
)
LAYOUT = (
    "A line gives the rows, how many of them the label gets wrong, the label, "
    "then P(No) and P(Yes)."
)


class ReadingKind(TreeKind):
    topic, lesson = "reading", "13_reading_r_output"

    def draw_printout(self, rng: Random, leaves: int) -> None:
        from treelab.tree.rpart import numbered

        self.draw_tree(rng, leaves, classes=("No", "Yes"))
        self.numbers = numbered(self.tree)
        require(all(self.tree.links.alpha[node] > 0 for node in self.inner))  # or R would prune it

    def counts(self, node: int) -> list[int]:
        return self.tree.counts[node].tolist()

    def share(self, node: int) -> Fraction:
        return Fraction(self.counts(node)[1], sum(self.counts(node)))

    def sibling(self, node: int) -> int:
        return next(k for k in self.tree.children(self.tree.parent[node]) if k != node)


class RouteRecord(ReadingKind):
    id = "route-record"
    lesson = "02_impurity_and_splits"
    hint = "Start at the root. At each node, move to the one child whose test the policy meets."
    picture: Any = TreeKind.draw_picture

    def draw(self, rng: Random, level: int) -> None:
        self.draw_tree(rng, level + 4, regions=level > 1)
        self.draw_record(rng, level, regions=level > 1)

    def draw_record(self, rng: Random, level: int, regions: bool) -> None:
        for _ in range(20):  # a record is cheaper to draw again than a tree
            numbers = {name: rng.choice(cuts) for name, cuts in CUTS.items()}
            region = {"region": rng.choice(REGIONS)} if regions else {}
            self.record = {**numbers, **region}
            self.leaf = self.tree.route(self.record)
            self.nudged = self.tree.route({**{k: v - 0.5 for k, v in numbers.items()}, **region})
            if (self.nudged != self.leaf) == (level == 3) and self.tree.depth[self.leaf] > 1:
                shares = [self.share(leaf) for leaf in self.tree.leaves()]
                self.decoys = [*shares, *(1 - share for share in shares)]
                return
        require(False)

    def prompt(self) -> str:
        return (
            f"{self.setting} {self.outline()}What probability of P does the tree give for a "
            f"customer with {common.described(self.record)}?"
        )

    def solve(self) -> Fraction:
        return self.share(self.leaf)

    def name(self, node: int) -> int:
        return node

    def working(self) -> Working:
        steps = [
            (f"To node {self.name(node)}", f"The record meets `{self.tree.condition(node)}`.")
            for node in self.tree.path(self.leaf)[1:]
        ]
        rows = self.counts(self.leaf)
        share = f"${quotient(rows[1], sum(rows))}$"
        steps.append(("At the leaf", f"Its share of {self.tree.classes[1]} is {share}."))
        return Working("Route to a leaf", steps, self.solve())

    @mistake("A value exactly on a cut is not less than it, so it takes the >= branch.")
    def value_on_the_cut(self) -> Fraction | None:
        return self.share(self.nudged) if self.nudged != self.leaf else None

    @mistake("You took the wrong branch at the last split. Check that test against the record.")
    def wrong_branch(self) -> Fraction | None:
        sibling = self.sibling(self.leaf)
        return self.share(sibling) if sibling != self.nudged else None

    @mistake("You stopped at a node that is split again. Only a leaf makes the prediction.")
    def stopped_early(self) -> Fraction:
        return self.share(self.tree.parent[self.leaf])


class RpartRoute(RouteRecord):
    id = "rpart-route"
    lesson = "13_reading_r_output"
    hint = "Node k's children are 2k and 2k + 1. Follow the tests until you reach a starred line."
    picture = None

    def draw(self, rng: Random, level: int) -> None:
        self.draw_printout(rng, 4 if level == 1 else 5)
        self.draw_record(rng, level, regions=False)

    def prompt(self) -> str:
        return (
            f"{FITTED}{block(self.tree.as_rpart())}What probability of Yes does it give for a "
            f"policy with {common.described(self.record)}?"
        )

    def name(self, node: int) -> int:
        return self.numbers[node]

    @mistake("That is the probability of No. R lists the classes in order, whatever the label.")
    def other_class(self) -> Fraction:
        return 1 - self.solve()


class RpartCounts(ReadingKind):
    id = "rpart-counts"
    hint = (
        "The loss counts the rows that are not of the node's label. A parent is its children's sum."
    )

    def draw(self, rng: Random, level: int) -> None:
        self.draw_printout(rng, 3 if level == 1 else 4)
        self.node = rng.choice(self.tree.nodes()[1:])
        self.wanted = rng.randint(0, 1)
        self.hidden = level == 3
        require(self.solve() >= 6)

    def prompt(self) -> str:
        lines = self.tree.as_rpart().split("\n")
        if self.hidden:
            place = list(self.numbers).index(self.node) - len(self.numbers)
            lines[place] = f"{lines[place].partition(')')[0]}) (this line is missing)"
        printout = block("\n".join(lines))
        return (
            f"{FITTED}{printout}How many of the training policies in node "
            f"{self.numbers[self.node]} really are {self.tree.classes[self.wanted]}?"
        )

    def solve(self) -> int:
        return self.counts(self.node)[self.wanted]

    def working(self) -> Working:
        shown = (
            [self.tree.parent[self.node], self.sibling(self.node)] if self.hidden else [self.node]
        )
        steps = [("Layout", LAYOUT)]
        for node in shown:
            no, yes = self.counts(node)
            line = f"{no + yes} rows, label {self.tree.label(node)}, {min(no, yes)} wrong"
            steps.append((f"Node {self.numbers[node]}", f"{line}: {no} No and {yes} Yes."))
        if self.hidden:
            parent, sibling = (self.counts(node)[self.wanted] for node in shown)
            steps.append(
                ("Parent minus the other child", f"${parent} - {sibling} = {self.solve()}$")
            )
        steps.append(("Conclusion", f"{self.solve()} are {self.tree.classes[self.wanted]}."))
        return Working("Counts from a printout", steps, self.solve())

    @mistake(
        "That counts the other class. The loss is the rows that disagree with the node's label."
    )
    def other_class(self) -> int:
        return self.counts(self.node)[1 - self.wanted]

    @mistake("That is n, all the rows in the node. Use the loss and the label to divide them.")
    def rows_given(self) -> int:
        return sum(self.counts(self.node))


class RpartMeasure(ReadingKind):
    id = "rpart-measure"
    hint = (
        "Use only the starred lines. A leaf's loss is its false positives or its false negatives."
    )

    def draw(self, rng: Random, level: int) -> None:
        self.draw_printout(rng, level + 2)
        self.measure = rng.choice(["recall", "specificity", "precision"][: level + 1])
        by_call = [[k for k in self.tree.leaves() if self.tree.calls[k] == call] for call in (0, 1)]
        (tn, fn), (fp, tp) = (pooled(map(self.counts, leaves)) for leaves in by_call)
        self.cells = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}

    def prompt(self) -> str:
        return (
            f"{FITTED}{block(self.tree.as_rpart())}With Yes as the positive class, what is the "
            f"tree's {ALSO.get(self.measure, self.measure)} on its training data?"
        )

    def solve(self) -> Fraction:
        return measure(self.measure, **self.cells)

    def working(self) -> Working:
        steps = [("Layout", LAYOUT)]
        for leaf in filter(self.tree.is_leaf, self.numbers):
            no, yes = self.counts(leaf)
            line = f"{no} No and {yes} Yes, all called {self.tree.label(leaf)}"
            steps.append((f"Leaf {self.numbers[leaf]}", line))
        return common.extended(explain.measure(self.measure, **self.cells), before=steps)

    def mistakes(self) -> list[Mistake]:
        return other_measures(self.measure, self.cells)


class Importance(Kind):
    id = "importance"
    topic, lesson = "reading", "13_reading_r_output"
    hint = "Add up the impurity removed by every split on the predictor, then divide by the total."

    def draw(self, rng: Random, level: int) -> None:
        self.names = rng.choices(list(CUTS), k=level + 4)
        self.name = rng.choice(self.names)
        require(len(set(self.names)) == 3 and self.names.count(self.name) > 1)
        self.rows = [rng.choice((400, 500, 600))]
        for split in range(1, len(self.names)):  # nodes are numbered as in R
            parent = self.rows[(split - 1) // 2]
            self.rows.append(
                parent * rng.randint(3, 7) // 100 * 10 if split % 2 else parent - self.rows[-1]
            )
        self.gains = [common.hundredths(rng, 2, 12) for _ in self.names]
        self.removed = [rows * gain for rows, gain in zip(self.rows, self.gains, strict=True)]
        self.per_row = level == 3

    def prompt(self) -> str:
        sizes: dict[str, Any] = {"Total impurity removed": self.removed}
        if self.per_row:
            sizes = {"Rows in the node": self.rows, "Gini gain": self.gains}
        splits = common.columns(
            {"Node": range(1, len(self.names) + 1), "Split on": self.names, **sizes}
        )
        return (
            f"These are all the splits of a tree for lapses.{splits}A predictor's importance is "
            "the total impurity that its splits remove, with no credit for surrogate splits. "
            f"With the importances scaled to sum to 1, what is that of {self.name}?"
        )

    def own(self, amounts: list[Any]) -> list[Any]:
        return [
            amount for amount, name in zip(amounts, self.names, strict=True) if name == self.name
        ]

    def share(self, amounts: list[Any]) -> Fraction:
        return Fraction(sum(self.own(amounts)), sum(amounts))

    def solve(self) -> Fraction:
        return self.share(self.removed)

    def working(self) -> Working:
        own = self.own(self.removed)
        steps = [("Rows times gain", common.series(self.removed))] if self.per_row else []
        steps += [
            (f"Splits on {self.name}", f"They remove {common.series(own)}."),
            ("Share of the total", f"${quotient(sum(own), sum(self.removed))}$"),
        ]
        return Working("Importance", steps, self.solve())

    @mistake("You counted splits. Importance adds up what they remove, and some remove far more.")
    def splits_counted(self) -> Fraction:
        return Fraction(self.names.count(self.name), len(self.names))

    @mistake("You used only the predictor's best split. Every split on it adds to its importance.")
    def best_split_only(self) -> Fraction:
        return max(self.own(self.removed)) / sum(self.removed)

    @mistake("You compared it with the other predictors only. Divide by the total over all splits.")
    def share_of_the_rest(self) -> Fraction:
        return self.solve() / (1 - self.solve())

    @mistake("A gain is an average over its node. Multiply it by the node's rows before you add.")
    def sizes_ignored(self) -> Fraction | None:
        return self.share(self.gains) if self.per_row else None
