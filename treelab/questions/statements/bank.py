"""True and false statements about trees, with their reasons: one TOML file for each subject.

Definitions are those of ISLR chapter 8, ESL and R's rpart, not of any one Python library.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Statement(NamedTuple):
    """A claim, whether it is `true`, and why. Both texts are Markdown with LaTeX."""

    id: str
    text: str
    true: bool
    reason: str
    advanced: bool = False  # beyond ISLR, so kept for level 3 and out of the mocks


def subjects() -> list[str]:
    """The name of each file of statements."""
    names = (file.name for file in files(__package__).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def statements(subject: str) -> tuple[Statement, ...]:
    """Every statement on one subject, in the order of its file."""
    text = (files(__package__) / f"{subject}.toml").read_text(encoding="utf-8")
    return tuple(Statement(id, **fields) for id, fields in tomllib.loads(text).items())
