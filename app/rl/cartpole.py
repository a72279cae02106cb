"""Gymnasium's CartPole-v1: push a cart left or right to keep its pole upright.

A state is (x, ẋ, θ, θ̇). Action 0 pushes left and 1 right. Every step pays 1, the last too.
"""

import math

import numpy as np

__all__: list[str] = []

State = tuple[float, float, float, float]

ACTIONS = 2
REWARD = 1.0
TRACK_LIMIT = 2.4
ANGLE_LIMIT = math.radians(12)

GRAVITY = 9.8
FORCE = 10.0
POLE_MASS = 0.1
TOTAL_MASS = 1.1
HALF_LENGTH = 0.5
TIME_STEP = 0.02
START_SPREAD = 0.05


def cartpole_start(rng: np.random.Generator) -> State:
    """Return a state with each of its numbers uniform in ±0.05."""
    low, high = -START_SPREAD, START_SPREAD
    return (
        rng.uniform(low, high),
        rng.uniform(low, high),
        rng.uniform(low, high),
        rng.uniform(low, high),
    )


def cartpole_step(state: State, action: int) -> State:
    """Return the state one Euler step later. Positions move by the old velocities."""
    x, speed, angle, spin = state
    sin, cos = math.sin(angle), math.cos(angle)
    force = FORCE if action == 1 else -FORCE
    push = (force + POLE_MASS * HALF_LENGTH * spin**2 * sin) / TOTAL_MASS
    inertia = HALF_LENGTH * (4 / 3 - POLE_MASS * cos**2 / TOTAL_MASS)
    angular_acceleration = (GRAVITY * sin - push * cos) / inertia
    acceleration = push - POLE_MASS * HALF_LENGTH * angular_acceleration * cos / TOTAL_MASS
    return (
        x + TIME_STEP * speed,
        speed + TIME_STEP * acceleration,
        angle + TIME_STEP * spin,
        spin + TIME_STEP * angular_acceleration,
    )


def cartpole_ended(state: State) -> bool:
    """Return whether the cart has left the track or the pole leans more than 12°."""
    return abs(state[0]) > TRACK_LIMIT or abs(state[2]) > ANGLE_LIMIT
