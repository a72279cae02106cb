"""Choosing the questions of a paper."""

from collections.abc import Collection, Sequence
from itertools import zip_longest

import numpy as np

from app.exercises import Exercise
from app.mastery.learner import Ladder

PLACEMENT_LEVEL = 3


def placement(ladders: Sequence[Ladder], withheld: Collection[str]) -> list[Exercise]:
    """One question a topic, from the middle of its ladder, with numbers where there is a choice."""

    def unsuitability(exercise: Exercise) -> tuple[bool, int, int]:
        return not exercise.randomised, abs(exercise.level - PLACEMENT_LEVEL), exercise.level

    pools = ([e for e in ladder.exercises if e.id not in withheld] for ladder in ladders)
    return [min(pool, key=unsuitability) for pool in pools if pool]


def mock(
    ladders: Sequence[Ladder], withheld: Collection[str], count: int, rng: np.random.Generator
) -> list[Exercise]:
    """Up to `count` questions, shared evenly between the topics and set in course order.

    Within a topic no level comes twice until each has come once, and level 1 comes last.
    """
    pools = []
    for ladder in ladders:
        ranked = []
        for level, rung in ladder.rungs.items():
            usable = [exercise for exercise in rung if exercise.id not in withheld]
            turns = rng.permutation(len(usable))
            for turn, exercise in zip(turns, usable, strict=True):
                ranked.append(((turn, level == 1, rng.random()), exercise))
        pools.append([exercise for _, exercise in sorted(ranked, key=lambda pair: pair[0])])
    rounds = zip_longest(*(pools[index] for index in rng.permutation(len(pools))))
    chosen = [exercise.id for each in rounds for exercise in each if exercise][:count]
    return [e for ladder in ladders for e in ladder.exercises if e.id in chosen]
