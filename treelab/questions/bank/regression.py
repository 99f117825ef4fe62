"""Questions on regression leaves and on claim frequency."""

import math
from fractions import Fraction
from random import Random
from statistics import median

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number
from treelab.hand.regression import leaf_mean, poisson_deviance, poisson_rate, rss
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require


class RegressionKind(Kind):
    topic, lesson = "regression", "12_regression_and_claim_frequency"


class ClaimsKind(RegressionKind):
    """A few claims, split on the driver's age."""

    def draw_claims(self, rng: Random, rows: int, on_cut: bool) -> None:
        self.ages = rng.sample(range(20, 70, 2), rows)
        self.cut = sorted(self.ages)[rng.randint(2, rows - 2)] - (not on_cut)
        self.sizes = [rng.randint(1, 12) + 6 * (age < self.cut) for age in self.ages]
        self.sides = self.split(self.cut)
        self.story = "The table gives each driver's age, and their claim in thousands."
        self.story += common.table(["Age", *self.ages], [["Claim", *self.sizes]])
        self.story += (
            f"A regression tree has two leaves, `age < {self.cut}` and `age >= {self.cut}`."
        )

    def split(self, cut: int) -> list[list[int]]:
        rows = list(zip(self.ages, self.sizes, strict=True))
        return [[y for age, y in rows if age < cut], [y for age, y in rows if age >= cut]]


class LeafMean(ClaimsKind):
    id = "leaf-mean"
    hint = "Find the new driver's leaf, list the training claims in it, and average them."

    def draw(self, rng: Random, level: int) -> None:
        self.draw_claims(rng, 4 + 2 * level, on_cut=level > 1)
        self.age = self.cut if level == 3 else rng.randrange(21, 69, 2)
        self.side = self.age >= self.cut

    def prompt(self) -> str:
        return f"{self.story} What claim, in thousands, does it predict at age {self.age}?"

    def solve(self) -> Fraction:
        return leaf_mean(self.sides[self.side])

    def working(self) -> Working:
        test = f"`age {'>=' if self.side else '<'} {self.cut}`"
        found = f"Age {self.age} meets {test}, with claims {common.series(self.sides[self.side])}."
        return common.extended(explain.leaf_mean(self.sides[self.side]), before=[("Leaf", found)])

    @mistake("That is the other leaf's mean. Check which side of the cut this age is on.")
    def wrong_leaf(self) -> Fraction:
        return leaf_mean(self.sides[not self.side])

    @mistake("That is the mean of all the claims. A leaf averages only the rows that reach it.")
    def overall_mean(self) -> Fraction:
        return leaf_mean(self.sizes)

    @mistake("That is the leaf's median. Squared error is least at the mean.")
    def median_given(self) -> Fraction | None:
        leaf = self.sides[self.side]
        return median(map(Fraction, leaf)) if len(leaf) > 2 else None

    @mistake(
        "One training age is exactly on the cut. It fails the < test, so it joins the older leaf."
    )
    def value_on_the_cut(self) -> Fraction | None:
        return leaf_mean(self.split(self.cut + 1)[self.side]) if self.cut in self.ages else None


class SplitRss(ClaimsKind):
    id = "split-rss"
    hint = "Find each leaf's mean, and add up the squared distance of each claim from its own."
    tolerance = 0.02  # the shortcut formula multiplies a rounded mean by a large total

    def draw(self, rng: Random, level: int) -> None:
        self.draw_claims(rng, 4 + level, on_cut=level == 3)
        self.fall = level == 3
        self.before, self.after = rss(self.sizes), rss(*self.sides)
        require(self.after >= 2)

    def prompt(self) -> str:
        if self.fall:
            return f"{self.story} By how much does the split reduce the residual sum of squares?"
        return f"{self.story} What is its residual sum of squares (RSS)?"

    def asked(self, after: Fraction) -> Fraction:
        return self.before - after if self.fall else after

    def solve(self) -> Fraction:
        return self.asked(self.after)

    def working(self) -> Working:
        # The overall mean is seldom round, so the shortcut is kinder than seven deviations.
        squares, total, rows = sum(y * y for y in self.sizes), sum(self.sizes), len(self.sizes)
        shortcut = rf"\sum y^2 - (\sum y)^2 / n = {squares} - {total}^2 / {rows}"
        root = ("Before the split", f"${shortcut} = {result(self.before)}$")
        fall = f"${number(self.before)} - {number(self.after)} = {result(self.solve())}$"
        after = [root, ("Reduction", fall)] if self.fall else []
        return common.extended(explain.rss(*self.sides), after=after)

    @mistake(
        "That is the RSS before the split. After it, measure each claim from its own leaf's mean."
    )
    def overall_mean(self) -> Fraction:
        return self.before

    @mistake("You divided by the number of rows, which gives a mean squared error. RSS is a sum.")
    def mean_for_sum(self) -> Fraction:
        return self.solve() / len(self.sizes)

    @mistake("You weighted the leaves by size, as for Gini. Each RSS is already a total: just add.")
    def leaves_averaged(self) -> Fraction:
        total = sum((len(side) * rss(side) for side in self.sides), Fraction(0))
        return self.asked(total / len(self.sizes))

    @mistake("You mixed up the RSS that is left with the RSS that the split removes.")
    def left_for_removed(self) -> Fraction:
        return self.before - self.solve()


