"""Find the kinds of question by id."""

import difflib
import secrets
from functools import cache
from importlib import import_module
from types import ModuleType

from treelab.hand import inputs
from treelab.questions.kind import LEVELS, Kind, draw_from
from treelab.questions.question import Question

# In course order. None of these may import numpy or anything heavier until it draws.
MODULES = [
    "bank.impurity",
    "bank.splits",
    "bank.search",
    "bank.priors",
    "bank.costs",
    "bank.risk",
    "bank.imbalance",
    "bank.resampling",
    "bank.pruning",
    "bank.penalties",
    "bank.evaluation",
    "bank.ranking",
    "bank.regression",
    "bank.partitions",
    "bank.printouts",
    "bank.cp_tables",
    "bank.ensembles",
    "bank.boosting",
    "statements.kinds",
]

TOPICS = {
    "impurity": "Impurity of a node",
    "splits": "Choosing a split",
    "priors": "Prior adjustment",
    "costs": "Costs, thresholds and risk",
    "imbalance": "Rare classes, weights and resampling",
    "pruning": "Pruning",
    "evaluation": "Judging a classifier",
    "regression": "Regression and claim frequency",
    "reading": "Reading trees and R output",
    "ensembles": "Bagging, forests and boosting",
}


def kinds(topic: str | None = None, lesson: str | None = None) -> list[str]:
    """The id of every kind, or of those on one topic or in one lesson.

    >>> "cost-threshold" in kinds(topic="costs")
    True
    """
    bank = _bank().values()
    if topic is not None:
        inputs.one_of(topic, "topic", dict.fromkeys([*TOPICS, *(kind.topic for kind in bank)]))
    return [k.id for k in bank if topic in (None, k.topic) and lesson in (None, k.lesson)]


def find(kind: str | type[Kind]) -> type[Kind]:
    """The definition of a kind: its `topic`, `lesson` and `needs_computer`, without drawing."""
    if isinstance(kind, type) and issubclass(kind, Kind):
        return kind
    if str(kind) not in _bank():
        close = difflib.get_close_matches(str(kind)[:100], _bank())
        guess = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
        raise ValueError(f"No kind of question is called {kind!r}.{guess} See questions.kinds().")
    return _bank()[str(kind)]


def draw(kind: str | type[Kind], seed: int | str | None = None, level: int = 2) -> Question:
    """A question of one kind. The same seed and level give the same question.

    Level 1 is a first exercise, 2 is exam standard, and 3 adds a twist.

    >>> question = draw("cost-threshold", seed=4)
    >>> question.mark(str(question.answer)).correct
    True
    """
    inputs.one_of(level, "level", LEVELS)
    return draw_from(find(kind), secrets.randbelow(10**6) if seed is None else seed, int(level))


def register(kind: type[Kind]) -> type[Kind]:
    """Add a kind of your own to the bank, until Python exits. Use it as a class decorator."""
    if not kind.id:
        raise ValueError(f"{kind.__name__} needs an id, such as id = 'my-kind'.")
    if _bank().get(kind.id, kind).__module__ != kind.__module__:  # re-running a cell is no clash
        raise ValueError(f"A kind is already called {kind.id!r}. Choose another id.")
    _bank()[kind.id] = kind
    return kind


def kinds_in(module: ModuleType) -> dict[str, type[Kind]]:
    """Every `Kind` with an id that `module` defines or imports, by id."""
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    return {cls.id: cls for cls in classes if issubclass(cls, Kind) and cls.id}


@cache
def _bank() -> dict[str, type[Kind]]:
    modules = [import_module(f"treelab.questions.{name}") for name in MODULES]
    return {name: kind for module in modules for name, kind in kinds_in(module).items()}
