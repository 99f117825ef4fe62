"""Turn a DataFrame or an array into columns of numbers, the same way at fit and at predict."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from treelab.hand.inputs import listing
from treelab.tree.splits import RARE, UNSEEN, Array, Column

MANY_LEVELS = 100  # beyond this, a tree could learn the target level by level
FEWEST_ROWS = 20  # in such a column, a level needs this many rows to stand alone
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


class Table(NamedTuple):
    """Predictors by column: numbers, or the places of levels, with NaN for a gap."""

    columns: tuple[Column, ...]
    values: list[Array]


class Given(NamedTuple):
    """The columns of X as they came. `names` is None for an array."""

    names: list[Any] | None
    data: list[Any]

    @property
    def n_rows(self) -> int:
        """The length of every column."""
        return len(self.data[0])


def given_columns(X: Any) -> Given:
    """Split X into columns without copying them."""
    if not isinstance(X, pd.DataFrame):
        if hasattr(X, "columns") and hasattr(X, "to_dict"):  # another library's data frame
            return given_columns(pd.DataFrame({name: np.asarray(X[name]) for name in X.columns}))
        if isinstance(X, list | tuple):
            X = np.array(X, dtype=object)  # or one word would turn every number into text
        array = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
        return Given(None, list(array.T))
    if not X.size:
        raise ValueError(f"X needs at least one row and one column; its shape is {X.shape}.")
    if not X.columns.is_unique:
        repeated = listing(X.columns[X.columns.duplicated()].unique())
        raise ValueError(f"X has more than one column named {repeated}. Rename or drop one.")
    names = X.columns.tolist()
    if X.size < 10**5 and set(X.dtypes.values) <= {np.dtype(float), np.dtype(int)}:
        return Given(names, list(X.to_numpy().T))  # a Series for each would cost more
    if X.attrs:
        X = pd.DataFrame(X, copy=False)  # or pandas would copy the notes for every column
    return Given(names, [column.values for _, column in X.items()])


def learn_columns(given: Given, kept: Array | None = None) -> Table:
    """Decide what kind each column is, from the `kept` rows."""
    names = given.names or [f"x{place}" for place in range(len(given.data))]
    columns, values = [], []
    for name, data in zip(map(str, names), given.data, strict=True):
        data = data if kept is None else data[kept]
        column, encoded = _learn(name, data)
        columns.append(column)
        values.append(encoded)
    return Table(tuple(columns), values)


def encode(column: Column, data: Any) -> Array:
    """Encode new data for a learnt column, and report any level that it has not seen."""
    if column.levels is None:
        if _kind(column.name, data) == "levels" and pd.notna(data).any():
            raise ValueError(
                f"X column {column.name!r} held numbers in fit, but now holds text or categories. "
                "Convert it with pd.to_numeric."
            )
        return _numbers(data)
    places, found = _factorized(data)
    codes = column.codes(found)
    if unseen := [level for level, c in zip(found, codes, strict=True) if not c > UNSEEN]:
        rule = "counts as missing" if column.ordered else "takes the branch with more rows"
        warnings.warn(
            f"X column {column.name!r} has levels that fit never saw: {listing(unseen)}. "
            f"Such a level {rule}.",
            stacklevel=5,
        )
    return _recoded(places, codes)


def _learn(name: str, data: Any) -> tuple[Column, Array]:
    if _kind(name, data) == "numbers":
        return Column(name), _numbers(data)
    places, found = _factorized(data)
    if not found:
        return Column(name), _numbers(data)
    if not isinstance(data, pd.Categorical):
        column = Column(name, tuple(sorted(found)))
    elif data.ordered:
        column = Column(name, tuple(data.categories.tolist()), ordered=True)
    else:
        column = Column(name, tuple(found))
    if column.is_unordered and len(found) > MANY_LEVELS:
        rows = dict(zip(found, np.bincount(places + 1)[1:].tolist(), strict=True))
        common = [level for level in column.levels or () if rows[level] >= FEWEST_ROWS]
        message = f"X column {name!r} has {len(found):,} levels, enough to memorise the target. "
        if len(common) < len(found):
            column = replace(column, levels=(*common, RARE), pooled=True)
            message += f"Levels with under {FEWEST_ROWS} rows are treated as one. "
        message += "Drop it if it is an identifier; otherwise prune with cp='1se'."
        warnings.warn(message, stacklevel=5)
    return column, _recoded(places, column.codes(found))


def _factorized(data: Any) -> tuple[Array, list[Any]]:
    """Each row's place among the levels that occur, and those levels."""
    if not isinstance(data, pd.Categorical):
        places, found = pd.factorize(data)
        return places, found.tolist()
    places, levels = data.codes.astype(np.int64), data.categories.tolist()
    is_used = np.zeros(len(levels) + 1, bool)
    is_used[places] = True
    if is_used[:-1].all():
        return places, levels
    return _factorized(data.remove_unused_categories())


def _recoded(places: Array, codes: list[float]) -> Array:
    return np.array([*codes, np.nan], np.float32).take(places)  # pandas marks a gap with -1


def _kind(name: str, data: Any) -> str:
    """Whether a column holds "numbers" or "levels"."""
    if data.dtype.kind in "iuf":
        return "numbers"
    if isinstance(data.dtype, pd.CategoricalDtype | pd.StringDtype):
        return "levels"
    inferred = pd.api.types.infer_dtype(data, skipna=True)
    if inferred in {"string", "boolean", "categorical"}:
        return "levels"
    if inferred in NUMBERS:
        return "numbers"
    if inferred.startswith("mixed"):
        present = np.asarray(data, dtype=object)[np.asarray(pd.notna(data))]
        words = [value for value in present if isinstance(value, str)]
        if not words:
            present.astype(float)  # names the type of anything that is not a number
            return "numbers"
        if len(words) == len(present):
            return "levels"
        raise ValueError(
            f"X column {name!r} mixes numbers with text such as {listing(words[:3])}. "
            "Replace the text with a gap, or make the whole column text with astype(str)."
        )
    raise ValueError(
        f"X column {name!r} holds {inferred} values, which a tree cannot cut. "
        "Convert it to numbers (a date to a year or an age, say), or drop it."
    )


def _numbers(data: Any) -> Array:
    if isinstance(data.dtype, np.dtype) and data.dtype.kind in "iuf":
        return np.asarray(data)
    if data.dtype.kind in "iuf":
        return data.to_numpy(float, na_value=np.nan)
    numbers, is_present = np.full(len(data), np.nan), np.asarray(pd.notna(data))
    numbers[is_present] = np.asarray(data[is_present], dtype=float)
    return numbers
