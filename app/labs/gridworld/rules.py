"""Each algorithm's update, put together from the rules that mark the exercises."""

from collections.abc import Callable
from typing import NamedTuple

from app.labs.compiled import jitable
from app.rl.gridworld import Row
from app.rl.td import future_value, td_error, td_target, td_update
from app.rl.values import best_value, double_q_value, expected_sarsa_value


class Step(NamedTuple):
    """All that a rule may look at."""

    old: float
    reward: float
    gamma: float
    alpha: float
    epsilon: float
    terminal: float
    timed_out: bool
    row: Row
    next_row: Row
    other_next_row: Row
    taken_next: float


class Update(NamedTuple):
    next_value: float
    target: float
    error: float
    new: float


Rule = Callable[[Step], Update]


class DivergedError(Exception):
    """A rule gave a value too large to go on with, or none."""


@jitable
def bootstrap(step: Step, next_value: float) -> Update:
    future = future_value(next_value, step.terminal)
    target = td_target(step.reward, step.gamma, future)
    error = td_error(target, step.old)
    return Update(future, target, error, td_update(step.old, error, step.alpha))


@jitable
def q_learning(step: Step) -> Update:
    return bootstrap(step, best_value(step.next_row))


@jitable
def sarsa(step: Step) -> Update:
    return bootstrap(step, step.taken_next)


@jitable
def expected_sarsa(step: Step) -> Update:
    return bootstrap(step, expected_sarsa_value(step.next_row, step.epsilon))


@jitable
def double_q(step: Step) -> Update:
    return bootstrap(step, double_q_value(step.next_row, step.other_next_row))


@jitable
def monte_carlo(step: Step) -> Update:
    """Here the loop works backwards, and what follows a step is the return that really did."""
    return bootstrap(step, step.taken_next)
