"""Tabular Q-learning in the T-maze, on a stack of the last k observations."""

import numpy as np

from app.labs.compiled import jitable, kernel
from app.rl.td import Array, Indices, future_value, td_error, td_target, td_update
from app.rl.tmaze import (
    ACTIONS,
    GAMMA,
    OBSERVATIONS,
    maze_observation,
    maze_step,
    maze_time_limit,
)
from app.rl.values import best_value, greedy_action

EPSILON = 0.2
ALPHA = 0.1
ACTION_COUNT = len(ACTIONS)


@jitable
def explore(rng: np.random.Generator, values: Array) -> int:
    """Choose ε-greedily, from one uniform draw. Ties go to the first."""
    draw = rng.random()
    return int(draw / EPSILON * len(values)) if draw < EPSILON else greedy_action(values)


@jitable
def slide(row: int, seen: Indices, t: int, k: int) -> int:
    """Return the table's row for the window that ends with seen[t], from the row before.

    Nobody walks backwards, so a window is known by how often it holds each observation. Those
    counts are the row's digits in base k + 1.
    """
    row += (k + 1) ** seen[t]
    return row - (k + 1) ** seen[t - k] if t >= k else row


@kernel
def learn(rng: np.random.Generator, q: Array, k: int, length: int, episodes: int) -> int:
    """Train the table for some more episodes, and return the steps taken."""
    seen = np.empty(maze_time_limit(length) + 1, np.int64)
    steps = 0
    for _ in range(episodes):
        cell, cue = 0, int(rng.random() < 0.5)
        seen[0] = maze_observation(cell, cue, length)
        row = slide(0, seen, 0, k)
        for t in range(1, len(seen)):
            action = explore(rng, q[row])
            cell, reward, ended = maze_step(cell, action, cue, length)
            seen[t] = maze_observation(cell, cue, length)
            following = slide(row, seen, t, k)
            target = td_target(reward, GAMMA, future_value(best_value(q[following]), ended))
            q[row, action] = td_update(q[row, action], td_error(target, q[row, action]), ALPHA)
            row = following
            steps += 1
            if ended:
                break
    return steps


class Stacker:
    def __init__(self, rng: np.random.Generator, length: int, k: int) -> None:
        self._rng, self._length, self._k = rng, length, k
        self._q = np.zeros(((k + 1) ** len(OBSERVATIONS), ACTION_COUNT))

    def train(self, episodes: int) -> int:
        return learn(self._rng, self._q, self._k, self._length, episodes)

    def action_values(self, seen: Indices) -> Array:
        return self._q[((self._k + 1) ** seen[-self._k :]).sum()]
