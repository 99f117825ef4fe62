"""One bank of questions for drills, mock exams, homework and exports.

`draw` makes a `Question`, which marks a typed answer and names the mistake behind a wrong one.
Subclass `Kind` for a kind of your own, or call `fixed` for a single question.
"""

from treelab.questions.checks import check
from treelab.questions.kind import LEVELS, Kind, mistake, require
from treelab.questions.marking import Key, Mark, Mistake, Reading, read
from treelab.questions.question import Question, fixed
from treelab.questions.registry import TOPICS, draw, find, kinds, kinds_in, register

__all__ = [
    "LEVELS",
    "TOPICS",
    "Key",
    "Kind",
    "Mark",
    "Mistake",
    "Question",
    "Reading",
    "check",
    "draw",
    "find",
    "fixed",
    "kinds",
    "kinds_in",
    "mistake",
    "read",
    "register",
    "require",
]
