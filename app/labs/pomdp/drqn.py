"""Deep recurrent Q-learning in the T-maze: whole episodes are stored, and replayed from h = 0."""

from typing import NamedTuple

import numpy as np

from app.labs.compiled import jitable, kernel_with
from app.labs.pomdp.recurrent import (
    OUTPUTS,
    SIZE,
    UNITS,
    add_gradient,
    advance,
    layers,
    unroll,
)
from app.labs.pomdp.stacking import explore
from app.rl.adam import adam_step
from app.rl.td import Array, Flags, Indices
from app.rl.tmaze import maze_observation, maze_step, maze_time_limit

CAPACITY = 500
BATCH = 8
RATE = 0.003
COPY_EVERY = 20
INITIAL_SPREAD = 0.25


class Replay(NamedTuple):
    """The latest episodes, one to a row."""

    seen: Indices
    actions: Indices
    rewards: Array
    steps: Indices
    ended: Flags


@jitable
def play(rng: np.random.Generator, weights: Array, length: int, replay: Replay, row: int) -> None:
    network, limit = layers(weights), maze_time_limit(length)
    hidden, q = np.zeros((limit + 1, UNITS)), np.empty((limit, OUTPUTS))
    cell, cue = 0, int(rng.random() < 0.5)
    replay.seen[row, 0] = maze_observation(cell, cue, length)
    for t in range(limit):
        advance(network, replay.seen[row, t], hidden, q, t)
        action = explore(rng, q[t])
        cell, reward, ended = maze_step(cell, action, cue, length)
        replay.seen[row, t + 1] = maze_observation(cell, cue, length)
        replay.actions[row, t], replay.rewards[row, t] = action, reward
        replay.steps[row], replay.ended[row] = t + 1, ended
        if ended:
            break


@kernel_with(fastmath={"reassoc", "contract"})
def learn(
    rng: np.random.Generator,
    weights: Array,
    frozen: Array,
    moments: Array,
    replay: Replay,
    length: int,
    done: int,
    episodes: int,
) -> int:
    """Train for some episodes more than those `done`, and return the steps taken."""
    taken = 0
    for episode in range(done, done + episodes):
        play(rng, weights, length, replay, episode % CAPACITY)
        taken += replay.steps[episode % CAPACITY]
        gradient = np.zeros(SIZE)
        for _ in range(BATCH):
            row = int(rng.random() * min(episode + 1, CAPACITY))
            steps = replay.steps[row]
            seen, actions = replay.seen[row, : steps + 1], replay.actions[row, :steps]
            rewards, ended = replay.rewards[row], replay.ended[row]
            add_gradient(weights, frozen, seen, actions, rewards, ended, gradient)
        adam_step(weights, gradient / BATCH, moments, episode + 1, RATE)
        if (episode + 1) % COPY_EVERY == 0:
            for index in range(SIZE):
                frozen[index] = weights[index]
    return taken


class RecurrentLearner:
    def __init__(self, rng: np.random.Generator, length: int) -> None:
        self._rng, self._length, self._done = rng, length, 0
        self.weights = rng.normal(0, INITIAL_SPREAD, SIZE)
        self._frozen = self.weights.copy()
        self._moments = np.zeros((2, SIZE))
        limit = maze_time_limit(length)
        self._replay = Replay(
            seen=np.zeros((CAPACITY, limit + 1), np.int64),
            actions=np.zeros((CAPACITY, limit), np.int64),
            rewards=np.zeros((CAPACITY, limit)),
            steps=np.zeros(CAPACITY, np.int64),
            ended=np.zeros(CAPACITY, bool),
        )

    def train(self, episodes: int) -> int:
        network = self.weights, self._frozen, self._moments
        steps = learn(self._rng, *network, self._replay, self._length, self._done, episodes)
        self._done += episodes
        return steps

    def action_values(self, seen: Indices) -> Array:
        return unroll(self.weights, seen)[1][-1]

    def hidden_states(self, seen: Indices) -> Array:
        return unroll(self.weights, seen)[0][1:]
