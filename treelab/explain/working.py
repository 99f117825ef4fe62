"""A worked answer that typesets itself in Jupyter and prints as text in a terminal."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from treelab.explain.markup import plain


class Step(NamedTuple):
    """One line of working: a short name, then Markdown with LaTeX between dollar signs."""

    name: str
    body: str


class Working:
    """The `steps` that lead to `value`."""

    def __init__(self, title: str, steps: Iterable[tuple[str, str]], value: Any = None) -> None:
        self.title = title
        self.steps = [Step(*step) for step in steps]
        self.value = value

    def _repr_markdown_(self) -> str:
        lines = [f"- **{name}:** {body}" for name, body in self.steps]
        return "\n\n".join([f"**{self.title}**", *lines])

    @property
    def markdown(self) -> str:
        """The working as Markdown with LaTeX."""
        return self._repr_markdown_()

    def __repr__(self) -> str:
        lines = [f"  {plain(name)}: {plain(body)}" for name, body in self.steps]
        return "\n".join([plain(self.title), *lines])
