"""Check the truth, the predictions and the weights, and say which class is positive."""

from typing import Any

import numpy as np
import pandas as pd

from treelab.hand import inputs
from treelab.hand.inputs import Label, listing

MOST_CLASSES = 100


def column(values: Any, name: str, truth: Any = None) -> np.ndarray:
    """One value for each row, with none missing, in step with `truth`."""
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if array.ndim != 1 or not len(array):
        raise ValueError(f"{name} must be one column with at least one row; got {array.shape}.")
    if truth is not None and len(array) != len(truth):
        raise ValueError(f"{name} has {len(array)} rows but y has {len(truth)}. Use the same rows.")
    if isinstance(values, pd.Series) and isinstance(truth, pd.Series):
        shuffled = not values.index.equals(truth.index) and set(values.index) == set(truth.index)
        if shuffled:
            raise ValueError(
                f"{name} and y list their rows in different orders. Use {name}.loc[y.index], "
                "or .to_numpy() to pair them by position."
            )
    if gaps := int(pd.isna(array).sum()):
        raise ValueError(f"{name} is missing in {gaps} of {len(array)} rows. Drop or fill them.")
    return array


def numbers(values: Any, name: str, truth: Any = None) -> np.ndarray:
    """A column of finite floats."""
    array = column(values, name, truth)
    floats = np.asarray(pd.to_numeric(array, errors="coerce"), float)
    if not np.isfinite(floats).all():
        wrong = array[~np.isfinite(floats)].tolist()[0]
        raise ValueError(f"{name} must hold finite numbers, not labels or text; got {wrong!r}.")
    return floats


def weights(sample_weight: Any, truth: Any) -> np.ndarray:
    """Each row's weight: 1 unless given."""
    if sample_weight is None:
        return np.ones(len(truth))
    weight = numbers(sample_weight, "sample_weight", truth)
    if weight.min() < 0 or not weight.any():
        raise ValueError("sample_weight cannot be negative or all zero. Use 0 to ignore a row.")
    return weight


def classes_in(*columns: np.ndarray) -> list[Label]:
    """The labels that occur, sorted as scikit-learn sorts them."""
    found = {label for values in columns for label in pd.unique(values).tolist()}
    if len(found) > MOST_CLASSES:
        raise ValueError(
            f"There are {len(found):,} different labels, and the limit is {MOST_CLASSES}. "
            "Give class labels, as from predict, not probabilities or amounts."
        )
    try:
        return sorted(found)
    except TypeError:
        raise ValueError(
            f"The labels mix text and numbers ({listing(sorted(found, key=str))}). "
            "Write the truth and the predictions the same way."
        ) from None


def codes(values: np.ndarray, classes: list[Label]) -> np.ndarray:
    """Each label's place in `classes`."""
    return pd.Index(classes, dtype=object).get_indexer(values.astype(object))


def positive_of(classes: list[Label], positive: Label | None) -> Label:
    """The class to be found. It is never guessed from the order of the labels."""
    if len(classes) != 2:
        raise ValueError(
            f"This needs exactly two classes; got {listing(classes)}. Use rows of both classes, "
            "or with more than two, set one against the rest: y == label."
        )
    if positive is None and (positive := inputs.positive_class(classes)) is None:
        raise ValueError(
            f"Cannot tell which of {listing(classes)} is the positive class. "
            "Name it with positive=."
        )
    inputs.one_of(positive, "positive", classes)
    return classes[classes.index(positive)]


def scored(
    y: Any, probability: Any, positive: Label | None, sample_weight: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Label]:
    """Whether each row is positive, its score and its weight; then the positive class.

    `probability` is that of the positive class, or both columns of `predict_proba`.
    """
    truth, weight = column(y, "y"), weights(sample_weight, y)
    kept = weight > 0
    classes = classes_in(truth[kept])
    positive = positive_of(classes, positive)
    if isinstance(probability, pd.DataFrame) and positive in probability.columns:
        probability = probability[positive]
    elif np.shape(probability)[1:] == (2,):
        probability = np.asarray(probability)[:, classes.index(positive)]
    score = numbers(probability, "probability", y)
    return (truth == positive)[kept], score[kept], weight[kept], positive


def require_probabilities(score: np.ndarray) -> None:
    """Refuse scores that can rank rows but cannot be chances."""
    inputs.probability(score.min(), "probability")
    inputs.probability(score.max(), "probability")
