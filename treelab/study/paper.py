"""Set a five-choice paper from a blueprint and a seed."""

from collections import Counter
from dataclasses import dataclass
from random import Random
from zlib import crc32

from treelab import questions
from treelab.questions import Question
from treelab.study import syllabus
from treelab.study.syllabus import Blueprint

TRIES = 50


@dataclass(frozen=True)
class Paper:
    """The same exam, seed and length always give the same questions."""

    exam: str
    seed: int
    minutes: float
    questions: list[Question]

    @property
    def title(self) -> str:
        """Such as "SRM mock exam, paper 7"."""
        return f"{syllabus.blueprint(self.exam).title} mock exam, paper {self.seed}"

    @property
    def code(self) -> str:
        """Changes if the questions do, as they may between versions of treelab."""
        return f"{crc32(''.join(q.prompt for q in self.questions).encode()):08x}"

    @property
    def rubric(self) -> str:
        """The instructions to the candidate."""
        return (
            f"Questions: {len(self.questions)}. Minutes: {self.minutes:g}. Each question has one "
            "right choice and is worth one mark. A wrong answer loses nothing. Use a calculator, "
            "and take the nearest choice."
        )


def set_questions(blueprint: Blueprint, count: int, rng: Random) -> list[Question]:
    """Questions in the blueprint's proportions. No kind returns until its fellows have had a go."""
    topics = _share_out(blueprint.weights, count, rng)
    # Statements are spread evenly through the topics, which are in runs at this point.
    offset = rng.random()
    running = [int(offset + blueprint.concepts * place) for place in range(count + 1)]
    used: Counter[str] = Counter()
    seen: set[str] = set()
    paper = []
    for place, topic in enumerate(topics):
        concept = running[place + 1] > running[place]
        kinds = blueprint.kinds(topic)
        rng.shuffle(kinds)
        kinds.sort(key=lambda kind: (syllabus.is_concept(kind) != concept, used[kind]))
        question = next(found for kind in kinds if (found := _fresh(kind, seen, rng)))
        used[question.kind] += 1
        seen |= _parts(question)
        paper.append(question)
    rng.shuffle(paper)
    return paper


def _share_out(weights: dict[str, int], count: int, rng: Random) -> list[str]:
    """Systematic sampling: each topic gets its exact share, rounded up or down by chance."""
    line = [topic for topic, weight in weights.items() for _ in range(weight)]
    start = rng.randrange(len(line))
    return [line[(start + place * len(line)) // count] for place in range(count)]


def _fresh(kind: str, seen: set[str], rng: Random) -> Question | None:
    """A question with five choices that repeats nothing on the paper, if this kind has one."""
    for _ in range(TRIES):
        question = questions.draw(kind, rng.randrange(10**6)).five_choice()
        if len(question.choices) != 5:
            return None
        if not _parts(question) & seen:
            return question
    return None


def _parts(question: Question) -> set[str]:
    statements = question.given.get("statements", {}).values()
    return {question.stem, *(statement.text for statement in statements)}
