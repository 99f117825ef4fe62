"""One fit by each library, under the same stopping rules. Each gives (seconds, leaves)."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treelab as tl
from treelab.growing.threads import cores

REGRESSION = ("squared_error", "poisson")


class Work(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray
    depth: int = 30
    criterion: str = "gini"
    weights: Any = None  # exposure, for Poisson
    folds: int = 0
    resample: str | None = None


def best_time(call, budget=1.0):
    """The quickest of as many calls as fit in `budget` seconds, and the last result."""
    times = []
    while sum(times) < budget:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def treelab(work):
    options = {"max_depth": work.depth, "cp": "min" if work.folds else None}
    if work.criterion in REGRESSION:
        model = tl.TreeRegressor(work.criterion, **options)
    else:
        costs = tl.Costs(fp=1, fn=19) if work.criterion == "cost" else None
        model = tl.TreeClassifier(work.criterion, costs=costs, resample=work.resample, **options)
    extra = {"exposure" if work.criterion == "poisson" else "sample_weight": work.weights}
    seconds, _ = best_time(lambda: model.fit(work.X, work.y, **extra), budget=2)
    return seconds, model.cp_table_.n_splits.max() + 1 if work.folds else model.n_leaves_


def scikit_learn(work):
    """Categories go in as codes: the quickest encoding, though it cannot group levels."""
    kind = DecisionTreeRegressor if work.criterion in REGRESSION else DecisionTreeClassifier
    model = kind(criterion=work.criterion, max_depth=work.depth, random_state=0)

    def fit():
        X = work.X.assign(**{name: work.X[name].factorize()[0] for name in levelled(work.X)})
        y = work.y / work.weights if work.criterion == "poisson" else work.y
        if work.resample:
            X, y = RandomOverSampler(random_state=0).fit_resample(X, y)
        model.fit(X, y, work.weights)

    return best_time(fit)[0], model.get_n_leaves()


def light_gbm(work):
    """One tree on 255 bins. Squared error on a 0/1 target ranks cuts as Gini does."""
    options = {"objective": "l2", "max_depth": work.depth, "num_leaves": 2**work.depth}
    options |= {"min_data_in_leaf": 1, "num_threads": cores(), "verbose": -1}
    options["force_col_wise"] = True  # or it spends time trying both layouts
    seconds, model = best_time(lambda: lightgbm.train(options, lightgbm.Dataset(work.X, work.y), 1))
    return seconds, model.dump_model()["tree_info"][0]["num_leaves"]


def rpart(work):
    """Timed inside R, from a data frame that is already in memory."""
    factors = levelled(work.X)
    columns = [c.factorize()[0] if name in factors else c for name, c in work.X.items()]
    columns += [work.y, np.ones(len(work.y)) if work.weights is None else work.weights]
    places = ",".join(str(work.X.columns.get_loc(name) + 1) for name in factors)
    settings = [len(work.y), work.criterion, work.depth, work.folds, work.weights is not None]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        np.array(columns, dtype=float).tofile(path)
        script = Path(__file__).with_name("rpart.R")
        command = ["Rscript", script, path, *map(str, settings), places or "0"]
        seconds, leaves = subprocess.check_output(command, text=True).split()
    return float(seconds), int(leaves)


def levelled(X):
    return [name for name, dtype in X.dtypes.items() if dtype.kind not in "iuf"]
