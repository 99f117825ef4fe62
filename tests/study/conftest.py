import pytest

from treelab.study import history


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the real progress file."""
    monkeypatch.setenv("TREELAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def scores():
    return lambda: [attempt.score for attempt in history.load()]


@pytest.fixture
def clock(monkeypatch):
    """A clock for the mock exam that moves only when told to."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr("treelab.study.mock.time", made := Clock())
    return made
