"""What staff see of the return of grades, and how they hasten it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import case, func, select

from app.db.sql import AnyRow
from app.db.tables.assessment import assignments, standings
from app.db.tables.integrations import lti_columns, lti_members, lti_scores
from app.db.tables.people import accounts
from app.services import audit, coursework
from app.services.coursework import Assignment
from app.services.lti import platforms, sending
from app.services.lti.queue import CELLS, IS_UNSENT, awaits_marking
from app.services.people import IS_ENROLLED, Role
from app.services.use_case import Caller, Tx, reads, writes

MOST_LISTED = 200

_sent = lti_scores.c
_TALLIES = (
    select(
        lti_columns.c.id,
        func.count(case((IS_UNSENT, None), else_=_sent.points)).label("sent"),
        func.count(case((IS_UNSENT & _sent.problem.is_(None), 1))).label("waiting"),
        func.count(_sent.problem).label("failed"),
    )
    .select_from(CELLS)
    .group_by(lti_columns.c.id)
)
_UNSENT = (
    select(
        *(accounts.c.name, accounts.c.username, assignments.c.title),
        *(standings.c.points, standings.c.possible),
        *(_sent.problem, _sent.failures, _sent.next_try_at),
    )
    .select_from(CELLS.join(assignments, assignments.c.id == lti_columns.c.assignment_id))
    .where(IS_UNSENT)
    .order_by(_sent.problem.is_(None), assignments.c.due_at, accounts.c.name)
    .limit(MOST_LISTED)
)
_STRANGERS = (
    select(accounts.c.name, accounts.c.username)
    .where(
        IS_ENROLLED,
        accounts.c.id.in_(select(standings.c.user_id)),
        accounts.c.id.not_in(select(lti_members.c.user_id)),
    )
    .order_by(accounts.c.name)
)


@dataclass(frozen=True)
class Line:
    assignment: Assignment
    column_id: int | None = None
    sent: int = 0
    waiting: int = 0
    failed: int = 0


@dataclass(frozen=True)
class Report:
    courses: list[tuple[AnyRow, list[Line]]]
    unsent: Sequence[AnyRow]
    # Students with scores whom the platform has not named, so that nothing can be sent.
    strangers: Sequence[AnyRow]

    def total(self, state: str) -> int:
        return sum(getattr(line, state) for _, lines in self.courses for line in lines)


@reads(Role.INSTRUCTOR, slow=True)
def report(tx: Tx) -> Report:
    tallies = {column_id: counts for column_id, *counts in tx.sql.all(_TALLIES)}
    column_ids = defaultdict(list)
    for column in tx.sql.all(select(lti_columns).order_by(lti_columns.c.id)):
        column_ids[column.course_id, column.assignment_id].append(column.id)
    everything = coursework.load_all(tx)

    def lines_of(course: AnyRow) -> list[Line]:
        return [
            Line(assignment, column_id, *tallies.get(column_id, ()))
            for assignment in everything
            for column_id in column_ids[course.id, assignment.id] or [None]
        ]

    courses = [(course, lines_of(course)) for course in platforms.linked_courses(tx)]
    return Report(
        courses,
        tx.sql.all(_UNSENT.add_columns(awaits_marking(tx).label("awaits_marking"))),
        tx.sql.all(_STRANGERS),
    )


@reads(Role.ASSISTANT)
def unsent_count(tx: Tx) -> int:
    """Those that have failed at least once. Only instructors can do anything about them."""
    failed = (
        select(func.count())
        .select_from(lti_scores.join(accounts).join(lti_columns))
        .join(
            lti_members,
            (lti_members.c.course_id == lti_columns.c.course_id)
            & (lti_members.c.subject == _sent.subject),
        )
        .where(_sent.problem.is_not(None), IS_ENROLLED)
    )
    return int(tx.sql.scalar(failed)) if tx.user.is_instructor else 0


async def send_now(caller: Caller, *, everything: bool) -> None:
    await _make_due(caller, everything)
    sending.hurry(caller.tutor)


@writes(Role.INSTRUCTOR, slow=True)
def _make_due(tx: Tx, everything: bool) -> None:
    tx.sql.run(lti_scores.update().where(_sent.problem.is_not(None)).values(next_try_at=tx.now))
    if everything:
        tx.sql.run(lti_scores.update().where(_sent.points.is_not(None)).values(accepted=False))
        audit.record(tx, "Sent every score to the platform again.")
