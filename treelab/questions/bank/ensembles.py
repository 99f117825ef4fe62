"""Questions on bagging and random forests."""

from fractions import Fraction
from math import comb, e, isqrt
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number, ratio
from treelab.hand.regression import leaf_mean
from treelab.questions.bank import common
from treelab.questions.bank.common import result
from treelab.questions.kind import Kind, mistake, require


class EnsembleKind(Kind):
    topic, lesson = "ensembles", "15_bagging_forests_boosting"


class VoteAgainstAverage(EnsembleKind):
    id = "vote-against-average"
    hint = "For the vote, turn each probability into a label first. For the average, do that last."
    labels = ("both", "vote only", "average only", "neither")

    def draw(self, rng: Random, level: int) -> None:
        trees = 3 + 2 * level
        votes = trees // 2 + rng.randint(0, 1)  # a close vote, so that the two rules often differ
        low, high = rng.choice([(5, 70), (30, 95)])
        self.p = [common.hundredths(rng, 55, high, 5) for _ in range(votes)]
        self.p += [common.hundredths(rng, low, 45, 5) for _ in range(trees - votes)]
        rng.shuffle(self.p)
        self.votes, self.mean = votes, leaf_mean(self.p)
        require(self.mean != 0.5)
        self.by_vote, self.by_mean = 2 * votes > trees, self.mean > 0.5
        self.setting = common.setting(rng)

    def prompt(self) -> str:
        return (
            f"{self.setting} For one row, {len(self.p)} bagged trees give these probabilities of "
            f"P: {common.series(self.p)}. The row can be classified by majority vote or by average "
            "probability, with a cutoff of 0.5 throughout. Which of the two methods call it P?"
        )

    def outcome(self, by_vote: bool, by_mean: bool) -> str:
        return self.labels[2 * (not by_vote) + (not by_mean)]

    def solve(self) -> str:
        return self.outcome(self.by_vote, self.by_mean)

    def working(self) -> Working:
        mean = f"{ratio(sum(self.p), len(self.p))} = {result(self.mean)}"
        steps = [
            ("In order", common.series(sorted(self.p))),
            ("Vote", f"{self.votes} of {len(self.p)} are above 0.5: call {'NP'[self.by_vote]}."),
            ("Average", f"${mean}$: call {'NP'[self.by_mean]}."),
            ("Conclusion", f"P is called by {self.solve()}. A vote ignores how sure each tree is."),
        ]
        return Working("Vote against average", steps, self.solve())

    @mistake("The average need not follow the vote: a few confident trees can outweigh a majority.")
    def vote_for_average(self) -> str:
        return self.outcome(self.by_vote, self.by_vote)

    @mistake("The vote need not follow the average: each tree has one vote, however sure it is.")
    def average_for_vote(self) -> str:
        return self.outcome(self.by_mean, self.by_mean)

    @mistake(
        "Both of your calls are the wrong way round. Each method calls P when it is above half."
    )
    def calls_reversed(self) -> str:
        return self.outcome(not self.by_vote, not self.by_mean)


