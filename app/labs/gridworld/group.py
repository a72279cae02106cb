"""A few runs that learn side by side, and can be paused."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.labs.gridworld import loop
from app.labs.gridworld.chance import DRAWS, epsilon_greedy
from app.labs.gridworld.loop import AGENT, Plan, Tables
from app.labs.gridworld.packing import LOG_COLUMNS
from app.labs.gridworld.rules import Rule
from app.labs.gridworld.settings import Settings
from app.rl.td import Array

NO_LOG = np.zeros((0, len(LOG_COLUMNS)))
_COUNTS = np.arange(1.0, 2**15)

Streams = NDArray[np.uint64]


@dataclass(frozen=True)
class Learner:
    rule: Rule
    style: int
    kernel: Callable[..., int] | None = None
    """The loop compiled for this rule. Without one it runs as plain Python."""
    choose: loop.Choose = epsilon_greedy


def streams_for(seed: int, runs: int) -> Streams:
    """Return where each run's random stream starts."""
    return np.random.default_rng(seed).integers(2**64, size=runs, dtype=np.uint64)


def plan_for(settings: Settings, *, count_visits: bool = False) -> Plan:
    power = float(settings.alpha_power if settings.alpha_schedule == "visits" else 0)
    return Plan(
        gamma=float(settings.gamma),
        alpha=float(settings.alpha),
        alpha_power=power,
        counts_visits=count_visits or power > 0,
        early_alphas=settings.alpha / _COUNTS**power,
        epsilons=settings.epsilons(),
        max_steps=settings.max_steps,
    )


class Group:
    def __init__(self, learner: Learner, settings: Settings, plan: Plan, streams: Streams) -> None:
        self.learner = learner
        self.episodes = settings.episodes
        moves = settings.gridworld().moves
        runs = len(streams)
        self._shape = (runs, 2 if learner.style == loop.TWO_TABLES else 1, len(moves.reward))
        size = self._shape[1] * self._shape[2]

        agents = np.zeros(runs, AGENT)
        agents["random"] = streams
        agents["explore_below"] = plan.epsilons[0] * DRAWS
        agents["run"] = np.arange(runs)
        agents["table"] = np.arange(runs) * size
        agents["state"] = moves.start
        longest_trail = settings.max_steps if learner.style == loop.AFTER_EPISODE else 1
        self.tables = Tables(
            agents=agents if learner.kernel else [_as_dict(agent) for agent in agents],
            q=np.full(runs * size, float(settings.initial_q)),
            visits=np.zeros(runs * size, np.uint32),
            returns=np.full((runs, settings.episodes), np.nan),
            lengths=np.zeros((runs, settings.episodes), np.uint32),
            trail=np.zeros((runs, longest_trail, 3), np.uint16),
            seen=np.zeros(runs * size, bool),
        )
        work = (moves, plan, self.tables)
        self._work = work if learner.kernel else tuple(map(_for_python, work))

    def advance(self, turns: int, log: Array = NO_LOG) -> Array:
        """Give each unfinished run up to so many moves, and return what was logged."""
        learner = self.learner
        work: Any = (*self._work, self.episodes, turns, log)
        if learner.kernel:
            return log[: learner.kernel(*work)]
        with np.errstate(all="ignore"):
            return log[: loop.advance(learner.rule, learner.choose, learner.style, *work)]

    @property
    def q(self) -> Array:
        """Each run's values by entry: the mean, where there are two tables."""
        return self.tables.q.reshape(self._shape).mean(axis=1)

    @property
    def episodes_done(self) -> int:
        return int(self._of_agents("episode").sum())

    @property
    def finished(self) -> bool:
        return self.episodes_done == self.tables.returns.size

    @property
    def moves_made(self) -> int:
        return int(self.tables.lengths.sum() + self._of_agents("step").sum())

    def first_lengths(self) -> NDArray[np.intp]:
        """Return the moves in each episode of the first run, with any that is unfinished."""
        lengths = np.append(self.tables.lengths[0], self.tables.agents[0]["step"])
        return lengths[lengths > 0].astype(np.intp)

    def _of_agents(self, name: str) -> NDArray[np.intp]:
        agents = self.tables.agents
        return agents[name] if self.learner.kernel else np.array([one[name] for one in agents])


# Uncompiled, the loop is several times as fast on Python's own numbers as on numpy's scalars.


def _as_dict(agent: np.void) -> dict[str, Any]:
    return dict(zip(AGENT.names or (), agent.item(), strict=True))


def _for_python(fields: Any) -> Any:
    def unwrap(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value.data
        return value.item() if isinstance(value, np.generic) else value

    return fields._make(map(unwrap, fields))
