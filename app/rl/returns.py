"""Discounted returns. rewards[t] is paid for the action at step t, counted from 0."""

import numpy as np

from app.errors import UserError
from app.rl.td import Array, Value, td_target


def discounted(value: Value, gamma: float, steps: int) -> Value:
    """Return γ^k·x: what x is worth now if it comes k steps from now."""
    return gamma**steps * value


def discounted_return(rewards: Array, gamma: float) -> float:
    """Return G = r₀ + γ·r₁ + γ²·r₂ + …, which is 0 if there are no rewards."""
    return returns_to_go(rewards, gamma)[0] if len(rewards) else 0.0


def returns_to_go(rewards: Array, gamma: float) -> Array:
    """Return G_t = r_t + γ·G_(t+1) for every step of a finished episode."""
    returns = np.zeros(len(rewards))
    following = 0.0
    for step in range(len(rewards) - 1, -1, -1):
        following = td_target(rewards[step], gamma, following)
        returns[step] = following
    return returns


def endless_return(reward: float, gamma: float) -> float:
    """Return r/(1 − γ), the worth of the same reward at every step for ever."""
    if not 0 <= gamma < 1:
        raise UserError(f"An endless sum needs a discount from 0 to below 1, not {gamma:g}.")
    return reward / (1 - gamma)


def visit_returns(states: Array, rewards: Array, state: int, gamma: float) -> Array:
    """Return the return from each visit to a state, in order. states[t] is where step t began."""
    if state not in states:
        raise UserError(f"The episode never visits state {state}. Choose one that it does.")
    return returns_to_go(rewards, gamma)[states == state]


def n_step_target(rewards: Array, values: Array, n: int, gamma: float) -> float:
    """Return r₀ + … + γ^(n−1)·r_(n−1) + γ^n·V(s_n), for an episode that ends after its rewards.

    values[t] estimates the state at step t. If the episode is over by step n, none is used.
    """
    estimate = values[n] if n < len(rewards) else 0.0
    return discounted_return(rewards[:n], gamma) + discounted(estimate, gamma, n)
