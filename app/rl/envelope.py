"""The upper envelope of alpha-vectors over two hidden states.

A vector is a row [value in state 0, value in state 1], so at belief b = P(state 0) it is the
line b·row[0] + (1 − b)·row[1].
"""

from itertools import pairwise

import numpy as np

from app.rl.beliefs import crossover_belief
from app.rl.td import Array, Indices

__all__: list[str] = []  # A solver for the labs: nothing here is for exercise formulas.

LEAST_LEAD = 1e-7


def handovers(envelope: Array) -> Array:
    """Return the beliefs at which each vector of an envelope gives way to the next."""
    return np.array([crossover_belief(*pair) for pair in pairwise(envelope)])


def _lead(before: list[float] | None, line: list[float], after: list[float] | None) -> float:
    """Return the most by which a line beats both its neighbours in order of slope."""
    rivals = [rival for rival in (before, after) if rival is not None]
    gaps = [(line[0] - rival[0], line[1] - rival[1]) for rival in rivals]
    beliefs = [0.0, 1.0]
    if before is not None and after is not None:
        turn = (after[0] - after[1]) - (before[0] - before[1])
        if turn > 0 and 0 < (tie := (before[1] - after[1]) / turn) < 1:
            beliefs.append(tie)
    return max(
        min((b * first + (1 - b) * second for first, second in gaps), default=np.inf)
        for b in beliefs
    )


def upper_envelope(vectors: Array) -> Indices:
    """Return the rows that somewhere lead by more than LEAST_LEAD, from belief 0 to belief 1.

    Rows are dropped one at a time, so one of two near-duplicates survives.
    """
    lines = vectors.tolist()
    kept: list[int] = []

    def last_is_useless(after: list[float] | None) -> bool:
        before = lines[kept[-2]] if len(kept) > 1 else None
        return _lead(before, lines[kept[-1]], after) <= LEAST_LEAD

    for row in np.argsort(vectors[:, 0] - vectors[:, 1], kind="stable").tolist():
        while kept and last_is_useless(after=lines[row]):
            kept.pop()
        kept.append(row)
        # A steeper line gains most at belief 1, so it must lead there or nowhere.
        if last_is_useless(after=None):
            kept.pop()
    return np.array(kept)
