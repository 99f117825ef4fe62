"""The confusion matrix, and the rates that are read from it."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import metrics

from treelab.evaluation import outcomes
from treelab.explain import Working, markup
from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label

# Each rate's name, then how many of (TN, FP, FN, TP) go above and below the line.
RATES = {
    "accuracy": ("Accuracy", (1, 0, 0, 1), (1, 1, 1, 1)),
    "sensitivity": ("Sensitivity (recall)", (0, 0, 0, 1), (0, 0, 1, 1)),
    "specificity": ("Specificity", (1, 0, 0, 0), (1, 1, 0, 0)),
    "precision": ("Precision", (0, 0, 0, 1), (0, 1, 0, 1)),
    "f1": ("F1", (0, 0, 0, 2), (0, 1, 1, 2)),
}
CELLS = ("TN", "FP", "FN", "TP")


@dataclass(frozen=True, eq=False, repr=False)
class Confusion:
    """Rows by truth and call. A rate with nothing below the line is NaN, not 0.

    >>> Confusion.from_counts(tp=8, fp=10, fn=2, tn=80).sensitivity
    0.8
    """

    counts: np.ndarray  # [truth][call], as costs are
    classes: list[Label]  # with two classes, the negative comes first

    @classmethod
    def from_counts(cls, *, tp: Any, fp: Any, fn: Any, tn: Any) -> Self:
        """A matrix typed in by hand, on the classes N and P."""
        cells = inputs.node_counts({"tn": tn, "fp": fp, "fn": fn, "tp": tp})
        return cls(np.array(list(cells.values()), float).reshape(2, 2), ["N", "P"])

    @property
    def table(self) -> pd.DataFrame:
        """The counts, labelled."""
        whole = (self.counts % 1 == 0).all()
        return pd.DataFrame(
            self.counts.astype(np.int64) if whole else self.counts,
            pd.Index(self.classes, name="truth"),
            pd.Index(self.classes, name="call"),
        )

    @property
    def shares(self) -> np.ndarray:
        """Each count as a share of its true class."""
        totals = self.counts.sum(axis=1, keepdims=True)
        return self.counts / np.where(totals > 0, totals, np.nan)

    @property
    def positive(self) -> Label | None:
        """The class to be found; None with more than two classes."""
        return self.classes[1] if len(self.classes) == 2 else None

    tn = property(lambda self: self._cells()[0], doc="Negatives left alone.")
    fp = property(lambda self: self._cells()[1], doc="Negatives flagged: false alarms.")
    fn = property(lambda self: self._cells()[2], doc="Positives missed.")
    tp = property(lambda self: self._cells()[3], doc="Positives found.")
    sensitivity = property(lambda self: self._rate("sensitivity"), doc="TP / (TP + FN).")
    specificity = property(lambda self: self._rate("specificity"), doc="TN / (TN + FP).")
    precision = property(lambda self: self._rate("precision"), doc="TP / (TP + FP).")
    f1 = property(lambda self: self._rate("f1"), doc="2 TP / (2 TP + FP + FN).")
    false_positive_rate = property(lambda self: 1 - self.specificity, doc="FP / (TN + FP).")
    recall = sensitivity

    @property
    def accuracy(self) -> float:
        """Share of rows called rightly."""
        return float(self.counts.trace() / self.counts.sum())

    def cost(self, costs: Costs) -> float:
        """The total cost of these calls."""
        loss = np.array(require_costs(costs).matrix(self.classes), float)
        return float((self.counts * loss).sum())

    def explain(self) -> Working:
        """Each rate as a candidate would write it; the value holds them by name."""
        counts = np.array([inputs.exact(round(cell, 4), "count") for cell in self._cells()])
        given = zip(CELLS, map(markup.number, counts), strict=True)
        steps = [("Counts", ", ".join(f"${name} = {count}$" for name, count in given))]
        for name, above, below in RATES.values():
            top, bottom = np.dot(above, counts), np.dot(below, counts)
            formula = rf"\frac{{{_terms(above)}}}{{{_terms(below)}}} = {markup.ratio(top, bottom)}"
            answer = f" = {markup.rounded(top / bottom)}$" if bottom else "$, which is undefined"
            steps.append((name, f"${formula}{answer}"))
        title = f"Rates, with {markup.text(self.positive)} as the positive class"
        return Working(title, steps, {name: self._rate(name) for name in RATES})

    def _cells(self) -> list[float]:
        if self.positive is None:
            raise ValueError(
                f"There are {len(self.classes)} classes, so none is the positive one. "
                "Set one against the rest: confusion(y == label, predicted == label)."
            )
        return self.table.to_numpy().ravel().tolist()

    def _rate(self, name: str) -> float:
        _, above, below = RATES[name]
        top, bottom = np.dot([above, below], self._cells()).tolist()
        return top / bottom if bottom else math.nan

    def __repr__(self) -> str:
        names = ["accuracy"] if self.positive is None else RATES
        rates = {RATES[name][0]: getattr(self, name) for name in names}
        lines = [
            f"{name:<21} {'undefined' if math.isnan(rate) else markup.decimals(rate)}"
            for name, rate in rates.items()
        ]
        if self.positive is not None:
            lines.insert(0, f"{'Positive class':<21} {self.positive}")
        return "\n".join([self.table.round(2).to_string(), "", *lines])


def confusion(
    y: Any, predicted: Any, *, positive: Label | None = None, sample_weight: Any = None
) -> Confusion:
    """Count the calls against the truth.

    >>> confusion(["ok", "ok", "fraud"], ["ok", "fraud", "fraud"], positive="fraud").precision
    0.5
    """
    truth, calls = outcomes.column(y, "y"), outcomes.column(predicted, "predicted", y)
    classes = outcomes.classes_in(truth, calls)
    called = outcomes.classes_in(calls)
    if len(classes) > 2 and set(called).isdisjoint(outcomes.classes_in(truth)):
        raise ValueError(
            f"predicted holds {inputs.listing(called)}, none of which is in y. "
            "Give class labels, as from predict, spelled as in y."
        )
    if len(classes) == 1 and positive is not None and positive not in classes:
        classes.append(positive)  # a batch with no positives in it
    if len(classes) <= 2 or positive is not None:
        positive = outcomes.positive_of(classes, positive)
        classes.sort(key=lambda label: label == positive)
    counts = metrics.confusion_matrix(
        outcomes.codes(truth, classes),
        outcomes.codes(calls, classes),
        labels=np.arange(len(classes)),
        sample_weight=outcomes.weights(sample_weight, y),
    )
    return Confusion(counts, classes)


def _terms(multiples: tuple[int, ...]) -> str:
    named = [f"{k if k > 1 else ''}{cell}" for k, cell in zip(multiples, CELLS, strict=True) if k]
    return " + ".join(reversed(named))
