"""Expected TD updates: w ← w + α Σ d(s)·[γ·v(s') − v(s)]·x(s)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.labs.deadly_triad import Settings
from app.rl.counterexamples import Counterexample, as_table, baird_example, two_state_example
from app.rl.td import Array
from app.rl.triad import expected_td_matrix

LARGEST_WEIGHT = 1e12
SWEEPS_A_TURN = 500


class Sweeps(NamedTuple):
    example: Counterexample
    shares: Array
    matrix: Array
    """One sweep multiplies the weights by this."""
    weights: Array
    """A row for the start, and one after each sweep."""


def sweep(settings: Settings) -> Sweeps:
    example = baird_example() if settings.example == "baird" else two_state_example()
    if not settings.approximation:
        example = as_table(example)
    shares = example.off_policy_shares if settings.off_policy else example.on_policy_shares
    # Without bootstrapping the target is the true return, 0, as if every state led to the end.
    next_features = example.moves @ example.features * settings.bootstrapping
    drift = expected_td_matrix(example.features, next_features, shares, settings.gamma)
    matrix = np.eye(len(drift)) + settings.alpha * drift
    return Sweeps(example, shares, matrix, _repeat(matrix, example.first_weights, settings.sweeps))


def _repeat(matrix: Array, first: Array, sweeps: int) -> Array:
    """Stop after the first sweep that takes a weight past the limit."""
    weights = np.empty((sweeps + 1, len(first)))
    weights[0] = first
    for start in range(0, sweeps, SWEEPS_A_TURN):
        turn = weights[start : start + SWEEPS_A_TURN + 1]
        for before, after in pairwise(turn):
            matrix.dot(before, out=after)
        too_large = np.abs(turn).max(axis=1) > LARGEST_WEIGHT
        if too_large.any():
            return weights[: start + too_large.argmax() + 1]
    return weights
