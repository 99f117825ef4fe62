import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def grouped():
    """Build (X, y) from {x: (N, P)}."""

    def build(groups):
        rows = [(x, k) for x, pair in groups.items() for k in "N" * pair[0] + "P" * pair[1]]
        return pd.DataFrame({"x": [x for x, _ in rows]}), np.array([k for _, k in rows])

    return build


@pytest.fixture
def messy():
    """Build a seeded (X, y) with ties, levels and gaps; `n_classes=0` gives claim counts."""

    def build(seed, n=60, n_classes=2, gaps=True):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(
            {
                "smooth": rng.normal(size=n),
                "rounded": rng.normal(size=n).round(1),
                "count": rng.integers(0, 4, n).astype(float),
                "region": rng.choice(list("abcde"), n),
            }
        )
        score = X.smooth + (X.region < "c") + X["count"] / 2 + rng.normal(size=n)
        if n_classes:
            y = np.digitize(score, np.quantile(score, np.linspace(0.5, 1, n_classes + 1)[1:-1]))
        else:
            y = rng.poisson(np.exp(score / 2 - 1))
        return (X.mask(rng.random(X.shape) < [0, 0.15, 0.15, 0.1]) if gaps else X), y

    return build
