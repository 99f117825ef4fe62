"""Threads take a fair share of the machine, and give way to Ctrl-C."""

import _thread
import time

import numpy as np
import pytest
from joblib import Parallel, delayed

import treelab as tl
from treelab.growing import search, threads


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblib_workers_do_not_each_take_every_core(backend, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    jobs = max(threads.cores(), 2)
    counts = Parallel(jobs, backend)(delayed(threads.thread_count)(None) for _ in range(2))
    assert counts == [1, 1]


def test_an_interrupt_reaches_the_search_and_leaves_no_fitted_tree(monkeypatch):
    heard = []

    def endless_search(*arguments):
        cancelled, give_up = arguments[-1], time.monotonic() + 60
        _thread.interrupt_main()
        while not cancelled[0] and time.monotonic() < give_up:
            time.sleep(0.01)
        heard.append(cancelled[0])

    monkeypatch.setattr(search, "search_columns", endless_search)
    rows = np.arange(threads.BRIEF)
    model = tl.TreeClassifier(n_jobs=1)
    with pytest.raises(KeyboardInterrupt):
        model.fit(rows[:, None], rows % 2)
    assert heard == [True]
    assert not hasattr(model, "tree_")
