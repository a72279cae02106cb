"""SMDP Q-learning in the four rooms, compiled: a manager chooses, and a worker walks."""

from typing import NamedTuple

import numpy as np

from app.labs.compiled import jitable, kernel
from app.rl.four_rooms import MOVES, NEIGHBOURS, Option
from app.rl.options import smdp_target
from app.rl.returns import discounted
from app.rl.td import Array, Flags, Indices, td_error, td_update
from app.rl.values import best_value

MOVE_COUNT = len(MOVES)
# The columns of a recorded step: the state it reached, its choice, and that decision's number.
STATE, CHOICE, DECISION = range(3)


class Menu(NamedTuple):
    """The choices open in state s are offered[s, :counts[s]], and Q is laid out the same way."""

    offered: Indices
    counts: Indices
    policy: Indices
    continues: Flags


class Task(NamedTuple):
    start: int
    goal: int
    slip: float
    gamma: float
    alpha: float
    epsilon: float
    max_steps: int


def tabulate(options: list[Option]) -> Menu:
    available = np.array([option.initiation for option in options]).T
    return Menu(
        offered=np.ascontiguousarray(np.argsort(~available, axis=1, kind="stable")),
        counts=available.sum(axis=1),
        policy=np.array([option.policy for option in options]),
        continues=np.array([option.continues for option in options]),
    )


@jitable
def choose(draw: float, values: Array, epsilon: float) -> int:
    """Choose ε-greedily, with ties at random, from one uniform draw."""
    if draw < epsilon:
        return int(draw / epsilon * len(values))
    best, ties = best_value(values), 0
    for slot in range(len(values)):
        ties += values[slot] == best
    passed_over = int((draw - epsilon) / (1 - epsilon) * ties)
    for slot in range(len(values) - 1):
        passed_over -= values[slot] == best
        if passed_over < 0:
            return slot
    return len(values) - 1


@jitable
def slipped(draw: float, move: int, slip: float) -> int:
    """Return the move, or with chance `slip` one of the other three."""
    turns = 1 + int(draw / slip * (MOVE_COUNT - 1)) if draw < slip else 0
    return (move + turns) % MOVE_COUNT


@kernel
def learn(
    rng: np.random.Generator, menu: Menu, task: Task, counted: Array, record: Indices
) -> Array:
    """Return Q. Each row of `counted` gets an episode's steps and decisions.

    `record` is left with as much of the last episode as it has room for.
    """
    offered, counts, policy, continues = menu
    q = np.zeros(offered.shape)
    for episode in range(len(counted)):
        recorded = len(record) if episode == len(counted) - 1 else 0
        state, steps, decisions = task.start, 0, 0
        while state != task.goal and steps < task.max_steps:
            origin, began = state, steps
            slot = choose(rng.random(), q[origin, : counts[origin]], task.epsilon)
            choice = offered[origin, slot]
            while True:
                state = NEIGHBOURS[state, slipped(rng.random(), policy[choice, state], task.slip)]
                if steps < recorded:
                    row = record[steps]
                    row[STATE], row[CHOICE], row[DECISION] = state, choice, decisions
                steps += 1
                if state == task.goal or not continues[choice, state]:
                    break
            lasted = steps - began
            if state == task.goal:
                target = discounted(1.0, task.gamma, lasted - 1)
            else:
                target = smdp_target(0.0, task.gamma, lasted, best_value(q[state, : counts[state]]))
            error = td_error(target, q[origin, slot])
            q[origin, slot] = td_update(q[origin, slot], error, task.alpha)
            decisions += 1
        counted[episode, 0], counted[episode, 1] = steps, decisions
    return q
