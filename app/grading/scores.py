"""What a variant's verdicts are worth."""

import math
from collections.abc import Mapping, Sequence

from app.exercises import Exercise, Variant
from app.exercises.working import Working

CREDIT = {"right": 1.0, "carried": 0.5, "wrong": 0.0}


def score(exercise: Exercise, variant: Variant, tries: Sequence[Mapping[str, str]]) -> float:
    """Return a score from 0 to 1, given each submission's verdicts by part, oldest first.

    A part keeps its best. Each miss at a choice lowers its worth, to 0 when one option is left.
    """
    earned = 0.0
    for name, part in exercise.parts.items():
        credits = [CREDIT[marks[name]] for marks in tries if marks.get(name) in CREDIT]
        if len(credits) > 1 and part.form.discrete:
            options = part.form.choices(Working.of(exercise, variant).scene(name))
            if options > 1:
                credits = [
                    credit * max(0, 1 - misses / (options - 1))
                    for misses, credit in enumerate(credits)
                ]
        earned += part.weight * max(credits, default=0.0)
    return earned / sum(part.weight for part in exercise.parts.values())


def guess_chance(exercise: Exercise, variant: Variant) -> float:
    """Return the chance of getting every part right blind."""
    working = Working.of(exercise, variant)
    return math.prod(part.form.guess_chance(working.scene(n)) for n, part in exercise.parts.items())
