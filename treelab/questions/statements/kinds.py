"""Ask which of a few statements on one subject are true."""

from itertools import combinations
from random import Random

from treelab.explain import Working
from treelab.explain.markup import plain
from treelab.questions.kind import Kind
from treelab.questions.marking import Mistake
from treelab.questions.statements.bank import statements

NUMERALS = ("I", "II", "III")
# By level: how many statements, and how many choices. With all eight, elimination is no help.
SHAPES = {1: (2, 4), 2: (3, 5), 3: (3, 8)}


class WhichAreTrue(Kind):
    """Every combination is as likely to be the answer, or to be offered, as any other."""

    subject = ""  # the file of statements
    about = ""
    hint = "Judge each statement alone. Try it on a tiny example, then on an extreme one."
    shuffle = False

    def draw(self, rng: Random, level: int) -> None:
        size, offered = SHAPES[level]
        numerals = NUMERALS[:size]
        claims = [each for count in range(size + 1) for each in combinations(numerals, count)]
        self.claims = sorted(rng.sample(claims, offered), key=claims.index)
        self.truth = rng.choice(self.claims)
        pool = [each for each in statements(self.subject) if level == 3 or not each.advanced]
        piles = {key: rng.sample([s for s in pool if s.true == key], size) for key in (True, False)}
        self.statements = {numeral: piles[numeral in self.truth].pop() for numeral in numerals}
        self.choices = [self._words(claim) for claim in self.claims]

    def prompt(self) -> str:
        lines = [f"**{numeral}.** {each.text}" for numeral, each in self.statements.items()]
        return "\n\n".join([f"Which of these statements about {self.about} are true?", *lines])

    def solve(self) -> str:
        return self._words(self.truth)

    def working(self) -> Working:
        steps = [
            (f"{numeral} is {'true' if each.true else 'false'}", each.reason)
            for numeral, each in self.statements.items()
        ]
        return Working("Each statement in turn", steps)

    def mistakes(self) -> list[Mistake]:
        return [self._misjudged(claim) for claim in self.claims if claim != self.truth]

    def _misjudged(self, claim: tuple[str, ...]) -> Mistake:
        wrong = [each for n, each in self.statements.items() if (n in claim) != each.true]
        first = wrong[0]  # one reason at a time leaves a second try
        verdict = "false, but it is true" if first.true else "true, but it is false"
        return Mistake(
            "misjudged-" + "-and-".join(each.id for each in wrong),
            self._words(claim),
            f'You took this to be {verdict}: "{plain(first.text)}" {plain(first.reason)}',
        )

    def _words(self, claim: tuple[str, ...]) -> str:
        if not claim:
            return "None of them"
        listed = " and ".join(filter(None, [", ".join(claim[:-1]), claim[-1]]))
        return listed if len(claim) == len(self.statements) else f"{listed} only"


class GrowingStatements(WhichAreTrue):
    id, subject, about = "statements-growing", "growing", "how trees are grown"
    topic, lesson = "splits", "02_impurity_and_splits"


class ImpurityStatements(WhichAreTrue):
    id, subject, about = "statements-impurity", "impurity", "impurity and gain"
    topic, lesson = "impurity", "02_impurity_and_splits"


class PriorsStatements(WhichAreTrue):
    id, subject, about = "statements-priors", "priors", "class priors"
    topic, lesson = "priors", "03_priors"


class CostsStatements(WhichAreTrue):
    id, subject, about = "statements-costs", "costs", "misclassification costs"
    topic, lesson = "costs", "04_costs_and_thresholds"


class ImbalanceStatements(WhichAreTrue):
    id, subject, about = "statements-imbalance", "imbalance", "learning a rare class"
    topic, lesson = "imbalance", "07_resampling"


class PruningStatements(WhichAreTrue):
    id, subject, about = "statements-pruning", "pruning", "pruning"
    topic, lesson = "pruning", "08_pruning"


class EvaluationStatements(WhichAreTrue):
    id, subject, about = "statements-evaluation", "evaluation", "judging a classifier"
    topic, lesson = "evaluation", "11_judging_a_classifier"


class RegressionStatements(WhichAreTrue):
    id, subject, about = "statements-regression", "regression", "regression trees"
    topic, lesson = "regression", "12_regression_and_claim_frequency"


class RpartStatements(WhichAreTrue):
    id, subject, about = "statements-rpart", "rpart", "the R package rpart"
    topic, lesson = "reading", "13_reading_r_output"


class ForestsStatements(WhichAreTrue):
    id, subject, about = "statements-forests", "forests", "bagging and random forests"
    topic, lesson = "ensembles", "15_bagging_forests_boosting"


class BoostingStatements(WhichAreTrue):
    id, subject, about = "statements-boosting", "boosting", "boosting"
    topic, lesson = "ensembles", "15_bagging_forests_boosting"
