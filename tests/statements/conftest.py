"""A test named after a statement finds out whether it holds, and compares that with its key."""

import numpy as np
import pytest

from treelab.questions.statements.bank import statements, subjects


@pytest.fixture(scope="session")
def keys():
    return {each.id: each.true for subject in subjects() for each in statements(subject)}


@pytest.fixture
def key(request, keys):
    return keys[request.node.name.removeprefix("test_").replace("_", "-")]


@pytest.fixture
def noisy():
    """600 rows of four predictors, a noisy response that rises with two, and a class from it."""
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 2, (600, 4))
    y = 3 * X[:, 0] + X[:, 1] + rng.normal(0, 0.7, 600)
    return X, y, (y > 7).astype(int)
