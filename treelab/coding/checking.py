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

    >>> def gini(counts):
    ...     return sum((count / sum(counts)) ** 2 for count in counts)
    >>> check(gini)  # doctest: +ELLIPSIS
    Not yet: gini fails on ... inputs. The smallest:
      Call:     gini(counts=[0, 1])
      Expected: 0
      Yours:    1
      Hint:     That is the chance that two draws agree. Take it from 1.
    """
    if exercise is None and not callable(function):
        raise ValueError("Give check the function itself, with no quotes or call: check(gini).")
    name = exercise or getattr(function, "__name__", "")
    inputs.one_of(name, "exercise (by default, the function's name)", list(EXERCISES))
    return judge(function, EXERCISES[name].suite())
