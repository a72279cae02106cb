"""The terms on which the caller may work on an item just now."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select

from app.db.tables.assessment import sittings
from app.errors import ForbiddenError, NotFoundError, UserError
from app.exercises import Exercise
from app.services import coursework
from app.services.coursework import Assignment, Shown, Window
from app.services.use_case import Caller, Tx
from app.services.work import PRACTICE, Work

_UNFINISHED_QUIZZES = select(sittings.c.assignment_id).where(
    sittings.c.user_id == bindparam("user_id"), sittings.c.handed_in_at.is_(None)
)
DROPPED = "You are no longer enrolled, so answers are not taken. Your earlier work is kept."


class AssignedError(UserError):
    """What was asked for is, for now, to be found in an assignment."""

    def __init__(self, message: str, assignment_id: int, item_id: str | None = None) -> None:
        super().__init__(message)
        self.assignment_id = assignment_id
        self.item_id = item_id


@dataclass(frozen=True, slots=True)
class Terms:
    context: str = PRACTICE
    # Why answers are not taken, if they are not.
    refusal: str | None = None
    assignment: Assignment | None = None
    window: Window | None = None
    has_closed: bool = False
    # Another assignment is open with the very same answers.
    withheld: bool = False

    @property
    def attempts(self) -> int | None:
        return self.assignment.attempts if self.assignment else None

    def is_finished(self, work: Work) -> bool:
        closed = [part for part in work.parts.values() if part.is_closed(self.attempts)]
        return work.solution_at is not None or len(closed) == len(work.exercise.parts)

    def allows_hints(self, work: Work) -> bool:
        return self._allows(self.assignment.hints if self.assignment else Shown.ALWAYS, work)

    def allows_solution(self, work: Work) -> bool:
        when = self.assignment.solutions if self.assignment else Shown.ALWAYS
        return not self.withheld and self._allows(when, work)

    def _allows(self, when: Shown, work: Work) -> bool:
        match when:
            case Shown.ALWAYS:
                return True
            case Shown.AFTER_A_TRY:
                return self.has_closed or bool(work.tries)
            case Shown.WHEN_FINISHED:
                return self.has_closed or self.is_finished(work)
            case Shown.AFTER_CLOSING:
                return self.has_closed
            case Shown.NEVER:
                return False


def check_unit(caller: Caller, unit_id: str) -> None:
    if not shows_unit(caller, unit_id):
        raise NotFoundError("This part of the course has not opened yet.")


def shows_unit(caller: Caller, unit_id: str) -> bool:
    return caller.user.is_staff or not caller.info.hidden_until(unit_id, caller.tutor.clock())


def check_no_quiz(tx: Tx, *, but: int | None = None) -> None:
    """While a timed quiz runs, no other exercise or past answer can be looked at."""
    for (assignment_id,) in tx.sql.all(_UNFINISHED_QUIZZES, user_id=tx.user.id):
        if assignment_id == but:
            continue
        quiz = coursework.load(tx, assignment_id)
        if coursework.window(tx, quiz, tx.user).clock_runs(tx.now):
            raise AssignedError(f"Practice is paused while “{quiz.title}” is running.", quiz.id)


def assigned_without_numbers(tx: Tx, *, but: int | None = None) -> dict[str, Assignment]:
    """Items that cannot be practised now, since every variant has the assignment's answers."""
    found: dict[str, Assignment] = {}
    items = tx.course.items
    for assignment in coursework.load_all(tx):
        fixed = [
            item.id
            for item in assignment.items
            if not item.void and item.id in items and not items[item.id].randomised
        ]
        is_open = assignment.opens_at <= tx.now and (
            tx.now <= assignment.closes_at
            or (fixed and tx.now <= coursework.window(tx, assignment, tx.user).closes_at)
        )
        if is_open and assignment.id != but:
            found = dict.fromkeys(fixed, assignment) | found
    return found


def for_practice(tx: Tx, exercise: Exercise) -> Terms:
    check_unit(tx, exercise.unit)
    check_no_quiz(tx)
    if not exercise.randomised and not tx.user.is_staff:
        assignment = assigned_without_numbers(tx).get(exercise.id)
        if assignment:
            message = f"This exercise is now part of “{assignment.title}”."
            raise AssignedError(message, assignment.id, exercise.id)
    return Terms(refusal=DROPPED if tx.user.dropped else None)


def for_assignment(tx: Tx, assignment_id: int, item_id: str) -> Terms:
    assignment = coursework.load_opened(tx, assignment_id)
    window = coursework.window(tx, assignment, tx.user)
    has_closed = tx.now > window.closes_at
    if window.awaits_start:  # Even once it has closed, since an extension may yet let them sit it.
        raise AssignedError("A quiz shows its questions only once you start it.", assignment.id)
    if not assignment.item(item_id):
        raise NotFoundError(f"That is not part of “{assignment.title}”.")
    if not window.clock_runs(tx.now):
        check_no_quiz(tx, but=assignment.id)
    refusal = None
    if tx.user.dropped:
        refusal = DROPPED
    elif has_closed:
        refusal = "This assignment has closed, so answers are no longer taken."
    elif window.minutes and not window.clock_runs(tx.now):
        refusal = "This quiz is over, so answers are no longer taken."
    is_fixed = item_id in tx.course.items and not tx.course.items[item_id].randomised
    withheld = is_fixed and item_id in assigned_without_numbers(tx, but=assignment.id)
    return Terms(assignment.context, refusal, assignment, window, has_closed, withheld)


def for_work(tx: Tx, work: Work) -> Terms:
    if work.context == PRACTICE:
        return for_practice(tx, work.exercise)
    if assignment_id := coursework.assignment_of(work.context):
        return for_assignment(tx, assignment_id, work.item_id)
    raise ForbiddenError("This question belongs to a paper, and is answered there.")
