"""A regression tree for amounts, and a Poisson tree for claim frequency."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from treelab.estimators import targets
from treelab.estimators.base import Target, TreeEstimator
from treelab.growing import encoding, grow
from treelab.growing.threads import Team
from treelab.hand import inputs
from treelab.tree.regression import ValueTree
from treelab.tree.splits import Array


class TreeRegressor(RegressorMixin, TreeEstimator):
    """An exact CART regressor, on the same search and pruning as `TreeClassifier`.

    Parameters
    ----------
    criterion : "squared_error" or "poisson"
        A Poisson tree is fitted to claim counts with their exposure, and predicts rates.
    shrink : for Poisson, the coefficient of variation of the prior on a node's rate
        A smaller value pulls thin nodes harder towards the overall rate, but 0 means no pull.

    The other parameters are those of `TreeClassifier`.

    >>> model = TreeRegressor("poisson", shrink=0).fit([[0], [1]], [1, 3], exposure=[10, 6])
    >>> model.predict([[0], [1]]).tolist()
    [0.1, 0.5]
    """

    def __init__(
        self,
        criterion: str = "squared_error",
        *,
        shrink: float = 1,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_gain: float = 0,
        cp: float | str | None = None,
        cv: Any = 10,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.shrink = shrink
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.cp = cp
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, exposure: Any = None, groups: Any = None
    ) -> Self:
        """Grow and prune. Rows of weight 0 are ignored; `groups` is passed to the splitter."""
        inputs.one_of(self.criterion, "criterion", ["squared_error", "poisson"])
        inputs.non_negative(self.shrink, "shrink")
        table, y, weight, kept = self._read(X, y, sample_weight)
        if exposure is not None and kept is not None:
            exposure = targets.one_per_row(exposure, "exposure", len(kept))[kept]
        self._had_exposure = exposure is not None
        return self._fit(table, self._target(y, weight, exposure, len(y)), kept, groups)

    def predict(self, X: Any) -> Array:
        """The mean of each row's leaf; for Poisson, its claim rate for one unit of exposure."""
        leaves = self.apply(X)
        return self.tree_.values.take(leaves)

    def score(self, X: Any, y: Any, sample_weight: Any = None, exposure: Any = None) -> float:
        """R squared; with `exposure`, that of the claim rates, weighted by it."""
        if exposure is not None:
            target = self._target(y, targets.row_weights(sample_weight, len(X)), exposure, len(X))
            y, sample_weight = target.truth, target.weights * self._loss_units(target)
        elif getattr(self, "_had_exposure", False):
            raise ValueError(
                "score needs exposure=, since the tree predicts rates and y holds counts. In a "
                "search, fit y / exposure with sample_weight=exposure, which grows the same tree."
            )
        return super().score(X, y, sample_weight)

    def prune_on(self, X: Any, y: Any, sample_weight: Any = None, exposure: Any = None) -> Self:
        """A copy after reduced-error pruning: only branches that lower the loss on (X, y) stay."""
        n_rows = len(self._matched(X)[0])
        weight = targets.row_weights(sample_weight, n_rows)
        return self._prune_on(X, self._target(y, weight, exposure, n_rows))

    def _target(self, y: Any, weight: Array | None, exposure: Any, n_rows: int) -> Target:
        is_poisson = self.criterion == "poisson"
        amounts = targets.numbers(y, "y", n_rows, least=0 if is_poisson else None)
        if exposure is None:
            return Target(amounts, weight)
        if not is_poisson:
            raise ValueError("exposure needs criterion='poisson'. Otherwise use sample_weight.")
        exposure = targets.numbers(exposure, "exposure", n_rows, least=0)
        if not exposure.all():
            raise ValueError(
                f"exposure is 0 at position {exposure.argmin()}, so that row has no rate. "
                "Drop the rows with no exposure."
            )
        return Target(amounts / exposure, weight, exposure)

    def _sort(self, table: encoding.Table, target: Target, team: Team) -> grow.Sorted:
        return grow.sort_table(table, (target.truth != 0).astype(np.int64), 2, 1, team)

    def _grow(
        self, data: grow.Sorted, target: Target, train: Array | None, team: Team
    ) -> ValueTree:
        weight = target.weight if target.exposure is None else target.weights * target.exposure
        limits = self._limits()
        task = grow.make_task(self.criterion, limits, weight, target.truth)
        grown = grow.grow(data if train is None else data.repeated(train, team), task, limits, team)
        if not np.isfinite(grown.impurity[0]):
            raise ValueError("y is too large to square. Divide it by a large number first.")
        return ValueTree(
            **grown.fields,
            weight=grown.sums[:, 0],
            mean=grown.mean,
            deviance=grown.impurity,
            shrink=float(self.shrink) if self.criterion == "poisson" else 0,
        )

    def _loss_units(self, target: Target) -> Array:
        return np.ones(len(target.truth)) if target.exposure is None else target.exposure

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.criterion == "poisson"
        return tags
