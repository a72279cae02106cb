"""Running labs for people: on the page, for a download, and for a challenge's answers."""

import asyncio
import csv
import io
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import orjson

from app.errors import BusyError
from app.exercises import Exercise
from app.labs import CancelledError, Lab, LabSettings, all_labs, find_lab
from app.labs.gridworld.mistakes import settings_showing
from app.labs.lab import DEFAULT_SEED, read_seed
from app.labs.output import Output
from app.services import record
from app.services.lab_pool import LabPool, Ticket
from app.services.lab_worker import LabFailedError, Order, Progress
from app.services.people import Role
from app.services.tutor import Tutor
from app.services.use_case import Caller


@dataclass(frozen=True)
class Experiment:
    """A lab with its settings and seed: what an address under /labs names."""

    lab: Lab
    settings: LabSettings
    seed: int = DEFAULT_SEED

    @classmethod
    def read(cls, name: str, settings: dict[str, Any], seed: str | int = "") -> "Experiment":
        lab = find_lab(name)
        return cls(lab, lab.settings.read(settings), read_seed(seed))

    @property
    def query(self) -> str:
        return self.lab.query(self.settings, self.seed)

    @property
    def url(self) -> str:
        return self.lab.url(self.settings, self.seed)

    def url_with(self, **changes: Any) -> str:
        return self.lab.url(self.settings.changed(**changes), self.seed)

    def order(self, *, drawing: bool = True) -> Order:
        return Order(self.lab.name, tuple(self.settings.changes().items()), self.seed, drawing)


@dataclass(frozen=True)
class Status:
    """Where a run has got to. With none of these set, it is waiting for a worker."""

    output: Output | None = None
    progress: Progress | None = None
    cancelled: bool = False


def _pool(tutor: Tutor) -> LabPool:
    return LabPool(tutor.settings.lab_workers)


def start(tutor: Tutor) -> None:
    """Compile every lab in the background, and have the first one's opening run ready."""
    if tutor.settings.lab_warm_up:
        labs = list(all_labs().values())
        opening = Experiment.read(labs[0].name, {}).order()
        tiny = [Experiment.read(lab.name, dict(given)) for lab in labs for given in lab.warm_up]
        tutor.part(_pool).warm_up([opening, *(one.order(drawing=False) for one in tiny)])


def stop(tutor: Tutor) -> None:
    tutor.part(_pool).close()


async def watch(
    caller: Caller, experiment: Experiment, patience: float, *, again: bool = False
) -> Status:
    """Start a run, or look at it `again`, and wait up to `patience` seconds for it."""
    caller.require(Role.STUDENT)
    pool = caller.tutor.part(_pool)
    try:
        ticket = (pool.follow if again else pool.submit)(caller.user.id, experiment.order())
        return Status(await asyncio.wait_for(_outcome(ticket), patience))
    except TimeoutError:
        return Status(progress=ticket.progress)
    except CancelledError:
        return Status(cancelled=True)


def cancel(caller: Caller) -> None:
    caller.require(Role.STUDENT)
    caller.tutor.part(_pool).cancel(caller.user.id)


async def finished(caller: Caller, experiment: Experiment) -> Output:
    return await _finished(caller, caller.user.id, experiment.order())


async def as_csv(caller: Caller, experiment: Experiment) -> str:
    """Return the run's table, or its results if it has none. No cell holds users' text."""
    output = await finished(caller, experiment)
    columns = orjson.loads(output.table) or {
        "result": list(output.results),
        "value": list(output.results.values()),
    }
    text = io.StringIO()
    rows = [columns, *zip_longest(*columns.values())]
    await asyncio.to_thread(csv.writer(text).writerows, rows)
    return text.getvalue()


def challenge_runs(challenge: Exercise) -> dict[str, Experiment]:
    return {
        name: Experiment.read(run["lab"], run["settings"], run["seed"])
        for name, run in challenge.runs.items()
    }


async def challenge_givens(caller: Caller, challenge: Exercise) -> dict[str, Any]:
    """Run a challenge's experiments, and return their results as its givens."""
    results = {}
    for name, experiment in challenge_runs(challenge).items():
        # Opening a challenge must not end a run that the student is watching in another tab.
        asker = (caller.user.id, "challenge")
        output = await _finished(caller, asker, experiment.order(drawing=False))
        results[name] = output.results
    return named_results(results)


def named_results(results: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    return {f"{run}_{key}": value for run in results for key, value in results[run].items()}


async def challenges_of(caller: Caller, lab: Lab) -> list[tuple[Exercise, float | None]]:
    """Return a lab's challenges, each with the caller's best score if they have tried it."""
    scores = await record.own_scores(caller)
    return [
        (challenge, scores.get(challenge.id))
        for challenge in caller.course.challenges.values()
        if any(run["lab"] == lab.name for run in challenge.runs.values())
    ]


@lru_cache(maxsize=256)
def mistake_url(name: str) -> str | None:
    """Return where to watch an agent make this mistake, if one can."""
    settings = settings_showing(name)
    return Experiment.read("gridworld", settings).url if settings else None


async def _finished(caller: Caller, asker: Hashable, order: Order) -> Output:
    caller.require(Role.STUDENT)
    try:
        return await _outcome(caller.tutor.part(_pool).submit(asker, order))
    except CancelledError:
        raise BusyError("You started another run before this one ended. Try again.") from None


async def _outcome(ticket: Ticket) -> Output:
    try:
        return await asyncio.wrap_future(ticket.outcome)
    except LabFailedError as error:
        raise BusyError(str(error)) from None
