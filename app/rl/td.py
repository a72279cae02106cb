"""The temporal-difference update, one step to a function.

Each is plain arithmetic, so it serves numbers and arrays alike, compiled or not.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Value = TypeVar("Value", float, Array)


def future_value(next_value: Value, terminal: Value) -> Value:
    """Return (1 − d)·v(s'): nothing follows a terminal state. A time limit is not terminal."""
    return (1 - terminal) * next_value


def td_target(reward: Value, gamma: float, next_value: Value) -> Value:
    """Return r + γ·v(s'), where v is 0 for a terminal state.

    Q-learning passes the best next action's value, SARSA that of the action taken.
    """
    return reward + gamma * next_value


def td_error(target: Value, old: Value) -> Value:
    """Return δ = target − old."""
    return target - old


def td_update(old: Value, error: Value, alpha: float) -> Value:
    """Return old + α·δ: the estimate moved a share α of the way to its target."""
    return old + alpha * error
