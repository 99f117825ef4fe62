"""Fit a model afresh in each fold, and predict the rows that each fit did not see."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import _safe_indexing as take  # public, despite its underscore

from treelab.estimators import cross_validation, targets
from treelab.hand.costs import Costs
from treelab.tree.classification import ClassTree
from treelab.tree.splits import Array

Progress = Callable[[int, int], Any]  # called with (fits done, fits in all)
Folds = list[tuple[Array, Array]]


class Rows:
    """A table, checked once, that can be cut into folds."""

    def __init__(
        self, X: Any, y: Any, sample_weight: Any = None, exposure: Any = None, groups: Any = None
    ) -> None:
        self.X, self.groups, n_rows = X, groups, len(X)
        self.y = np.asarray(targets.one_per_row(y, "y", n_rows))
        weight = targets.row_weights(sample_weight, n_rows)
        self.weight = np.ones(n_rows) if weight is None else weight
        self.kept = np.flatnonzero(self.weight)
        self.extras = {} if weight is None else {"sample_weight": weight}
        if exposure is not None:
            self.extras["exposure"] = targets.numbers(exposure, "exposure", n_rows, least=0)

    def folds(self, cv: Any, stratify: bool, random_state: Any) -> Folds:
        """(train, test) rows, such that every row with any weight is tested once."""
        rows = self.kept if isinstance(cv, int | np.integer) else np.arange(len(self.y))
        if self.groups is not None and rows is self.kept:
            raise ValueError("groups needs a splitter that uses them, such as cv=GroupKFold(5).")
        truth = targets.class_codes(self.y[rows])[1] if stratify else self.y[rows]
        cuts = cross_validation.folds(cv, truth, stratify, random_state, self.groups)
        pairs = [[rows[part][self.weight[rows[part]] > 0] for part in cut] for cut in cuts]
        folds = [(train, test) for train, test in pairs if len(test)]
        tested = np.sort(np.concatenate([rows[:0], *(test for _, test in folds)]))
        if not np.array_equal(tested, self.kept):
            raise ValueError("cv must test each row exactly once. Use a number of folds, or KFold.")
        if stratify:
            classes = set(pd.unique(self.y[self.kept]).tolist())
            for train, _ in folds:
                if absent := classes - set(pd.unique(self.y[train]).tolist()):
                    raise ValueError(
                        f"One fold holds every row of class {min(absent)!r}, leaving none to learn "
                        "from. Get more rows of that class, or merge it with another."
                    )
        return folds

    def fits(self, model: Any, folds: Folds, progress: Progress | None = None) -> Iterator[Any]:
        """A fresh copy of `model` fitted to each fold's training rows."""
        pruned = getattr(getattr(model, "tree_", None), "pruned", None)
        if pruned is not None and pruned.on_validation:
            raise ValueError("model was pruned on rows that the folds lack. Use cp='min' instead.")
        new_labels = relabelling(model)
        step, last = model.steps[-1] if hasattr(model, "steps") else ("", model)
        given, prefix = dict(self.extras), step and f"{step}__"  # a pipeline wants the step named
        if self.groups is not None and hasattr(getattr(last, "cv", None), "split"):
            given["groups"] = np.asarray(self.groups)  # for the model's own folds
        for done, (train, _) in enumerate(folds, 1):
            extras = {prefix + name: values[train] for name, values in given.items()}
            fitted = clone(model).fit(take(self.X, train), self.y[train], **extras)
            if progress:
                progress(done, len(folds))
            yield fitted if new_labels is None else fitted.relabel(new_labels)

    def predictions(self, method: str, fits: list[Any], folds: Folds) -> Array:
        """What `method` gives for each kept row, from the fit that did not see it."""
        tests = [test for _, test in folds]
        parts = [getattr(f, method)(take(self.X, t)) for f, t in zip(fits, tests, strict=True)]
        return np.concatenate(parts)[np.concatenate(tests).argsort()]


def innermost(model: Any) -> Any:
    """The model at the end of a pipeline, or inside a search or a bag. A forest is its own."""
    inner = model.steps[-1][1] if hasattr(model, "steps") else getattr(model, "estimator", None)
    return model if inner is None or hasattr(model, "criterion") else innermost(inner)


def relabelling(model: Any) -> Costs | None:
    """The costs that a model was relabelled by, which a fresh copy of it would forget."""
    tree = getattr(model, "tree_", None)
    is_relabelled = isinstance(tree, ClassTree) and tree.decision is not tree.growth
    return model.tree_.decision.costs if is_relabelled else None