class OutOfBagPrediction(EnsembleKind):
    id = "out-of-bag-prediction"
    hint = "Use only the trees whose bootstrap sample does not contain this policy."

    def draw(self, rng: Random, level: int) -> None:
        self.rows, trees = 5 + (level > 1), 4 + level
        self.row = rng.randint(1, self.rows)
        self.samples = [
            sorted(rng.choices(range(1, self.rows + 1), k=self.rows)) for _ in range(trees)
        ]
        self.predictions = [rng.randint(10, 90) for _ in range(trees)]
        self.out = [k for k, sample in enumerate(self.samples) if self.row not in sample]
        require(2 <= len(self.out) <= trees - 2)
        self.actual = rng.randint(10, 60) if level == 3 else None
        self.tolerance = 0.01 if level == 3 else None

    def prompt(self) -> str:
        bag = common.columns(
            {
                "Tree": range(1, len(self.samples) + 1),
                "Policies in its sample": [", ".join(map(str, s)) for s in self.samples],
                f"Prediction for policy {self.row}": self.predictions,
            }
        )
        wanted = f"What is the out-of-bag prediction for policy {self.row}?"
        if self.actual:
            wanted = (
                f"Policy {self.row} really cost {self.actual}. "
                "What is its squared out-of-bag error?"
            )
        return f"Regression trees for claim cost are bagged on {self.rows} policies.{bag}{wanted}"

    def asked(self, trees: list[int]) -> Fraction:
        mean = leaf_mean(self.predictions[k] for k in trees)
        return (self.actual - mean) ** 2 if self.actual else mean

    def solve(self) -> Fraction:
        answer = self.asked(self.out)
        require(answer >= 2)
        return answer

    def working(self) -> Working:
        mean = explain.leaf_mean(self.predictions[k] for k in self.out)
        unseen = f"Trees {common.series(k + 1 for k in self.out)} never saw policy {self.row}."
        steps = [("Out of bag", unseen), mean.steps[1]]
        if self.actual:
            square = f"$({self.actual} - {number(mean.value)})^2 = {result(self.solve())}$"
            steps.append(("Squared error", square))
        return Working("Out-of-bag prediction", steps, self.solve())

    @mistake("You averaged every tree. Those that trained on this policy have seen its answer.")
    def all_trees(self) -> Fraction:
        return self.asked(list(range(len(self.samples))))

    @mistake("You used the trees that trained on this policy. Out of bag means the others.")
    def in_bag_trees(self) -> Fraction:
        return self.asked([k for k in range(len(self.samples)) if k not in self.out])

    @mistake("You squared each tree's error. Average the predictions first, then square once.")
    def errors_averaged(self) -> Fraction | None:
        return leaf_mean(self.asked([k]) for k in self.out) if self.actual else None


class OutOfBagCount(EnsembleKind):
    id = "out-of-bag-count"
    hint = "One draw misses a given policy with probability 1 - 1/n. Every draw must miss it."

    def draw(self, rng: Random, level: int) -> None:
        self.rows = rng.randint(4, 12 if level == 1 else 25)
        self.draws = rng.randint(3, self.rows - 1) if level == 3 else self.rows
        self.trees = rng.randrange(20, 501, 10)
        self.chance = (1 - 1 / self.rows) ** self.draws
        self.tolerance = round(self.trees * 0.00005 * (self.draws + 1), 4)

    def prompt(self) -> str:
        return (
            f"Each of {self.trees} trees is grown on {self.draws} draws, with replacement, from "
            f"{self.rows} policies. For how many trees is a given policy expected to be out of "
            "bag? Use the exact probability, not its limit, and do not round to a whole tree."
        )

    def solve(self) -> float:
        return self.trees * self.chance

    def working(self) -> Working:
        power = rf"\left(1 - \frac{{1}}{{{self.rows}}}\right)^{{{self.draws}}}"
        steps = [
            ("Missed by every draw", f"${power} = {self.chance:.6f}$"),
            (
                "Expected trees",
                rf"${self.trees} \times {self.chance:.6f} \approx {result(self.solve())}$",
            ),
        ]
        return Working("Trees that leave a policy out", steps, self.solve())

    @mistake("That is how many trees are expected to include the policy. Out of bag is the rest.")
    def in_bag_given(self) -> float:
        return self.trees - self.solve()

    @mistake("That is for a single draw. The policy must be missed by every draw, so take a power.")
    def one_draw_only(self) -> float:
        return self.trees * (1 - 1 / self.rows)

    @mistake(
        "A third is only a rule of thumb for large samples. "
        "Use (1 - 1/n) to the power of the draws."
    )
    def one_third_assumed(self) -> float:
        return self.trees / 3

    @mistake(
        "1/e = 0.368 is the limit for n draws from n policies as n grows. This sample is small."
    )
    def limit_used(self) -> float:
        return self.trees / e


