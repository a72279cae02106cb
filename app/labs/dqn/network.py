"""The Q-network: state → ReLU layer → ReLU layer → outputs → Q, and its gradient.

All the parameters are rows of one float32 table, so Adam and the target copy see a single array.
Rows are padded with zeros to a multiple of 64; a padding unit never fires, so it never learns.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.labs.compiled import jitable, kernel
from app.labs.dqn.lanes import (
    WIDTH,
    add_scaled,
    dot,
    load,
    lowest_bit,
    positive_bits,
    store,
    where_positive,
    zeros,
)
from app.rl.advanced_q import dueling_gradient
from app.rl.cartpole import ACTIONS
from app.rl.td import Indices

Floats = NDArray[np.float32]

INPUTS = 4
MOST_OUTPUTS = ACTIONS + 1

# Where each kind of parameter starts. The hidden layers have a row for each of their inputs,
# and the last layer a row for each output.
FIRST = 0
FIRST_BIAS = FIRST + INPUTS
SECOND_BIAS = FIRST_BIAS + 1
LAST_BIAS = SECOND_BIAS + 1
LAST = LAST_BIAS + 1
SECOND = LAST + MOST_OUTPUTS


class Pass(NamedTuple):
    """What a batch leaves behind on its way through, one row a state."""

    first: Floats
    second: Floats
    q: Floats
    first_slope: Floats
    """∂loss/∂(the first layer's sums)."""


@kernel
def new_table(rows: int, width: int) -> Floats:
    """Return zeros. numba aligns its arrays for vector loads, which numpy does not promise."""
    return np.zeros((rows, width), np.float32)


def new_head(dueling: bool) -> Floats:
    """Return the matrix from outputs to Q. Dueling's outputs are each A, then V."""
    if not dueling:
        return np.eye(ACTIONS, dtype=np.float32)
    # Q = V + A − mean A is linear, so it is the product of its gradient and the outputs.
    rows = [[*dueling_gradient(action, ACTIONS), 1] for action in range(ACTIONS)]
    return np.array(rows, np.float32)


def new_weights(rng: np.random.Generator, hidden: int, outputs: int) -> Floats:
    """Return weights and biases that are uniform in ±1/√(their layer's inputs)."""
    weights = new_table(SECOND + hidden, -(-hidden // WIDTH) * WIDTH)
    for inputs, part in (
        (INPUTS, weights[FIRST : FIRST_BIAS + 1, :hidden]),
        (hidden, weights[SECOND:, :hidden]),
        (hidden, weights[SECOND_BIAS, :hidden]),
        (hidden, weights[LAST : LAST + outputs, :hidden]),
        (hidden, weights[LAST_BIAS, :outputs]),
    ):
        part[:] = rng.uniform(-1, 1, part.shape) / np.sqrt(inputs)
    return weights


def new_pass(weights: Floats, rows: int) -> Pass:
    first, second, slope = (new_table(rows, weights.shape[1]) for _ in range(3))
    return Pass(first, second, new_table(rows, ACTIONS), slope)


@kernel
def forward(weights: Floats, head: Floats, states: Floats, count: int, seen: Pass) -> None:
    """Put Q(s,·) for the first `count` states in `seen.q`."""
    width = weights.shape[1]
    for block in range(0, width, WIDTH):
        for row in range(count):
            sums = load(weights, FIRST_BIAS, block)
            for i in range(INPUTS):
                sums = add_scaled(sums, states[row, i], load(weights, FIRST + i, block))
            store(seen.first, row, block, where_positive(sums, sums))

    for block in range(0, width, WIDTH):
        for row in range(count):
            sums = load(weights, SECOND_BIAS, block)
            for source in range(0, width, WIDTH):
                firing = positive_bits(load(seen.first, row, source))
                while firing:
                    unit = source + lowest_bit(firing)
                    firing &= firing - 1
                    outgoing = load(weights, SECOND + unit, block)
                    sums = add_scaled(sums, seen.first[row, unit], outgoing)
            store(seen.second, row, block, where_positive(sums, sums))

    for row in range(count):
        for action in range(ACTIONS):
            seen.q[row, action] = 0
        for output in range(head.shape[1]):
            value = weights[LAST_BIAS, output]
            for block in range(0, width, WIDTH):
                value += dot(load(seen.second, row, block), load(weights, LAST + output, block))
            for action in range(ACTIONS):
                seen.q[row, action] += head[action, output] * value


@kernel
def backward(
    weights: Floats,
    head: Floats,
    states: Floats,
    actions: Indices,
    slopes: Floats,
    count: int,
    seen: Pass,
    gradient: Floats,
) -> None:
    """After `forward`, set `gradient` to Σ slope·∇Q(s,a) over the same states."""
    width = weights.shape[1]
    _clear(gradient, len(gradient))
    _clear(seen.first_slope, count)
    for row in range(count):
        for output in range(head.shape[1]):
            gradient[LAST_BIAS, output] += slopes[row] * head[actions[row], output]
        for block in range(0, width, WIDTH):
            second = load(seen.second, row, block)
            second_slope = zeros()
            for output in range(head.shape[1]):
                slope = slopes[row] * head[actions[row], output]
                _add_to(gradient, LAST + output, block, slope, second)
                second_slope = add_scaled(second_slope, slope, load(weights, LAST + output, block))
            second_slope = where_positive(second, second_slope)
            _add_to(gradient, SECOND_BIAS, block, 1, second_slope)

            # A silent unit neither gives its weights a gradient nor passes one back.
            for source in range(0, width, WIDTH):
                firing = positive_bits(load(seen.first, row, source))
                while firing:
                    unit = source + lowest_bit(firing)
                    firing &= firing - 1
                    _add_to(gradient, SECOND + unit, block, seen.first[row, unit], second_slope)
                    outgoing = load(weights, SECOND + unit, block)
                    seen.first_slope[row, unit] += dot(outgoing, second_slope)

    for block in range(0, width, WIDTH):
        for i in range(INPUTS + 1):
            total = zeros()
            for row in range(count):
                # The bias is the weight of one more input, which is always 1.
                value = states[row, i] if i < INPUTS else np.float32(1)
                total = add_scaled(total, value, load(seen.first_slope, row, block))
            store(gradient, FIRST + i, block, total)


@jitable
def _add_to(table: Floats, row: int, block: int, scale: float, lanes: object) -> None:
    store(table, row, block, add_scaled(load(table, row, block), scale, lanes))


@jitable
def _clear(table: Floats, rows: int) -> None:
    for row in range(rows):
        for block in range(0, table.shape[1], WIDTH):
            store(table, row, block, zeros())
