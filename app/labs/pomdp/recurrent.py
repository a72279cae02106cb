"""A recurrent Q-network: h' = tanh(U[observation] + W·h) and Q = V·h' + c.

Its weights are one flat array, which is how Adam takes them: the rows of U, W and V, then c.
"""

import numpy as np
from numpy.typing import NDArray

from app.labs.compiled import jitable, kernel_with
from app.rl.td import Array, future_value, td_error, td_target
from app.rl.tmaze import ACTIONS, GAMMA, OBSERVATIONS
from app.rl.values import best_value

UNITS = 16
OUTPUTS = len(ACTIONS)
U = 0
W = U + len(OBSERVATIONS) * UNITS
V = W + UNITS * UNITS
C = V + OUTPUTS * UNITS
SIZE = C + OUTPUTS

Indices = NDArray[np.int64]


@jitable
def tanh(x: float) -> float:
    """Return tanh x to about 1e-10, in arithmetic that can be done for many units at once."""
    y = min(max(x, -16.0), 16.0) / 16
    # A Padé approximant of tanh y, then four doublings: tanh 2y = 2·tanh y / (1 + tanh² y).
    top, bottom = y * (945 + 105 * y**2 + y**4), 945 + 420 * y**2 + 15 * y**4
    for _ in range(4):
        top, bottom = 2 * top * bottom, top**2 + bottom**2
    return top / bottom


@jitable
def advance(weights: Array, observation: int, hidden: Array, q: Array, t: int) -> None:
    """Read the observation at step t, filling in hidden[t + 1] and q[t]. hidden[0] is all 0."""
    for unit in range(UNITS):
        total = weights[U + observation * UNITS + unit]
        for source in range(UNITS):
            total += weights[W + unit * UNITS + source] * hidden[t, source]
        hidden[t + 1, unit] = total
    for unit in range(UNITS):
        hidden[t + 1, unit] = tanh(hidden[t + 1, unit])
    for action in range(OUTPUTS):
        total = weights[C + action]
        for unit in range(UNITS):
            total += weights[V + action * UNITS + unit] * hidden[t + 1, unit]
        q[t, action] = total


@kernel_with(fastmath={"reassoc", "contract"})
def unroll(weights: Array, seen: Indices) -> tuple[Array, Array]:
    """Return the hidden states, from the zero one on, and Q after each observation."""
    hidden, q = np.zeros((len(seen) + 1, UNITS)), np.empty((len(seen), OUTPUTS))
    for t in range(len(seen)):
        advance(weights, seen[t], hidden, q, t)
    return hidden, q


@kernel_with(fastmath={"reassoc", "contract"})
def add_gradient(
    weights: Array,
    frozen: Array,
    seen: Indices,
    actions: Indices,
    rewards: Array,
    ended: bool,
    gradient: Array,
) -> None:
    """Add the gradient of one episode's ½Σδ², by backpropagation through time.

    `seen` has one more entry than `actions`. The frozen network makes the targets, from its own h.
    """
    steps = len(actions)
    hidden, q = unroll(weights, seen[:steps])
    _, frozen_q = unroll(frozen, seen)
    # The loss's slope along h as later steps used it, and along this step's sums before tanh.
    from_later, along_sum = np.zeros(UNITS), np.empty(UNITS)
    for t in range(steps - 1, -1, -1):
        following = future_value(best_value(frozen_q[t + 1]), ended and t == steps - 1)
        along_q = -td_error(td_target(rewards[t], GAMMA, following), q[t, actions[t]])
        gradient[C + actions[t]] += along_q
        readout, reading = V + actions[t] * UNITS, U + seen[t] * UNITS
        for unit in range(UNITS):
            gradient[readout + unit] += along_q * hidden[t + 1, unit]
            along_h = along_q * weights[readout + unit] + from_later[unit]
            along_sum[unit] = along_h * (1 - hidden[t + 1, unit] ** 2)
            gradient[reading + unit] += along_sum[unit]
            from_later[unit] = 0
        for unit in range(UNITS):
            slope = along_sum[unit]
            for source in range(UNITS):
                gradient[W + unit * UNITS + source] += slope * hidden[t, source]
                from_later[source] += slope * weights[W + unit * UNITS + source]
