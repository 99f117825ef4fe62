"""What each call costs under each truth."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Self

from treelab.hand import inputs
from treelab.hand.inputs import Label, listing


class Costs:
    """A loss table, matched to classes by label.

    `fp` is the cost of calling a negative positive, and `fn` of calling a positive negative.
    `tp` and `tn` are the costs of the right calls; a profit is a negative cost.
    `positive` names the positive class, unless the labels are 0/1, -1/1, false/true,
    no/yes or N/P.

    >>> Costs(fp=1, fn=5, positive="fraud").matrix(["fraud", "ok"])
    [[Fraction(0, 1), Fraction(5, 1)], [Fraction(1, 1), Fraction(0, 1)]]
    """

    labels: list[Label]  # the negative class first, when there is one
    loss: list[list[Fraction]]  # [truth][call], in the order of `labels`
    positive: Label | None
    is_table: bool  # a table names every class; fp and fn fit any pair of classes

    def __init__(
        self, *, fp: Any, fn: Any, tp: Any = 0, tn: Any = 0, positive: Label | None = None
    ) -> None:
        self.loss = [
            [inputs.exact(tn, "tn"), inputs.non_negative(fp, "fp")],
            [inputs.non_negative(fn, "fn"), inputs.exact(tp, "tp")],
        ]
        self.labels = ["N", "P"] if positive is None else [_opposite(positive), positive]
        self.positive, self.is_table = positive, False
        self._check()

    @classmethod
    def from_table(
        cls, table: Mapping[Any, Mapping[Any, Any]], positive: Label | None = None
    ) -> Self:
        """Costs for any number of classes, as `table[truth][call]`."""
        if not isinstance(table, Mapping) or not all(map(inputs.is_labelled, table.values())):
            raise TypeError(
                "table must be a dict of dicts, [truth][call], such as "
                "{'N': {'N': 0, 'P': 1}, 'P': {'N': 5, 'P': 0}}. "
                "For a DataFrame whose rows are the truth, pass frame.to_dict('index')."
            )
        labels = list(table)
        for truth in labels:
            inputs.require_same_classes(dict(table[truth]), labels, f"table[{truth!r}]")
        if positive is None:
            positive = inputs.positive_class(labels)
        elif len(labels) != 2 or positive not in labels:
            raise ValueError(f"positive must be one of two classes; table has {listing(labels)}.")
        labels.sort(key=lambda label: label == positive)
        costs = cls.__new__(cls)
        costs.labels, costs.positive, costs.is_table = labels, positive, True
        costs.loss = [
            [inputs.exact(table[truth][call], f"table[{truth!r}][{call!r}]") for call in labels]
            for truth in labels
        ]
        costs._check()
        return costs

    def _check(self) -> None:
        for k, (truth, row) in enumerate(zip(self.labels, self.loss, strict=True)):
            if min(row) < row[k]:
                raise ValueError(
                    f"costs make a wrong call on {truth!r} cheaper than the right one. "
                    "Enter costs, not rewards; a profit is a negative cost."
                )
        if all(min(row) == max(row) for row in self.loss):
            raise ValueError("costs make every call equally good. Give some mistake a cost.")

    def order(self) -> list[Label]:
        """The classes that a plain sequence of counts stands for: (N, P), or the table's rows."""
        if self.is_table and len(self.labels) == 2 and self.positive is None:
            raise _which_is_positive(self.labels)
        return self.labels

    def positive_among(self, classes: Sequence[Label]) -> Label | None:
        """Which of `classes` is positive, if these costs or the labels say."""
        return inputs.positive_class(classes) if self.positive is None else self.positive

    def matrix(self, classes: Sequence[Label]) -> list[list[Fraction]]:
        """The table as `[truth][call]`, in the order of `classes`."""
        places = self._places(list(classes))
        return [[self.loss[truth][call] for call in places] for truth in places]

    def _places(self, classes: list[Label]) -> list[int]:
        if self.is_table:
            inputs.require_same_classes(self.labels, classes, "costs")
            return [self.labels.index(label) for label in classes]
        if len(classes) > 2:
            raise ValueError(
                f"costs has only fp and fn, but there are {len(classes)} classes "
                f"({listing(classes)}). Use Costs.from_table."
            )
        if self.positive is not None and self.positive not in classes:
            raise ValueError(
                f"positive={self.positive!r} is not a class here. Use one of {listing(classes)}."
            )
        if len(classes) == 1 and self.positive is None:
            return [int(any(inputs.spelling(classes[0]) == yes for _, yes in inputs.PAIRS))]
        positive = self.positive_among(classes)
        if positive is None:
            raise _which_is_positive(classes)
        return [int(label == positive) for label in classes]

    def _cell(self, truth: int, call: int) -> Fraction:
        if len(self.order()) != 2:
            raise ValueError(
                f"costs has {len(self.labels)} classes, so it has no single threshold, fp or fn. "
                "Use decide, with a probability for each class."
            )
        return self.loss[truth][call]

    @property
    def fp(self) -> Fraction:
        """Cost of a false positive."""
        return self._cell(0, 1)

    @property
    def fn(self) -> Fraction:
        """Cost of a false negative."""
        return self._cell(1, 0)

    @property
    def tp(self) -> Fraction:
        """Cost of a true positive."""
        return self._cell(1, 1)

    @property
    def tn(self) -> Fraction:
        """Cost of a true negative."""
        return self._cell(0, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Costs) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(map(tuple, self.loss)))

    def __repr__(self) -> str:
        named = "" if self.positive is None else f", positive={self.positive!r}"
        if self.is_table:
            table = {
                truth: dict(zip(self.labels, map(_typed, row), strict=True))
                for truth, row in zip(self.labels, self.loss, strict=True)
            }
            return f"Costs.from_table({table}{named})"
        cells = {"fp": self.fp, "fn": self.fn, "tp": self.tp, "tn": self.tn}
        shown = [f"{name}={_typed(cost)}" for name, cost in cells.items() if cost or name[0] == "f"]
        return f"Costs({', '.join(shown)}{named})"


def require_costs(costs: Any) -> Costs:
    """Refuse a bare matrix, whose orientation and class order would be a guess."""
    if not isinstance(costs, Costs):
        raise TypeError(
            f"costs must be Costs(fp=..., fn=...) or Costs.from_table(...); got {costs!r}."
        )
    return costs


def _typed(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)


def _opposite(positive: Label) -> Label:
    if positive in (0, 1):
        return type(positive)(not positive)
    familiar: dict[Label, Label] = {"P": "N", "yes": "no", "Yes": "No"}
    return familiar.get(positive, f"not {positive}")


def _which_is_positive(classes: Sequence[Label]) -> ValueError:
    return ValueError(
        f"costs cannot tell which of {listing(classes)} is the positive class. "
        "Name it with positive=."
    )
