"""A frame of the gridworld lab as a practice question."""

import orjson

from app.labs.gridworld.question import question_at
from app.labs.gridworld.settings import Settings
from app.services import labs, practice
from app.services.labs import Experiment
from app.services.use_case import Caller


async def ask(caller: Caller, experiment: Experiment, at: int) -> str:
    """Start the question for a place in the run's film, and return its exercise's id."""
    assert isinstance(experiment.settings, Settings)
    output = await labs.finished(caller, experiment)
    reel = orjson.loads(str(output.films["grid"].script))["data"]["agents"][0]
    exercise, givens = question_at(reel, experiment.settings, at)
    await practice.begin_from_lab(caller, exercise, givens)
    return exercise
