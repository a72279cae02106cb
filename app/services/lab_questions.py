"""A frame of the gridworld lab as a practice question."""

import orjson

from app.labs.gridworld.question import EXERCISE, givens_at
from app.labs.gridworld.settings import Settings
from app.services import labs, practice
from app.services.labs import Experiment
from app.services.use_case import Caller


async def ask(caller: Caller, experiment: Experiment, row: int) -> str:
    """Start the question for a row of the run's log, and return its exercise's id."""
    assert isinstance(experiment.settings, Settings)
    output = await labs.finished(caller, experiment)
    reel = orjson.loads(str(output.films["grid"].script))["data"]["agents"][0]
    await practice.begin_from_lab(caller, EXERCISE, givens_at(reel, experiment.settings, row))
    return EXERCISE
