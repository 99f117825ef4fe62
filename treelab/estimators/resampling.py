"""Balance the classes by copying rare rows or by dropping common ones."""

from typing import Any

import numpy as np

from treelab.estimators import targets
from treelab.hand import inputs
from treelab.tree.splits import Array

METHODS = ("over", "under")


def resample(
    X: Any, y: Any, method: str, sample_weight: Any = None, random_state: Any = 0
) -> tuple[Any, ...]:
    """(X, y) with equal class sizes, and the weights too if given. Indexes travel with rows.

    Resample only training rows: copies of a test row would give the answer away.

    >>> resample([[1], [2], [3]], ["N", "N", "P"], "over")[1].tolist()
    ['N', 'N', 'P', 'P']
    """
    inputs.one_of(method, "method", METHODS)
    _, classes = targets.class_codes(targets.one_per_row(y, "y", len(X)))
    weights = targets.row_weights(sample_weight, len(X))
    counted = None if weights is None else (weights > 0).astype(int)
    rows = np.repeat(np.arange(len(X)), repeats(classes, counted, method, random_state))
    parts = (X, y) if sample_weight is None else (X, y, sample_weight)
    return tuple(p.iloc[rows] if hasattr(p, "iloc") else np.asarray(p)[rows] for p in parts)


def repeats(classes: Array, among: Array | None, method: str, random_state: Any) -> Array:
    """How often each row appears in a balanced resample of `among[row]` copies of each."""
    from imblearn.over_sampling import RandomOverSampler  # slow to import, and seldom needed
    from imblearn.under_sampling import RandomUnderSampler

    rows = np.repeat(np.arange(len(classes)), 1 if among is None else among)
    if np.ptp(classes[rows]):
        sampler = RandomOverSampler if method == "over" else RandomUnderSampler
        rows = sampler(random_state=random_state).fit_resample(rows[:, None], classes[rows])[0]
    return np.bincount(rows.ravel(), minlength=len(classes))
