"""The dueling head, and the exact size of the bias that Double DQN is meant to cut."""

from itertools import product

import numpy as np

from app.errors import UserError
from app.rl.td import Array

MOST_ENUMERATED_ACTIONS = 12


def dueling_q(value: float, advantages: Array) -> Array:
    """Return Q = V + A − mean A, for the actions of one state."""
    return value + advantages - advantages.mean()


def dueling_gradient(action: int, actions: int) -> Array:
    """Return ∂Q(a)/∂A: 1 − 1/n at the action a and −1/n elsewhere. ∂Q(a)/∂V is 1."""
    gradient = np.full(actions, -1 / actions)
    gradient[action] += 1
    return gradient


def expected_noisy_max(true_value: float, noise: float, actions: int) -> float:
    """Return q + e·(1 − 2^(1−n)), the mean of the largest of n estimates, each q ± e at random."""
    return true_value + noise * (1 - 2.0 ** (1 - actions))


def _noisy_estimates(true_values: Array, noise: float) -> Array:
    """Return every way to put each value off by ±e, one equally likely row for each."""
    if len(true_values) > MOST_ENUMERATED_ACTIONS:
        raise UserError(f"The exact bias takes at most {MOST_ENUMERATED_ACTIONS} true values.")
    return true_values + noise * np.array(list(product((-1, 1), repeat=len(true_values))))


def single_estimator_bias(true_values: Array, noise: float) -> float:
    """Return E[max of the estimates] − the best true value, when each is off by ±e."""
    return float(_noisy_estimates(true_values, noise).max(axis=1).mean() - true_values.max())


def double_estimator_bias(true_values: Array, noise: float) -> float:
    """Return the bias when those estimates pick, ties at random, and independent ones score.

    A fresh score is right on average, so all that is lost is the worth of a wrong pick.
    """
    estimates = _noisy_estimates(true_values, noise)
    picked = np.isclose(estimates, estimates.max(axis=1, keepdims=True), rtol=0, atol=1e-9)
    worth = (picked @ true_values) / picked.sum(axis=1)
    return float(worth.mean() - true_values.max())
