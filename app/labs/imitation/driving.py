"""Drivers of the cart, and how cloning and DAgger gather their labels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.labs.compiled import jitable, kernel
from app.labs.imitation import Settings
from app.rl.cart import START, cart_step
from app.rl.td import Array, Indices

# The columns of a path. A label has the first three.
X, V, PUSH, MISSED = range(4)
NO_LABELS = np.empty((0, 3))


class Driver(NamedTuple):
    """Copies the nearest of its labels, which are sorted by x. With none, it plays −gain·s."""

    gain: Array
    labels: Array = NO_LABELS
    reach: float = 0.0


@jitable
def nearest_label(labels: Array, reach: float, x: float, v: float) -> int:
    """Return the row of the closest label, or −1 if none is within reach."""
    closest, least = -1, reach**2
    middle = int(np.searchsorted(labels[:, X], x))
    # Work outwards, and stop on each side once x alone is too far off.
    for row, stride in ((middle, 1), (middle - 1, -1)):
        while 0 <= row < len(labels) and (labels[row, X] - x) ** 2 <= least:
            distance = (labels[row, X] - x) ** 2 + (labels[row, V] - v) ** 2
            if distance <= least:
                closest, least = row, distance
            row += stride
    return closest


@kernel
def drive(driver: Driver, gusts: Array, lengths: Indices) -> Array:
    """Return a path for each row of gusts: [episode, step, column], filled up to its length."""
    gain, labels, reach = driver
    paths = np.zeros((*gusts.shape, 4))
    for episode in range(len(gusts)):
        x, v = START
        for t in range(lengths[episode]):
            if len(labels):
                row = nearest_label(labels, reach, x, v)
                push = labels[row, PUSH] if row >= 0 else 0.0
                paths[episode, t, MISSED] = row < 0
            else:
                push = -(gain[X] * x + gain[V] * v)
            paths[episode, t, X], paths[episode, t, V], paths[episode, t, PUSH] = x, v, push
            x, v = cart_step(x, v, push, gusts[episode, t])
    return paths


@kernel
def missed_share(driver: Driver, states: Array) -> float:
    """Return the share of somebody else's states in which the driver would have no label."""
    misses = 0
    if len(driver.labels):
        for state in states:
            misses += nearest_label(driver.labels, driver.reach, state[X], state[V]) < 0
    return misses / len(states)


def drive_to_horizon(driver: Driver, gusts: Array) -> Array:
    return drive(driver, gusts, np.full(len(gusts), gusts.shape[1]))


@dataclass
class School:
    """An expert who labels states on request. `steps` counts the driving done to reach them."""

    settings: Settings
    expert: Driver
    rng: np.random.Generator
    steps: int = 0

    def gusts(self, episodes: int) -> Array:
        return self.rng.normal(0, self.settings.wind, (episodes, self.settings.horizon))

    def label(self, driver: Driver, count: int) -> Array:
        """Stop the driver at a random moment of each fresh episode, and ask the expert."""
        moments = self.rng.integers(self.settings.horizon, size=count)
        self.steps += int(moments.sum())
        states = drive(driver, self.gusts(count), moments + 1)[np.arange(count), moments, :PUSH]
        return np.column_stack([states, -states @ self.expert.gain])

    def fit(self, labels: Array) -> Driver:
        if self.settings.learner == "linear":
            slopes = np.linalg.lstsq(labels[:, :PUSH], labels[:, PUSH])[0]
            return Driver(-slopes.astype(np.float64))
        return Driver(np.zeros(2), labels[labels[:, X].argsort()], float(self.settings.reach))

    def dagger(self, rounds: int) -> list[Array]:
        """Return all the labels held after each round. Cloning is a single round."""
        driver, labels = self.expert, NO_LABELS
        held = []
        for number in range(1, rounds + 1):
            wanted = self.settings.labels * number // rounds - len(labels)
            labels = np.vstack([labels, self.label(driver, wanted)])
            driver = self.fit(labels)
            held.append(labels)
        return held
