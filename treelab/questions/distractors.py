"""Choose the wrong options of a five-choice question so that none of them gives the game away."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

from treelab.explain.markup import decimals

TRIES = 120
SPACING = 0.02  # a made-up option keeps this far, relatively, from every other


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
    places = max(4, 1 - math.floor(math.log10(abs(answer) or 1)))
    gap = 2 * max(tolerance, 10**-places)
    pool = [float(answer)]
    sides: tuple[list[Any], list[Any]] = [], []  # below the answer, and above it

    def offer(value: Any, spacing: float = 0) -> None:
        size = float(value)
        room = max(gap, spacing * min(abs(size), abs(1 - size)))
        if all(abs(size - other) > room for other in pool):
            pool.append(size)
            sides[value > answer].append(value)

    for value in [*_disguised(answer, named, rng), *decoys]:
        offer(value)
    if len(pool) < 5 or not decoys:
        for value in _fillers(answer, named, gap, places, rng):
            if len(sides[value > answer]) < 4:
                offer(value, SPACING)
            if min(map(len, sides)) >= 4:
                break
    below, above = sides
    sets = [below[:place] + above[: 4 - place] for place in range(5)]
    sets = [wrong for wrong in sets if len(wrong) == 4]
    sets = [wrong for wrong in sets if set(wrong) & set(named)] or sets
    values = sorted([answer, *rng.choice(sets)])
    needed = max(len(decimals(value, places).rstrip("0").partition(".")[2]) for value in values)
    return {value: decimals(value, needed) for value in values}


def _disguised(answer: Any, named: list[Any], rng: Random) -> list[Any]:
    """Half the answer, or 1 minus it, points at the answer: leave it out, or give it a twin."""
    for slip in (lambda x: x / 2, lambda x: 1 - x):
        telling = [value for value in named if math.isclose(value, slip(answer))]
        others = [value for value in named if value not in telling]
        if telling and others:
            twin = slip(others[0])
            fits = twin > 0 and not isinstance(answer, int) and rng.random() < 0.5
            named = [others[0], twin, *telling, *others[1:]] if fits else others
    return named


def _fillers(answer: Any, named: list[Any], gap: float, places: int, rng: Random) -> Iterator[Any]:
    """Values as round as the answer, near it or near a mistake, so that no cluster marks it."""
    exact, is_count = Fraction(answer), isinstance(answer, int)
    steps = (Fraction(10) ** power for power in range(2, -places - 1, -1))
    step = next((s for s in steps if exact % s == 0 and (5 * s <= abs(exact) or s <= 1)), None)
    ceiling = 1 if 0 < answer < 1 and gap < 0.05 else math.inf
    floor = 0 if answer >= 0 else -math.inf
    least = 3 * float(step or 0) + 5 * gap
    centres = [float(value) for value in [answer, *named]]
    for attempt in range(TRIES):
        centre = rng.choice(centres)
        # A probability near 1 has as little room above it as one near 0 has below.
        spread = max(min(abs(centre), abs(ceiling - centre)) / 2, least) * (1 + attempt / 15)
        value = Fraction(centre + rng.uniform(-spread, spread))
        if step and (attempt < TRIES / 2 or is_count):
            value = round(value / step) * step
        else:
            value = value.limit_denominator(min(max(2 * exact.denominator, 20), 10**places))
        if floor < value < ceiling:
            yield value
