"""Compile plain Python loops with numba, and keep the result on disk."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from treelab import formulas
from treelab.tree import splits

Function = TypeVar("Function", bound=Callable[..., Any])

# The loops allocate nothing, so numba's reference counting (_nrt) would only slow them.
OPTIONS: dict[str, Any] = {
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
SOURCES = [
    Path(formulas.__file__),
    Path(splits.__file__),
    *sorted(Path(__file__).parent.glob("*.py")),
]
DIGEST = hashlib.sha256(b"".join(source.read_bytes() for source in SOURCES)).hexdigest()[:12]


def callable_when_compiled(function: Function) -> Function:
    """Let compiled loops call `function`, which stays plain Python for everyone else."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """As `callable_when_compiled`, for a function so small that the call would cost most."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def shared(function: Any) -> Any:
    """As `inlined`, but compiled once. numba compiles the others for each kind of caller."""
    return numba.njit(forceinline=True, **OPTIONS)(function)


def compiled(function: Any) -> Any:
    """A compiled copy of `function` that other threads can run alongside."""
    copy = FunctionType(function.__code__, function.__globals__, function.__name__)
    # numba's cache misses edits to other files, so the name carries a hash of them all.
    copy.__qualname__ = f"{function.__name__}_{DIGEST}"
    try:
        return numba.njit(cache=True, **OPTIONS)(copy)
    except RuntimeError:  # nowhere to write, not even the user's own cache folder
        return numba.njit(**OPTIONS)(copy)


class _Notice(event.Listener):
    """Say why the first fit is slow, when its first loop has to be compiled."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__qualname__ == f"_pack_{DIGEST}":
            print("treelab is compiling its split search: a few seconds, once.", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
