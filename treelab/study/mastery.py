"""What past attempts say about each topic, and which mistakes are still to be put right."""

from collections.abc import Sequence
from typing import NamedTuple

from treelab import questions
from treelab.questions.question import Markdown
from treelab.study import history
from treelab.study.history import Attempt
from treelab.study.text import as_text

RECENT = 10  # attempts on a topic that count towards its mastery
ENOUGH = 5  # attempts before a topic can be called mastered


class Mastery(NamedTuple):
    """The score on the latest attempts at one topic."""

    score: float
    out_of: int

    @property
    def status(self) -> str:
        """One of "not started", "weak", "improving" and "mastered"."""
        if not self.out_of:
            return "not started"
        if self.out_of >= ENOUGH and self.score >= 0.8 * self.out_of:
            return "mastered"
        return "weak" if self.score < 0.5 * self.out_of else "improving"

    def __str__(self) -> str:
        return f"{self.score:g} of {self.out_of}"


def mastery(attempts: Sequence[Attempt], topic: str, recent: int = RECENT) -> Mastery:
    """Mastery of one topic. Old attempts drop out, so early mistakes are not held against you."""
    scores = [attempt.score for attempt in attempts if attempt.topic == topic][-recent:]
    return Mastery(sum(scores), len(scores))


def outstanding(attempts: Sequence[Attempt]) -> list[Attempt]:
    """For each kind, its last miss, unless an unaided right answer has followed. Oldest first."""
    missed: dict[str, Attempt] = {}
    for attempt in attempts:
        if attempt.score in (0, 1):
            missed.pop(attempt.kind, None)
        if attempt.score == 0:
            missed[attempt.kind] = attempt
    return list(missed.values())


class Progress:
    """Mastery by topic in `.topics`, and the misses still to be put right in `.mistakes`."""

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self.answered = len(attempts)
        self.topics = {topic: mastery(attempts, topic) for topic in questions.TOPICS}
        self.mistakes = outstanding(attempts)

    @property
    def markdown(self) -> Markdown:
        """A table of topics, then the latest mistakes."""
        lines = [f"**Your progress** (questions answered: {self.answered})", ""]
        lines += ["| Topic | Drill | Latest score | Mastery |", "|---|---|---|---|"]
        for topic, known in self.topics.items():
            score = known if known.out_of else "-"
            lines.append(f"| {questions.TOPICS[topic]} | `{topic}` | {score} | {known.status} |")
        if self.mistakes:
            lines += ["", f"**To put right** ({len(self.mistakes)}; drill `mistakes`)", ""]
        for miss in self.mistakes[::-1][:5]:
            lines.append(f"- `{miss.kind}`: {miss.advice or 'Missed, with no known cause.'}")
        return Markdown("\n".join(lines))

    def _repr_markdown_(self) -> str:
        return str(self.markdown)

    def __repr__(self) -> str:
        return as_text(self.markdown)


def progress() -> Progress:
    """Your mastery of each topic, from every drill and mock on this computer."""
    return Progress(history.load())
