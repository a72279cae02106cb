"""The demonstration's regrade: the first students sat the quiz while one of its keys was wrong."""

import json
from dataclasses import replace

from app.exercises import Course, Exercise, restore
from app.services import accounts, regrading
from app.services.people import Role
from app.services.use_case import Caller, reads

STUDENTS_AFFECTED = 12
_EXERCISE = "q-first-update"
_RIGHT_KEY, _WRONG_KEY = "td_update(q, error, alpha)", "td_update(q, error, alpha / 10)"


def before_the_fix(course: Course) -> Exercise | None:
    if exercise := course.exercises.get(_EXERCISE):
        kept = json.loads(exercise.snapshot)
        return restore(json.dumps(kept | {"text": kept["text"].replace(_RIGHT_KEY, _WRONG_KEY)}))
    return None


async def regrade(host: Caller, username: str) -> None:
    instructor = await reads(Role.INSTRUCTOR)(accounts.find)(host, username)
    if exercise := host.course.exercises.get(_EXERCISE):
        await regrading.apply(replace(host, user=instructor), exercise.id, exercise.revision)
