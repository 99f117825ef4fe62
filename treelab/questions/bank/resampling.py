"""Questions on over- and undersampling, and on undoing what they do to a probability."""

from fractions import Fraction
from random import Random

from treelab.explain import Working
from treelab.explain.markup import number
from treelab.explain.measures import quotient
from treelab.formulas import reweighted
from treelab.questions.bank import common
from treelab.questions.bank.imbalance import ImbalanceKind
from treelab.questions.kind import Kind, mistake, require


class ResampledSize(ImbalanceKind):
    id = "resampled-size"
    lesson = "07_resampling"
    hint = "One class is left as it is. Work out how large the other must become, and add them."

    def draw(self, rng: Random, level: int) -> None:
        super().draw(rng, level)
        self.over = rng.random() < 0.5
        self.per_p = 1 if level == 1 else rng.randint(2, 3)
        self.part = Fraction(4, 5) if level == 3 else Fraction(1)
        self.n, self.p = self.rest * self.part, self.rare * self.part
        require(self.p.denominator == 1 and (not self.over or self.n % self.per_p == 0))

    def prompt(self) -> str:
        held = " A fifth of each class is set aside for testing." if self.part < 1 else ""
        method = "oversampled" if self.over else "undersampled"
        return (
            f"{self.story}{held} The training rows are randomly {method}, changing one class only, "
            f"until there {'is' if self.per_p == 1 else 'are'} {self.per_p} N for each P. "
            "How many rows is the tree trained on?"
        )

    def counts(self, over: bool) -> list[Fraction]:
        return [self.n, self.n / self.per_p] if over else [self.p * self.per_p, self.p]

    def solve(self) -> int:
        return int(sum(self.counts(self.over)))

    def working(self) -> Working:
        n, p = self.counts(self.over)
        change = rf"Every P stays, and N is cut to ${p} \times {self.per_p} = {n}$."
        if self.over:
            change = rf"Every N stays, and P is copied up to ${n} \div {self.per_p} = {p}$."
        steps = [
            ("Training rows", f"{self.n} N and {self.p} P"),
            ("Resample", change),
            ("Total", f"${n} + {p} = {self.solve()}$"),
        ]
        return Working("Rows after resampling", steps, self.solve())

    @mistake("Oversampling adds copies of the rare class; undersampling drops common rows.")
    def methods_swapped(self) -> int:
        return round(sum(self.counts(not self.over)))

    @mistake("That is only the class that was resampled. The tree is trained on both.")
    def one_class_only(self) -> int:
        return int(self.counts(self.over)[self.over])

    @mistake("The test rows are set aside first, and never resampled or trained on.")
    def test_rows_included(self) -> int | None:
        return round(self.solve() / self.part) if self.part < 1 else None

    @mistake("Resampling one class changes the number of rows. Count each class afterwards.")
    def size_unchanged(self) -> int:
        return int(self.n + self.p)


class UndoResampling(Kind):
    id = "undo-resampling"
    topic, lesson = "imbalance", "07_resampling"
    hint = "Ask how many original rows each row in the leaf stands for, and recount the leaf."

    def draw(self, rng: Random, level: int) -> None:
        self.leaf = common.draw_counts(rng, rng.choice(common.ROUND_TOTALS[:5]))
        self.thin = rng.choice((2, 4, 5, 8, 10, 20))  # one N in this many is kept
        self.copies = 1
        if level > 1:
            self.copies = rng.randint(2, 6)
            self.leaf[1] *= self.copies
        if level == 2:
            self.thin = 1
        self.setting = common.setting(rng)

    def prompt(self) -> str:
        done = [f"a random 1 in {self.thin} of the N rows is kept"] if self.thin > 1 else []
        if self.copies > 1:
            done.append(f"each P row is repeated so that it appears {self.copies} times")
        return (
            f"{self.setting} Before a tree is grown, {common.series(done)}. Nothing else changes. "
            f"One leaf holds {common.holding(self.leaf)} of the resampled rows. "
            "What is its probability of P in the original population?"
        )

    def share(self, factor: Fraction) -> Fraction:
        return reweighted(self.leaf, [factor, Fraction(1)])[1]

    def solve(self) -> Fraction:
        answer = self.share(Fraction(self.thin * self.copies))
        require(0.02 <= answer <= 0.6)
        return answer

    def working(self) -> Working:
        n, p = self.leaf[0] * self.thin, Fraction(self.leaf[1], self.copies)
        steps = [
            ("Original N", rf"${self.leaf[0]} \times {self.thin} = {n}$"),
            ("Original P", rf"${self.leaf[1]} \div {self.copies} = {number(p)}$"),
            ("Probability", f"${quotient(p, n + p)}$"),
            ("Check", "Resampling made P look commoner than it is, so undoing it must lower P."),
        ]
        return Working("Undo the resampling", steps, self.solve())

    @mistake("That is the proportion among resampled rows, where P was made common on purpose.")
    def not_adjusted(self) -> Fraction:
        return self.share(Fraction(1))

    @mistake("You applied the resampling a second time. Undoing it must make P rarer.")
    def adjusted_backwards(self) -> Fraction:
        return self.share(Fraction(1, self.thin * self.copies))

    @mistake(
        "You divided the probability by the factor. It is the odds that resampling multiplies."
    )
    def probability_scaled(self) -> Fraction:
        return self.not_adjusted() / (self.thin * self.copies)

    @mistake("Those are the original odds, P to N. A probability divides by P + N.")
    def odds_as_probability(self) -> Fraction:
        return self.solve() / (1 - self.solve())
