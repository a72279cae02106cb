"""Values that come from weights, not from a table: predicting, stepping and fitting."""

import numpy as np

from app.rl.td import Array


def linear_value(features: Array, weights: Array) -> Array:
    """Return w·x; for a table of features, one value for each row."""
    return (features * weights).sum(axis=-1)


def semi_gradient_step(weights: Array, error: float, gradient: Array, alpha: float) -> Array:
    """Return w + α·δ·∇Q, which holds the target constant. For Q = w·x the gradient is x."""
    return weights + alpha * error * gradient


def mean_squared_error(predicted: Array, targets: Array) -> float:
    """Return the mean of (target − prediction)², with no factor of ½."""
    return float(np.mean((targets - predicted) ** 2))


def fitted_slope(inputs: Array, targets: Array) -> float:
    """Return Σxy / Σx², the w whose line y = w·x has the least squared error."""
    return float(np.sum(inputs * targets)) / float(np.sum(inputs**2))


def averager_weights(points: Array, observed: Array, bandwidth: float) -> Array:
    """Return the matrix that turns targets at `observed` into kernel averages at `points`.

    A target weighs exp(−distance² / 2·bandwidth²), and each row sums to 1.
    """
    closeness = -(np.subtract.outer(points, observed) ** 2) / (2 * bandwidth**2)
    # Measured from the nearest target, so that a wide gap cannot underflow to 0/0.
    weights = np.exp(closeness - closeness.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def polynomial_weights(points: Array, observed: Array, degree: int) -> Array:
    """Return the matrix that turns targets at `observed` into least-squares fits at `points`."""
    centre = (observed.max() + observed.min()) / 2
    radius = np.ptp(observed) / 2 or 1.0

    def features(inputs: Array) -> Array:
        # The same polynomials as 1, x, x², …, in a basis that keeps the fit well conditioned.
        return np.polynomial.legendre.legvander((inputs - centre) / radius, degree)

    return features(points) @ np.linalg.pinv(features(observed))


def fit_stretch(fit: Array) -> float:
    """Return the most that a fit's matrix can multiply the largest change in its targets by.

    Fitted Q iteration is sure to converge when γ times this is below 1.
    """
    return float(np.abs(fit).sum(axis=1).max())
