"""Drawing an action from a row of values of any length."""

import numpy as np

from app.rl.td import Array
from app.rl.values import best_value

__all__: list[str] = []


def draw_below(rng: np.random.Generator, count: int) -> int:
    """Return one of 0 … count − 1, uniformly. Compiled, it is far quicker than `rng.integers`."""
    return int(rng.random() * count)


def draw_epsilon_greedy(rng: np.random.Generator, values: Array, epsilon: float) -> int:
    """With probability ε pick among all actions, and otherwise among those tied for best."""
    if rng.random() < epsilon:
        return draw_below(rng, len(values))
    best = best_value(values)
    chosen = tied = 0
    for action in range(len(values)):
        if values[action] == best:
            tied += 1
            # Taking the nth tied action with probability 1/n leaves each equally likely.
            if tied == 1 or draw_below(rng, tied) == 0:
                chosen = action
    return chosen
