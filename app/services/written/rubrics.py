"""A written question's one part, and the points that it is marked against."""

from collections.abc import Iterable

from markupsafe import Markup

from app.answers.written import Written
from app.errors import UserError
from app.exercises import Exercise
from app.exercises.working import Working
from app.grading import Mark
from app.services.work import Work


def part_of(exercise: Exercise) -> str:
    return next(iter(exercise.parts))


def form_of(exercise: Exercise) -> Written:
    form = exercise.parts[part_of(exercise)].form
    assert isinstance(form, Written)
    return form


def out_of(exercise: Exercise) -> int:
    return len(form_of(exercise).rubric)


def points_html(work: Work) -> list[Markup]:
    scene = Working.of(work.exercise, work.variant).scene(part_of(work.exercise))
    return form_of(work.exercise).points(scene)


def awarded(exercise: Exercise, ticked: Iterable[str]) -> list[int]:
    """The places in the rubric, from 0, of the boxes that were ticked."""
    offered = {str(place): place for place in range(out_of(exercise))}
    try:
        return sorted({offered[box] for box in ticked})
    except KeyError:
        raise UserError("That is not a point of this rubric. Reload the page.") from None


def staff_mark(work: Work) -> Mark | None:
    """Its value is the points awarded, and its feedback the comment."""
    answered = work.parts.get(part_of(work.exercise))
    return answered.mark if answered and answered.mark.verdict == "marked" else None
