"""The rows that an explorer works on: a built-in table, or the user's own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from treelab.datasets import Dataset
from treelab.estimators import targets
from treelab.estimators.classifier import TreeClassifier
from treelab.evaluation import outcomes
from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import Label

BuiltIn = Callable[[], Dataset] | None

HELD_OUT = 1 / 3
FEWEST = 3  # rows of each class, so that both sides of the hold-out have one


class Rows(NamedTuple):
    """Predictors, a target of two classes (negative first), and costs that name the positive."""

    X: pd.DataFrame
    y: pd.Series
    classes: list[Label]
    costs: Costs

    def held_out(self) -> tuple["Rows", "Rows"]:
        """Rows to grow on, and a third to judge on. The same table always divides the same way."""
        if (fewest := self.y.value_counts()[self.classes].min()) < FEWEST:
            raise ValueError(
                f"One class has only {fewest} of the rows, and holding some out needs {FEWEST}. "
                "Give more rows."
            )
        places = np.arange(len(self.y))
        parts = train_test_split(places, test_size=HELD_OUT, stratify=self.y, random_state=0)
        train, test = (self._replace(X=self.X.iloc[part], y=self.y.iloc[part]) for part in parts)
        return train, test

    def greedy(self, n_leaves: int, **options: Any) -> TreeClassifier:
        """The tree that always splits whichever leaf loses most impurity, up to `n_leaves`."""
        model = TreeClassifier(max_depth=n_leaves - 1, **options).fit(self.X, self.y)
        whole = model.tree_
        kept, waiting = np.zeros_like(whole.is_split), [0]
        removed = whole.search.gain * whole.search.mass
        while kept.sum() < n_leaves - 1 and (waiting := [n for n in waiting if whole.is_split[n]]):
            waiting.remove(best := max(waiting, key=lambda node: removed[node]))
            kept[best] = True
            waiting += whole.children(best)
        model.tree_ = replace(whole, is_split=kept)
        return model

    @property
    def smallest_leaf(self) -> int:
        """One row in a hundred: a leaf of fewer would say little."""
        return max(1, len(self.y) // 100)


def table(X: Any, y: Any, built_in: BuiltIn) -> tuple[pd.DataFrame, pd.Series]:
    """Predictors and target from `(X, y)`, `(frame, "target")`, a `Dataset`, or nothing."""
    if X is None and y is None and built_in:
        X = built_in()
    if isinstance(X, Dataset) and y is None:
        X, y = X
    if np.ndim(X) != 2 or y is None:
        raise ValueError(
            'Give a table and its target, as (X, y) or (frame, "column"), or give nothing for '
            "the built-in table. A model goes in model=, and a file through read_table."
        )
    X = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X).add_prefix("x")
    if isinstance(y, str):
        inputs.one_of(y, "The target column", X.columns)
        X, y = X.drop(columns=y), X[y]
    return X, pd.Series(targets.one_per_row(y, "y", len(X)))


def two_classes(
    X: Any, y: Any, built_in: BuiltIn, costs: Costs | None, positive: Label | None
) -> Rows:
    """`table`, checked for two classes. Unless `costs` says otherwise, a miss costs 10 to 1."""
    X, y = table(X, y, built_in)
    costs = Costs(fp=1, fn=10) if costs is None else require_costs(costs)
    if None not in (positive, costs.positive) and positive != costs.positive:
        raise ValueError(f"positive is {positive!r}, but costs has {costs.positive!r}. Give one.")
    classes = outcomes.classes_in(y.to_numpy())
    positive = outcomes.positive_of(classes, costs.positive if positive is None else positive)
    classes.sort(key=lambda label: label == positive)
    if not costs.is_table:
        costs = Costs(fp=costs.fp, fn=costs.fn, tp=costs.tp, tn=costs.tn, positive=positive)
    (tn, fp), (fn, tp) = costs.matrix(classes)
    return Rows(X, y, classes, Costs(fp=fp, fn=fn, tp=tp, tn=tn, positive=positive))
