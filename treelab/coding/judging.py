"""Try a student's function on many inputs; show the smallest that fails, and the likely reason.

This file stands alone, on the standard library, because an otter assignment carries a copy.
"""

from __future__ import annotations

import copy
import inspect
import io
import json
import linecache
import math
import reprlib
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

VERSION = 1
MOST_STEPS = 1_000_000  # lines run in one call; a slow but right answer needs a few thousand

ERRORS = {
    "NameError": "Check the spelling, and run the cell that defines or imports that name.",
    "UnboundLocalError": "On this input, a variable is used before it has been given a value.",
    "IndexError": "Positions run from 0 to len(...) - 1. Check the ends of your loop.",
    "ZeroDivisionError": "Find what is 0 on this input, and deal with that case first.",
    "RecursionError": "Your function calls itself for ever. It needs a case where it stops.",
    "Endless": "Look for a loop whose condition never changes.",
}
PHRASES = {
    "NoneType": "Something is None. Is a function that you call unfinished, or without `return`?",
    "for ^": "In Python a power is written **, not ^.",
    "'list'": "Inputs are plain lists: loop over them, or convert them with np.array(...).",
}


class Suite(NamedTuple):
    """One exercise, as data. Inputs run from the smallest to the largest."""

    name: str
    parameters: list[str]
    returns: str
    inputs: list[list[Any]]
    answers: list[Any]
    mistakes: dict[str, list[Any]]  # advice, and what that mistake gives on each input
    traps: dict[str, list[bool]]  # advice if every failure is among the inputs marked True
    errors: dict[str, str]  # advice by the name of the exception, or "nan"


class Verdict:
    """Whether a function `passed`, and what to tell its author."""

    def __init__(self, passed: bool, *lines: str) -> None:
        self.passed, self.lines = passed, lines

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join(
            textwrap.fill(line, 88, subsequent_indent=" " * 12 * line.startswith(" "))
            for line in self.lines
        )


class Endless(BaseException):
    """A call ran too long. It is no Exception, so that the student's `except` lets it by."""


class Outcome(NamedTuple):
    """What one call returned or raised, and what it printed."""

    value: Any
    error: BaseException | None
    printed: str


def judge(function: Any, suite: Suite) -> Verdict:
    """Run `function` on every input. Its errors become advice, never a traceback."""
    if objection := _objection(function, suite):
        return Verdict(False, objection)
    outcomes = []
    for arguments in suite.inputs:
        outcomes.append(_run(function, arguments))
        if isinstance(outcomes[-1].error, (Endless, RecursionError)):
            break
    failed = [
        i for i, got in enumerate(outcomes) if got.error or not same(got.value, suite.answers[i])
    ]
    if not failed:
        return Verdict(True, f"Correct: {suite.name} is right on all {len(outcomes)} inputs.")
    if all(got == (None, None, "") for got in outcomes):
        return Verdict(
            False,
            f"Not yet: {suite.name} returns nothing. Replace the dots with your code, "
            "end with `return`, and run the cell again.",
        )
    first, got = failed[0], outcomes[failed[0]]
    given = zip(suite.parameters, suite.inputs[first], strict=True)
    lines = [
        f"Not yet: {suite.name} fails on {len(failed)} of {len(outcomes)} inputs. The smallest:",
        f"  Call:     {suite.name}({', '.join(f'{name}={value}' for name, value in given)})",
        f"  Expected: {_shown(suite.answers[first])}",
        f"  Yours:    {_raised(got.error, function) if got.error else _shown(got.value)}",
    ]
    if got.printed:
        lines.append(f"  Printed:  {textwrap.shorten(got.printed[:400], 200)}")
    return Verdict(False, *lines, f"  Hint:     {_advice(suite, outcomes, failed)}")


def require(function: Any, name: str, file: str) -> None:
    """Raise AssertionError unless `function` passes the suite called `name` in a JSON file."""
    stored = json.loads(Path(file).read_bytes())
    if stored["version"] != VERSION:
        raise ValueError(f"{file} is from another version. Export the assignment again.")
    if not (verdict := judge(function, Suite(**stored["suites"][name]))):
        raise AssertionError(f"\n{verdict}")


