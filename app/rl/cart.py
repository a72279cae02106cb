"""A cart pushed along a windy line, and the optimal controller that brings it to rest at 0."""

from dataclasses import dataclass

import numpy as np

from app.rl.control import solve_lqr
from app.rl.td import Array

__all__: list[str] = []  # A world for the labs: nothing here is for exercise formulas.

TICK = 0.1
START = (1.0, 0.0)


def cart_step(x: float, v: float, push: float, gust: float) -> tuple[float, float]:
    """Return the next position and velocity: x + 0.1v + 0.005u and v + 0.1u + gust."""
    return x + TICK * v + TICK**2 / 2 * push, v + TICK * push + gust


# The step is linear, s' = DRIFT·s + THRUST·u + GUST·gust, so its matrices can be read off it.
DRIFT = np.array([cart_step(1, 0, 0, 0), cart_step(0, 1, 0, 0)]).T
THRUST = np.array(cart_step(0, 0, 1, 0))
GUST = np.array(cart_step(0, 0, 0, 1))


@dataclass(frozen=True)
class CartCost:
    """The cost of a step: q_pos·x² + q_vel·v² + effort·u²."""

    q_pos: float
    q_vel: float
    effort: float

    def of(self, x: Array, v: Array, push: Array) -> Array:
        return self.q_pos * x**2 + self.q_vel * v**2 + self.effort * push**2

    def optimal_gain(self) -> Array:
        """Return the K of u = −K·s that is best over an endless horizon."""
        state_cost = np.diag([self.q_pos, self.q_vel])
        _, gain = solve_lqr(DRIFT, THRUST[:, None], state_cost, np.array([[self.effort]]))
        return gain[0]

    def expected(self, gain: Array, wind: float, horizon: int) -> Array:
        """Return the expected cost of each step under u = −K·s, by following E[s·sᵀ]."""
        weights = np.diag([self.q_pos, self.q_vel]) + self.effort * np.outer(gain, gain)
        closed = DRIFT - np.outer(THRUST, gain)
        moment = np.outer(START, START)
        costs = np.empty(horizon)
        for t in range(horizon):
            costs[t] = (weights * moment).sum()
            moment = closed @ moment @ closed.T + wind**2 * np.outer(GUST, GUST)
        return costs
