"""One question, ready to show and to mark."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from string import ascii_uppercase
from typing import Any

from treelab.explain.markup import plain
from treelab.questions import distractors
from treelab.questions.marking import Key, Mark, Mistake, Reading, read

ABSOLUTE, RELATIVE = 0.0005, 0.0001  # room for work that is carried at four decimals


class Markdown(str):
    """Markdown with LaTeX: an ordinary string that also typesets itself in Jupyter."""

    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False)
class Question:
    """A prompt, its answer and working, and the mistakes that marking can name."""

    kind: str
    topic: str
    lesson: str  # a notebook's name, without .ipynb
    stem: str  # the question itself, without its choices or the form of the answer
    hint: Markdown
    answer: Any  # a number, a label, or the letter of a choice
    solution: Markdown
    mistakes: dict[str, Any]  # name: the answer that it leads to
    key: Key
    choices: dict[str, str] = field(default_factory=dict)  # letter: Markdown
    picture: Callable[[], Any] | None = field(default=None, compare=False)  # makes a Figure
    seed: int | str | None = None
    level: int | None = None
    decoys: Sequence[Any] = ()  # numbers to offer as choices before any are made up
    given: dict[str, Any] = field(default_factory=dict, compare=False)  # what was drawn

    @property
    def form(self) -> str:
        """What to type: "number", "label" or "choice"."""
        return self.key.form

    @property
    def prompt(self) -> Markdown:
        """All that a candidate sees. It is complete without the picture."""
        if self.choices:
            ending = "\n".join(f"- **({letter})** {text}" for letter, text in self.choices.items())
        elif self.form == "label":
            ending = f"Answer {', '.join(self.key.options[:-1])} or {self.key.options[-1]}."
        elif isinstance(self.answer, int) and not self.key.tolerance:
            ending = "Answer with a whole number."
        else:
            ending = "Answer to four decimals, or exactly."
        return Markdown(f"{self.stem}\n\n{ending}")

    def read(self, text: Any) -> Reading:
        """How `text` would be read, without marking it."""
        return self.key.read(text)

    def mark(self, text: Any) -> Mark:
        """Mark a typed answer: `.correct`, `.readable`, `.mistake` and `.feedback`."""
        return self.key.mark(text)

    def five_choice(self) -> "Question":
        """The same question with lettered choices, whose wrong options are the named mistakes.

        A number always gets five. A label keeps its own options, which may be fewer.
        """
        if self.choices:
            return self
        rng = Random(f"choices/{self.seed}/{self.stem}")
        if self.form == "label":
            texts = {option: option for option in self.key.options}
        else:
            texts = distractors.five(
                self.answer, self.mistakes.values(), self.decoys, self.key.tolerance, rng
            )
        mistakes = [
            replace(mistake, answer=texts[self.mistakes[mistake.name]])
            for mistake in self.key.mistakes
            if self.mistakes[mistake.name] in texts
        ]
        return replace(self, **_lettered(list(texts.values()), texts[self.answer], mistakes))

    def _repr_markdown_(self) -> str:
        return str(self.prompt)

    def __repr__(self) -> str:
        return plain(self.prompt)


def fixed(
    prompt: str,
    answer: Any,
    *,
    solution: Any = "",
    hint: str = "",
    mistakes: Iterable[Mistake] = (),
    tolerance: float | None = None,
    labels: Sequence[str] = (),
    choices: Sequence[str] = (),
    kind: str = "fixed",
    topic: str = "",
    lesson: str = "",
) -> Question:
    """A question whose numbers never change.

    The answer is a number, or one of `labels`, or the text of one of `choices`. So is each
    mistake's. An `int` must be met exactly; other numbers allow for work at four decimals.

    >>> fixed("What is the Gini impurity of (72, 8)?", 0.18).mark("9/50")
    Correct.
    """
    mistakes = list(mistakes)
    if choices:
        parts = _lettered(list(choices), answer, mistakes)
    else:
        if not labels:
            answer = _number(answer)
            mistakes = [replace(slip, answer=_number(slip.answer)) for slip in mistakes]
            tolerance = default_tolerance(answer) if tolerance is None else tolerance
        form = "label" if labels else "number"
        parts = _keyed(form, answer, mistakes, tolerance or 0, labels, {})
    working = Markdown(getattr(solution, "markdown", solution))
    return Question(kind, topic, lesson, prompt, Markdown(hint), solution=working, **parts)


def default_tolerance(answer: Any) -> float:
    """Nothing for a count; otherwise the drift of work carried at four decimals."""
    return 0.0 if isinstance(answer, int) else max(ABSOLUTE, round(RELATIVE * abs(answer), 4) + 0.0)


def _number(answer: Any) -> Any:
    if isinstance(answer, int | float | Fraction):
        return answer
    if not (reading := read(answer)).readable:
        raise ValueError(
            f"The answer {answer!r} is not a number. For words, list the labels or the choices."
        )
    return reading.value


def _lettered(texts: list[str], answer: str, mistakes: list[Mistake]) -> dict[str, Any]:
    if not 2 <= len(set(texts)) == len(texts) <= len(ascii_uppercase):
        raise ValueError(f"choices must be 2 to 26 different texts; got {texts}.")
    letters = dict(zip(texts, ascii_uppercase, strict=False))
    for text in [answer, *(mistake.answer for mistake in mistakes)]:
        if text not in letters:
            raise ValueError(f"{text!r} is not among the choices. Give the text of one of them.")
    mistakes = [replace(mistake, answer=letters[mistake.answer]) for mistake in mistakes]
    aliases = {plain(text): letter for text, letter in letters.items()}
    parts = _keyed("choice", letters[answer], mistakes, 0, list(letters.values()), aliases)
    return {**parts, "choices": {letter: text for text, letter in letters.items()}}


def _keyed(
    form: str,
    answer: Any,
    mistakes: list[Mistake],
    tolerance: float,
    options: Sequence[str],
    aliases: Mapping[str, str],
) -> dict[str, Any]:
    as_text = tuple(replace(mistake, answer=str(mistake.answer)) for mistake in mistakes)
    key = Key(form, str(answer), float(tolerance), tuple(options), as_text, aliases)
    return {"answer": answer, "key": key, "mistakes": {m.name: m.answer for m in mistakes}}
