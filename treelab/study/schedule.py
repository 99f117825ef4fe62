"""Choose the next question: past mistakes first, then weak topics, at a level that fits."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from treelab import questions
from treelab.questions import Question
from treelab.study.history import Attempt
from treelab.study.mastery import mastery, outstanding

GAP = 2  # other questions between a mistake and its return
SEEDS = 10**6


def choose(
    kinds: Sequence[str],
    attempts: Sequence[Attempt],
    shown: Sequence[str],
    rng: Random,
    level: int | None = None,
) -> tuple[Question, Attempt | None]:
    """A question from `kinds`, and the miss that it brings back, if any.

    `shown` lists the kinds that this drill has asked so far.
    """
    rested = [kind for kind in kinds if kind not in shown[-GAP:]]
    rested = rested or [kind for kind in kinds if kind != shown[-1]] or list(kinds)
    due = [miss for miss in outstanding(attempts) if miss.kind in rested and miss.seed]
    if due and len(shown) % 2 == 0:  # every other question, so that new ground is covered too
        miss = min(due, key=lambda miss: shown.count(miss.kind))
        return _again(miss, rng, level), miss
    topics = {kind: questions.find(kind).topic for kind in rested}
    sizes = Counter(topics.values())
    needs = {topic: _need(attempts, topic) / size for topic, size in sizes.items()}
    [kind] = rng.choices(rested, [needs[topics[k]] / (1 + shown.count(k)) ** 2 for k in rested])
    level = level or _level(attempts, topics[kind])
    return questions.draw(kind, rng.randrange(SEEDS), level), None


def _need(attempts: Sequence[Attempt], topic: str) -> float:
    """The chance of a miss, by Laplace's rule: a half for a new topic, and never 0."""
    score, out_of = mastery(attempts, topic)
    return (out_of - score + 1) / (out_of + 2)


def _level(attempts: Sequence[Attempt], topic: str) -> int:
    """Exam standard, but gentler after two misses running and harder after three hits."""
    if mastery(attempts, topic, recent=2) == (0, 2):
        return 1
    return 3 if mastery(attempts, topic, recent=3) == (3, 3) else 2


def _again(miss: Attempt, rng: Random, level: int | None) -> Question:
    """New numbers with the same trap in them; failing that, the very same question."""
    level = level or miss.level or 2
    for _ in range(10):
        question = questions.draw(miss.kind, rng.randrange(SEEDS), level)
        if miss.mistake is None or miss.mistake in question.mistakes:
            return question
    return questions.draw(miss.kind, miss.seed, level)
