"""Questions that ask a student to fit a tree to a table of their own.

A kind's `student_data` is frozen with its prompt, and `hw.data` hands it to the student.
"""

from fractions import Fraction
from random import Random
from typing import Any

import treelab as tl
from treelab.explain.markup import result
from treelab.questions import Kind, mistake, require

ROWS = 200


class Fitting(Kind):
    """Level 1 gives the code for the tree, 2 describes it, and 3 makes it deeper."""

    needs_computer = True
    estimator = "TreeClassifier"
    target, others = "fraud", ["fraud"]
    story = (
        f"Your table holds {ROWS} synthetic motor claims. Predict `fraud` from the other columns."
    )
    setting = ""  # the options that the kind is about, as code

    def draw(self, rng: Random, level: int) -> None:
        self.level, self.student_data = level, self.table(rng)
        least = rng.choice([8, 10, 12])
        self.limits: dict[str, Any] = {"max_depth": max(level, 2), "min_samples_leaf": least}
        self.X = self.student_data.drop(columns=self.others)
        self.y = self.student_data[self.target]
        self.choose(rng)
        # No mark should hang on how a tie between two columns is broken.
        answer, self.X = self.solve(), self.X.iloc[:, ::-1]
        require(abs(answer - self.solve()) < 1e-9)
        self.X = self.X.iloc[:, ::-1]

    def table(self, rng: Random) -> Any:
        claims = tl.datasets.claims(ROWS, fraud_rate=0.2, seed=rng.getrandbits(32)).frame
        return claims[["claim_amount", "policy_months", "report_delay", "fraud"]]

    def choose(self, rng: Random) -> None:
        """Draw the numbers that are particular to the kind."""

    def fit(self, **options: Any) -> Any:
        return tl.TreeClassifier(n_jobs=1, **self.limits, **options).fit(self.X, self.y)

    def code(self) -> str:
        limits = ", ".join(f"{name}={value}" for name, value in self.limits.items())
        return f"`tl.{self.estimator}({self.setting}, {limits})`"

    def task(self, tree: str, ask: str) -> str:
        depth, least = self.limits.values()
        code = f" That is {self.code()}." if self.level == 1 else ""
        return (
            f"{self.story} With treelab, fit {tree}. Allow a depth of at most {depth}, and at "
            f"least {least} rows in a leaf.{code}\n\n{ask}"
        )

    def shown(self, model: Any, conclusion: str) -> str:
        return f"{self.code()} gives:\n\n```text\n{model.rules()}\n```\n\n{conclusion}"

    def confusion(self, model: Any) -> tuple[int, int, int]:
        """True positives, false positives and false negatives."""
        flagged, fraud = model.predict(self.X) == "yes", self.y == "yes"
        return int(sum(flagged & fraud)), int(sum(flagged & ~fraud)), int(sum(~flagged & fraud))


class YourDataProbability(Fitting):
    id = "your-data-probability"
    topic, lesson = "priors", "03_priors"

    def choose(self, rng: Random) -> None:
        self.prior, self.row = rng.randint(3, 10) / 100, rng.randrange(ROWS)
        self.priors = {"no": round(1 - self.prior, 2), "yes": self.prior}
        self.setting = f"priors={self.priors}"
        require(0.02 < self.solve() < 0.98)

    def prompt(self) -> str:
        return self.task(
            f"a Gini tree whose priors describe a population in which {self.prior:.0%} of claims "
            "are fraudulent",
            f"What is its probability of fraud for the claim in row {self.row}, counting from 0?",
        )

    def probability(self, model: Any) -> float:
        return float(model.predict_proba(self.X.iloc[[self.row]])[0, 1])

    def solve(self) -> float:
        return self.probability(self.fit(priors=self.priors))

    def working(self) -> str:
        model = self.fit(priors=self.priors)
        return self.shown(model, model.why_row(self.X.iloc[self.row]).markdown)

    @mistake("That tree has no priors, so it describes your sample, not the population.")
    def no_priors(self) -> float:
        return self.probability(self.fit())

    @mistake("That is the probability of an honest claim. Columns follow the order of classes_.")
    def other_class(self) -> float:
        return 1 - self.solve()


class YourDataCost(Fitting):
    id = "your-data-cost"
    topic, lesson = "costs", "05_splitting_on_cost"

    def choose(self, rng: Random) -> None:
        self.fp, self.fn = rng.randint(1, 3), rng.randint(7, 15)
        self.costs = tl.Costs(fp=self.fp, fn=self.fn)
        self.setting = f"costs=tl.Costs(fp={self.fp}, fn={self.fn})"

    def prompt(self) -> str:
        return self.task(
            f"a Gini tree that allows for costs of {self.fp} for a false alarm and {self.fn} for a "
            "missed fraud",
            "What is the total cost of its mistakes on your table?",
        )

    def cost(self, model: Any) -> int:
        _, alarms, misses = self.confusion(model)
        return self.fp * alarms + self.fn * misses

    def solve(self) -> int:
        return self.cost(self.fit(costs=self.costs))

    def working(self) -> str:
        model = self.fit(costs=self.costs)
        _, alarms, misses = self.confusion(model)
        total = rf"{alarms} \times {self.fp} + {misses} \times {self.fn} = {self.cost(model)}"
        return self.shown(model, f"False alarms: {alarms}. Misses: {misses}. Cost: ${total}$.")

    @mistake("That tree was fitted without the costs, so it flags too few claims.")
    def fitted_without_costs(self) -> int:
        return self.cost(self.fit())

    @mistake("That is the number of mistakes. Multiply each kind by its cost.")
    def counted_mistakes(self) -> int:
        return sum(self.confusion(self.fit(costs=self.costs))[1:])


