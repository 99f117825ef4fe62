"""Questions on the table that R's printcp shows."""

from fractions import Fraction
from math import sqrt
from random import Random

import treelab as tl
from treelab.explain import Working
from treelab.explain.markup import ratio
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.bank.trees import block
from treelab.questions.kind import Kind, mistake, require

REL_ERROR = (
    "You read the rel error column, which is measured on the training rows and only ever falls. "
    "xerror is the cross-validated one."
)


class CpTableKind(Kind):
    """A table made up to obey rpart's arithmetic: whole errors, falling CP, binomial xstd."""

    topic, lesson = "reading", "13_reading_r_output"

    def draw(self, rng: Random, level: int) -> None:
        self.rows, self.level = rng.choice((800, 1000, 1250, 2000)), level
        self.root = rng.choice((200, 250, 320))
        steps = 5 + level
        savings = sorted(rng.sample(range(4, 12), steps - 3) + rng.sample(range(12, 40), 3))[::-1]
        self.cp = [*(saving / self.root for saving in savings), 0.01]
        self.splits, self.errors, self.held_out = [0], [self.root], [self.root]
        optimism, turn = 0, rng.randint(2, steps - 1)
        for step, saving in enumerate(savings, 1):
            extra = rng.randint(1, 3 if step < 3 else 4)
            optimism += round(
                saving * extra * rng.uniform(*((1.05, 1.6) if step > turn else (0.1, 0.9)))
            )
            self.splits.append(self.splits[-1] + extra)
            self.errors.append(self.errors[-1] - saving * extra)
            self.held_out.append(self.errors[-1] + optimism)
        require(self.errors[-1] > self.root / 8)
        self.xerror = [errors / self.root for errors in self.held_out]
        self.xstd = [sqrt(e - e * e / self.rows) / self.root for e in self.held_out]

    def story(self) -> str:
        from treelab.tree.rpart import print_cp

        table = {
            "cp": self.cp,
            "n_splits": self.splits,
            "rel_error": [e / self.root for e in self.errors],
        }
        root = tl.tree_from_counts([self.rows - self.root, self.root])
        printed = print_cp(root, {**table, "xerror": self.xerror, "xstd": self.xstd})
        shown = block(printed[printed.index("Root node error") :])
        return f"R's `printcp` shows this for a classification tree on lapses.{shown}"


class CpTableChoice(CpTableKind):
    id = "cp-table-choice"
    hint = (
        "Start from the least xerror. nsplit counts splits, and a tree has one more leaf than that."
    )

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.least = common.clear_best({row: -e for row, e in enumerate(self.held_out)}, 1)
        self.limit = self.xerror[self.least] + self.xstd[self.least]
        require(all(abs(xerror - self.limit) > 0.001 for xerror in self.xerror))
        self.simplest = next(row for row, xerror in enumerate(self.xerror) if xerror <= self.limit)
        require(level == 1 or 0 < self.simplest < self.least)
        self.row = self.least if level == 1 else self.simplest
        self.decoys = [splits + more for splits in self.splits for more in (0, 1)][1:]

    def prompt(self) -> str:
        if self.level == 1:
            least = "the tree with the least cross-validated error"
            return f"{self.story()}How many leaves are in {least}?"
        return (
            f"{self.story()}The one-standard-error rule chooses the smallest tree whose xerror is "
            "at most the least xerror plus that row's xstd. How many leaves are in that tree?"
        )

    def solve(self) -> int:
        return self.splits[self.row] + 1

    def working(self) -> Working:
        least, error = f"{self.xerror[self.least]:.5f}", f"{self.xstd[self.least]:.6f}"
        steps = [("Least xerror", f"{least}, in row {self.least + 1}")]
        if self.level > 1:
            steps += [
                ("Add that row's xstd", f"${least} + {error} = {self.limit:.5f}$"),
                (
                    "Smallest tree within that",
                    f"Row {self.row + 1}, at {self.xerror[self.row]:.5f}",
                ),
            ]
        steps.append(("Leaves", f"nsplit is {self.splits[self.row]}, so there are {self.solve()}."))
        return Working("Choosing from a cp table", steps, self.solve())

    @mistake("That is nsplit, the number of splits. A tree has one more leaf than it has splits.")
    def splits_for_leaves(self) -> int:
        return self.solve() - 1

    @mistake(
        "That tree has the least xerror. "
        "The 1-SE rule takes the smallest tree that is nearly as good."
    )
    def minimum_for_one_se(self) -> int | None:
        return self.splits[self.least] + 1 if self.level > 1 else None

    @mistake(REL_ERROR)
    def rel_error_for_xerror(self) -> int:
        return self.splits[-1] + 1


class CpTableError(CpTableKind):
    id = "cp-table-error"
    hint = "Both error columns are multiples of the root node error, which is printed above them."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.row = rng.randrange(1, len(self.splits) - 2)
        self.pruned_at = round((self.cp[self.row] + self.cp[self.row - 1]) / 2, 4)
        self.used = self.errors if level == 1 else self.held_out
        self.decoys = [Fraction(errors, self.rows) for errors in self.used]
        self.tolerance = 0.0002

    def prompt(self) -> str:
        tree = f"the tree with {self.splits[self.row] + 1} leaves"
        if self.level == 3:
            tree = f"the tree that `prune(fit, cp = {self.pruned_at})` returns"
        rate = "training" if self.level == 1 else "cross-validated"
        return f"{self.story()}What is the {rate} misclassification rate of {tree}?"

    def solve(self) -> Fraction:
        return Fraction(self.used[self.row], self.rows)

    def working(self) -> Working:
        why = f"nsplit is {self.splits[self.row]}, one fewer than the leaves"
        if self.level == 3:
            why = f"it is the first whose CP is no more than {self.pruned_at}"
        relative = f"{self.used[self.row] / self.root:.5g}"
        steps = [
            ("Row", f"Row {self.row + 1}, because {why}."),
            (
                "Column",
                f"{'rel error' if self.level == 1 else 'xerror'} is ${relative}$ times the root's.",
            ),
            (
                "Rate",
                rf"${relative} \times {ratio(self.root, self.rows)} = {result(self.solve())}$",
            ),
        ]
        return Working("Error rate from a cp table", steps, self.solve())

    @mistake(
        "That is relative to the root's error. Multiply it by the root node error to get a rate."
    )
    def root_error_forgotten(self) -> Fraction:
        return Fraction(self.used[self.row], self.root)

    @mistake(REL_ERROR)
    def rel_error_for_xerror(self) -> Fraction | None:
        return Fraction(self.errors[self.row], self.rows) if self.level > 1 else None

    @mistake("You read xerror, which is cross-validated. The training error is in rel error.")
    def xerror_for_rel_error(self) -> Fraction | None:
        return Fraction(self.held_out[self.row], self.rows) if self.level == 1 else None

    @mistake(
        "You took the row whose nsplit equals the leaves. A tree has one split fewer than leaves."
    )
    def splits_for_leaves(self) -> Fraction | None:
        follows = self.level < 3 and self.splits[self.row + 1] == self.splits[self.row] + 1
        return Fraction(self.used[self.row + 1], self.rows) if follows else None

    @mistake(
        "You went one row too high. A row's tree is best from its own CP up to the CP above it."
    )
    def row_above(self) -> Fraction | None:
        return Fraction(self.used[self.row - 1], self.rows) if self.level == 3 else None
