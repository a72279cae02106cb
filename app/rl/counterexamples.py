"""Two small worlds in which off-policy TD with linear features diverges.

Every reward, and so every true value, is 0. A state's estimate is v(s) = x(s)·w.
"""

from typing import NamedTuple

import numpy as np

from app.rl.td import Array

__all__: list[str] = []


class Counterexample(NamedTuple):
    features: Array
    """x(s), a row for each state."""
    first_weights: Array
    moves: Array
    """A 1 at [s, s'] where the target policy leads; a row of zeros leads to the end."""
    off_policy_shares: Array
    on_policy_shares: Array


def two_state_example() -> Counterexample:
    """Return w → 2w → end, in which the behaviour policy only ever makes the first move."""
    return Counterexample(
        features=np.array([[1.0], [2.0]]),
        first_weights=np.array([10.0]),
        moves=np.array([[0.0, 1.0], [0.0, 0.0]]),
        off_policy_shares=np.array([1.0, 0.0]),
        on_policy_shares=np.array([0.5, 0.5]),
    )


def baird_example() -> Counterexample:
    """Return Baird's: v(i) = 2wᵢ + w₈ for i ≤ 6, v(7) = w₇ + 2w₈, and every state leads to 7."""
    only_last = np.eye(7)[-1]
    return Counterexample(
        features=np.column_stack([np.diag([2.0] * 6 + [1.0]), [1.0] * 6 + [2.0]]),
        first_weights=np.array([1.0] * 6 + [10.0, 1.0]),
        moves=np.tile(only_last, (7, 1)),
        off_policy_shares=np.full(7, 1 / 7),
        on_policy_shares=only_last,
    )


def as_table(example: Counterexample) -> Counterexample:
    """Return the same world with one weight for each state, starting at that state's value."""
    values = example.features @ example.first_weights
    return example._replace(features=np.eye(len(values)), first_weights=values)
