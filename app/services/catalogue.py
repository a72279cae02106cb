"""The parts of the course that a person may read."""

from app.errors import NotFoundError
from app.exercises import Topic
from app.services import terms
from app.services.people import Role
from app.services.use_case import Caller


def topic(caller: Caller, topic_id: str) -> Topic:
    caller.require(Role.STUDENT)
    if topic_id not in caller.course.topics:
        raise NotFoundError(f"There is no topic “{topic_id}” in this course.")
    found = caller.course.topics[topic_id]
    terms.check_unit(caller, found.unit)
    return found


def open_topics(caller: Caller) -> list[Topic]:
    caller.require(Role.STUDENT)
    return [
        topic for topic in caller.course.topics.values() if terms.shows_unit(caller, topic.unit)
    ]
