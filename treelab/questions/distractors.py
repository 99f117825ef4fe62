"""Choose the wrong options of a five-choice question so that none of them gives the game away."""

from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import Any

from treelab.explain.markup import decimals

TRIES = 200


def five(
    answer: Any, mistakes: Iterable[Any], decoys: Iterable[Any], tolerance: float, rng: Random
) -> dict[Any, str]:
    """Five values in rising order, each with its text: the answer, mistakes, then fillers.

    The answer's place is drawn first. Otherwise a kind whose mistakes all overshoot would
    always be answered by its smallest option.
    """
    # An option that no one could believe, such as a negative entropy, only narrows the field.
    named = [value for value in mistakes if value >= 0 or answer < 0]
    if isinstance(answer, int):
        named = [value for value in named if value == int(value)]
    decoys = list(decoys)
    rng.shuffle(named)
    rng.shuffle(decoys)
    gap = max(2 * tolerance, 0.0002)
    pool = _apart([answer, *named, *decoys], gap)
    if len(pool) < 5 or not decoys:
        pool = _apart([*pool, *_fillers(answer, named, gap, rng)], gap)
    below = [value for value in pool if value < answer]
    above = [value for value in pool if value > answer]
    sets = [below[:place] + above[: 4 - place] for place in range(5)]
    sets = [wrong for wrong in sets if len(wrong) == 4]
    sets = [wrong for wrong in sets if set(wrong) & set(named)] or sets
    values = sorted([answer, *rng.choice(sets)])
    places = max(len(decimals(value).rstrip("0").partition(".")[2]) for value in values)
    return {value: decimals(value, places) for value in values}


def _apart(values: list[Any], gap: float) -> list[Any]:
    kept: dict[float, Any] = {}
    for value in values:
        size = float(value)
        if all(abs(size - other) > gap for other in kept):
            kept[size] = value
    return list(kept.values())


def _fillers(answer: Any, named: list[Any], gap: float, rng: Random) -> list[Any]:
    """Values as round as the answer, near it or near a mistake, so that no cluster marks it."""
    exact = Fraction(answer)
    steps = [Fraction(10) ** power for power in range(2, -5, -1)]
    step = next((s for s in steps if exact % s == 0 and 5 * s <= abs(exact)), None)
    if isinstance(answer, int):
        step = step if step and step >= 1 else Fraction(1)
    ceiling = 1 if 0 <= answer < 1 and not isinstance(answer, int) else float("inf")
    floor = 0 if answer >= 0 else -float("inf")
    least = 3 * float(step or 0) + 5 * gap
    found = []
    for attempt in range(TRIES):
        centre = float(rng.choice([answer, *named]))
        spread = max(0.5 * min(abs(centre), abs(ceiling - centre)), least) * (1 + attempt / 30)
        value = Fraction(centre + rng.uniform(-spread, spread))
        if step:
            value = round(value / step) * step
        else:
            value = value.limit_denominator(min(max(2 * exact.denominator, 20), 10**4))
        if floor <= value < ceiling and (value or isinstance(answer, int)) and value not in found:
            found.append(value)
            lower = sum(other < exact for other in found)
            if min(lower, len(found) - lower) >= 6 or len(found) > 40:
                break
    return found
