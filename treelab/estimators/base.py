"""What the classifier and the regressor share: fitting, pruning, routing and reasons."""

import copy
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from treelab.estimators import cross_validation, targets
from treelab.explain import Working
from treelab.growing import encoding, grow, routing
from treelab.growing.threads import Team
from treelab.hand import inputs
from treelab.tree import rpart
from treelab.tree.base import Limits, Tree
from treelab.tree.splits import Array

RULES = ("min", "1se")


class Target(NamedTuple):
    """What is known about each row besides its predictors."""

    truth: Array  # the place of its class, its amount, or its claim rate
    weight: Array | None
    exposure: Array | None = None

    def at(self, rows: Array) -> "Target":
        """The same for some of the rows."""
        truth, weight, exposure = (None if part is None else part[rows] for part in self)
        return Target(np.asarray(truth), weight, exposure)

    @property
    def weights(self) -> Array:
        """`weight`, with the ones written out."""
        return np.ones(len(self.truth)) if self.weight is None else self.weight


class TreeEstimator(BaseEstimator):
    """A fitted estimator keeps its tree in `tree_`."""

    criterion: str
    max_depth: int | None
    min_samples_split: int
    min_samples_leaf: int
    min_gain: float
    cp: float | str | None
    cv: Any
    random_state: Any
    n_jobs: int | None
    tree_: Any

    def _sort(self, table: encoding.Table, target: Target, team: Team) -> grow.Sorted:
        raise NotImplementedError

    def _grow(self, data: grow.Sorted, target: Target, train: Array | None, team: Team) -> Tree:
        """Grow on `train[row]` copies of each row, or else on all rows, using `data` up."""
        raise NotImplementedError

    def _loss_units(self, target: Target) -> Array:
        """What multiplies each row's loss: its exposure, or the mass of its class."""
        raise NotImplementedError

    def _limits(self) -> Limits:
        for name, least in [("max_depth", 0), ("min_samples_split", 2), ("min_samples_leaf", 1)]:
            value = getattr(self, name)
            is_whole = isinstance(value, Integral) and least <= int(value) < 2**60
            if not is_whole and (value is not None or name != "max_depth"):
                raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")
        min_gain = float(inputs.non_negative(self.min_gain, "min_gain"))
        return Limits(self.max_depth, self.min_samples_split, self.min_samples_leaf, min_gain)

    def _read(self, X: Any, y: Any, sample_weight: Any) -> tuple[encoding.Table, Any, Any, Any]:
        """The table, target and weights of the rows with any weight, and which rows those are."""
        self._limits()
        if isinstance(self.cp, str):
            inputs.one_of(self.cp, "cp, unless a number or None,", RULES)
        elif self.cp is not None:
            inputs.non_negative(self.cp, "cp")
        given = encoding.given_columns(X)
        y = targets.one_per_row(y, "y", given.n_rows)
        weight = targets.row_weights(sample_weight, given.n_rows)
        kept = None if weight is None or weight.all() else weight > 0
        table = encoding.learn_columns(given, kept)
        self.__dict__.pop(
            "tree_", None
        )  # a fit that fails must not leave the last one half changed
        self.__dict__.pop("feature_names_in_", None)
        self.n_features_in_, self._names = len(given.data), given.names
        if given.names and all(isinstance(name, str) for name in given.names):
            self.feature_names_in_ = np.array(given.names, dtype=object)
        if kept is None or weight is None:
            return table, y, weight, None
        return table, y[kept], weight[kept], kept

    def _fit(self, table: encoding.Table, target: Target, kept: Any, groups: Any) -> Self:
        self._xerror: dict[str, Array] = {}
        with Team(self.n_jobs) as team:
            data = self._sort(table, target, team)
            if not isinstance(self.cp, str):
                self.tree_ = self._grow(data, target, None, team)
            else:
                self.tree_ = self._grow(
                    data._replace(entries=data.entries.copy()), target, None, team
                )
                try:
                    self._xerror = self._cross_validate(data, target, kept, groups, team)
                except BaseException:
                    del self.tree_  # or an interrupted fit would pass for a pruned one
                    raise
        return self._prune(self.cp)

    def _cross_validate(
        self, data: grow.Sorted, target: Target, kept: Any, groups: Any, team: Team
    ) -> dict[str, Array]:
        cps, n_rows = self.tree_.pruning_path().cp, len(target.truth)
        mean_weight = target.weights.mean()
        root = self.tree_.avoidable_risk[0] / mean_weight or 1.0
        totals, squares, tested = np.zeros(len(cps)), np.zeros(len(cps)), 0.0
        for train, test in self._folds(target, kept, groups):
            tree = self._grow(data, target, np.bincount(train, minlength=n_rows), team)
            values = {j: data.table.values[j][test] for j in routing.used_columns(tree)}
            held = target.at(test)
            weight, units = held.weights / mean_weight, self._loss_units(held) / root
            leaves = routing.leaves_of(tree, values, len(test), team)
            loss, square = cross_validation.node_losses(tree, leaves, held.truth, weight, units)
            totals += cross_validation.losses_by_cp(tree, loss, cps)
            squares += cross_validation.losses_by_cp(tree, square, cps)
            tested += weight.sum()
        if not tested:
            raise ValueError("cv gave no fold with rows on both sides. Use a number of folds.")
        passes = tested / n_rows  # 1, unless the splitter tests a row other than once
        with np.errstate(invalid="ignore"):
            variance = np.nan_to_num(squares - totals**2 / tested, nan=np.inf, posinf=np.inf)
        return {
            "xerror": np.maximum(totals, 0) / passes,
            "xstd": np.sqrt(np.maximum(variance, 0) / passes / min(passes, 1)),
        }

    def _folds(self, target: Target, kept: Any, groups: Any) -> Iterable[tuple[Array, Array]]:
        stratify = target.truth.dtype.kind == "i"
        if kept is None or isinstance(self.cv, Integral):
            return cross_validation.folds(
                self.cv, target.truth, stratify, self.random_state, groups
            )
        # A splitter counts the rows as they were given, with those of weight 0.
        truth, place = np.zeros(len(kept), target.truth.dtype), np.cumsum(kept) - 1
        truth[kept] = target.truth
        folds = cross_validation.folds(self.cv, truth, stratify, self.random_state, groups)
        pairs = ((place[train[kept[train]]], place[test[kept[test]]]) for train, test in folds)
        return [(train, test) for train, test in pairs if len(train) and len(test)]

    def _prune(self, cp: Any) -> Self:
        self._full = self.tree_
        if isinstance(cp, str):
            inputs.one_of(cp, "cp, unless a number or None,", RULES)
            if not self._xerror:
                raise ValueError(f"cp={cp!r} needs cross-validation. Fit with cp='min' or '1se'.")
            row = cross_validation.chosen_row(**self._xerror, rule=cp)
            cp = float(self._full.pruning_path().cp[row])
        self.cp_ = cp
        if cp is not None:
            self.tree_ = self._full.prune(cp)
        return self

    def prune(self, cp: float | str | None) -> Self:
        """A copy pruned at another cp, from the whole grown tree and without regrowing."""
        check_is_fitted(self)
        pruned = copy.copy(self).set_params(cp=cp)
        pruned.tree_ = self._full
        return pruned._prune(cp)

    def _prune_on(self, X: Any, target: Target) -> Self:
        tree, pruned = self.tree_, copy.copy(self)
        units = self._loss_units(target)
        rows = np.flatnonzero(target.weights)
        losses, _ = cross_validation.node_losses(
            tree, self.apply(X)[rows], target.truth[rows], target.weights[rows], units[rows]
        )
        pruned.tree_, pruned.cp_ = tree.prune_on_losses(np.minimum(losses, 1e300)), None
        return pruned

    def apply(self, X: Any) -> Array:
        """The number of the leaf that each row ends in."""
        data = self._matched(X)
        columns = self.tree_.columns
        values = {j: encoding.encode(columns[j], data[j]) for j in routing.used_columns(self.tree_)}
        with Team(self.n_jobs) as team:
            return routing.leaves_of(self.tree_, values, len(data[0]), team)

    def _matched(self, X: Any) -> list[Any]:
        """The columns of X in the order of fit: by name, where both have names."""
        check_is_fitted(self)
        names, data = encoding.given_columns(X)
        if names is not None and self._names is not None:
            by_name = dict(zip(names, data, strict=True))
            if absent := [name for name in self._names if name not in by_name]:
                raise ValueError(f"X lacks {inputs.listing(absent)}. Give the columns used in fit.")
            data = [by_name.pop(name) for name in self._names]
            if by_name:
                raise ValueError(f"X has {inputs.listing(by_name)}, unseen in fit. Drop those.")
        elif len(data) != self.n_features_in_:
            raise ValueError(
                f"X has {len(data)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input. Give the columns used in fit."
            )
        elif hasattr(self, "feature_names_in_"):
            warnings.warn("X has no column names, so they are matched by position.", stacklevel=4)
        return data

    @property
    def n_leaves_(self) -> int:
        """The number of leaves after pruning."""
        return self._tree.n_leaves

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the tree's splits remove."""
        return self._tree.importances()

    @property
    def cp_table_(self) -> pd.DataFrame:
        """One row for each best subtree, from the root alone. As in R, it ends at a numeric cp."""
        check_is_fitted(self)
        path = self._full.pruning_path()
        table = pd.DataFrame(
            {"cp": path.cp, "n_splits": path.n_splits, "rel_error": path.rel_error, **self._xerror}
        )
        if self.cp_ is not None and not self._xerror:
            table = table[table.n_splits < self.n_leaves_].copy()
            if len(table) > 1:  # R gives a lone root its own cp
                table.loc[len(table) - 1, "cp"] = float(self.cp_)
        return table

    def rules(self) -> str:
        """The tree as text. Following it by hand gives the prediction."""
        return self._tree.rules()

    def as_rpart(self, digits: int = 7) -> str:
        """The tree as R's `print(fit)` shows it."""
        return self._tree.as_rpart(digits)

    def printcp(self, digits: int = 5) -> str:
        """The cp table as R's `printcp(fit)` shows it."""
        table = self.cp_table_
        largest = self._full.prune(table.cp.iloc[-1])
        return rpart.print_cp(largest, table.to_dict("list"), digits)

    def why_split(self, node: int = 0) -> Working:
        """Why `node` has this split and which came next, or why it has none."""
        return self._tree.why_split(node)

    def why_label(self, node: int = 0) -> Working:
        """The working behind what `node` predicts."""
        return self._tree.why_label(node)

    def why_pruned(self, node: int = 0) -> Working:
        """Why the branch at `node` was pruned, or what it would take."""
        return self._tree.why_pruned(node)

    def why_root(self) -> Working:
        """Why the tree is only a root, and what would change that."""
        return self._tree.why_root()

    def why_row(self, row: Any) -> Working:
        """Why one row (a dict, a Series or a one-row table) ends in its leaf."""
        tree = self._tree
        if inputs.is_labelled(row) and not isinstance(row, pd.DataFrame):
            record = {str(name): value for name, value in row.items()}
        elif not np.ndim(row):
            raise ValueError(f"row must hold a row's values, such as X.iloc[0]; got {row!r}.")
        else:
            data = self._matched(row if np.ndim(row) == 2 else [list(row)])
            if len(data[0]) != 1:
                raise ValueError(f"row must be one row, such as X.iloc[0]; got {len(data[0])}.")
            record = {c.name: next(iter(v)) for c, v in zip(tree.columns, data, strict=True)}
        return tree.why_row({name: None if pd.isna(v) else v for name, v in record.items()})

    @property
    def _tree(self) -> Tree:
        check_is_fitted(self)
        return self.tree_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
