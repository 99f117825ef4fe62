"""Find the columns that a tree should not be given, or should not be trusted with."""

import re
from typing import Any

import numpy as np
import pandas as pd

from treelab.estimators.classifier import TreeClassifier
from treelab.growing.levels import MOST_LEVELS

FEWEST_ROWS = 20  # in fewer, it is no surprise that every value differs
SAMPLE = 5000  # rows of each class that are enough to spot a column that gives the outcome away
_ID_WORDS = {"id", "idx", "index", "key", "no", "nr", "num", "number", "ref", "reference", "row"}
_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.](\d\d?|\w{3})[-/.](\d\d){1,2})([ T].*)?")


def reason_to_leave_out(column: pd.Series, n_classes: int = 0) -> str | None:
    """Why a split on this column could not carry over to new rows, if it could not."""
    values = column.dropna()
    distinct = pd.Series(values.unique())
    if len(distinct) + column.hasnans < 2:
        return "is the same in every row" if len(distinct) else "is empty"
    if pd.api.types.is_numeric_dtype(column):
        is_id = len(values) >= FEWEST_ROWS and _is_serial(column.name, values, len(distinct))
    elif column.dtype.kind in "Mm" or all(_DATE.fullmatch(str(v)) for v in distinct[:100]):
        return "holds dates or times; a number made from them, such as a delay in days, may serve"
    else:
        is_id = len(values) >= FEWEST_ROWS and len(distinct) > 0.7 * len(values)
        is_wide = len(distinct) + column.hasnans > MOST_LEVELS and n_classes > 2
        if is_wide and not is_id and not getattr(column.dtype, "ordered", False):
            return f"has over {MOST_LEVELS} categories, the limit with three or more classes"
    return "looks like an identifier" if is_id else None


def _is_serial(name: Any, values: pd.Series, distinct: int) -> bool:
    """Amounts can all differ too, so an identifier needs a second sign."""
    if 4 * distinct < len(values) or (values % 1 != 0).any():
        return False
    words = [word.lower() for word in re.findall(r"ID|[A-Z]?[a-z]+|[A-Z]+", str(name))]
    if "id" in words:
        return True
    if distinct < 0.95 * len(values):
        return False
    low, high = int(values.min()), int(values.max())
    return (
        bool(words and words[-1] in _ID_WORDS)
        or high - low < 1.1 * len(values)  # a row number, perhaps shuffled
        or (distinct == len(values) >= 100 and values.is_monotonic_increasing)
        or (low >= 10**6 and len(str(low)) == len(str(high)) and high < 1.5 * low)
    )


def give_aways(X: pd.DataFrame, event: np.ndarray) -> list[Any]:
    """The columns on which one split tells `event` from the rest almost without fail."""
    rng = np.random.default_rng(0)
    sides = [rng.permutation(np.flatnonzero(side))[:SAMPLE] for side in (event, ~event)]
    if min(map(len, sides)) < 10:
        return []
    rows = np.concatenate(sides)
    sample, truth, found = X.iloc[rows], event[rows], []
    for name in X:
        stump = TreeClassifier(max_depth=1, priors="equal").fit(sample[[name]], truth)
        if stump.tree_.risk[stump.tree_.leaves()].sum() <= 0.02 * stump.tree_.risk[0]:
            found.append(name)
    return found
