"""Beliefs over hidden states: predict, weigh, rescale. Then what a belief is worth."""

import math

import numpy as np

from app.errors import UserError
from app.rl.td import Array


def predict_belief(belief: Array, transition: Array) -> Array:
    """Return p(s') = Σ_s b(s)·T[s][s']: the belief after acting and before observing."""
    predicted = np.zeros(transition.shape[1])
    for state in range(len(belief)):
        predicted += belief[state] * transition[state]
    return predicted


def observation_likelihood(observation_model: Array, observed: int) -> Array:
    """Return O(o|s') for every s': column o of a table with one row to a state."""
    return observation_model[:, observed]


def observation_chance(belief: Array, likelihood: Array) -> float:
    """Return P(o) = Σ_s p(s)·O(o|s)."""
    return (belief * likelihood).sum()


def update_belief(belief: Array, likelihood: Array) -> Array:
    """Return b'(s) = p(s)·O(o|s)/P(o), by Bayes' rule. The observation must be possible."""
    return belief * likelihood / observation_chance(belief, likelihood)


def plan_worth(alphas: Array, belief: Array) -> Array:
    """Return Σ_s b(s)·α(s) for each alpha-vector. The largest is the value of the belief."""
    return (alphas * belief).sum(axis=1)


def crossover_belief(first: Array, second: Array) -> float:
    """Return the b(0) at which two alpha-vectors over two states are worth the same."""
    gap = first - second
    return gap[1] / (gap[1] - gap[0])


def tiger_likelihood(accuracy: float, lefts: int, rights: int) -> Array:
    """Return the chance of one sequence of reports if the tiger is [left, right]."""
    error = 1 - accuracy
    return np.array([accuracy**lefts * error**rights, error**lefts * accuracy**rights])


def lead_confidence(accuracy: float, lead: int) -> float:
    """Return p^n/(p^n + (1 − p)^n): the belief in a side that leads by n, from an even prior."""
    return 1 / (1 + ((1 - accuracy) / accuracy) ** lead)


def lead_needed(accuracy: float, threshold: float) -> int:
    """Return the least lead n ≥ 0 whose confidence is strictly above the threshold."""
    if threshold < 0.5:
        return 0
    if accuracy <= 0.5 or threshold >= 1:
        raise UserError("No lead is enough. The accuracy must be above 0.5, the threshold below 1.")
    if accuracy == 1:
        return 1
    # Each agreeing report adds the same amount to the log-odds.
    reports = math.log(threshold / (1 - threshold)) / math.log(accuracy / (1 - accuracy))
    # Rounding keeps floating-point dust from turning an exact tie into "above".
    return math.floor(round(reports, 9)) + 1


def expected_listens(accuracy: float, lead: int) -> float:
    """Return n(2b − 1)/(2p − 1): the mean number of listens until either side leads by n."""
    if accuracy == 0.5:
        return lead**2
    return lead * (2 * lead_confidence(accuracy, lead) - 1) / (2 * accuracy - 1)
