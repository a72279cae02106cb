"""Options: actions that last several steps, and so are discounted by γ^k."""

import numpy as np

from app.rl.td import Array, td_target


def smdp_target(option_reward: float, gamma: float, steps: int, next_value: float) -> float:
    """Return G + γ^k·v(s') for an option that ran k steps and collected discounted reward G."""
    return td_target(option_reward, gamma**steps, next_value)


def value_on_arrival(continuing: float, best: float, stop_prob: float) -> float:
    """Return U = (1 − β)·Q(s', o) + β·max Q(s', ·): the option goes on, or the best one starts."""
    return (1 - stop_prob) * continuing + stop_prob * best


def progress_rewards(positions: Array, goal: float) -> Array:
    """Return |g − x_t| − |g − x_{t+1}| for each step: how much nearer the goal it came."""
    distances = np.abs(goal - positions)
    return distances[:-1] - distances[1:]


def discounted_duration(stop_prob: float, gamma: float) -> float:
    """Return E[1 + γ + … + γ^(k−1)] = 1/(1 − γ(1 − β)), if each step is the last with chance β."""
    return 1 / (1 - gamma * (1 - stop_prob))


def expected_discount(stop_prob: float, gamma: float) -> float:
    """Return E[γ^k] = βγ/(1 − γ(1 − β)) for the same option."""
    return stop_prob * gamma * discounted_duration(stop_prob, gamma)
