"""Questions on carrying a probability from a sample to a population."""

from fractions import Fraction
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number
from treelab.hand.costs import Costs
from treelab.hand.decisions import threshold
from treelab.hand.priors import adjust_prior
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require

BY_CLASS = "Sampling depended on the class alone."
INVERTED = (
    "You adjusted the wrong way. Divide out the sample's prior and multiply in the target's: "
    "where a class is rarer, its probability must fall."
)
TARGET = "That is the target prior, which ignores the leaf. Adjust the leaf's own probability."


def odds(p: Fraction) -> Fraction:
    """A probability as odds."""
    return p / (1 - p)


class PriorKind(Kind):
    topic, lesson = "priors", "03_priors"

    def draw(self, rng: Random, level: int) -> None:
        self.sample = common.hundredths(rng, 10, 50, 10 if level == 1 else 5)
        self.target = common.hundredths(rng, *((10, 60, 10) if level == 1 else (2, 30)))
        require(abs(self.sample - self.target) >= 0.05)
        self.p = common.hundredths(rng, 10, 90, 5 if level == 1 else 1)
        known = (
            f"P makes up {number(self.sample)} of the training sample, "
            f"and {number(self.p)} of the sample's rows in one leaf."
        )
        if level == 3:
            rows = rng.choice((400, 600, 800, 1000))
            leaf = common.draw_counts(rng, rng.randint(20, 40))
            self.p = Fraction(leaf[1], sum(leaf))
            everyone = [int(rows * (1 - self.sample)), int(rows * self.sample)]
            known = (
                f"A training sample has {common.holding(everyone)}. "
                f"One leaf holds {common.holding(leaf)}."
            )
        require(0.1 <= self.p <= 0.9)
        self.story = f"{common.setting(rng)} {known} {BY_CLASS}"
        self.population = f"P makes up {number(self.target)} of the target population."
        self.adjusted = adjust_prior(self.p, self.sample, self.target)


class PriorAdjustment(PriorKind):
    id = "prior-adjustment"
    hint = "Work in odds: the leaf's odds, times the target prior odds, over the sample prior odds."

    def prompt(self) -> str:
        return f"{self.story} {self.population} What is the leaf's probability of P there?"

    def solve(self) -> Fraction:
        require(0.01 <= self.adjusted <= 0.95)
        return self.adjusted

    def working(self) -> Working:
        return explain.adjust_prior(self.p, self.sample, self.target)

    @mistake("Those are the adjusted odds. Finish with probability = odds / (1 + odds).")
    def odds_as_probability(self) -> Fraction:
        return odds(self.adjusted)

    @mistake(INVERTED)
    def priors_inverted(self) -> Fraction:
        return adjust_prior(self.p, self.target, self.sample)

    @mistake(
        "You scaled the probability by the ratio of the priors. N's share changes too, so scale "
        "the odds by the ratio of the prior odds."
    )
    def probability_scaled(self) -> Fraction:
        return self.p * self.target / self.sample

    @mistake(TARGET)
    def target_prior_given(self) -> Fraction:
        return self.target


class PriorDecision(PriorKind):
    id = "prior-decision"
    lesson = "04_costs_and_thresholds"  # it needs the threshold too
    hint = (
        "First adjust the probability to the target population. Then compare it with a threshold."
    )
    labels = ("N", "P")

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.costs = Costs(fp=1, fn=rng.randint(1, 4) if level == 1 else rng.randint(2, 12))
        self.cut = threshold(self.costs)
        require(0.005 <= abs(self.adjusted - self.cut) <= 0.2)

    def prompt(self) -> str:
        return (
            f"{self.story} {self.population} A false positive costs 1, a false negative costs "
            f"{self.costs.fn}, and right calls cost nothing. Which label should the leaf have in "
            "the target population?"
        )

    def call(self, p: Fraction) -> str:
        return "P" if p > self.cut else "N"

    def solve(self) -> str:
        return self.call(self.adjusted)

    def working(self) -> Working:
        side = "above" if self.solve() == "P" else "below"
        steps = [
            *explain.adjust_prior(self.p, self.sample, self.target).steps[:-2],
            ("Threshold", rf"$\frac{{1}}{{1 + {self.costs.fn}}} = {result(self.cut)}$"),
            ("Conclusion", f"The adjusted probability is {side} it, so call {self.solve()}."),
        ]
        return Working("Adjust, then decide", steps, self.solve())

    @mistake("That is the label in the sample. Adjust the probability before you compare it.")
    def prior_ignored(self) -> str:
        return self.call(self.p)

    @mistake(
        "A threshold of 0.5 is right only for equal costs. Divide the cost of a false alarm by "
        "the sum of both costs."
    )
    def half_as_threshold(self) -> str:
        return "P" if self.adjusted > 0.5 else "N"

    @mistake(INVERTED)
    def priors_inverted(self) -> str:
        return self.call(adjust_prior(self.p, self.target, self.sample))


