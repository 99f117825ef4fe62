"""Try every remedy for a rare class on the same folds, and judge them all by the same costs."""

from dataclasses import dataclass
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import check_random_state

from treelab.estimators.classifier import TreeClassifier
from treelab.evaluation import outcomes
from treelab.evaluation.folds import Progress, Rows
from treelab.evaluation.held_out import Estimate, HeldOut, Judge
from treelab.explain.markup import decimals
from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.tree.splits import Array

Run = dict[str, HeldOut]
MOST_REPEATS = 100
FEW_POSITIVES = 30  # below this, an interval from the normal curve is only a rough guide


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Each remedy's held-out results, in one of the `runs` for each shuffle of the folds.

    Wherever a remedy's name is taken, so is "flag nobody" or "flag everybody".
    """

    runs: list[Run]

    @property
    def results(self) -> Run:
        """The first run, for a look at its predictions."""
        return self.runs[0]

    @property
    def names(self) -> list[str]:
        """The trivial rules, then the remedies."""
        return [*self._any.baseline_losses, *self.results]

    @property
    def cheapest(self) -> str:
        """The name with the least held-out cost; on a tie, the simpler."""
        return min(self.names, key=lambda name: self.cost(name).value)

    @property
    def as_good(self) -> list[str]:
        """The cheapest, and every name that these rows cannot tell from it."""
        best = self.cheapest
        return [name for name in self.names if not self.difference(name, best).differs_from_zero]

    @property
    def probabilities(self) -> dict[str, Any]:
        """The first run's probabilities by remedy, ready for `plots.calibration` or `plots.roc`."""
        return {name: result.probabilities for name, result in self.results.items()}

    def cost(self, name: str) -> Estimate:
        """Cost per case."""
        return self._pooled(self._losses(name))

    def difference(self, name: str, other: str) -> Estimate:
        """How much more `name` costs than `other`. Pairing the rows cancels their shared luck."""
        return self._pooled(self._losses(name) - self._losses(other))

    def recall(self, name: str) -> Estimate:
        """The share of positives flagged."""
        return self._pooled(self._flags(name), among=self._is_positive)

    def brier(self, name: str) -> Estimate:
        """The mean squared error of a remedy's probabilities."""
        return self._pooled((self._probability(name) - self._is_positive) ** 2)

    @property
    def table(self) -> pd.DataFrame:
        """Every figure, with standard errors. `extra` is the cost above the cheapest."""
        best, rows = self.cheapest, {}
        for name in self.names:
            figures = {"cost": self.cost(name), "extra": self.difference(name, best)}
            figures["recall"] = self.recall(name)
            row = {"flagged": self._pooled(self._flags(name)).value}
            if name in self.results:
                figures["brier"] = self.brier(name)
                row["mean_probability"] = self._pooled(self._probability(name)).value
                row["leaves"] = float(np.mean([run[name].n_leaves for run in self.runs]))
            rows[name] = {
                column: number
                for figure, estimate in figures.items()
                for column, number in zip((figure, f"{figure}_se"), estimate, strict=True)
            } | row
        return pd.DataFrame.from_dict(rows, orient="index")

    @property
    def verdict(self) -> str:
        """What the comparison shows, and what it cannot."""
        best, as_good = self.cheapest, self.as_good
        lines = [f"Cheapest on these rows: {best}."]
        if others := [name for name in as_good if name != best]:
            lines.append(f"Within noise of it: {', '.join(others)}.")
        if dearer := [name for name in self.names if name not in as_good]:
            lines.append(f"Dearer beyond noise: {', '.join(dearer)}.")
        twins: dict[bytes, list[str]] = {}
        for name in self.names:
            twins.setdefault(self._flags(name).tobytes(), []).append(name)
        lines += [f"The same calls: {' = '.join(same)}." for same in twins.values() if same[1:]]
        if (positives := self._is_positive.sum()) < FEW_POSITIVES:
            lines.append(f"With only {positives} positives, even the margins are rough.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        best, rows = self.cheapest, {}
        for name, row in self.table.iterrows():
            is_model = name in self.results
            rows[name] = {
                "cost per case": _with_margin(self.cost(name), 3),
                "above cheapest": ""
                if name == best
                else _with_margin(self.difference(name, best), 3),
                "recall": _with_margin(self.recall(name), 2),
                "flagged": decimals(row.flagged, 2),
                "Brier": decimals(row.brier) if is_model else "",
                "mean p": decimals(row.mean_probability, 3) if is_model else "",
            }
        table = pd.DataFrame.from_dict(rows, orient="index").to_string()
        rate = decimals(self._any.mean(self._is_positive).value, 3)
        heading = f"Held out, with 95% margins. Positive class {self._any.positive}, share {rate}."
        return "\n".join([heading, *map(str.rstrip, table.splitlines()), "", self.verdict])

    @property
    def _any(self) -> HeldOut:
        """The rows, weights and baselines are the same in every result."""
        return next(iter(self.results.values()))

    @property
    def _is_positive(self) -> Array:
        return self._any.truth == self._any.positive

    def _pooled(self, values: Array, among: Array | None = None) -> Estimate:
        """The mean of values[run, row]. Its error has two sources: the rows, and the folds."""
        means, errors = np.transpose([self._any.mean(run, among) for run in values])
        return Estimate(float(means.mean()), float(np.sqrt(np.mean(errors**2) + means.var())))

    def _losses(self, name: str) -> Array:
        inputs.one_of(name, "name", self.names)
        if name in self.results:
            return np.array([run[name].losses for run in self.runs])
        return np.array([self._any.baseline_losses[name]] * len(self.runs))

    def _flags(self, name: str) -> Array:
        inputs.one_of(name, "name", self.names)
        if name in self.results:
            return np.array([run[name].predictions == self._any.positive for run in self.runs])
        return np.full((len(self.runs), len(self._any.truth)), name == "flag everybody")

    def _probability(self, name: str) -> Array:
        inputs.one_of(name, "name", self.results)
        tables: list[Any] = [run[name].probabilities for run in self.runs]
        return np.array([table[self._any.positive] for table in tables])


def compare_remedies(
    X: Any,
    y: Any,
    costs: Costs,
    *,
    model: TreeClassifier | None = None,
    priors: Any = None,
    sample_weight: Any = None,
    cv: Any = 5,
    repeats: int = 3,
    groups: Any = None,
    random_state: Any = 0,
    progress: Progress | None = None,
) -> Comparison:
    """Cross-validate no remedy and six remedies, each applied alone, as people usually do.

    "threshold" relabels the plain tree by `costs`, and "costs" grows with them. "equal priors",
    "balanced weights", "oversampling" and "undersampling" balance the classes and never see
    the costs. `model` sets the size and criterion: by default, depth 4 and 20 rows to a leaf.
    `priors` gives the population's class shares, if they are not those of `y`.
    A small tree changes with its rows, so the folds are shuffled `repeats` times.
    """
    model = TreeClassifier(max_depth=4, min_samples_leaf=20) if model is None else model
    if not isinstance(model, TreeClassifier):
        raise ValueError("model must be a TreeClassifier. For others, use cross_validated_cost.")
    remedies = ("costs", "priors", "class_weight", "resample")
    if given := [name for name in remedies if getattr(model, name) is not None]:
        raise ValueError(f"model already sets {inputs.listing(given)}. Give one with no remedy.")
    if not isinstance(repeats, Integral) or not 1 <= repeats <= MOST_REPEATS:
        raise ValueError(f"repeats must be from 1 to {MOST_REPEATS}; got {repeats!r}.")
    rows = Rows(X, y, sample_weight, groups=groups)
    classes = outcomes.classes_in(rows.y[rows.kept])
    positive = outcomes.positive_of(classes, require_costs(costs).positive)
    judge = Judge(rows, costs, priors, None, positive)
    options: dict[str, dict[str, Any]] = {
        "no remedy": {"priors": priors},
        "costs": {"priors": priors, "costs": costs},
        "equal priors": {"priors": "equal"},
        "balanced weights": {"priors": priors, "class_weight": "balanced"},
        "oversampling": {"resample": "over"},
        "undersampling": {"resample": "under"},
    }
    seeds = [random_state]
    if isinstance(cv, Integral):  # a splitter has its own idea of the folds
        seeds += check_random_state(random_state).randint(2**31 - 1, size=repeats - 1).tolist()
    runs: list[Run] = []
    done = count(1)
    for seed in seeds:
        folds = rows.folds(cv, True, seed)
        runs.append({})
        for name, settings in options.items():
            fits = []
            for fit in rows.fits(clone(model).set_params(random_state=seed, **settings), folds):
                fits.append(fit)
                if progress:
                    progress(next(done), len(seeds) * len(options) * len(folds))
            runs[-1][name] = judge.score(fits, folds)
            if name == "no remedy":
                runs[-1]["threshold"] = judge.score([fit.relabel(costs) for fit in fits], folds)
    return Comparison(runs)


def _with_margin(estimate: Estimate, places: int) -> str:
    return f"{decimals(estimate.value, places)} +/- {decimals(estimate.margin, places)}"
