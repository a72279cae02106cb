"""A unit, and how far the caller has come in it."""

from dataclasses import dataclass

from app.errors import NotFoundError
from app.exercises import Unit
from app.services import record, terms
from app.services.people import Role
from app.services.study import learners
from app.services.use_case import Caller, Tx, reads

# A topic is ticked as covered once this level, or a higher one, is passed.
COVERED_AT = 3


@dataclass(frozen=True)
class Progress:
    scores: record.Scores
    # By topic, the highest level passed.
    heights: dict[str, int]


def find(caller: Caller, unit_id: str) -> Unit:
    caller.require(Role.STUDENT)
    if unit_id not in caller.course.units:
        raise NotFoundError(f"There is no unit “{unit_id}” in this course.")
    terms.check_unit(caller, unit_id)
    return caller.course.units[unit_id]


def opened(caller: Caller) -> list[Unit]:
    caller.require(Role.STUDENT)
    return [unit for unit in caller.course.units.values() if terms.shows_unit(caller, unit.id)]


@reads(Role.STUDENT)
def own_progress(tx: Tx, unit: Unit) -> Progress:
    learner = learners.learner_of(tx, tx.user.id)
    heights = {topic.id: learner.height(topic.id) for topic in unit.topics}
    return Progress(record.scores_of(tx, tx.user.id), heights)
