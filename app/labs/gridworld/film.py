"""The first run as frames. Only changes travel: each update, and the net change over a gap.

The film is a list of chapters, one for each episode shown. The first run is played again to log
them, which keeps logging out of the timed loop and bounds the memory that it takes.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.labs.gridworld.exact import Sweeper
from app.labs.gridworld.group import Group, Learner, plan_for, streams_for
from app.labs.gridworld.packing import LOG_COLUMNS, pack
from app.labs.gridworld.rules import DivergedError
from app.labs.gridworld.settings import Settings
from app.labs.gridworld.training import Training
from app.rl.td import Array

MOST_FRAMES = 15_000
MOST_GAPS = 40
_ENTRIES_IN_GAPS = 60_000
_TOO_SMALL_TO_SEE = 1e-4


def world_data(settings: Settings, optimal: Array) -> dict[str, Any]:
    world = settings.gridworld()
    return {
        "rows": world.rows,
        "wind": settings.wind,
        "start": world.moves.start,
        "gamma": settings.gamma,
        "initialQ": settings.initial_q,
        "maxSteps": settings.max_steps,
        "reachable": world.reachable.astype(int),
        "tables": pack([world.landing, world.moves.next_state, world.moves.reward, optimal]),
    }


def choose_chapters(trainings: Sequence[Training]) -> list[int]:
    """Return the episodes to show, from 0, ending with one more that stands for the finish."""
    costs = [_costs(training) for training in trainings]
    episodes = max(map(len, costs))
    cost = np.max([np.pad(one, (0, episodes - len(one))) for one in costs], axis=0) + 1
    if cost.sum() <= MOST_FRAMES:
        return list(range(episodes + 1))
    opening = max(1, int(np.searchsorted(cost.cumsum(), MOST_FRAMES / 2)))
    left = MOST_FRAMES - cost[:opening].sum()
    for gaps in range(min(MOST_GAPS, _ENTRIES_IN_GAPS // len(trainings[0].optimal)), 0, -1):
        later = np.linspace(opening - 1, episodes - 1, gaps + 1).round().astype(int)[1:]
        if cost[later].sum() <= left:
            break
    return sorted({*range(opening), *later.tolist(), episodes})


def _costs(training: Training) -> NDArray[np.intp]:
    """Return what each episode would add to the film, in frames or their equal in bytes."""
    if not training.error_by_sweep:
        return training.first_lengths
    settled = (n for n, error in training.error_by_sweep.items() if error < _TOO_SMALL_TO_SEE)
    return np.full(next(settled, training.settings.episodes), len(training.optimal) // 4)


class _Reel:
    """Collects one agent's chapters."""

    def __init__(self, q: Array, visits: NDArray[np.uint32]) -> None:
        self._q, self._visits = q, visits
        self._logs: list[Array] = []
        self._patches: list[Array] = []
        self._mark()

    def open_chapter(self) -> None:
        """Note what has changed since the last chapter closed."""
        changed = np.flatnonzero((self._q != self._shown_q) | (self._visits != self._shown_visits))
        self._patches.append(np.column_stack([changed, self._q[changed], self._visits[changed]]))

    def close_chapter(self, log: Array) -> None:
        self._logs.append(log)
        self._mark()

    def data(self) -> dict[str, Any]:
        return {
            "size": len(self._q),
            "log": pack(np.concatenate(self._logs).T),
            "logged": [len(log) for log in self._logs],
            "patches": pack(np.concatenate(self._patches).T),
            "patched": [len(patch) for patch in self._patches],
        }

    def _mark(self) -> None:
        self._shown_q, self._shown_visits = self._q.copy(), self._visits.copy()


def replay(
    learner: Learner, training: Training, seed: int, chapters: list[int], secretive: bool
) -> dict[str, Any]:
    """A `secretive` film shows what was written, but not the working."""
    settings = training.settings
    group = Group(learner, settings, plan_for(settings, count_visits=True), streams_for(seed, 1))
    reel = _Reel(group.tables.q, group.tables.visits)
    lengths = np.pad(training.first_lengths, (0, chapters[-1] + 1))
    played = 0
    for episode in chapters:
        if episode > played:
            with suppress(DivergedError):
                group.advance(int(lengths[played:episode].sum()))
        reel.open_chapter()
        log = np.full((2 * lengths[episode], len(LOG_COLUMNS)), np.nan)
        with suppress(DivergedError):
            group.advance(int(lengths[episode]), log)
        if secretive:
            log[:, LOG_COLUMNS.index("next_value") : LOG_COLUMNS.index("new")] = np.nan
        reel.close_chapter(log[~np.isnan(log[:, 0])])
        played = episode + 1
    return reel.data() | {"episodes": chapters}


def replay_sweeps(settings: Settings, chapters: list[int]) -> dict[str, Any]:
    sweeper = Sweeper(settings)
    reel = _Reel(sweeper.q, np.zeros(len(sweeper.q), np.uint32))
    for count in chapters:
        sweeper.sweep_to(count)
        reel.open_chapter()
        reel.close_chapter(np.zeros((0, len(LOG_COLUMNS))))
    return reel.data() | {"episodes": chapters}
