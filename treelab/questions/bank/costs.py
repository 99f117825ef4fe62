"""Questions on expected costs and thresholds."""

from fractions import Fraction
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number
from treelab.hand.costs import Costs
from treelab.hand.decisions import decide, threshold
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require

SWAPPED = (
    "You swapped the costs. Calling P risks a false positive, paid when the truth is N; "
    "calling N risks a false negative, paid when the truth is P."
)
HALF = "A threshold of 0.5 is right only when both mistakes cost the same. Weigh each by its cost."


def stated(costs: Costs) -> str:
    """Two-class costs in words."""
    right = "Right calls cost nothing."
    if costs.tp:
        right = f"Rightly calling P still costs {costs.tp}, and rightly calling N costs nothing."
    return f"A false positive costs {costs.fp} and a false negative costs {costs.fn}. {right}"


class CostKind(Kind):
    topic, lesson = "costs", "04_costs_and_thresholds"

    def draw(self, rng: Random, level: int) -> None:
        unit = 1 if level == 1 else rng.choice((10, 25, 50))
        fp, fn = unit * rng.randint(1, 9), unit * rng.randint(4, 40)
        tp = unit * rng.randint(1, 12) if level == 3 else 0
        require(fn - tp > fp)
        self.costs, self.swapped = Costs(fp=fp, fn=fn, tp=tp), Costs(fp=fn, fn=fp)
        self.cut = threshold(self.costs)
        self.p = common.hundredths(rng, 2, 60)
        self.setting = common.setting(rng)
        self.story = f"{self.setting} {stated(self.costs)}"


class CostThreshold(CostKind):
    id = "cost-threshold"
    hint = "Write the expected cost of each call in terms of p, and find where they are equal."

    def prompt(self) -> str:
        return f"{self.story} Above what probability of P is it cheaper to call P?"

    def solve(self) -> Fraction:
        return self.cut

    def working(self) -> Working:
        return explain.threshold(self.costs)

    @mistake(
        "You swapped the costs. A dearer miss should lower the threshold, so the cost of a false "
        "alarm goes on top."
    )
    def swapped_costs(self) -> Fraction:
        return 1 - self.cut

    @mistake("Those are the break-even odds. As a probability, divide by the sum of both costs.")
    def odds_as_probability(self) -> Fraction:
        return self.cut / (1 - self.cut)

    @mistake(HALF)
    def half_as_threshold(self) -> Fraction:
        return Fraction(1, 2)

    @mistake("Catching a P is not free here. Subtract its cost from that of a miss.")
    def right_call_ignored(self) -> Fraction | None:
        return threshold(Costs(fp=self.costs.fp, fn=self.costs.fn)) if self.costs.tp else None


class CostDecision(CostKind):
    id = "cost-decision"
    hint = "Work out the expected cost of each call, and take the smaller."
    labels = ("N", "P")

    def prompt(self) -> str:
        return (
            f"{self.story} A leaf's probability of P is {number(self.p)}. "
            "Which call has the lower expected cost?"
        )

    def solve(self) -> str:
        require(0.005 <= abs(self.p - self.cut) <= 0.12)  # near enough to need the sums
        return str(decide(self.p, self.costs).label)

    def working(self) -> Working:
        return explain.decide(self.p, self.costs)

    @mistake(HALF)
    def half_as_threshold(self) -> str:
        return "P" if self.p > 0.5 else "N"

    @mistake("A dearer miss does not settle it. Multiply each cost by the chance of paying it.")
    def larger_cost_wins(self) -> str:
        return "P"


class ExpectedCost(CostKind):
    id = "expected-cost"
    hint = "Cost each call: what it costs under each truth, times that truth's probability."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.decision = decide(self.p, self.costs)

    def prompt(self) -> str:
        return (
            f"{self.story} A row's probability of P is {number(self.p)}. "
            "What is the expected cost of the cheaper call?"
        )

    def solve(self) -> Fraction:
        return min(self.decision.expected_costs.values())

    def working(self) -> Working:
        steps = explain.decide(self.p, self.costs).steps[:-1]
        last = ("Its expected cost", f"${number(self.solve())}$")
        return Working("Least expected cost", [*steps, last], self.solve())

    @mistake("That is the expected cost of the other call. Cost both, and take the smaller.")
    def dearer_call(self) -> Fraction:
        return max(self.decision.expected_costs.values())

    @mistake("You added the costs of both calls. Only one call is made, so only one is paid.")
    def calls_added(self) -> Fraction:
        return sum(self.decision.expected_costs.values(), Fraction(0))

    @mistake(SWAPPED)
    def swapped_costs(self) -> Fraction | None:
        return None if self.costs.tp else min(decide(self.p, self.swapped).expected_costs.values())

    @mistake("Calling P costs something under both truths here. Add p times the cost of a catch.")
    def right_call_ignored(self) -> Fraction | None:
        counts = self.costs.tp and self.decision.label == "P"
        return self.costs.fp * (1 - self.p) if counts else None


