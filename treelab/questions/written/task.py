"""A task answered in words, and marked by its author against a checklist."""

from dataclasses import dataclass
from typing import Any

from treelab.explain.markup import decimals, plain


@dataclass(frozen=True, repr=False)
class Task:
    """A `prompt`, a `model_answer` and a `checklist` of one mark a point, all in Markdown."""

    lesson: str  # a notebook's name, without .ipynb
    prompt: str
    model_answer: str
    checklist: list[str]

    def _repr_markdown_(self) -> str:
        return self.prompt

    def __repr__(self) -> str:
        return plain(self.prompt)


def percent(share: Any) -> str:
    """A share as a report would give it.

    >>> percent(0.0625)
    '6.3%'
    """
    return f"{decimals(100 * share, 1)}%"
