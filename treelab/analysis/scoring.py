"""Apply a fitted tree to new rows, read as the training rows were."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from treelab.analysis.problem import Problem
from treelab.hand import inputs
from treelab.tables import fold
from treelab.tables.cells import cells_of
from treelab.tables.frame import frame_of
from treelab.tables.names import matches
from treelab.tables.numbers import GAPS
from treelab.tables.sources import open_source


@contextmanager
def noting_warnings(notes: list[str]) -> Iterator[None]:
    """Add each warning to `notes` once, however many folds raise it."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        yield
    said = (str(warning.message).replace("X column", "Column") for warning in caught or [])
    notes += dict.fromkeys(said)


def read_new(
    new: Any, problem: Problem, reading: dict[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The new table exactly as it came, and the columns that the tree needs from it."""
    wanted = list(problem.X)
    if isinstance(new, pd.DataFrame):
        given, typed, names = new.copy(), new, _names(wanted, list(new), "The new table")
        given.attrs = {"notes": []}
    else:
        source, header = open_source(new, encoding=reading.get("encoding")), reading.get("header")
        columns = cells_of(source, header, most=1000).header
        names = _names(wanted, columns, Path(new).name)
        given = frame_of(source, text=columns, header=header)
        used = {names[name]: problem.X[name] for name in wanted}
        if problem.exposure is not None:
            used |= dict.fromkeys(matches(problem.exposure.name, columns), problem.exposure)
        typed = frame_of(
            source,
            drop=[name for name in columns if name not in used],
            text=[name for name, column in used.items() if not _holds_numbers(column)],
            missing=reading.get("missing", ()),
            decimal=reading.get("decimal"),
            header=header,
        )
        given.attrs["notes"] = typed.attrs["notes"]
    X = pd.DataFrame({name: _like(typed[names[name]], problem.X[name]) for name in wanted})
    if problem.exposure is not None and (found := matches(problem.exposure.name, typed)):
        X[problem.exposure.name] = _like(typed[found[0]], problem.exposure)
    return given, X


def _names(wanted: list[Any], columns: list[Any], table: str) -> dict[Any, Any]:
    if absent := [name for name in wanted if len(matches(name, columns)) != 1]:
        raise ValueError(
            f"{table} lacks {inputs.listing(absent)}. Add what is missing, "
            "or fit without it by using `drop`."
        )
    return {name: matches(name, columns)[0] for name in wanted}


def _holds_numbers(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def _like(new: pd.Series, old: pd.Series) -> pd.Series:
    """A new column with the type, and the spelling of levels, that the tree learnt."""
    if not _holds_numbers(old):
        levels = old.dropna().unique().tolist()
        exact, loose = set(levels), {fold(level): level for level in levels}
        spelled = {v: v if v in exact else loose.get(fold(v), v) for v in new.dropna().unique()}
        return new.map(spelled).astype("category")
    numbers = pd.to_numeric(new.astype(object), errors="coerce") if not _holds_numbers(new) else new
    words = [v for v in new[numbers.isna()].dropna().unique() if fold(v) not in GAPS]
    if words:
        raise ValueError(
            f"Column {new.name!r} held numbers when the tree was fitted, but the new rows have "
            f"{inputs.listing(words, 3)}. Correct that, or give it as `missing`."
        )
    return numbers


def scored(model: Any, problem: Problem, given: pd.DataFrame, X: pd.DataFrame) -> pd.DataFrame:
    """`given`, followed by each row's prediction and the number of its leaf."""
    notes, tree = given.attrs["notes"], model.tree_
    with noting_warnings(notes):
        leaves = model.apply(X[list(problem.X)])
    added: dict[str, Any] = {}
    if problem.counts:
        added["predicted"] = model.classes_[tree.calls[leaves]]
        for k, label in enumerate(tree.classes):
            if problem.positive in (None, label):
                added[f"probability_{label}"] = tree.probabilities[leaves, k]
    elif problem.exposure is None:
        added["predicted"] = tree.values[leaves]
    else:
        added["predicted_rate"] = tree.values[leaves]
        if problem.exposure.name in X:
            exposure = X[problem.exposure.name].to_numpy(float, na_value=np.nan)
            added["expected_count"] = tree.values[leaves] * exposure
    for name, values in (added | {"leaf": leaves}).items():
        while name in given:  # a file that was scored before keeps its old scores
            name += "_new"
        given[name] = values
    return given
