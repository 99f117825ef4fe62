"""Questions on costs, thresholds and risk."""

from fractions import Fraction
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.hand.costs import Costs
from treelab.hand.decisions import decide, threshold
from treelab.questions.kind import Kind, mistake, require


class CostKind(Kind):
    topic, lesson = "costs", "04_costs_and_thresholds"

    def draw(self, rng: Random, level: int) -> None:
        self.fp, self.fn = rng.randint(1, 9), rng.randint(10, 40)
        self.p = Fraction(rng.randint(2, 60), 100)
        self.costs = Costs(fp=self.fp, fn=self.fn)
        self.story = f"A false alarm costs {self.fp} and a missed fraud costs {self.fn}."


class CostThreshold(CostKind):
    id = "cost-threshold"
    hint = "Find the probability at which both calls have the same expected cost."

    def prompt(self) -> str:
        return f"{self.story} Above what probability of fraud should a claim be flagged?"

    def solve(self) -> Fraction:
        return threshold(self.costs)

    def working(self) -> Working:
        return explain.threshold(self.costs)

    @mistake("You swapped the costs. A dearer miss should lower the threshold.")
    def swapped_costs(self) -> Fraction:
        return 1 - self.solve()

    @mistake("Those are the break-even odds. Convert them to a probability.")
    def odds_as_probability(self) -> Fraction:
        return Fraction(self.fp, self.fn)


class CostDecision(CostKind):
    id = "cost-decision"
    hint = "Work out the expected cost of each call."
    labels = ("N", "P")

    def prompt(self) -> str:
        return f"{self.story} The probability of fraud (P) is {float(self.p)}. Which call is best?"

    def solve(self) -> str:
        decision = decide(self.p, self.costs)
        require(not decision.tie)
        return str(decision.label)

    def working(self) -> Working:
        return explain.decide(self.p, self.costs)

    @mistake("A threshold of 0.5 is right only when both mistakes cost the same.")
    def half_as_threshold(self) -> str:
        return "P" if self.p > 0.5 else "N"

    @mistake("A dearer miss is not enough: weigh each cost by its probability.")
    def larger_cost_wins(self) -> str:
        return "P"


class CostRule(CostKind):
    id = "cost-rule"
    hint = "Call P when that has the smaller expected cost."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        fp, fn = self.fp, self.fn
        cuts = [f"{fp}/{fp + fn}", f"{fn}/{fp + fn}", f"{fp}/{fn}", "1/2", f"1/{fp + fn + 1}"]
        self.choices = [f"Flag when $p > {cut}$" for cut in cuts]

    def prompt(self) -> str:
        return f"{self.story} With $p$ the probability of fraud, which rule costs least?"

    def solve(self) -> str:
        return self.choices[0]

    def working(self) -> Working:
        return explain.threshold(self.costs)

    @mistake("You swapped the costs. A dearer miss should lower the threshold.")
    def swapped_costs(self) -> str:
        return self.choices[1]
