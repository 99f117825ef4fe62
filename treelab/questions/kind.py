"""Define a kind of question in one place, and draw questions of that kind."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random
from typing import Any, TypeVar

from treelab.questions.marking import Mistake
from treelab.questions.question import Question, default_tolerance, fixed

LEVELS = (1, 2, 3)
MAX_DRAWS = 2000

Method = TypeVar("Method", bound=Callable[..., Any])


class Redraw(Exception):
    """These numbers make a poor question."""


def require(condition: Any) -> None:
    """Draw again unless `condition` holds."""
    if not condition:
        raise Redraw


def mistake(advice: str) -> Callable[[Method], Method]:
    """Mark a method as a wrong way to solve the question. `advice` is plain text.

    The method returns the answer that the mistake leads to, or None where it does not apply.
    Its name, with hyphens, is the mistake's name.
    """

    def attach(method: Method) -> Method:
        vars(method)["advice"] = advice
        return method

    return attach


class Kind:
    """A kind of question. `draw` keeps its numbers on `self`, and the other methods use them.

    The answer is a number, unless the kind sets `labels` or `choices`. Any attribute but `id`
    may be set in `draw`.
    """

    id: str = ""  # such as "cost-threshold"
    topic: str = ""
    lesson: str = ""  # a notebook's name, without .ipynb
    hint: str = ""
    labels: Sequence[str] = ()  # words to answer with; if set on the class, each is as likely
    choices: Sequence[str] = ()  # Markdown options, of which `solve` returns one
    shuffle: bool = True  # whether the choices are lettered in random order
    tolerance: float | None = None  # absolute; by default, room for work at four decimals
    decoys: Sequence[Any] = ()  # the only believable numbers, such as the other leaves' values
    needs_computer: bool = False  # True keeps it out of a paper exam
    picture: Any = None  # or a method that returns a matplotlib Figure

    def draw(self, rng: Random, level: int) -> None:
        """Choose the numbers, using only `rng`. Level 1 is the gentlest, and 3 the hardest."""

    def prompt(self) -> str:
        """The question, in Markdown with LaTeX."""
        raise NotImplementedError(f"{type(self).__name__} needs a prompt method.")

    def solve(self) -> Any:
        """The answer. An `int` must be met exactly."""
        raise NotImplementedError(f"{type(self).__name__} needs a solve method.")

    def working(self) -> Any:
        """The worked solution: a `Working`, or Markdown."""
        return f"The answer is {self.solve()}."

    def mistakes(self) -> list[Mistake]:
        """What each `@mistake` method leads to. Override this to name mistakes as you draw."""
        names = dict.fromkeys(name for cls in type(self).__mro__[:-2] for name in vars(cls))
        methods = {name: getattr(self, name) for name in names}
        return [
            Mistake(name.replace("_", "-"), answer, method.advice)
            for name, method in methods.items()
            if hasattr(method, "advice") and (answer := method()) is not None
        ]


def draw_from(kind: type[Kind], seed: int | str, level: int) -> Question:
    """Draw until the answer and every mistake can be told apart."""
    rng = Random(f"{kind.id}/{level}/{seed}")
    wanted = rng.choice(kind.labels) if kind.labels else None  # so that no label wins by guessing
    for _ in range(MAX_DRAWS):
        case = kind()
        try:
            case.draw(rng, level)
            answer = case.solve()
            require(wanted is None or answer == wanted)
            mistakes = _distinct(case, answer)
        except Redraw:
            continue
        choices = list(case.choices)
        if case.shuffle:
            rng.shuffle(choices)
        question = fixed(
            case.prompt(),
            answer,
            solution=case.working(),
            hint=case.hint,
            mistakes=mistakes,
            tolerance=case.tolerance,
            labels=case.labels,
            choices=choices,
            kind=kind.id,
            topic=case.topic,
            lesson=case.lesson,
        )
        drawn = {"picture": case.picture, "decoys": case.decoys, "given": vars(case)}
        return replace(question, seed=seed, level=level, **drawn)
    raise ValueError(
        f"{kind.id!r} gave no usable question at level {level} in {MAX_DRAWS} draws. Check that "
        "each label can be the answer, and that no mistake always equals the answer or another."
    )


def _distinct(case: Kind, answer: Any) -> list[Mistake]:
    mistakes = case.mistakes()
    if case.labels or case.choices:
        # With few options, mistakes must share them: the first to reach a wrong one names it.
        first: dict[str, Mistake] = {}
        for slip in mistakes:
            if slip.answer != answer:
                first.setdefault(slip.answer, slip)
        require(first or not mistakes)
        return list(first.values())
    tolerance = default_tolerance(answer) if case.tolerance is None else case.tolerance
    values = [float(answer), *(float(slip.answer) for slip in mistakes)]
    require(all(abs(a - b) > 2 * tolerance + 1e-9 for a, b in combinations(values, 2)))
    return mistakes
