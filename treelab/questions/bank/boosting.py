"""Questions on boosted regression trees."""

from fractions import Fraction
from random import Random

from treelab.explain import Working
from treelab.explain.markup import factor, number
from treelab.hand.regression import leaf_mean
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.bank.ensembles import EnsembleKind
from treelab.questions.bank.trees import CUTS
from treelab.questions.kind import mistake, require

SHRINKAGE = (
    "You added each tree in full. Boosting learns slowly: multiply it by the shrinkage first."
)
RATES = [Fraction(k, 100) for k in (5, 10, 20, 25, 30, 40)]


class BoostingStep(EnsembleKind):
    id = "boosting-step"
    hint = "The new tree is fitted to residuals, so a leaf's value is the mean residual in it."

    def draw(self, rng: Random, level: int) -> None:
        rows = 3 + level
        self.ages = sorted(rng.sample(range(20, 70, 2), rows))
        self.claims = [rng.randint(5, 40) for _ in range(rows)]
        self.fits = [0 if level == 1 else rng.randint(10, 30) for _ in range(rows)]
        self.rate, self.row = rng.choice(RATES), rng.randrange(rows)
        split = rng.randint(2, rows - 2)
        self.cut = self.ages[split] - 1
        self.leaf = range(split) if self.row < split else range(split, rows)
        self.residuals = [y - fit for y, fit in zip(self.claims, self.fits, strict=True)]
        self.value = leaf_mean(self.residuals[k] for k in self.leaf)
        self.want_residual, self.tolerance = level == 3, 0.002

    def prompt(self) -> str:
        rows = [["Claim", *self.claims], ["Prediction so far", *self.fits]]
        wanted = "residual (claim minus prediction)" if self.want_residual else "prediction"
        return (
            f"Regression trees are boosted on squared error, with shrinkage {number(self.rate)}."
            f"{common.table(['Age', *self.ages], rows)}The next tree has one split, "
            f"`age < {self.cut}`. After it is added, what is the {wanted} for the driver aged "
            f"{self.ages[self.row]}?"
        )

    def asked(self, step: Fraction) -> Fraction:
        fit = self.fits[self.row] + step
        return self.claims[self.row] - fit if self.want_residual else fit

    def solve(self) -> Fraction:
        return self.asked(self.rate * self.value)

    def working(self) -> Working:
        fit = self.fits[self.row] + self.rate * self.value
        update = rf"{self.fits[self.row]} + {number(self.rate)} \times {factor(self.value)}"
        steps = [
            (
                "Residuals in this driver's leaf",
                common.series(self.residuals[k] for k in self.leaf),
            ),
            ("Leaf value", f"Their mean is ${result(self.value)}$."),
            ("New prediction", f"${update} = {result(fit)}$"),
        ]
        if self.want_residual:
            left = f"${self.claims[self.row]} - {number(fit)} = {result(self.solve())}$"
            steps.append(("New residual", left))
        return Working("One boosting step", steps, self.solve())

    @mistake(SHRINKAGE)
    def shrinkage_forgotten(self) -> Fraction:
        return self.asked(self.value)

    @mistake("You used this driver's own residual. A tree predicts the mean residual of the leaf.")
    def own_residual(self) -> Fraction:
        return self.asked(self.rate * self.residuals[self.row])

    @mistake(
        "You fitted the tree to the claims. Each new tree is fitted to what is still unexplained."
    )
    def fitted_to_target(self) -> Fraction | None:
        mean = leaf_mean(self.claims[k] for k in self.leaf)
        return self.asked(self.rate * mean) if any(self.fits) else None

    @mistake("Your step goes the wrong way. A residual is claim minus prediction, and is added on.")
    def sign_reversed(self) -> Fraction:
        return self.asked(-self.rate * self.value)


class BoostedPrediction(EnsembleKind):
    id = "boosted-prediction"
    hint = "Send the policy down every tree. Add the leaves, shrink the sum, and add the start."
    tolerance = 0.002

    def draw(self, rng: Random, level: int) -> None:
        self.record = {name: rng.choice(grid) for name, grid in CUTS.items()}
        self.start, self.rate = rng.randrange(100, 500, 10), rng.choice(RATES)
        self.stumps: list[tuple[str, int, int, int]] = []
        for name in [*CUTS, *CUTS][: level + 2]:
            sign = rng.choice((1, -1))
            yes, no = sign * rng.randrange(5, 90, 5), -sign * rng.randrange(5, 90, 5)
            self.stumps.append((name, rng.choice(CUTS[name]), yes, no))
        self.on_cut = any(self.record[name] == cut for name, cut, _, _ in self.stumps)
        require(self.on_cut == (level == 3))

    def prompt(self) -> str:
        trees = common.table(
            ["Tree", "Test", "If true", "If false"],
            [
                [k, f"{name} < {cut}", *leaves]
                for k, (name, cut, *leaves) in enumerate(self.stumps, 1)
            ],
        )
        return (
            f"A boosted model of claim cost starts from {self.start} and has shrinkage "
            f"{number(self.rate)}. These are its trees' leaf values, before shrinkage.{trees}"
            f"What does it predict for a policy with {common.described(self.record)}?"
        )

    def leaves(self, nudge: float = 0) -> list[int]:
        return [
            yes if self.record[name] + nudge < cut else no for name, cut, yes, no in self.stumps
        ]

    def solve(self) -> Fraction:
        return self.start + self.rate * sum(self.leaves())

    def working(self) -> Working:
        steps = []
        for place, (name, cut, yes, no) in enumerate(self.stumps, 1):
            outcome = f"true, so ${yes}$" if self.record[name] < cut else f"false, so ${no}$"
            steps.append((f"Tree {place}", f"${self.record[name]} < {cut}$ is {outcome}."))
        total = rf"{self.start} + {number(self.rate)} \times {factor(sum(self.leaves()))}"
        steps.append(("Start plus shrunk sum", f"${total} = {number(self.solve())}$"))
        return Working("Boosted prediction", steps, self.solve())

    @mistake(SHRINKAGE)
    def shrinkage_forgotten(self) -> int:
        return self.start + sum(self.leaves())

    @mistake(
        "You averaged the trees, as in bagging. Boosted trees correct one another, so they add."
    )
    def trees_averaged(self) -> Fraction:
        return self.start + self.rate * leaf_mean(self.leaves())

    @mistake("You took the wrong branch of every tree. Check each test against the policy.")
    def branches_swapped(self) -> Fraction:
        both = sum(yes + no for _, _, yes, no in self.stumps)
        return self.start + self.rate * (both - sum(self.leaves()))

    @mistake("A value exactly on a cut is not less than it, so that test is false.")
    def value_on_the_cut(self) -> Fraction | None:
        return self.start + self.rate * sum(self.leaves(nudge=-0.5)) if self.on_cut else None