class ForestCandidates(EnsembleKind):
    id = "forest-candidates"
    hint = "Find the chance that the predictors drawn for one split are all weak ones."

    def draw(self, rng: Random, level: int) -> None:
        self.predictors = rng.randint(6, 40)
        self.tried = rng.randint(2, min(self.predictors // 2, 12 if level == 1 else 5))
        self.strong = 1 if level == 1 else rng.randint(2, 3)
        self.by_rule = level == 3
        if self.by_rule:
            self.tried, self.strong = isqrt(self.predictors), rng.randint(2, 8)
        require(self.strong + self.tried < self.predictors)

    def prompt(self) -> str:
        tried = f"{self.tried} of them"
        if self.by_rule:
            tried = "the usual number for classification (the square root, rounded down)"
        return (
            f"A random forest for lapses has {self.predictors} predictors, of which {self.strong} "
            f"{'is' if self.strong == 1 else 'are'} strong. At each split it considers {tried}, "
            "chosen at random. What is the probability that a given split considers "
            f"{'the' if self.strong == 1 else 'at least one'} strong predictor?"
        )

    def solve(self) -> Fraction:
        weak = self.predictors - self.strong
        return 1 - Fraction(comb(weak, self.tried), comb(self.predictors, self.tried))

    def working(self) -> Working:
        p, m = self.predictors, self.tried
        # Place the strong predictors one by one among those left out: the shorter product.
        misses = r" \times ".join(ratio(p - m - k, p - k) for k in range(self.strong))
        left_out = f"A split considers {m} different predictors and leaves out {p - m}."
        if self.strong > 1:
            left_out += (
                f" If one strong predictor is among those, the next has {p - m - 1} places left "
                f"there out of {p - 1}."
            )
        steps = [
            ("Left out", left_out),
            ("Every strong one is left out", f"${misses} = {result(1 - self.solve())}$"),
            ("Otherwise", f"$1 - {number(1 - self.solve())} = {result(self.solve())}$"),
        ]
        return Working("Chance of a strong candidate", steps, self.solve())

    @mistake("That is the chance that no strong predictor is considered. Take it from 1.")
    def complement_given(self) -> Fraction:
        return 1 - self.solve()

    @mistake("Rows are drawn with replacement, but a split's predictors are all different.")
    def with_replacement(self) -> float:
        return 1 - (1 - self.strong / self.predictors) ** self.tried

    @mistake("That is the chance for a single pick. Each split considers several predictors.")
    def one_pick_only(self) -> Fraction:
        return Fraction(self.strong, self.predictors)


class BaggedVariance(EnsembleKind):
    id = "bagged-variance"
    hint = "Averaging divides only the part of the variance that the trees do not share."

    def draw(self, rng: Random, level: int) -> None:
        self.deviation = rng.randint(2, 12)
        self.rho = common.hundredths(rng, 10, 80, 10 if level == 1 else 5)
        self.trees = rng.choice((4, 5, 8, 10, 20, 25, 50))
        self.variance, self.as_deviation = self.deviation**2, level == 3
        self.tolerance = 0.01

    def prompt(self) -> str:
        spread = (
            f"standard deviation {self.deviation}"
            if self.as_deviation
            else f"variance {self.variance}"
        )
        return (
            f"A forest averages {self.trees} regression trees. For one policy, each tree's "
            f"prediction has {spread}, and any two have correlation {number(self.rho)}. "
            "What is the variance of the forest's prediction?"
        )

    def solve(self) -> Fraction:
        return self.floor_given() + (1 - self.rho) * self.independence_assumed()

    def working(self) -> Working:
        rho, v = number(self.rho), self.variance
        sums = rf"{rho} \times {v} + (1 - {rho}) \times {ratio(v, self.trees)}"
        steps = [
            ("Formula", r"For $B$ trees, $\rho \, \sigma^2 + (1 - \rho) \, \sigma^2 / B$"),
            ("Numbers in", f"${sums} = {result(self.solve())}$"),
            ("Conclusion", "More trees shrink only the second term. A forest lowers the first."),
        ]
        return Working("Variance of an average", steps, self.solve())

    @mistake(
        "Dividing by the number of trees needs independence. The shared part never averages out."
    )
    def independence_assumed(self) -> Fraction:
        return Fraction(self.variance, self.trees)

    @mistake(
        "That is the limit with endless trees. Add the unshared part, over the number of trees."
    )
    def floor_given(self) -> Fraction:
        return self.rho * self.variance

    @mistake("You counted the shared part twice. Only (1 - rho) of the variance is divided by B.")
    def shared_part_counted_twice(self) -> Fraction:
        return self.floor_given() + self.independence_assumed()
