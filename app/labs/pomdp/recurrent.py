"""A recurrent Q-network: h' = tanh(U[observation] + W·h) and Q = V·h' + c.

Its weights are one flat array, which is how Adam takes them: the rows of U, W and V, then c.
"""

import numpy as np

from app.labs.compiled import jitable, kernel_with
from app.rl.td import Array, Indices, future_value, td_error, td_target
from app.rl.tmaze import ACTIONS, GAMMA, OBSERVATIONS
from app.rl.values import best_value

UNITS = 16
OUTPUTS = len(ACTIONS)
U = 0
W = U + len(OBSERVATIONS) * UNITS
V = W + UNITS * UNITS
C = V + OUTPUTS * UNITS
SIZE = C + OUTPUTS

Layers = tuple[Array, Array, Array, Array]


@jitable
def tanh(x: float) -> float:
    """Return tanh x to within 1e-13, in arithmetic that can be done for many units at once."""
    y = min(max(x, -16.0), 16.0) / 16
    # A Padé approximant of tanh y, then four doublings: tanh 2y = 2·tanh y / (1 + tanh² y).
    top, bottom = y * (945 + 105 * y**2 + y**4), 945 + 420 * y**2 + 15 * y**4
    for _ in range(4):
        top, bottom = 2 * top * bottom, top**2 + bottom**2
    return top / bottom


@jitable
def layers(weights: Array) -> Layers:
    """Return U, W, V and c as views of the flat array."""
    return (
        weights[U:W].reshape(-1, UNITS),
        weights[W:V].reshape(-1, UNITS),
        weights[V:C].reshape(-1, UNITS),
        weights[C:],
    )


@jitable
def advance(network: Layers, observation: int, hidden: Array, q: Array, t: int) -> None:
    """Read the observation at step t, filling in hidden[t + 1] and q[t]. hidden[0] is all 0."""
    u, w, v, c = network
    # A loop of constant length is unrolled into scalar code. One of unknown length is vectorised.
    units = hidden.shape[1]
    for unit in range(UNITS):
        total = u[observation, unit]
        for source in range(units):
            total += w[unit, source] * hidden[t, source]
        hidden[t + 1, unit] = total
    for unit in range(units):
        hidden[t + 1, unit] = tanh(hidden[t + 1, unit])
    for action in range(OUTPUTS):
        total = c[action]
        for unit in range(UNITS):
            total += v[action, unit] * hidden[t + 1, unit]
        q[t, action] = total


@kernel_with(fastmath={"reassoc", "contract"})
def unroll(weights: Array, seen: Indices) -> tuple[Array, Array]:
    """Return the hidden states, from the zero one on, and Q after each observation."""
    hidden, q = np.zeros((len(seen) + 1, UNITS)), np.empty((len(seen), OUTPUTS))
    network = layers(weights)
    for t in range(len(seen)):
        advance(network, seen[t], hidden, q, t)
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
    _, w, v, _ = layers(weights)
    along_u, along_w, along_v, along_c = layers(gradient)
    # The loss's slope along this step's sums before tanh, and along h as later steps used it.
    along_sums, from_later = np.empty(UNITS), np.zeros(UNITS)
    for t in range(steps - 1, -1, -1):
        action = actions[t]
        following = future_value(best_value(frozen_q[t + 1]), ended and t == steps - 1)
        along_q = -td_error(td_target(rewards[t], GAMMA, following), q[t, action])
        along_c[action] += along_q
        for unit in range(UNITS):
            along_v[action, unit] += along_q * hidden[t + 1, unit]
            along_h = along_q * v[action, unit] + from_later[unit]
            along_sums[unit] = along_h * (1 - hidden[t + 1, unit] ** 2)
            along_u[seen[t], unit] += along_sums[unit]
        from_later[:] = 0
        for unit in range(UNITS):
            along_sum = along_sums[unit]
            for source in range(hidden.shape[1]):
                from_later[source] += along_sum * w[unit, source]
                along_w[unit, source] += along_sum * hidden[t, source]
