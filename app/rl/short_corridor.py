"""The short corridor with switched actions (Sutton and Barto, Example 13.1), solved exactly.

Every step pays −1. The policy cannot see its cell, so it is one number, p = P(right).
"""

import math

import numpy as np

from app.rl.td import Array, Value

__all__: list[str] = []  # A world for the labs: nothing here is for exercise formulas.

GOAL = 3
STEP_REWARD = -1.0
BEST_P = 2 - math.sqrt(2)
# NEXT_CELL[cell, action], where action 1 is right. In cell 1 the actions are swapped.
NEXT_CELL = np.array([[0, 1], [2, 0], [1, GOAL]])


def corridor_value(p: Value) -> Value:
    """Return J(p) = −2(2 − p) / (p(1 − p)), the expected return from the start."""
    return -2 * (2 - p) / (p * (1 - p))


def corridor_cell_values(p: float) -> Array:
    """Return each cell's value, the goal's 0 included, from the Bellman equations."""
    start = corridor_value(p)
    middle = start + 1 / p
    return np.array([start, middle, STEP_REWARD + (1 - p) * middle, 0])


def corridor_gradient(p: float) -> float:
    """Return dJ/dθ for p = sigmoid(θ): dJ/dp times p(1 − p)."""
    return 2 * (p**2 - 4 * p + 2) / (p * (1 - p))
