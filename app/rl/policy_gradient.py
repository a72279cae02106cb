"""Policy gradient: scores ∇ln π, the step along them, and two tasks small enough to solve."""

import numpy as np

from app.rl.td import Array, Value


def sigmoid(theta: Value) -> Value:
    """Return 1/(1 + e^−θ), written with tanh so that it cannot overflow."""
    return 0.5 * (1 + np.tanh(theta / 2))


def sigmoid_score(action: Value, prob: float) -> Value:
    """Return ∂ln π(a)/∂θ = a − p, where action 1 has chance p = sigmoid(θ), and action 0 1 − p."""
    return action - prob


def softmax_score(probs: Array, action: int) -> Array:
    """Return ∇ln π(a) = e_a − π, the gradient with respect to a softmax's preferences."""
    return (np.arange(len(probs)) == action) - probs


def gaussian_mean_score(action: Value, mean: Value, sigma: float) -> Value:
    """Return ∂ln π/∂μ = (a − μ)/σ². For μ = w·x, multiply by x to get the score of w."""
    return (action - mean) / sigma**2


def gaussian_log_sigma_score(action: Value, mean: Value, sigma: float) -> Value:
    """Return ∂ln π/∂ln σ = (a − μ)²/σ² − 1."""
    return ((action - mean) / sigma) ** 2 - 1


def time_weighted(returns: Array, gamma: float) -> Array:
    """Return γ^t·G_t for each step t: what multiplies its score in the discounted gradient."""
    return gamma ** np.arange(len(returns)) * returns


def policy_step(theta: Value, alpha: float, weight: float, score: Value) -> Value:
    """Return θ + α·weight·∇ln π. The weight is a return, an advantage or a TD error."""
    return theta + alpha * weight * score


def one_step_gradient(prob: float, rewards: Array) -> float:
    """Return dJ/dθ = p(1 − p)(r₁ − r₀) for one choice between two actions under a sigmoid."""
    return prob * (1 - prob) * (rewards[1] - rewards[0])


def least_variance_baseline(prob: float, rewards: Array) -> float:
    """Return b* = p·r₀ + (1 − p)·r₁ for that choice. The rarer action's reward weighs more."""
    return prob * rewards[0] + (1 - prob) * rewards[1]


def one_step_variance(prob: float, rewards: Array, baseline: float) -> float:
    """Return p(1 − p)(b* − b)², the variance of that choice's estimate (r − b)·∂ln π/∂θ."""
    return prob * (1 - prob) * (least_variance_baseline(prob, rewards) - baseline) ** 2


def two_step_gradient(prob: float, first_q: Array, second_q: Array, gamma: float) -> float:
    """Return dJ/dθ when two stop-or-go choices share p = sigmoid(θ), and go leads to the second.

    Each Q is [stop, go]. The second choice is reached with chance p, and counts γ times as much.
    """
    return one_step_gradient(prob, first_q) + gamma * prob * one_step_gradient(prob, second_q)
