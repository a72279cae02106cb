"""Behavioural cloning and DAgger: the loss, the data and the price of a slip."""

import numpy as np

from app.rl.td import Array


def chosen_entries(table: Array, choices: Array) -> Array:
    """Return one entry from each row: the one in the column that `choices` gives for that row."""
    return table[np.arange(len(table)), choices.astype(int)]


def cloning_cross_entropy(expert_probs: Array) -> float:
    """Return the mean of −ln π(a*|s), from the probabilities given to the expert's actions."""
    return float(-np.log(expert_probs).mean())


def expert_shares(decay: float, rounds: int) -> Array:
    """Return β¹, …, β^N: the chance that the expert drives a step in each round of DAgger."""
    return decay ** np.arange(1.0, rounds + 1)


def off_course_chances(error_rate: float, horizon: int, recover: float = 0.0) -> Array:
    """Return the chance of being off the expert's path after each step; their sum is the cost.

    f' = f·(1 − recover) + (1 − f)·ε from f = 0. A clone never recovers: f = 1 − (1 − ε)^t.
    """
    chances = np.empty(horizon)
    off = 0.0
    for step in range(horizon):
        off = off * (1 - recover) + (1 - off) * error_rate
        chances[step] = off
    return chances
