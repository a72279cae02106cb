"""Fitted Q iteration: a table as the regressor, and what repeated rounds add up to."""

import numpy as np

from app.rl.td import Array, future_value, td_target


def _pair_shape(states: Array, actions: Array) -> tuple[int, int]:
    return int(states.max()) + 1, int(actions.max()) + 1


def pair_totals(states: Array, actions: Array, targets: Array) -> Array:
    """Return the table of each state-action pair's summed targets."""
    totals = np.zeros(_pair_shape(states, actions))
    np.add.at(totals, (states.astype(int), actions.astype(int)), targets)
    return totals


def pair_means(states: Array, actions: Array, targets: Array) -> Array:
    """Return the least-squares table: each pair's mean target, or 0 where it has no data."""
    counts = pair_totals(states, actions, np.ones(len(targets)))
    return pair_totals(states, actions, targets) / np.maximum(counts, 1)


def pair_latest(states: Array, actions: Array, targets: Array) -> Array:
    """Return each pair's last target: what is left if new data overwrites old."""
    table = np.zeros(_pair_shape(states, actions))
    for state, action, target in zip(states, actions, targets, strict=True):
        table[int(state), int(action)] = target
    return table


def fitted_round_in_place(table: Array, transitions: Array, gamma: float) -> Array:
    """Return a round that overwrites pair after pair, so later targets read new entries.

    Fitted Q iteration does not do this. Each transition is a row [s, a, r, s', d].
    """
    table = np.array(table, dtype=float)
    for state, action in np.unique(transitions[:, :2].astype(int), axis=0):
        own = transitions[(transitions[:, 0] == state) & (transitions[:, 1] == action)]
        _, _, rewards, next_states, done = own.T
        best = table.max(axis=1)[np.where(done, 0, next_states).astype(int)]
        table[state, action] = td_target(rewards, gamma, future_value(best, done)).mean()
    return table


def fitted_error_limit(fit_error: float, gamma: float) -> float:
    """Return ε / (1 − γ), where the bound E ← γ·E + ε settles."""
    return fit_error / (1 - gamma)
