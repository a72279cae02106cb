"""The three gradient estimates on the short corridor, compiled."""

import math

import numpy as np
from numpy.typing import NDArray

from app.labs.compiled import jitable, kernel
from app.rl.policy_gradient import policy_step, sigmoid, sigmoid_score
from app.rl.short_corridor import GOAL, NEXT_CELL, STEP_REWARD
from app.rl.td import Array, Indices, td_error, td_target, td_update

# Room for one episode. Nothing is cut: even at the clip, where episodes average 226 steps, the
# chance of needing more is below 1e-100.
ROOM = 2**16
THETA_LIMIT = 4.0
# Which of the critic's weights each cell uses. The goal's stays 0.
WEIGHT_OF = {"state": np.array([0, 1, 2, GOAL]), "blind": np.array([0, 0, 0, GOAL])}

Steps = NDArray[np.uint8]


@jitable
def clipped(theta: float) -> float:
    return min(max(theta, -THETA_LIMIT), THETA_LIMIT)


@jitable
def walk(rng: np.random.Generator, p: float, cells: Steps, actions: Steps) -> int:
    """Record one episode, and return its length."""
    cell = 0
    for t in range(ROOM):
        cells[t] = cell
        if cell == GOAL:
            return t
        actions[t] = rng.random() < p
        cell = NEXT_CELL[cells[t], actions[t]]
    raise OverflowError("The episode outgrew its record.")


@kernel
def reinforce(
    rng: np.random.Generator,
    p0: float,
    alpha: float,
    alpha_critic: float,
    weight_of: Indices,
    history: Array,
) -> int:
    """Fill `history` with p before each episode and after the last; return the steps taken.

    With `alpha_critic` 0 the baseline stays 0, which is plain REINFORCE.
    """
    cells, actions = np.empty(ROOM, np.uint8), np.empty(ROOM, np.uint8)
    theta, weights, steps = math.log(p0 / (1 - p0)), np.zeros(GOAL + 1), 0
    history[0] = p = p0
    for episode in range(1, len(history)):
        length = walk(rng, p, cells, actions)
        for t in range(length):
            advantage = STEP_REWARD * (length - t) - weights[weight_of[cells[t]]]
            theta = policy_step(theta, alpha, advantage, sigmoid_score(actions[t], p))
        for t in range(length if alpha_critic else 0):
            w = weight_of[cells[t]]
            error = td_error(STEP_REWARD * (length - t), weights[w])
            weights[w] = td_update(weights[w], error, alpha_critic)
        theta = clipped(theta)
        history[episode] = p = sigmoid(theta)
        steps += length
    return steps


@kernel
def actor_critic(
    rng: np.random.Generator,
    p0: float,
    alpha: float,
    alpha_critic: float,
    weight_of: Indices,
    history: Array,
) -> int:
    """As `reinforce`, but one TD error moves both the critic and the policy at every step."""
    theta, weights, steps = math.log(p0 / (1 - p0)), np.zeros(GOAL + 1), 0
    history[0] = p = p0
    for episode in range(1, len(history)):
        cell = 0
        while cell != GOAL:
            action = int(rng.random() < p)
            following = NEXT_CELL[cell, action]
            w = weight_of[cell]
            error = td_error(td_target(STEP_REWARD, 1.0, weights[weight_of[following]]), weights[w])
            weights[w] = td_update(weights[w], error, alpha_critic)
            moved = clipped(policy_step(theta, alpha, error, sigmoid_score(action, p)))
            # The sigmoid is most of a step's cost, and the longest episodes sit still at the clip.
            if moved != theta:
                theta, p = moved, sigmoid(moved)
            cell = following
            steps += 1
        history[episode] = p
    return steps


@kernel
def estimate_gradients(rng: np.random.Generator, p: float, values: Array, estimates: Array) -> int:
    """Fill each row with one episode's ΣGψ, Σ(G − v)ψ and Σδψ; return the steps taken."""
    cells, actions = np.empty(ROOM, np.uint8), np.empty(ROOM, np.uint8)
    steps = 0
    for episode in range(len(estimates)):
        length = walk(rng, p, cells, actions)
        plain = baselined = bootstrapped = 0.0
        for t in range(length):
            score = sigmoid_score(actions[t], p)
            to_go, value = STEP_REWARD * (length - t), values[cells[t]]
            target = td_target(STEP_REWARD, 1.0, values[cells[t + 1]])
            plain += to_go * score
            baselined += (to_go - value) * score
            bootstrapped += td_error(target, value) * score
        row = estimates[episode]
        row[0], row[1], row[2] = plain, baselined, bootstrapped
        steps += length
    return steps
