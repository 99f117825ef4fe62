"""What a coding exercise is: inputs, a right answer, and the usual wrong ones."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from treelab.coding.judging import Suite, simple

Function = Callable[..., Any]
DRAWS = 100


@dataclass(frozen=True)
class Exercise:
    """A function for students to write, with the same parameters as `solve`."""

    name: str
    returns: str
    solve: Function
    small: Callable[[], Iterable[Sequence[Any]]]  # every tiny input, so a failure is easy to trace
    draw: Callable[[Random], Sequence[Any]]
    mistakes: dict[str, Function]  # advice, and the function that earns it
    traps: dict[str, Function] = field(default_factory=dict)  # advice, and the inputs it is about
    errors: dict[str, str] = field(default_factory=dict)
    fair: Function = lambda *arguments: True  # False where right answers could disagree

    def suite(self, seed: int = 0) -> Suite:
        """The tiny inputs and some random ones, smallest first, with their answers."""
        rng = Random(seed)
        drawn = [*self.small(), *(self.draw(rng) for _ in range(DRAWS))]
        distinct = {repr(given): list(given) for given in drawn if self.fair(*given)}
        inputs = sorted(distinct.values(), key=_size)
        return Suite(
            self.name,
            list(inspect.signature(self.solve).parameters),
            self.returns,
            inputs,
            [simple(self.solve(*given)) for given in inputs],
            {
                advice: [_attempt(mistake, given) for given in inputs]
                for advice, mistake in self.mistakes.items()
            },
            {advice: [test(*given) for given in inputs] for advice, test in self.traps.items()},
            self.errors,
        )


def _attempt(mistake: Function, given: list[Any]) -> Any:
    try:
        return simple(mistake(*given))
    except (ArithmeticError, ValueError):  # a wrong formula need not be defined everywhere
        return None


def _size(given: list[Any]) -> tuple[int, int, float]:
    """Fewest numbers first, then fewest digits, then the least total."""
    numbers = _numbers(given)
    return len(numbers), len(repr(numbers)), sum(map(abs, numbers))


def _numbers(value: Any) -> list[float]:
    return [n for item in value for n in _numbers(item)] if isinstance(value, list) else [value]
