"""The iteration itself. Each regressor is a matrix from targets to predictions."""

from typing import NamedTuple

import numpy as np

from app.labs.fitted_q import Settings
from app.rl.approximation import averager_weights, polynomial_weights
from app.rl.bellman import lookahead
from app.rl.chain import Chain
from app.rl.td import Array, Flags
from app.rl.values import best_values

DIVERGED = 1e6
TIE = 1e-9


class Fits(NamedTuple):
    """`q[k]` was fitted to `targets[k]`. Entry 0 is the start, which has no targets."""

    q: Array
    targets: list[Array]


def regressor_matrix(settings: Settings) -> Array:
    cells = np.arange(float(settings.states))
    covered = settings.covered
    if settings.regressor == "averager":
        return averager_weights(cells, cells[covered], settings.bandwidth)
    if settings.regressor == "least-squares":
        return polynomial_weights(cells, cells[covered], settings.degree)
    return np.eye(settings.states)[:, covered]


def iterate(chain: Chain, settings: Settings) -> Fits:
    """Compute every target from the old Q, then fit each action; stop if Q passes a million."""
    regressor = regressor_matrix(settings)
    next_states, rewards = chain.next_states[settings.covered], chain.rewards[settings.covered]
    q, targets = [np.zeros(chain.rewards.shape)], [np.empty((0, 2))]
    while len(q) <= settings.iterations and not has_diverged(q[-1]):
        targets.append(lookahead(next_states, rewards, best_values(q[-1]), settings.gamma))
        q.append(regressor @ targets[-1])
    return Fits(np.array(q), targets)


def has_diverged(q: Array) -> bool:
    return bool(np.abs(q).max() > DIVERGED)


def goes_right(q: Array) -> Flags:
    """Return each cell's greedy choice. A tie goes left."""
    return q[:, 1] > q[:, 0] + TIE


def is_wrong(q: Array, optimal: Array) -> Flags:
    chosen = np.where(goes_right(q), optimal[:, 1], optimal[:, 0])
    return chosen < best_values(optimal) - TIE
