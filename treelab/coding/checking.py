"""Check a coding exercise in the student's own kernel."""

from typing import Any

from treelab.coding import deciding, pruning, splitting
from treelab.coding.judging import Verdict, judge
from treelab.hand import inputs

EXERCISES = {
    exercise.name: exercise
    for module in (splitting, deciding, pruning)
    for exercise in module.EXERCISES
}


def check(function: Any, exercise: str | None = None) -> Verdict:
    """Try your function on many inputs, and show the smallest that fails with the likely mistake.

    The function's name says which exercise it answers, unless you give `exercise`.
    """
    if exercise is None and not callable(function):
        raise ValueError("Give check the function itself, with no quotes or call: check(gini).")
    name = exercise or getattr(function, "__name__", "")
    inputs.one_of(name, "exercise (by default, the function's name)", list(EXERCISES))
    return judge(function, EXERCISES[name].suite())