class YourDataRecall(Fitting):
    id = "your-data-recall"
    topic, lesson = "imbalance", "06_class_weights"
    setting = "class_weight='balanced'"

    def prompt(self) -> str:
        return self.task(
            "a Gini tree with balanced class weights",
            "What is its recall (sensitivity) for fraud on your table?",
        )

    def recall(self, model: Any) -> Fraction:
        caught, _, misses = self.confusion(model)
        return Fraction(caught, caught + misses)

    def solve(self) -> Fraction:
        recall = self.recall(self.fit(class_weight="balanced"))
        require(0 < recall < 1)
        return recall

    def working(self) -> str:
        model = self.fit(class_weight="balanced")
        caught, _, misses = self.confusion(model)
        recall = result(self.recall(model))
        return self.shown(model, f"It flags {caught} of {caught + misses} frauds: ${recall}$.")

    @mistake("That tree has no class weights, so it favours the common class.")
    def no_weights(self) -> Fraction:
        return self.recall(self.fit())

    @mistake("That is the precision. Recall divides by the frauds, not by the claims flagged.")
    def precision(self) -> Fraction:
        caught, alarms, _ = self.confusion(self.fit(class_weight="balanced"))
        return Fraction(caught, caught + alarms)


class YourDataPruning(Fitting):
    id = "your-data-pruning"
    topic, lesson = "pruning", "08_pruning"

    def choose(self, rng: Random) -> None:
        self.limits = {"max_depth": self.level + 5, "min_samples_leaf": rng.randint(2, 4)}
        self.cp = rng.randint(11, 45) / 1000
        self.setting = f"cp={self.cp}"
        require(self.solve() > 2 and min(abs(self.fit().cp_table_.cp - self.cp)) > 1e-6)

    def prompt(self) -> str:
        return self.task(
            "a Gini tree",
            f"Prune it on its misclassifications at cp = {self.cp}, as rpart does. "
            "How many leaves are left?",
        )

    def solve(self) -> int:
        return int(self.fit(cp=self.cp).n_leaves_)

    def working(self) -> str:
        return self.shown(self.fit(cp=self.cp), f"It has {self.solve()} leaves.")

    @mistake("That is the number of splits. A binary tree has one more leaf than it has splits.")
    def counted_splits(self) -> int:
        return self.solve() - 1

    @mistake("That is the tree before pruning.")
    def not_pruned(self) -> int:
        return int(self.fit().n_leaves_)


class YourDataClaimRate(Fitting):
    id = "your-data-claim-rate"
    topic, lesson = "regression", "12_regression_and_claim_frequency"
    estimator, setting = "TreeRegressor", "criterion='poisson', shrink=0"
    target, others = "claims", ["claims", "years"]
    story = (
        f"Your table holds {ROWS} synthetic motor policies. "
        "Model `claims` from `age` and `power`, with `years` as the exposure."
    )

    def table(self, rng: Random) -> Any:
        import numpy as np
        import pandas as pd

        draws = np.random.RandomState(rng.getrandbits(32))
        age, power = draws.randint(18, 80, ROWS), 10 * draws.randint(5, 25, ROWS)
        years = draws.randint(1, 9, ROWS) / 2
        claims = draws.poisson(years * 0.25 * (1 + (age < 30)) * (1 + (power > 170)))
        return pd.DataFrame({"age": age, "power": power, "years": years, "claims": claims})

    def choose(self, rng: Random) -> None:
        self.row = rng.randrange(ROWS)
        require(min(self.fit(exposure=self.student_data.years).predict(self.X)) > 0)

    def fit(self, **options: Any) -> Any:
        model = tl.TreeRegressor("poisson", shrink=0, n_jobs=1, **self.limits)
        return model.fit(self.X, self.y, **options)

    def prompt(self) -> str:
        return self.task(
            "a Poisson tree with no shrinkage",
            f"What is its rate of claims a year for the policy in row {self.row}, counting from 0?",
        )

    def rate(self, model: Any) -> float:
        return float(model.predict(self.X.iloc[[self.row]])[0])

    def solve(self) -> float:
        return self.rate(self.fit(exposure=self.student_data.years))

    def working(self) -> str:
        model = self.fit(exposure=self.student_data.years)
        route = model.why_row(self.X.iloc[self.row]).markdown
        return self.shown(model, f"Pass `years` to `fit` as `exposure=`.\n\n{route}")

    @mistake("That is claims a policy. Pass the years as exposure to get claims a year.")
    def no_exposure(self) -> float:
        return self.rate(self.fit())

    @mistake("That is the policy's expected number of claims. The rate is for one year.")
    def count_not_rate(self) -> float:
        return self.solve() * float(self.student_data.years[self.row])
