"""The tables that the benchmarks fit."""

from pathlib import Path

import numpy as np
import pandas as pd


def synthetic(n_rows, n_columns=20, coded=False, target="rare", seed=0):
    """Normal predictors, or the same as integers 0-16; four of them drive the target."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, n_columns))
    signal = X[:, 0] + 0.8 * X[:, 1] * X[:, 2] + 0.7 * (X[:, 3] > 0.5)
    score = signal + rng.logistic(size=n_rows)
    y = {
        "rare": lambda: (score > 4).astype(int),  # about 5%
        "balanced": lambda: (score > 0.2).astype(int),
        "five": lambda: np.digitize(score, [-1, 1, 2.5, 4]),
        "amount": lambda: score,
    }[target]()
    if coded:
        X = np.clip(np.round(3 * X) + 8, 0, 16).astype(int)
    return pd.DataFrame(X).add_prefix("x"), y


def public_tables(folder: Path):
    """(name, X, y, exposure) for five public tables, which the project does not ship."""
    import rdata

    import treelab as tl

    def read(name):
        if name.endswith(".rda"):
            table = next(iter(rdata.read_rda(folder / name).values())).reset_index(drop=True)
            return table.rename(columns=str)
        return tl.read_table(folder / name)

    for name, target, exposure, dropped in [
        ("algerian_forest_fires.csv", -1, None, []),
        ("german.data", -1, None, []),
        ("fraud_oracle.csv", "FraudFound_P", None, ["PolicyNumber"]),
        ("dataCar.rda", "clm", None, ["numclaims", "claimcst0", "X_OBSTAT_"]),
        ("freMTPL2freq.rda", "ClaimNb", "Exposure", ["IDpol"]),
    ]:
        X = read(name).drop(columns=dropped).dropna()
        y = X.pop(X.columns[target] if target == -1 else target)
        years = X.pop(exposure).to_numpy(float) if exposure else None
        yield name, X, y.to_numpy(float) if exposure else pd.factorize(y)[0], years
