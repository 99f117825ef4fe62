"""Turn a table and a target's name into predictors and a target, saying what was left out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from treelab.analysis import screening
from treelab.hand import inputs
from treelab.hand.inputs import Label, listing
from treelab.tables import find_column
from treelab.tables.names import matches
from treelab.tables.numbers import GAPS

FEWEST_ROWS = 4
MOST_CLASSES = 30
MOST_CODES = 10  # a target with more different whole numbers than this is an amount


@dataclass
class Problem:
    """What is to be predicted, and from what. `counts` is empty for a numeric target."""

    X: pd.DataFrame
    y: pd.Series
    weight: pd.Series | None = None
    exposure: pd.Series | None = None
    counts: dict[Label, int] = field(default_factory=dict)
    positive: Label | None = None
    left_out: dict[str, str] = field(default_factory=dict)  # column: why
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def label(self, typed: Any, option: str) -> Label:
        """The class that someone meant: "1" for 1, or "FRAUD" for "fraud"."""
        found = matches(typed, self.counts) or [
            label for label in self.counts if inputs.spelling(label) == inputs.spelling(typed)
        ]
        if len(found) != 1:
            raise ValueError(
                f"`{option}` names {typed!r}, but the classes of {self.y.name!r} are "
                f"{listing(self.counts)}. Use one of those."
            )
        return found[0]

    def by_label(self, values: Mapping[Any, Any], option: str) -> dict[Label, Any]:
        """`values`, with its keys spelled as the classes are."""
        return {self.label(typed, option): value for typed, value in values.items()}


def set_up(frame: pd.DataFrame, target: Any, weight: Any, exposure: Any) -> Problem:
    """Set the target, weight and exposure apart, on the rows that have all three."""
    frame = frame.infer_objects()
    roles = {"target": target, "weight": weight, "exposure": exposure}
    names = {role: find_column(name, frame) for role, name in roles.items() if name is not None}
    if len(set(names.values())) < len(names):
        raise ValueError("`target`, `weight` and `exposure` must be different columns.")
    notes, usable = list(frame.attrs.get("notes", [])), np.ones(len(frame), bool)
    for role, name in names.items():
        column = frame[name]
        unusable = _has_no_outcome(column) if role == "target" else _has_no_size(column, role)
        if count := int((unusable & usable).sum()):
            lacks = "missing" if role == "target" else "missing or 0"
            notes.append(f"Left out {count:,} of {len(frame):,} rows, where {name!r} is {lacks}.")
        usable &= ~unusable
    if usable.sum() < FEWEST_ROWS:
        raise ValueError(
            f"Only {usable.sum()} rows have a value for {listing(names.values())}. "
            f"A tree needs at least {FEWEST_ROWS} to be tested on rows that it has not seen."
        )
    frame = frame if usable.all() else frame[usable]
    parts = {role: frame[name] for role, name in names.items()}
    y = parts.pop("target")
    if y.nunique() < 2:
        raise ValueError(f"{y.name!r} is {y.tolist()[0]!r} in every row: nothing to predict.")
    return Problem(frame.drop(columns=list(names.values())), y, **parts, notes=notes)


def _has_no_outcome(y: pd.Series) -> np.ndarray:
    """R writes NA for a gap among words, and nobody means that as an outcome."""
    words = [] if is_numeric_dtype(y) else y.dropna().unique()
    gaps = [word for word in words if str(word).lower() in GAPS]
    return (y.isna() | y.isin(gaps if len(words) - len(gaps) > 1 else [])).to_numpy(bool)


def _has_no_size(column: pd.Series, role: str) -> np.ndarray:
    if not is_numeric_dtype(column) or (column < 0).any():
        raise ValueError(f"The `{role}` column, {column.name!r}, must hold numbers, 0 or more.")
    return ~(column.to_numpy(float, na_value=0) > 0)


def holds_classes(y: pd.Series) -> bool:
    """Words are classes, and so are two numbers or a few whole ones."""
    if is_bool_dtype(y) or not is_numeric_dtype(y):
        return True
    values = y.unique()
    return len(values) == 2 or (len(values) <= MOST_CODES and bool((values % 1 == 0).all()))


def find_classes(problem: Problem, positive: Any) -> None:
    """Count the classes. With more than two, `positive` sets one against the rest."""
    y = problem.y
    if y.dtype.kind == "f":
        y = y.astype("int64" if (y % 1 == 0).all() else str)
    _count(problem, y)
    if positive is not None:
        problem.positive = problem.label(positive, "positive")
    if positive is not None and len(problem.counts) > 2:
        others = [label for label in problem.counts if label != problem.positive]
        names = [f"not {problem.positive}", str(problem.positive)]
        codes = (y == problem.positive).to_numpy(np.int8)
        _count(problem, pd.Series(pd.Categorical.from_codes(codes, names), y.index, name=y.name))
        problem.positive = names[1]
        problem.notes.append(f"{listing(others)} are taken together as {names[0]!r}.")
    if len(problem.counts) > MOST_CLASSES:
        raise ValueError(
            f"{y.name!r} has {len(problem.counts):,} different values, and the limit for classes "
            f"is {MOST_CLASSES}. Check `target`. For an amount, give no costs, priors or classes."
        )
    if lone := [label for label, rows in problem.counts.items() if rows == 1]:
        raise ValueError(
            f"{y.name!r} has only one row of {listing(lone)}, and a class needs a row to learn "
            "from and another to test on. Correct it if it is misspelt, or remove that row."
        )
    if few := {label: rows for label, rows in problem.counts.items() if rows < 10}:
        shown = ", ".join(f"{label!r} ({rows})" for label, rows in few.items())
        problem.warnings.append(
            f"Few rows to learn from or test on: {shown}. Check for a misspelt label, "
            "and treat every figure as rough."
        )


def _count(problem: Problem, y: pd.Series) -> None:
    counts = y.value_counts()
    pairs = zip(counts.index.tolist(), counts.tolist(), strict=True)
    commonest_first = sorted(pairs, key=lambda pair: (-pair[1], str(pair[0])))
    problem.y, problem.counts = y, {label: rows for label, rows in commonest_first if rows}


def screen(problem: Problem, keep: list[Any]) -> None:
    """Leave out the columns that cannot help, and warn of those that help too much."""
    kept = {find_column(name, problem.X) for name in keep}
    for name in problem.X:
        reason = screening.reason_to_leave_out(problem.X[name], len(problem.counts))
        if reason and name not in kept:
            problem.left_out[name] = reason
    problem.X = problem.X.drop(columns=list(problem.left_out))
    if problem.X.columns.empty:
        reasons = "".join(f" {name!r} {why}." for name, why in problem.left_out.items())
        cure = " Use `keep` to put one back." if reasons else ""
        raise ValueError(f"No column is left to predict {problem.y.name!r} from.{reasons}{cure}")
    # For an amount, what a column usually gives away is whether there was a claim at all.
    usual = next(iter(problem.counts), 0)
    if found := screening.give_aways(problem.X, (problem.y != usual).to_numpy(bool)):
        problem.warnings.insert(
            0,
            f"Too good to be true? One split on {' or '.join(map(repr, found[:8]))} tells almost "
            f"without fail whether {problem.y.name!r} is {usual!r}. A column that is known only "
            "after the outcome makes the tree useless on new cases, and cross-validation cannot "
            "see that. If so, remove it with `drop`.",
        )
