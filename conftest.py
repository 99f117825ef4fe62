"""Set-up shared by the tests, the doctests and the notebooks."""

import os
import tempfile

import pytest


def pytest_configure(config):
    # Tests must never touch a real student's practice record.
    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    os.environ["TREELAB_HOME"] = home.name


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Compile the split search first, or its notice would land in a notebook's output."""
    if not hasattr(session.config, "workerinput"):
        import treelab as tl

        tl.TreeClassifier().fit([[0], [1]], [0, 1]).predict([[0]])
