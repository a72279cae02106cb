"""A point to be steered to 0 with a continuous action: x' = x + a, for ten steps.

x starts standard normal. The policy is a = −kx + σz, with z standard normal.
"""

import numpy as np

from app.rl.control import lqr_gain, riccati_root
from app.rl.td import Array, Value

__all__: list[str] = []  # A world for the labs: nothing here is for exercise formulas.

STEPS = 10


def regulator_reward(x: Value, action: Value, effort: float) -> Value:
    """Return −(x² + effort·a²)."""
    return -(x**2 + effort * action**2)


def regulator_value(gain: Array, sigma: Array, effort: float) -> Array:
    """Return the expected return, by following m = E[x²]: m' = (1 − k)²m + σ²."""
    spread = np.ones_like(gain)
    value = np.zeros_like(gain)
    for _ in range(STEPS):
        value = value - (spread + effort * (gain**2 * spread + sigma**2))
        spread = (1 - gain) ** 2 * spread + sigma**2
    return value


def regulator_best_gain(effort: float) -> float:
    """Return the best k for endless play, from the Riccati equation's positive root."""
    return lqr_gain(1, 1, effort, riccati_root(1, 1, 1, effort))
