"""Rules for choosing an action from its estimated value, and what exploring costs."""

import numpy as np

from app.errors import UserError
from app.rl.td import Array
from app.rl.values import best_value


def one_hot(index: int, size: int) -> Array:
    """Return e_a: 1 at the index, counted from 0, and 0 elsewhere."""
    indicator = np.zeros(size)
    indicator[index] = 1.0
    return indicator


def greedy_probs(values: Array) -> Array:
    """Return the greedy policy: all the probability on the best action, shared if several tie."""
    is_best = values == best_value(values)
    return is_best / is_best.sum()


def epsilon_greedy_probs(values: Array, epsilon: float) -> Array:
    """Return ε/n for each of the n actions, plus 1 − ε for the greedy one."""
    return epsilon / len(values) + (1 - epsilon) * greedy_probs(values)


def inverse_decay(scale: float, episodes: Array) -> Array:
    """Return ε = min(1, c/n) for each episode n, counted from 1."""
    return np.minimum(1.0, scale / episodes)


def softmax(values: Array, temperature: float = 1.0) -> Array:
    """Return exp(Q/τ) / Σ exp(Q/τ)."""
    # Only the gaps matter, and taking the best away keeps exp from overflowing.
    weights = np.exp((values - best_value(values)) / temperature)
    return weights / weights.sum()


def ucb_scores(values: Array, counts: Array, c: float) -> Array:
    """Return Q(a) + c·√(ln t / N(a)), where t is the number of tries of all actions."""
    if counts.min() < 1:
        raise UserError("UCB tries each action once before scoring it. Give counts of 1 or more.")
    return values + c * np.sqrt(np.log(counts.sum()) / counts)


def total_regret(means: Array, reward_per_step: float, steps: int) -> float:
    """Return the expected reward lost, over some steps, against always taking the best arm."""
    return steps * (best_value(means) - reward_per_step)
