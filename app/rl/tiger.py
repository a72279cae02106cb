"""The Tiger problem (Kaelbling, Littman and Cassandra, 1998), solved exactly.

Sides and sounds are 0 for left and 1 for right, and a belief is P(tiger left). Play never ends:
after a door is opened the tiger is placed again, with no clue.
"""

import math
from dataclasses import dataclass

import numpy as np

from app.rl.beliefs import lead_needed, plan_worth, tiger_likelihood
from app.rl.envelope import handovers, upper_envelope
from app.rl.returns import endless_return
from app.rl.td import Array, Indices, td_target

__all__: list[str] = []  # A world for the labs: nothing here is for exercise formulas.


LISTEN, OPEN_LEFT, OPEN_RIGHT = range(3)
ACTIONS = ("Listen", "Open left", "Open right")
LISTENING, TREASURE, MAULING = -1.0, 10.0, -100.0
# REWARDS[action, side]
REWARDS = np.array([[LISTENING, LISTENING], [MAULING, TREASURE], [TREASURE, MAULING]])


@dataclass(frozen=True)
class Plans:
    """Alpha-vectors, each with the action that its plan starts with."""

    vectors: Array
    actions: Indices

    def worth(self, belief: float) -> Array:
        return plan_worth(self.vectors, np.array([belief, 1 - belief]))

    def pruned(self) -> "Plans":
        kept = upper_envelope(self.vectors)
        return Plans(self.vectors[kept], self.actions[kept])

    def threshold(self) -> float:
        """Return the belief above which an envelope opens the right door, or 1 if it never does."""
        starts = np.concatenate([[0], handovers(self.vectors)])
        return starts[self.actions == OPEN_RIGHT].min(initial=1)


@dataclass(frozen=True)
class Tiger:
    accuracy: float
    gamma: float

    @property
    def hearing(self) -> Array:
        """P(sound | side), indexed [sound, side]."""
        return np.array(
            [tiger_likelihood(self.accuracy, 1, 0), tiger_likelihood(self.accuracy, 0, 1)]
        )

    def solve(self, horizon: int = 0) -> list[Plans]:
        """Return the envelope after 0, 1, … backups. Horizon 0 goes on until γ^n ≤ 1e-8."""
        backups = horizon or math.ceil(math.log(1e-8, self.gamma))
        envelopes = [Plans(np.zeros((1, 2)), np.array([LISTEN]))]
        for _ in range(backups):
            shorter = envelopes[-1]
            envelopes.append(self._extend(shorter, *self._useful_pairs(shorter)).pruned())
        return envelopes

    def candidates(self, shorter: Plans) -> Plans:
        """Return the plans one step longer, unpruned: listening may be followed by any pair."""
        return self._extend(shorter, *np.indices((len(shorter.vectors),) * 2).reshape(2, -1))

    def _useful_pairs(self, shorter: Plans) -> tuple[Indices, Indices]:
        """Return the n or so pairs of follow-ups, out of n², that are best at some belief."""
        left, right = (handovers(shorter.vectors * chances) for chances in self.hearing)
        edges = np.sort(np.concatenate([[0, 1], left, right]))
        between = (edges[:-1] + edges[1:]) / 2
        return np.searchsorted(left, between), np.searchsorted(right, between)

    def _extend(self, shorter: Plans, after_left: Indices, after_right: Indices) -> Plans:
        left, right = self.hearing
        listening = left * shorter.vectors[after_left] + right * shorter.vectors[after_right]
        restarting = np.full((2, 2), shorter.worth(0.5).max())
        actions = np.array([LISTEN] * len(listening) + [OPEN_LEFT, OPEN_RIGHT])
        following = np.vstack([listening, restarting])
        return Plans(td_target(REWARDS[actions], self.gamma, following), actions)

    def controller_value(self, actions: Indices, successors: Indices) -> float:
        """Return what a policy with a finite memory earns in endless play, exactly.

        In memory m it takes actions[m]. A sound leads to successors[m, sound]. It starts in
        memory 0, and returns there when it opens a door.
        """
        memories = np.array(reachable_memories(actions, successors))
        listening = np.flatnonzero(actions[memories] == LISTEN)
        # Until a door opens the tiger stays put, so each side is a small system of its own.
        systems = np.tile(np.eye(len(memories)), (2, 1, 1))
        for sound, chances in enumerate(self.hearing):
            onward = np.searchsorted(memories, successors[memories[listening], sound])
            systems[:, listening, onward] -= self.gamma * chances[:, None]
        restarts = self.gamma * (actions[memories] != LISTEN)
        payoffs = [np.column_stack([paid, restarts]) for paid in REWARDS[actions[memories]].T]
        # Each round earns this much, and is followed by another at this mean discount.
        earned, discount = np.linalg.solve(systems, np.array(payoffs))[:, 0].mean(axis=0)
        return endless_return(earned, discount)

    def qmdp_claim(self) -> float:
        """Return QMDP's estimate at an even belief: listen once, then see the tiger for ever."""
        return td_target(LISTENING, self.gamma, endless_return(TREASURE, self.gamma))

    def qmdp_value(self) -> float:
        """Return what QMDP really earns. Its memory is the lead of left sounds over right."""
        # It gives every action the same future, so it opens once that pays more than listening.
        break_even = (LISTENING - MAULING) / (TREASURE - MAULING)
        lead = lead_needed(self.accuracy, break_even + 1e-9)
        # A negative lead indexes from the end, so that memory 0 is the even belief.
        actions = np.full(2 * lead + 1, LISTEN)
        actions[lead], actions[-lead] = OPEN_RIGHT, OPEN_LEFT
        successors = np.add.outer(np.arange(len(actions)), [1, -1]) % len(actions)
        return self.controller_value(actions, successors)


def reachable_memories(actions: Indices, successors: Indices) -> list[int]:
    """Return, in order, the memories that a policy can come to from memory 0."""
    found, waiting = {0}, [0]
    while waiting:
        memory = waiting.pop()
        if actions[memory] == LISTEN:
            fresh = set(successors[memory].tolist()) - found
            found |= fresh
            waiting += fresh
    return sorted(found)


def sound_windows(k: int) -> tuple[list[str], Indices]:
    """Return every window of up to k sounds, the empty one first, and where each sound leads."""
    windows = [""]
    for window in windows:
        if len(window) < k:
            windows += [window + "L", window + "R"]
    place = {window: index for index, window in enumerate(windows)}
    return windows, np.array([[place[(w + sound)[-k:]] for sound in "LR"] for w in windows])
