"""Bellman backups on small models, and how fast repeating them converges."""

import math
from decimal import Decimal, localcontext

import numpy as np

from app.errors import UserError
from app.rl.td import Array, td_target
from app.rl.values import best_value


def lookahead(next_states: Array, rewards: Array, values: Array, gamma: float) -> Array:
    """Return r(s,a) + γ·V(s') for each state and action of a world without chance.

    Action a in state s leads to next_states[s][a]. The number after the last state is terminal.
    """
    with_terminal = np.append(values, 0.0)
    return td_target(rewards, gamma, with_terminal[next_states.astype(int)])


def sweep_in_place(next_states: Array, rewards: Array, values: Array, gamma: float) -> Array:
    """Return V after one sweep of value iteration in which later states read the new values."""
    swept = values.astype(float)
    for state in range(len(swept)):
        swept[state] = best_value(lookahead(next_states[state], rewards[state], swept, gamma))
    return swept


def policy_backup(transitions: Array, rewards: Array, values: Array, gamma: float) -> Array:
    """Return r + γ·P·V. What a row of P lacks of 1 is the chance that the episode ends."""
    return td_target(rewards, gamma, transitions @ values)


def policy_values(transitions: Array, rewards: Array, gamma: float) -> Array:
    """Return the V that solves V = r + γ·P·V: the values of a fixed policy."""
    if gamma * np.abs(np.linalg.eigvals(transitions)).max() > 1 - 1e-12:
        raise UserError("This episode may never end, so its values need a discount below 1.")
    return np.linalg.solve(np.eye(len(rewards)) - gamma * transitions, rewards).astype(float)


def largest_gap(first: Array, second: Array) -> float:
    """Return ‖first − second‖, the largest absolute difference between matching entries."""
    return np.abs(first - second).max()


def sweeps_needed(error: float, gamma: float, tolerance: float, strict: bool = True) -> int:
    """Return the least k ≥ 0 with γ^k·error < tolerance, or ≤ if not strict."""
    # In decimal, so that 100 × 0.1² is exactly 1 and a bound that is just met is seen to be.
    start, rate, limit = (Decimal(f"{number:.14g}") for number in (error, gamma, tolerance))
    if not (0 <= rate < 1 and limit > 0):
        raise UserError("Counting sweeps needs a discount below 1 and a tolerance above 0.")

    def is_enough(bound: Decimal) -> bool:
        return bound < limit if strict else bound <= limit

    if is_enough(start):
        return 0
    if rate == 0:
        return 1
    with localcontext(prec=80):
        sweeps = max(1, math.floor((limit / start).ln() / rate.ln()))
        while not is_enough(start * rate**sweeps):
            sweeps += 1
    return sweeps
