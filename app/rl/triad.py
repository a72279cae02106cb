"""Why deep Q-learning is unstable, and the arithmetic of its remedies."""

import numpy as np

from app.rl.td import Array


def expected_td_matrix(features: Array, next_features: Array, shares: Array, gamma: float) -> Array:
    """Return the D in E[Δw] = α·D·w for linear semi-gradient TD when every reward is 0.

    D = Σ d(s)·x(s)·(γ·x(s') − x(s))ᵀ, with a row of features for each state, and zeros for a
    terminal s'. `shares` is d, how often each state is trained.
    """
    return (features.T * shares) @ (gamma * next_features - features)


def two_state_drift(next_feature: float, share: float, gamma: float) -> float:
    """Return p·(γc − 1) − (1 − p)·c², the D of w → c·w → end with a share p of updates on w."""
    return share * (gamma * next_feature - 1) - (1 - share) * next_feature**2


def two_state_factor(next_feature: float, gamma: float, alpha: float) -> float:
    """Return 1 + α·(γc − 1), which multiplies w each time the move w → c·w is trained."""
    return 1 + alpha * two_state_drift(next_feature, 1, gamma)


def two_state_critical_share(next_feature: float, gamma: float) -> float:
    """Return c² / (c² + γc − 1), the share of updates on w at which the drift is 0."""
    return next_feature**2 / (next_feature**2 + gamma * next_feature - 1)


def replay_chance(stored: int, batch_size: int) -> float:
    """Return 1 − (1 − 1/n)^B, the chance that B draws with replacement include a given one of n."""
    return 1 - (1 - 1 / stored) ** batch_size


def clip_rewards(rewards: Array) -> Array:
    """Return each reward limited to [−1, 1]."""
    return np.clip(rewards, -1, 1)
