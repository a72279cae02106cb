"""The linear-quadratic regulator: x' = Ax + Bu at an endless cost of Σ xᵀQx + uᵀRu."""

import math

import numpy as np

from app.errors import UserError
from app.rl.td import Array

__all__ = ["lqr_gain", "riccati_root"]

MOST_DOUBLINGS = 60


def riccati_root(a: float, b: float, q: float, r: float) -> float:
    """Return the positive P with P = q + a²rP / (r + b²P): from x, the least cost is P·x²."""
    linear = r - a**2 * r - q * b**2
    return (-linear + math.sqrt(linear**2 + 4 * b**2 * q * r)) / (2 * b**2)


def lqr_gain(a: float, b: float, r: float, cost_to_go: float) -> float:
    """Return K = abP / (r + b²P), for the optimal law u = −K·x."""
    return a * b * cost_to_go / (r + b**2 * cost_to_go)


def solve_lqr(a: Array, b: Array, q: Array, r: Array) -> tuple[Array, Array]:
    """Return the matrices P and K for a state of any size: the cost is xᵀPx under u = −Kx.

    P solves P = Q + AᵀPA − AᵀPB·(R + BᵀPB)⁻¹·BᵀPA. Each pass doubles the horizon (the
    structured doubling algorithm), so even a sluggish system needs only a few.
    """
    motion, control, cost = a, b @ np.linalg.solve(r, b.T), q
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(MOST_DOUBLINGS):
            damping = np.linalg.inv(np.eye(len(a)) + control @ cost)
            added = motion.T @ cost @ damping @ motion
            control = control + motion @ damping @ control @ motion.T
            motion = motion @ damping @ motion
            cost = cost + added
            if not np.isfinite(cost).all():
                break
            if np.abs(added).max() <= 1e-14 * np.abs(cost).max():
                gain = np.linalg.solve(r + b.T @ cost @ b, b.T @ cost @ a)
                return cost, np.asarray(gain, dtype=np.float64)
    raise UserError("No controller has a finite cost here. Let the action reach every state.")
