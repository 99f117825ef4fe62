"""Questions on judging a classifier: the measures of a confusion matrix."""

from fractions import Fraction
from random import Random

from treelab import explain
from treelab.explain import Working
from treelab.explain.markup import number
from treelab.hand.measures import measure
from treelab.questions.bank import common
from treelab.questions.kind import Kind, mistake
from treelab.questions.marking import Mistake

ALSO = {"recall": "recall (sensitivity)", "F1": "F1 score"}
DESCRIBED = {
    "accuracy": "right calls of both classes over all the rows",
    "recall": "TP over the rows that really are P",
    "specificity": "TN over the rows that really are N",
    "precision": "TP over the rows that were called P",
    "negative predictive value": "TN over the rows that were called N",
    "false positive rate": "FP over the rows that really are N",
    "F1": "the harmonic mean of precision and recall, 2TP / (2TP + FP + FN)",
}
CONFUSED_WITH = {
    "recall": ["precision", "specificity", "accuracy"],
    "specificity": ["recall", "negative predictive value", "false positive rate"],
    "precision": ["recall", "negative predictive value", "accuracy"],
    "false positive rate": ["specificity", "precision", "recall"],
    "F1": ["precision", "recall", "accuracy"],
}
MEASURES = {  # by level
    1: ["recall", "specificity", "precision"],
    2: ["recall", "specificity", "precision", "false positive rate"],
    3: ["precision", "false positive rate", "F1"],
}


def other_measures(name: str, cells: dict[str, int]) -> list[Mistake]:
    """The measures that are most often given in place of `name`."""
    return [
        Mistake(
            f"{other.lower().replace(' ', '-')}-given",
            measure(other, **cells),
            f"That is the {other}: {DESCRIBED[other]}. You need the {name}: {DESCRIBED[name]}.",
        )
        for other in CONFUSED_WITH[name]
    ]


class EvaluationKind(Kind):
    topic, lesson = "evaluation", "11_judging_a_classifier"


class ConfusionMeasure(EvaluationKind):
    id = "confusion-measure"
    hint = "Name the four cells first. Then ask whether the measure divides by a truth or a call."

    def draw(self, rng: Random, level: int) -> None:
        self.cells = {"tp": rng.randint(8, 80), "fp": rng.randint(5, 120), "fn": rng.randint(5, 60)}
        self.cells["tn"] = rng.choice((300, 400, 500)) - sum(self.cells.values())
        self.name = rng.choice(MEASURES[level])
        self.calls_down = level > 1 and rng.random() < 0.5
        self.setting = common.setting(rng)

    def prompt(self) -> str:
        tp, fp, fn, tn = self.cells.values()
        matrix = common.table(
            ["Rows", "Called N", "Called P"], [["Truly N", tn, fp], ["Truly P", fn, tp]]
        )
        if self.calls_down:
            rows = [["Called P", tp, fp], ["Called N", fn, tn]]
            matrix = common.table(["Rows", "Truly P", "Truly N"], rows)
        return (
            f"{self.setting} A tree gives this confusion matrix on test data.{matrix}"
            f"With P as the positive class, what is its {ALSO.get(self.name, self.name)}?"
        )

    def solve(self) -> Fraction:
        return measure(self.name, **self.cells)

    def working(self) -> Working:
        return explain.measure(self.name, **self.cells)

    def mistakes(self) -> list[Mistake]:
        return [*other_measures(self.name, self.cells), *super().mistakes()]

    @mistake("You took the plain mean of precision and recall. F1 is their harmonic mean.")
    def arithmetic_mean(self) -> Fraction | None:
        mean = (measure("precision", **self.cells) + measure("recall", **self.cells)) / 2
        return mean if self.name == "F1" else None


class PrecisionFromRates(EvaluationKind):
    id = "precision-from-rates"
    hint = "Imagine 10,000 rows. How many P are flagged, and how many N?"

    def draw(self, rng: Random, level: int) -> None:
        step = 5 if level == 1 else 1
        self.share = common.hundredths(rng, *((5, 25, 5) if level == 1 else (2, 15)))
        self.recall = common.hundredths(rng, 50, 95, step)
        self.specificity = common.hundredths(rng, 70, 95, step)
        self.as_roc = level == 3
        p, n = 10_000 * self.share, 10_000 * (1 - self.share)
        tp, tn = p * self.recall, n * self.specificity
        self.cells = {"tp": tp, "fp": n - tn, "fn": p - tp, "tn": tn}
        self.setting = common.setting(rng)

    def prompt(self) -> str:
        rates = f"has sensitivity {number(self.recall)} and specificity {number(self.specificity)}"
        if self.as_roc:
            point = f"({number(1 - self.specificity)}, {number(self.recall)})"
            rates = f"works at the point (x, y) = {point} of its ROC curve"
        return (
            f"{self.setting} P is the positive class, and makes up {number(self.share)} of the "
            f"population. A tree {rates}. What proportion of the rows that it calls P really are P?"
        )

    def solve(self) -> Fraction:
        return measure("precision", **self.cells)

    def working(self) -> Working:
        p, alarm = 10_000 * self.share, number(1 - self.specificity)
        steps = [
            ("Rates", f"The tree flags {number(self.recall)} of P, and {alarm} of N."),
            ("Among 10,000 rows", f"{p} are P and {10_000 - p} are N."),
        ]
        return common.extended(explain.measure("precision", **self.cells), before=steps)

    @mistake("That is the share of P that is flagged. You need the share of flags that are P.")
    def recall_given(self) -> Fraction:
        return self.recall

    @mistake(
        "That treats the classes as equally common. N is larger, so it raises more false alarms."
    )
    def prevalence_ignored(self) -> Fraction:
        return self.recall / (self.recall + 1 - self.specificity)

    @mistake("You used the specificity as the false alarm rate. That rate is 1 - specificity.")
    def specificity_as_alarm_rate(self) -> Fraction:
        return self.cells["tp"] / (self.cells["tp"] + self.cells["tn"])
