"""A row of cells with an exit at each end. The actions are left (0) and right (1)."""

from typing import NamedTuple

import numpy as np

from app.rl.bellman import lookahead
from app.rl.td import Array

__all__: list[str] = []


class Chain(NamedTuple):
    """Tables by cell and action, as `lookahead` takes them."""

    next_states: Array
    rewards: Array


def make_chain(states: int, left_reward: float, right_reward: float) -> Chain:
    """Return the chain in which only the two exits pay."""
    next_states = np.arange(float(states))[:, None] + [-1, 1]
    next_states[0, 0] = states
    rewards = np.zeros((states, 2))
    rewards[0, 0], rewards[-1, 1] = left_reward, right_reward
    return Chain(next_states, rewards)


def optimal_chain_q(chain: Chain, gamma: float) -> Array:
    """Return Q*. Neither exit pays less than 0, so the best plan walks straight to one."""
    discounts = gamma ** np.arange(len(chain.rewards))
    values = np.maximum(chain.rewards[0, 0] * discounts, chain.rewards[-1, 1] * discounts[::-1])
    return lookahead(chain.next_states, chain.rewards, values, gamma)
