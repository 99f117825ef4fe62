"""A classification tree that keeps priors, costs, class weights and resampling apart."""

import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from treelab.estimators import resampling, targets
from treelab.estimators.base import Target, TreeEstimator
from treelab.growing import encoding, grow, routing
from treelab.growing.threads import Team
from treelab.hand import inputs
from treelab.hand.costs import Costs
from treelab.tree.classification import ClassTree
from treelab.tree.splits import Array
from treelab.tree.weighting import Weighting, weighting


class TreeClassifier(ClassifierMixin, TreeEstimator):
    """An exact CART classifier, for numbers, categories and missing values.

    Parameters
    ----------
    criterion : "gini", "entropy" or "cost"
    costs : Costs
        Changes splits, labels and pruning, but not probabilities.
    priors : {label: prior} or "equal"
        Class shares in the target population. Changes everything, probabilities too.
    class_weight : {label: weight} or "balanced"
        A cost for missing each class. Does not change probabilities.
    resample : "over" or "under"
        Grow and label on a balanced resample. Probabilities are adjusted back.
    max_depth, min_samples_split, min_samples_leaf, min_gain
        Pre-pruning. Sizes count rows; the gain is the node's own, as `gain` works it out.
    cp : None, a number, "min" or "1se"
        Post-pruning: none, a penalty of cp * root risk a leaf, or chosen by cross-validation.
    cv : a number of folds, or a scikit-learn splitter
    random_state : the seed for folds and resampling
    n_jobs : threads; None uses every free core. The result is the same for any number.

    >>> model = TreeClassifier(costs=Costs(fp=1, fn=5))
    >>> model = model.fit([[0]] * 82 + [[1]] * 18, ["N"] * 80 + ["P"] * 10 + ["N"] * 10)
    >>> model.predict([[0], [1]]).tolist()
    ['N', 'P']
    """

    def __init__(
        self,
        criterion: str = "gini",
        *,
        costs: Costs | None = None,
        priors: Any = None,
        class_weight: Any = None,
        resample: str | None = None,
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
        self.costs = costs
        self.priors = priors
        self.class_weight = class_weight
        self.resample = resample
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.cp = cp
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow and prune. Rows of weight 0 are ignored; `groups` is passed to the splitter."""
        inputs.one_of(self.criterion, "criterion", ["gini", "entropy", "cost"])
        inputs.one_of(self.resample, "resample", [None, *resampling.METHODS])
        table, y, weight, kept = self._read(X, y, sample_weight)
        self.classes_, codes = targets.class_codes(y)
        labels = self.classes_.tolist()
        listed = y.dtype.categories if isinstance(y.dtype, pd.CategoricalDtype) else labels
        self._factor_levels = tuple(labels.index(label) for label in listed if label in labels)
        self._weighting(np.ones(len(labels)), np.ones(len(labels)))  # refuse bad options early
        return self._fit(table, Target(codes, weight), kept, groups)

    def predict(self, X: Any) -> Array:
        """The cheapest label for each row."""
        leaves = self.apply(X)
        return self.classes_[self.tree_.calls].take(leaves)

    def predict_proba(self, X: Any, adjusted: bool = True) -> Array:
        """Each class's probability in the target population, in the order of `classes_`.

        `adjusted=False` gives the proportions that class weights or resampling distorted.
        """
        leaves = self.apply(X)
        if adjusted:
            return self.tree_.probabilities.take(leaves, axis=0)
        masses = (self.tree_.weights * self.tree_.growth.mass)[leaves]
        return masses / masses.sum(axis=1, keepdims=True)

    def relabel(
        self, costs: Costs | None = None, *, threshold: Any = None, positive: Any = None
    ) -> Self:
        """A copy with the same splits and probabilities, labelled by new costs or a threshold."""
        relabelled = copy.copy(self)
        tree: Any = self._tree
        relabelled.tree_ = tree.relabel(costs, threshold=threshold, positive=positive)
        return relabelled

    def prune(self, cp: float | str | None) -> Self:
        pruned = super().prune(cp)
        if self.tree_.decision is not self.tree_.growth:  # new labels outlive a change of size
            pruned.tree_ = replace(pruned.tree_, decision=self.tree_.decision)
        return pruned

    def prune_on(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A copy after reduced-error pruning: only branches that lower the cost on (X, y) stay."""
        n_rows = len(self._matched(X)[0])
        labels, codes = targets.class_codes(targets.one_per_row(y, "y", n_rows))
        known = self.classes_.tolist()
        if unknown := [label for label in labels.tolist() if label not in known]:
            raise ValueError(
                f"y has {inputs.listing(unknown)}, unseen in fit. Use {inputs.listing(known)}."
            )
        truth = np.array([known.index(label) for label in labels.tolist()])[codes]
        return self._prune_on(X, Target(truth, targets.row_weights(sample_weight, n_rows)))

    def _weighting(self, totals: Array, original: Array) -> Weighting:
        labels = self.classes_.tolist()
        return weighting(labels, totals, original, self.costs, self.priors, self.class_weight)

    def _sort(self, table: encoding.Table, target: Target, team: Team) -> grow.Sorted:
        return grow.sort_table(table, target.truth, len(self.classes_), -1, team)

    def _grow(
        self, data: grow.Sorted, target: Target, train: Array | None, team: Team
    ) -> ClassTree:
        n_classes, repeats = len(self.classes_), train

        def class_totals(repeats: Array | None) -> Array:
            weights = target.weight if repeats is None else repeats * target.weights
            return np.bincount(target.truth, weights, n_classes).astype(float)

        totals = original = class_totals(train)
        if self.resample:  # inside the fold, or copies of a test row would be trained on
            repeats = resampling.repeats(target.truth, train, self.resample, self.random_state)
            totals = class_totals(repeats)
        weights = self._weighting(totals, original)
        # Only ratios matter, so bring the masses near 1, far from overflow and underflow.
        scale = weights.splitting / (weights.splitting.max() or 1) / totals.sum()
        loss = weights.regret / np.where(weights.stakes > 0, weights.stakes, 1)[:, None]
        limits = self._limits()
        task = grow.make_task(self.criterion, limits, target.weight, scale=scale, loss=loss)
        grown = grow.grow(
            data if repeats is None else data.repeated(repeats, team), task, limits, team
        )
        tree = ClassTree(
            **grown.fields,
            classes=tuple(self.classes_.tolist()),
            counts=grown.sums,
            weights=grown.sums,
            class_totals=original,
            growth=weights,
            decision=weights,
            factor_levels=self._factor_levels,
        )
        return tree if train is not None else self._with_true_counts(tree, data, target, team)

    def _with_true_counts(
        self, tree: ClassTree, data: grow.Sorted, target: Target, team: Team
    ) -> ClassTree:
        """A tree shows the rows that really reach each node, whatever it was grown on."""
        if target.weight is None and not self.resample:
            return replace(tree, counts=tree.weights.astype(np.int64))
        values = {j: data.table.values[j] for j in routing.used_columns(tree)}
        leaves = routing.leaves_of(tree, values, len(target.truth), team)
        cells = np.bincount(leaves * len(tree.classes) + target.truth, minlength=tree.weights.size)
        counts = tree.summed_upwards(cells.reshape(tree.weights.shape))
        rows, left = counts.sum(axis=1), tree.grown.left
        # Where training had no gaps to learn from, they follow the rows that the tree shows.
        is_learnt = np.array([column.has_gaps for column in tree.columns])[tree.column]
        missing_left = np.where(is_learnt, tree.grown.missing_left, rows[left] >= rows[left + 1])
        grown = tree.grown._replace(missing_left=missing_left)
        return replace(tree, grown=grown, counts=counts, rows=rows)

    def _loss_units(self, target: Target) -> Array:
        return self.tree_.row_masses[target.truth]
