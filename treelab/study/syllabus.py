"""Which kinds of question belong to each exam, topic and lesson."""

import difflib
import re
from numbers import Integral
from typing import Any, NamedTuple

from treelab import questions
from treelab.hand import inputs

LAST_LESSON = 18
R_OUTPUT = (  # particular to Exam PA
    *("rpart-improve", "rpart-route", "rpart-counts", "rpart-measure", "statements-rpart"),
    *("cp-and-alpha", "cp-table-choice", "cp-table-error"),
)


class Blueprint(NamedTuple):
    """The make-up of a mock. These are this course's estimates: no examiner publishes them."""

    title: str
    weights: dict[str, int]  # topic: per cent of the paper
    concepts: float  # share of questions that ask which statements are true
    without: tuple[str, ...] = ()  # kinds in those topics that the exam does not cover

    def kinds(self, topic: str | None = None) -> list[str]:
        """The kinds that can be set, on one topic or on all."""
        found = [k for t in ([topic] if topic else self.weights) for k in questions.kinds(t)]
        return [k for k in found if k not in self.without and not questions.find(k).needs_computer]


BLUEPRINTS = {
    "course": Blueprint(
        "Course",
        {
            "impurity": 10,
            "splits": 15,
            "priors": 15,
            "costs": 20,
            "imbalance": 10,
            "pruning": 10,
            "evaluation": 5,
            "regression": 5,
            "reading": 5,
            "ensembles": 5,
        },
        concepts=0.25,
    ),
    "srm": Blueprint(
        "SRM",
        {
            "impurity": 15,
            "splits": 15,
            "pruning": 20,
            "regression": 15,
            "reading": 5,
            "ensembles": 30,
        },
        concepts=0.55,
        without=(*R_OUTPUT, "poisson-rate", "poisson-deviance", "bagged-variance"),
    ),
    "mas-ii": Blueprint(
        "MAS-II",
        {
            "impurity": 10,
            "splits": 15,
            "pruning": 20,
            "evaluation": 20,
            "regression": 10,
            "reading": 5,
            "ensembles": 20,
        },
        concepts=0.25,
        without=(*R_OUTPUT, "poisson-rate", "poisson-deviance", "held-out-cost"),
    ),
}


def blueprint(name: str) -> Blueprint:
    """The blueprint for "course", "srm" or "mas-ii", in any case."""
    name = str(name).strip().lower()
    inputs.one_of(name, "The exam", BLUEPRINTS)
    return BLUEPRINTS[name]


def is_concept(kind: str) -> bool:
    """Whether a kind asks which statements are true."""
    return kind.startswith("statements-")


def select(name: str) -> tuple[str, list[str]]:
    """A title and the kinds for one kind, topic, lesson or exam, or for "concepts" or "all"."""
    by_hand = [kind for kind in questions.kinds() if not questions.find(kind).needs_computer]
    if name in questions.kinds():
        return name.replace("-", " "), [name]
    name = name.lower()
    if name in questions.TOPICS:
        return questions.TOPICS[name], [k for k in questions.kinds(name) if k in by_hand]
    if name in BLUEPRINTS:
        return f"{BLUEPRINTS[name].title} topics", BLUEPRINTS[name].kinds()
    if name == "concepts":
        return "true and false statements", list(filter(is_concept, by_hand))
    if name == "all":
        return "all topics", by_hand
    lesson = re.fullmatch(r"(\d\d?)(_\w+)?(\.ipynb)?", name)
    if lesson and int(lesson[1]) <= LAST_LESSON:
        return _lesson(lesson[1].zfill(2), by_hand)
    known = [*questions.TOPICS, *BLUEPRINTS, "concepts", "mistakes", "written", *questions.kinds()]
    close = difflib.get_close_matches(name[:100], known)
    guess = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
    raise ValueError(
        f"There is no drill called {name[:100]!r}.{guess} Give a topic "
        f"({', '.join(questions.TOPICS)}), a lesson number up to {LAST_LESSON}, or a kind: "
        "`treelab practice --list` shows them all."
    )


def _lesson(number: str, kinds: list[str]) -> tuple[str, list[str]]:
    numbers = {kind: questions.find(kind).lesson[:2] for kind in kinds}
    if own := [kind for kind in kinds if numbers[kind] == number]:
        return f"lesson {int(number)}", own
    # A case study brings no new kind of question, so its drill is revision.
    earlier = [kind for kind in kinds if numbers[kind] < number]
    return ("the course so far", earlier) if earlier else ("all topics", kinds)


def checked_seed(seed: Any) -> int | None:
    """A seed as a whole number, if one is given."""
    if seed is not None and not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, such as 4; got {seed!r}.")
    return None if seed is None else int(seed)


def lesson_title(lesson: str) -> str:
    """A notebook's name in words.

    >>> lesson_title("13_reading_r_output")
    'lesson 13, reading R output'
    """
    lesson = lesson.replace("_r_", "_R_").replace("bagging_forests_", "bagging, forests and ")
    number, _, words = lesson.partition("_")
    return f"lesson {number.lstrip('0') or 0}, {words.replace('_', ' ')}"


def weights_table() -> str:
    """Each mock's share of questions by topic, in Markdown."""
    mocks = BLUEPRINTS.values()
    rows = [["Topic", *(mock.title for mock in mocks)], ["---"] * (1 + len(mocks))]
    for topic, title in questions.TOPICS.items():
        rows.append(
            [title, *(f"{m.weights[topic]}%" if topic in m.weights else "-" for m in mocks)]
        )
    rows.append(["**Across topics: statements**", *(f"{mock.concepts:.0%}" for mock in mocks)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