class CostToFlip(Kind):
    id = "cost-to-flip"
    topic, lesson = "costs", "04_costs_and_thresholds"
    hint = "Write the leaf's total cost under each label, set them equal, and solve."

    def draw(self, rng: Random, level: int) -> None:
        self.counts = common.draw_rare(rng, rng.choice(common.ROUND_TOTALS))
        self.find_fn = level == 1 or rng.random() < 0.5
        self.known = rng.randint(2, 9) if self.find_fn else rng.randint(10, 40)
        self.tp = rng.randint(1, 6) if level == 3 else 0
        self.setting = common.setting(rng)
        # A leaf's rows give the odds exactly, but a four-decimal probability of 0.05 does not.
        self.tolerance = round(max(0.0005, 0.001 * float(self.solve())), 4)

    def prompt(self) -> str:
        known, wanted = ("positive", "negative") if self.find_fn else ("negative", "positive")
        right = "right calls cost nothing"
        if self.tp:
            right = f"rightly calling P costs {self.tp} (rightly calling N is free)"
        return (
            f"{self.setting} A leaf holds {common.holding(self.counts)}. A false {known} costs "
            f"{self.known}, and {right}. At what cost of a false {wanted} does the leaf's "
            "cheapest label flip?"
        )

    def break_even(self, odds: Fraction, tp: int) -> Fraction:
        return self.known / odds + tp if self.find_fn else (self.known - tp) * odds

    def solve(self) -> Fraction:
        return self.break_even(Fraction(self.counts[1], self.counts[0]), self.tp)

    def working(self) -> Working:
        n, p = self.counts
        fp, fn = (self.known, "c") if self.find_fn else ("c", self.known)
        flag = rf"{n} \times {fp}" + (rf" + {p} \times {self.tp}" if self.tp else "")
        steps = [
            ("Label P", f"With $c$ for the unknown cost, the leaf costs ${flag}$."),
            ("Label N", rf"It costs ${p} \times {fn}$."),
            ("Set them equal", rf"${flag} = {p} \times {fn}$, so $c = {result(self.solve())}$"),
            ("Conclusion", f"Above that cost the label is {'P' if self.find_fn else 'N'}."),
        ]
        return Working("The cost that flips the label", steps, self.solve())

    @mistake("You paired each cost with the wrong class. Only an N can be a false positive.")
    def swapped_costs(self) -> Fraction:
        return self.break_even(Fraction(*self.counts), self.tp)

    @mistake("You used P's share of the whole leaf. The costs balance at the odds, P to N.")
    def probability_as_odds(self) -> Fraction:
        return self.break_even(Fraction(self.counts[1], sum(self.counts)), self.tp)

    @mistake("That is only the ratio of the two classes. Bring in the cost that you were given.")
    def ratio_given(self) -> Fraction:
        return self.break_even(Fraction(self.counts[1], self.counts[0]), 0) / self.known

    @mistake("Labelling the leaf P also pays for each P that it catches. Add that to its cost.")
    def right_call_ignored(self) -> Fraction | None:
        return self.break_even(Fraction(self.counts[1], self.counts[0]), 0) if self.tp else None


class ThreeClassDecision(Kind):
    id = "three-class-decision"
    topic, lesson = "costs", "04_costs_and_thresholds"
    hint = (
        "Check which way the table runs. For each call, add probability times cost over the truths."
    )
    labels = common.BANDS

    def draw(self, rng: Random, level: int) -> None:
        parts = 10 if level == 1 else 20
        counts = common.draw_counts(rng, parts, 3)
        self.p = {band: Fraction(n, parts) for band, n in zip(self.labels, counts, strict=True)}
        # A call two bands out costs more than a call one band out, on the same side.
        a, b, c, d = (rng.randint(1, most) for most in (5, 9, 5, 9))
        self.loss = [[0, a, a + rng.randint(1, 5)], [b, 0, c], [d + rng.randint(1, 9), d, 0]]
        self.calls_down = level == 3
        self.decision = decide(self.p, self.costs(self.loss))

    def costs(self, loss: list[list[int]]) -> Costs:
        rows = (dict(zip(self.labels, row, strict=True)) for row in loss)
        return Costs.from_table(dict(zip(self.labels, rows, strict=True)))

    def transposed(self) -> list[list[int]]:
        return [list(column) for column in zip(*self.loss, strict=True)]

    def prompt(self) -> str:
        down, across = ("Call", "Truth") if self.calls_down else ("Truth", "Call")
        rows = self.transposed() if self.calls_down else self.loss
        loss = common.table(
            ["Cost", *(f"{across} {band}" for band in self.labels)],
            [[f"{down} {band}", *row] for band, row in zip(self.labels, rows, strict=True)],
        )
        chances = common.series(f"{number(p)} for {band}" for band, p in self.p.items())
        return (
            f"{common.THREE_CLASSES} A leaf's probabilities are {chances}.{loss}"
            "Which call has the lowest expected cost?"
        )

    def solve(self) -> str:
        require(not self.decision.tie)
        return str(self.decision.label)

    def working(self) -> Working:
        return explain.decide(self.p, self.costs(self.loss))

    @mistake("That is the likeliest class, which is the best call only if all mistakes cost alike.")
    def likeliest_class(self) -> str:
        return common.highest(self.p)

    @mistake(
        "You read the table the wrong way round. Hold the call fixed, and sum over the truths."
    )
    def table_transposed(self) -> str:
        return str(decide(self.p, self.costs(self.transposed())).label)

    @mistake("That call has the highest expected cost. These are losses, so take the lowest.")
    def dearest_call(self) -> str:
        return common.highest(self.decision.expected_costs)