def same(value: Any, answer: Any, within: float = 1e-7) -> bool:
    """Equal but for floating-point noise.

    >>> same([0.1 + 0.2, 1], [0.3, True]), same(0.3333, 1 / 3)
    (True, False)
    """
    if isinstance(answer, list):
        alike = isinstance(value, list) and len(value) == len(answer)
        return alike and all(same(v, a, within) for v, a in zip(value, answer, strict=True))
    if not isinstance(value, (int, float)) or answer is None:
        return False
    return math.isclose(value, answer, rel_tol=1e-6, abs_tol=within)


def simple(value: Any) -> Any:
    """Lists and floats, whether the student used tuples, fractions, numpy or pandas."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return [simple(item) for item in value]
    return float(value) if hasattr(value, "__float__") and not isinstance(value, bool) else value


def _objection(function: Any, suite: Suite) -> str | None:
    header = f"def {suite.name}({', '.join(suite.parameters)}):"
    if not callable(function):
        return f"Not yet: {suite.name} is not a function. Run the cell that starts `{header}`"
    try:
        inspect.signature(function).bind(*suite.parameters)
    except (TypeError, ValueError):
        return f"Not yet: keep the first line as `{header}`"
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    for used in [function, *(_globals(function).get(name) for name in names)]:
        home = used.__name__ if inspect.ismodule(used) else getattr(used, "__module__", "")
        if str(home).partition(".")[0] == "treelab":
            return f"Not yet: {suite.name} hands the work to treelab. Write the steps yourself."
    return None


def _globals(function: Any) -> dict[str, Any]:
    return getattr(function, "__globals__", {})


def _run(function: Callable[..., Any], arguments: list[Any]) -> Outcome:
    """One call, on a copy of the input. Counting lines stops an endless loop on any system."""
    steps, home = 0, _globals(function)

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal steps
        if frame.f_globals is not home:
            return None
        steps += 1
        if steps > MOST_STEPS:
            raise Endless
        return count

    arguments, printed, debugger = copy.deepcopy(arguments), io.StringIO(), sys.gettrace()
    with redirect_stdout(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sys.settrace(count)
        try:
            return Outcome(simple(function(*arguments)), None, printed.getvalue())
        except (Exception, Endless, SystemExit) as error:
            return Outcome(None, error, printed.getvalue())
        finally:
            sys.settrace(debugger)


def _advice(suite: Suite, outcomes: list[Outcome], failed: list[int]) -> str:
    value, error, printed = outcomes[failed[0]]
    answer = suite.answers[failed[0]]
    if error:
        kind = type(error).__name__
        phrases = (advice for phrase, advice in PHRASES.items() if phrase in str(error))
        general = ERRORS.get(kind, "Make this call in a new cell to see the whole error.")
        return suite.errors.get(kind) or next(phrases, general)
    if value is None:
        if printed:
            return "`print` only shows a value. Hand it back with `return`."
        return "On this input your code ends without reaching a `return`."
    if isinstance(value, float) and not math.isfinite(value):
        return suite.errors.get("nan", "numpy gives this for 0/0, x/0 and log(0). Find the 0.")

    if mistake := _likeliest_mistake(suite, [got.value for got in outcomes], failed):
        return mistake
    if isinstance(value, list) != isinstance(answer, list) or not isinstance(value, (list, float)):
        return f"Return {suite.returns}."
    if all(same(outcomes[i].value, suite.answers[i], within=0.00501) for i in failed):
        return "Very close. Do not round, or add a small number to avoid a 0."
    traps = (advice for advice, marked in suite.traps.items() if all(marked[i] for i in failed))
    return next(traps, "Work this input by hand, then print each step of your code to compare.")


def _likeliest_mistake(suite: Suite, values: list[Any], failed: list[int]) -> str | None:
    """Many mistakes agree on one small input, so name one only if it explains most failures."""
    agreements = {}
    for advice, gives in suite.mistakes.items():
        agrees = list(map(same, values, gives))
        if agrees[failed[0]] and sum(agrees[i] for i in failed) > len(failed) / 2:
            agreements[advice] = sum(agrees)
    return max(agreements, key=agreements.__getitem__, default=None)


def _raised(error: BaseException, function: Any) -> str:
    if isinstance(error, Endless):
        return f"still running after {MOST_STEPS:,} steps"
    words = textwrap.shorten(f"{type(error).__name__}: {error}", 200)
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is _globals(function):  # the student's code, not a library's
            line = linecache.getline(frame.f_code.co_filename, number).strip()
    return f"{words}, at `{line}`" if line else words


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value[:20]))}{', ...' * (len(value) > 20)}]"
    return f"{value + 0:.7g}" if isinstance(value, float) else reprlib.repr(value)
