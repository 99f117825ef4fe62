"""Check what comes with each row: its target, its weight, its exposure."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from treelab.growing.entries import MOST_CLASSES
from treelab.hand.inputs import listing
from treelab.tree.splits import Array


def one_per_row(values: Any, name: str, n_rows: int) -> Any:
    """A one-dimensional array or Series of the right length, with nothing missing."""
    if values is None:
        raise ValueError(f"A tree requires {name} to be passed, but the target {name} is None.")
    if not isinstance(values, pd.Series | pd.Categorical):
        # Through pandas, or numpy would turn a gap among words into the word "nan".
        is_flat = isinstance(values, list | tuple) and not any(map(np.ndim, values[:1]))
        values = pd.Series(values) if is_flat else np.asarray(values)
    if values.ndim != 1:
        if name != "y":
            raise ValueError(f"{name} needs one number for each row; its shape is {values.shape}.")
        values = column_or_1d(values, warn=True)
    if len(values) != n_rows:
        raise ValueError(f"{name} has {len(values):,} values, but X has {n_rows:,} rows.")
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real.")
    if len(gaps := np.flatnonzero(pd.isna(values))):
        raise ValueError(
            f"{name} is missing (NaN) in {len(gaps):,} of {n_rows:,} rows, first at position "
            f"{gaps[0]}. Drop those rows or fill them in."
        )
    return values


def numbers(values: Any, name: str, n_rows: int, least: float | None = None) -> Array:
    """One finite float for each row, none below `least`."""
    values = one_per_row(values, name, n_rows)
    try:
        floats = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}.") from None
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} holds infinity. Drop those rows or use a finite number.")
    if least is not None and floats.min() < least:
        raise ValueError(
            f"{name} cannot be negative, but is {floats.min():g} at position {floats.argmin()}. "
            "Use 0 or more."
        )
    return floats


def row_weights(sample_weight: Any, n_rows: int) -> Array | None:
    """Checked sample weights, or None if every row weighs 1."""
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    weights = numbers(sample_weight, "sample_weight", n_rows, least=0)
    if not weights.any():
        raise ValueError("sample_weight is zero for every row. Give some row a positive weight.")
    return None if (weights == 1).all() else weights


def class_codes(y: Any) -> tuple[Array, Array]:
    """The sorted labels, and each row's place among them."""
    codes, found = pd.factorize(y)
    labels = np.asarray(found)
    if labels.dtype == object:
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError(f"y mixes text and numbers: {listing(labels)}. Use one kind of label.")
        if not isinstance(labels[0], str):
            labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise ValueError(
            "Unknown label type: y is continuous, or holds infinity. For amounts use TreeRegressor."
        )
    if len(labels) > MOST_CLASSES:
        raise ValueError(
            f"y has {len(labels):,} classes; the limit is {MOST_CLASSES:,}. "
            "For amounts use TreeRegressor."
        )
    order = np.argsort(labels)
    return labels[order], np.argsort(order)[codes]