class PoissonRate(RegressionKind):
    id = "poisson-rate"
    hint = "A leaf's rate is its total claims over its total exposure, not an average of rates."

    def draw(self, rng: Random, level: int) -> None:
        self.years = [rng.randrange(10, 90, 5) for _ in range(3)]
        self.policies = [years + rng.randrange(5, 40, 5) for years in self.years]
        self.claims = [rng.randint(0, 9) for _ in self.years]
        require(sum(self.claims) >= 4)
        self.term = common.hundredths(rng, 25, 75, 25) if level == 2 else Fraction(1)
        self.overall = (
            rng.choice([Fraction(k, 100) for k in (2, 4, 5, 20, 25)]) if level == 3 else None
        )
        self.rate = poisson_rate(sum(self.claims), sum(self.years), self.overall)

    def prompt(self) -> str:
        story = "One leaf of a Poisson tree holds three groups of motor policies." + common.columns(
            {"Policies": self.policies, "Years of exposure": self.years, "Claims": self.claims}
        )
        if self.overall:
            return (
                f"{story}The whole portfolio has {number(self.overall)} claims a year of exposure. "
                "As in rpart by default, the leaf is shrunk by adding 1 to its claims, and adding "
                "to its exposure the years in which the portfolio expects 1 claim. "
                "What annual rate does it predict?"
            )
        if self.term < 1:
            return (
                f"{story}With no shrinkage, how many claims does it predict for a policy in force "
                f"for {12 * self.term} months?"
            )
        return f"{story}With no shrinkage, what annual claim rate does it predict?"

    def solve(self) -> Fraction:
        return self.rate * self.term

    def working(self) -> Working:
        claims, years = sum(self.claims), sum(self.years)
        totals = ("Totals", f"{claims} claims in {years} years of exposure")
        scaled = rf"${number(self.rate)} \times {number(self.term)} = {result(self.solve())}$"
        after = [("Times the policy's exposure in years", scaled)] if self.term < 1 else []
        return common.extended(explain.poisson_rate(claims, years, self.overall), [totals], after)

    @mistake(
        "You divided by policies. Some were in force for part of a year, so divide by exposure."
    )
    def exposure_ignored(self) -> Fraction:
        return poisson_rate(sum(self.claims), sum(self.policies), self.overall) * self.term

    @mistake("You averaged the groups' rates as equals. Divide total claims by total exposure.")
    def rates_averaged(self) -> Fraction | None:
        mean = leaf_mean(map(poisson_rate, self.claims, self.years))
        return None if self.overall else mean * self.term

    @mistake("That is the rate for a whole year. Multiply it by the policy's exposure.")
    def rate_for_count(self) -> Fraction | None:
        return self.rate if self.term < 1 else None

    @mistake("That is the leaf's own rate. Add the extra claim and its exposure before you divide.")
    def shrinkage_forgotten(self) -> Fraction | None:
        return poisson_rate(sum(self.claims), sum(self.years)) if self.overall else None

    @mistake("You added the claim but not its exposure, which is 1 over the portfolio's rate.")
    def exposure_not_added(self) -> Fraction | None:
        return poisson_rate(sum(self.claims) + 1, sum(self.years)) if self.overall else None


class PoissonDeviance(RegressionKind):
    id = "poisson-deviance"
    hint = (
        "Each policy's expected claims are rate times exposure. With no claims, its deviance is "
        "twice that."
    )
    tolerance = 0.003

    def draw(self, rng: Random, level: int) -> None:
        self.rate = common.hundredths(rng, 20, 80, 5)
        self.years = [Fraction(rng.randint(1, 6), 2) for _ in range(level + 1)]
        self.claims = [0, *(rng.randint(1, 3) for _ in range(level))]
        rng.shuffle(self.claims)
        self.expected = [self.rate * years for years in self.years]

    def prompt(self) -> str:
        return (
            f"A leaf predicts {number(self.rate)} claims a year. These test policies reach it."
            + common.columns({"Years of exposure": self.years, "Claims": self.claims})
            + r"With $y$ claims and $\mu$ expected, a policy's Poisson deviance is "
            r"$2 (y \ln(y / \mu) - (y - \mu))$, where $0 \ln 0 = 0$. What is their total deviance?"
        )

    def solve(self) -> float:
        return poisson_deviance(self.claims, self.expected)

    def working(self) -> Working:
        means = ("Expected claims", f"Rate times exposure: {common.series(self.expected)}")
        return common.extended(explain.poisson_deviance(self.claims, self.expected), [means])

    @mistake("You used the rate as each policy's expected claims. Multiply it by the exposure.")
    def exposure_ignored(self) -> float:
        return poisson_deviance(self.claims, [self.rate] * len(self.claims))

    @mistake("You left out the factor of 2, which multiplies both terms.")
    def two_forgotten(self) -> float:
        return self.solve() / 2

    @mistake("A policy with no claims still counts. Its deviance is twice its expected claims.")
    def zero_claims_skipped(self) -> float:
        return self.solve() - 2 * float(self.expected[self.claims.index(0)])

    @mistake(
        "You dropped the actual minus expected terms. They cancel only on the rows that set "
        "the rate."
    )
    def second_term_dropped(self) -> float:
        rows = zip(self.claims, self.expected, strict=True)
        return 2 * sum(y * math.log(y / mu) for y, mu in rows if y)
