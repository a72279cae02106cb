"""What a row of action values is worth: its best, its average, or another table's opinion.

The functions of one row are plain loops, so that the labs can compile them.
"""

import numpy as np
from numpy.typing import NDArray

from app.rl.td import Array


def best_value(values: Array) -> float:
    """Return max Q(s,·), the largest entry of a row."""
    best = values[0]
    for action in range(1, len(values)):
        best = max(best, values[action])
    return best


def greedy_action(values: Array) -> int:
    """Return argmax Q(s,·), counted from 0; the first, if several tie."""
    best = 0
    for action in range(1, len(values)):
        if values[action] > values[best]:
            best = action
    return best


def mean_value(values: Array) -> float:
    """Return the plain mean of a row."""
    total = 0.0
    for action in range(len(values)):
        total += values[action]
    return total / len(values)


def extreme_value(values: Array) -> float:
    """Return the first entry farthest from 0, with its sign. It is often taken for the best."""
    return values[greedy_action(np.abs(values))]


def best_values(table: Array) -> Array:
    """Return the largest entry of each row."""
    return table.max(axis=-1)


def greedy_actions(table: Array) -> NDArray[np.intp]:
    """Return each row's greedy action, counted from 0; the first, if several tie."""
    return table.argmax(axis=-1)


def mean_values(table: Array) -> Array:
    """Return the plain mean of each row."""
    return table.mean(axis=-1)


def extreme_values(table: Array) -> Array:
    """Return each row's first entry farthest from 0, with its sign."""
    return np.array([extreme_value(row) for row in table])


def expectation(probs: Array, values: Array) -> float:
    """Return Σ p·x: each value weighted by its probability."""
    return (probs * values).sum()


def expected_sarsa_value(values: Array, epsilon: float) -> float:
    """Return (1 − ε)·max Q(s',·) + ε·mean Q(s',·), a row's average under ε-greedy."""
    return (1 - epsilon) * best_value(values) + epsilon * mean_value(values)


def double_q_value(selector: Array, evaluator: Array) -> float:
    """Return Q_B(s', argmax Q_A(s',·)): one row picks the action and the other scores it."""
    return evaluator[greedy_action(selector)]


def advantage(action_values: Array, state_value: float) -> Array:
    """Return A(s,a) = Q(s,a) − V(s) for each action."""
    return action_values - state_value
