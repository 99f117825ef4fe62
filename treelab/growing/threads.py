"""Share work among threads, and stay responsive to Ctrl-C while they run."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from numbers import Integral
from typing import Any, Self

import joblib
import numpy as np

WORTH_SHARING = 60_000  # cells; on less, waking a thread takes longer than the work
BRIEF = 1_000_000  # cells; on more, the main thread stays free to hear Ctrl-C

cores = cache(joblib.cpu_count)


def thread_count(n_jobs: Any) -> int:
    """`None` means every core, unless joblib is already sharing the cores out."""
    if n_jobs is None:
        if threading.current_thread() is not threading.main_thread():
            return 1
        allowed = os.environ.get("OMP_NUM_THREADS", "")  # joblib sets this in its workers
        return min(max(int(allowed), 1), cores()) if allowed.isdecimal() else cores()
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None, a number of threads or -1; got {n_jobs!r}.")
    return int(n_jobs) if int(n_jobs) > 0 else max(cores() + 1 + int(n_jobs), 1)


class Team:
    """Threads for the length of a `with` block. Long loops should watch `cancelled[0]`."""

    def __init__(self, n_jobs: int | None = None) -> None:
        self.size = thread_count(n_jobs)
        self.cancelled = np.zeros(1, bool)
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancelled[0] = True
        if self._pool:
            self._pool.shutdown()

    def run(self, work: Callable[[int, int], None], items: int, cells: float) -> None:
        """Call `work(member, members)` for each member, who takes every members-th item."""
        if cells < WORTH_SHARING:
            return work(0, 1)
        self._pool = self._pool or ThreadPoolExecutor(self.size)
        members, joins_in = min(self.size, items), cells < BRIEF
        shares = [self._pool.submit(work, member, members) for member in range(joins_in, members)]
        if joins_in:
            work(0, members)
        while wait(shares, timeout=0.2).not_done:  # Windows cannot interrupt an endless wait
            pass
        for share in shares:
            share.result()
