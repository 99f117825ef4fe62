import sys

import pandas as pd
import pytest

import treelab as tl
from treelab import cli


@pytest.fixture
def claims():
    return tl.datasets.claims(600, fraud_rate=0.1).frame


@pytest.fixture
def two_groups():
    """Group a has 80 ok and 2 fraud; group b has 10 ok and 8 fraud."""
    outcome = ["ok"] * 80 + ["fraud"] * 2 + ["ok"] * 10 + ["fraud"] * 8
    return pd.DataFrame({"group": ["a"] * 82 + ["b"] * 18, "outcome": outcome})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run `treelab fit` in an empty folder, and return its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more):
        monkeypatch.setattr(sys, "argv", ["treelab", "fit", *words.split(), *more])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run
