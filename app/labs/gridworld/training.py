"""Training an agent many times over, within a limit on moves, and what is measured of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.errors import UserError
from app.figures import spaced
from app.labs import Job
from app.labs.gridworld.exact import Sweeper
from app.labs.gridworld.group import Group, Learner, plan_for, streams_for
from app.labs.gridworld.kernels import path_length
from app.labs.gridworld.rules import DivergedError
from app.labs.gridworld.settings import Settings
from app.rl.td import Array

MOST_MOVES = 2 * 10**8
MOST_UNCOMPILED_MOVES = 60_000
LAST_EPISODES = 100
ABREAST = 10
# Enough for about 20 ms between looks at the limits and at whether the run is still wanted.
_TURNS, _UNCOMPILED_TURNS = 200_000, 1000


@dataclass
class Training:
    """What is kept of an agent's runs. Lists have an entry for each run."""

    settings: Settings
    optimal: Array
    returns: list[Array] = field(default_factory=list)
    lengths: list[Array] = field(default_factory=list)
    start_values: list[float] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    paths: list[float] = field(default_factory=list)
    steps: int = 0
    first_q: Array = field(default_factory=lambda: np.zeros(0))
    first_lengths: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))
    error_by_sweep: dict[int, float] = field(default_factory=dict)
    diverged: bool = False
    note: str = ""

    def __post_init__(self) -> None:
        self._world = self.settings.gridworld()
        self._goals = self._world.cells_of("G")
        self._measured = np.repeat(self._world.acting & self._world.reachable, 4)

    def add(self, q: Array) -> None:
        if not self.paths:
            self.first_q = q
        self.start_values.append(q.reshape(-1, 4)[self._world.moves.start].max())
        self.errors.append(self.error_of(q))
        self.paths.append(path_length(self._world.moves, self._goals, q))

    def error_of(self, q: Array) -> float:
        return np.abs(q - self.optimal)[self._measured].max()

    def results(self) -> dict[str, Any]:
        lower_median = sorted(self.paths)[(len(self.paths) - 1) // 2]
        return {
            "start_value": np.mean(self.start_values),
            "max_q_error": np.mean(self.errors),
            "mean_return": mean_return(self.returns),
            "greedy_path_length": int(lower_median) if np.isfinite(lower_median) else None,
        }


def mean_return(returns: list[Array]) -> float | None:
    """Return the mean over runs of each one's last episodes. NaN marks one never finished."""
    played = (run[~np.isnan(run)][-LAST_EPISODES:] for run in returns)
    means = [run.mean() for run in played if len(run)]
    return float(np.mean(means)) if means else None


def compiled_groups(
    learner: Learner, settings: Settings, seed: int, job: Job, report: Callable[[float], None]
) -> Iterator[Group]:
    """Yield every run, finished, a group at a time."""
    streams, plan = streams_for(seed, settings.runs), plan_for(settings)
    Group(learner, settings, plan, streams[:1]).advance(0)  # loads the kernel, off the clock
    moves_made = 0
    for first in range(0, settings.runs, ABREAST):
        group = Group(learner, settings, plan, streams[first : first + ABREAST])
        while not group.finished:
            with job.timed():
                group.advance(_TURNS)
            if moves_made + group.moves_made > MOST_MOVES:
                raise UserError(
                    f"The lab gave up after {MOST_MOVES:,} moves. "
                    "Lower episodes, runs or max_steps."
                )
            report((first + group.episodes_done / settings.episodes) / settings.runs)
        moves_made += group.moves_made
        yield group


def train(
    training: Training, learner: Learner, seed: int, job: Job, report: Callable[[float], None]
) -> None:
    if learner.kernel:
        groups = compiled_groups(learner, training.settings, seed, job, report)
    else:
        groups = _uncompiled_groups(training, learner, seed, job, report)
    for group in groups:
        if not training.paths:
            training.first_lengths = group.first_lengths()
        training.returns += list(group.tables.returns)
        training.lengths += list(np.where(group.tables.lengths, group.tables.lengths, np.nan))
        training.steps += group.moves_made
        for q in group.q:
            training.add(q)


def _uncompiled_groups(
    training: Training, learner: Learner, seed: int, job: Job, report: Callable[[float], None]
) -> Iterator[Group]:
    """Yield the whole runs that fit the smaller limit, or as much of the first as does."""
    settings = training.settings
    plan, streams = plan_for(settings), streams_for(seed, 1 if settings.moves else settings.runs)
    limit = len(settings.moves) or MOST_UNCOMPILED_MOVES
    for run in range(len(streams)):
        group = Group(learner, settings, plan, streams[run : run + 1])
        try:
            while not group.finished and (left := limit - training.steps - group.moves_made):
                with job.timed():
                    group.advance(min(left, _UNCOMPILED_TURNS))
                report(max(1 - left / limit, run / len(streams)))
        except DivergedError as error:
            training.diverged = True
            training.note = f"It diverged at move {group.moves_made:,} of run {run + 1}: {error}."
            yield group
            return
        if group.finished or run == 0:
            yield group
        if not group.finished:
            made = f"{run} of the runs" if run else f"{group.episodes_done:,} episodes of one run"
            if not settings.moves:
                training.note = f"Being uncompiled, it gets {limit:,} moves: enough for {made}."
            return


def iterate_values(training: Training, job: Job, report: Callable[[float], None]) -> None:
    sweeps = training.settings.episodes
    sweeper = Sweeper(training.settings)
    sweeper.sweep_to(0)  # loads the kernel, off the clock
    for count in sorted({*range(min(sweeps, 100)), *spaced(sweeps + 1, 200)}):
        with job.timed():
            sweeper.sweep_to(int(count))
        training.error_by_sweep[int(count)] = training.error_of(sweeper.q)
        report(count / sweeps)
    training.add(sweeper.q)