class PriorToFlip(PriorKind):
    id = "prior-to-flip"
    hint = (
        "Set the adjusted odds equal to the threshold's odds, and solve for the target prior odds."
    )

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.cut = common.hundredths(rng, *((20, 50, 10) if level == 1 else (10, 60, 5)))

    def prompt(self) -> str:
        return (
            f"{self.story} The leaf is labelled P if its probability, adjusted to the target "
            f"population, is above {number(self.cut)}. At what share of P in that population "
            "does the label flip?"
        )

    def solve(self) -> Fraction:
        # Bayes' rule is symmetric: the leaf stands to the sample as the cut does to the target.
        target = adjust_prior(self.sample, self.p, self.cut)
        require(0.02 <= target <= 0.9)
        return target

    def working(self) -> Working:
        target = self.solve()
        leaf, sample, cut = (number(odds(p)) for p in (self.p, self.sample, self.cut))
        found = number(odds(target))
        steps = [
            ("Odds", f"Leaf ${leaf}$, sample prior ${sample}$, threshold ${cut}$"),
            ("At the flip", rf"${leaf} \times \text{{target prior odds}} \div {sample} = {cut}$"),
            ("Target prior odds", rf"${cut} \times {sample} \div {leaf} = {result(odds(target))}$"),
            ("Back to a share", rf"${found} \div (1 + {found}) = {result(target)}$"),
            ("Conclusion", "Where P is commoner than this, the leaf is P; otherwise it is N."),
        ]
        return Working("The prior that flips the label", steps, target)

    @mistake("Those are the target prior odds. Finish with share = odds / (1 + odds).")
    def odds_as_probability(self) -> Fraction:
        return odds(self.solve())

    @mistake("You worked with ratios of probabilities. Bayes' rule multiplies odds.")
    def probability_scaled(self) -> Fraction:
        return self.sample * self.cut / self.p

    @mistake("The leaf's odds go underneath: the riskier the leaf, the lower the prior it needs.")
    def priors_inverted(self) -> Fraction:
        return adjust_prior(self.sample, self.cut, self.p)


class ThreeClassPrior(Kind):
    id = "three-class-prior"
    topic, lesson = "priors", "03_priors"
    hint = "Multiply each probability by target share over sample share. Then rescale to sum to 1."

    def draw(self, rng: Random, level: int) -> None:
        def shares(parts: int) -> dict[str, Fraction]:
            counts = common.draw_counts(rng, parts, 3)
            return {k: Fraction(n, parts) for k, n in zip(common.BANDS, counts, strict=True)}

        self.leaf, self.sample = shares((10, 20, 50)[level - 1]), shares(10)
        self.target = shares((10, 20, 50)[level - 1])
        self.band = rng.choice(common.BANDS)

    def prompt(self) -> str:
        rows = {"One leaf": self.leaf, "Training sample": self.sample, "Population": self.target}
        shares = common.table(
            ["Shares in", *common.BANDS], [[k, *v.values()] for k, v in rows.items()]
        )
        return (
            f"{common.THREE_CLASSES} A tree is grown on a sample. {BY_CLASS}{shares}"
            f"What is the leaf's probability of {self.band} severity in the population?"
        )

    def solve(self) -> Fraction:
        adjusted = adjust_prior(self.leaf, self.sample, self.target)[self.band]
        require(adjusted >= 0.02)
        return adjusted

    def working(self) -> Working:
        steps = explain.adjust_prior(self.leaf, self.sample, self.target).steps
        steps = [*steps[:5], *(step for step in steps if step.name == f"Rescale {self.band}")]
        return Working("Prior adjustment", steps, self.solve())

    @mistake("The three scaled values do not sum to 1. Divide by their total.")
    def not_rescaled(self) -> Fraction:
        return self.leaf[self.band] * self.target[self.band] / self.sample[self.band]

    @mistake(INVERTED)
    def priors_inverted(self) -> Fraction:
        return adjust_prior(self.leaf, self.target, self.sample)[self.band]

    @mistake("The leaf already reflects the sample's shares. Divide them out as well.")
    def sample_prior_ignored(self) -> Fraction:
        equal = dict.fromkeys(common.BANDS, Fraction(1, 3))
        return adjust_prior(self.leaf, equal, self.target)[self.band]

    @mistake(TARGET)
    def target_prior_given(self) -> Fraction:
        return self.target[self.band]
