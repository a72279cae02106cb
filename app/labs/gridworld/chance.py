"""An agent's own random stream, and the choices that it makes with it, free of branches."""

from typing import Any

import numpy as np

from app.labs.compiled import jitable
from app.rl.gridworld import Row
from app.rl.values import best_value

# A record of `loop.AGENT`, or a dict with the same keys.
Agent = Any

# Knuth's MMIX generator, less its weak low bits. Its state is one word, so every run can have its
# own, seeded from numpy's, and a draw needs no call.
_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)
_LOW_BITS = np.uint64(16)
DRAWS = 2**48

# For each set of actions as a bit mask, twelve slots that its one to four members share equally.
_FAIR_PICK = np.array(
    [np.resize([a for a in range(4) if mask >> a & 1] or [0], 12) for mask in range(16)], np.uint8
).ravel()


@jitable
def next_draw(agent: Agent) -> int:
    """Return a whole number uniform below DRAWS."""
    agent["random"] = agent["random"] * _MULTIPLIER + _INCREMENT
    return int(agent["random"] >> _LOW_BITS)


@jitable
def tied_for_best(row: Row) -> int:
    """Return the best actions as a bit mask."""
    best = best_value(row)
    return (row[0] == best) | (row[1] == best) << 1 | (row[2] == best) << 2 | (row[3] == best) << 3


@jitable
def pick_among(candidates: int, draw: int) -> int:
    return int(_FAIR_PICK[12 * candidates + (12 * (draw & 0xFFFFFF) >> 24)])


@jitable
def epsilon_greedy(row: Row, agent: Agent) -> int:
    """With probability ε pick among all actions, and otherwise among those tied for best."""
    # One draw serves twice: its size says whether to explore, and its last bits which slot.
    draw, tied = next_draw(agent), tied_for_best(row)
    return pick_among(15 if draw < agent["explore_below"] else tied, draw)
