"""What staff grant to one student or section: more time, or points set by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from app.db.sql import AnyRow, Upsert
from app.db.tables.assessment import extensions, overrides
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import variants
from app.errors import NotFoundError, UserError
from app.grading.credit import round_points
from app.services import accounts, assignments, audit, coursework, times
from app.services.assignments import Report
from app.services.people import Role, User, students_of
from app.services.roster import directory
from app.services.setting_work import LONGEST_QUIZ_MINUTES
from app.services.use_case import Tx, reads, writes

MOST_DAYS = 365
LONGEST_REASON = 500


@dataclass(frozen=True)
class Grant:
    """For a student or a section: a new due time or a number of days, and extra minutes."""

    student: str = ""
    section: str = ""
    due_at: datetime | None = None
    days: int | None = None
    extra_minutes: int = 0


@writes(Role.ASSISTANT, slow=True)
def extend(tx: Tx, assignment_id: int, grant: Grant) -> str:
    """Return whom it is for. What it leaves out of an earlier grant stands."""
    assignment = coursework.load(tx, assignment_id)
    if bool(grant.student) == bool(grant.section):
        raise UserError("Name either one student or one section.")
    if grant.section and grant.section not in accounts.sections(tx):
        raise NotFoundError(f"There is no section “{grant.section}” among those you can see.")
    if grant.due_at and grant.days:
        raise UserError("Give either a new due time or a number of days, not both.")
    if (grant.days or 0) > MOST_DAYS or grant.extra_minutes > LONGEST_QUIZ_MINUTES:
        raise UserError(f"The most is {MOST_DAYS} days, and {LONGEST_QUIZ_MINUTES} minutes.")
    due_at = grant.due_at
    if grant.days:
        due_at = times.days_later(assignment.due_at, grant.days, tx.info.zone)
    if not (due_at or grant.extra_minutes):
        raise UserError("Give a new due time, a number of days, or extra minutes.")
    if due_at and due_at <= assignment.due_at:
        raise UserError("An extension must be later than the class's own due time.")

    student = directory.identify(tx, grant.student) if grant.student else None
    user_id = student.id if student else None
    whose = {"assignment_id": assignment.id, "user_id": user_id, "section": grant.section or None}
    minutes = grant.extra_minutes
    if earlier := tx.sql.first(select(extensions).filter_by(**whose)):
        due_at, minutes = due_at or earlier.due_at, minutes or earlier.extra_minutes
    tx.sql.run(extensions.delete().filter_by(**whose))
    tx.sql.insert(extensions, due_at=due_at, extra_minutes=minutes, **whose)
    coursework.restate(tx, assignment, [user_id] if user_id else None)
    what = f"Extended “{assignment.title}”"
    what += f" for section {grant.section}" if grant.section else ""
    what += f" to {times.show(due_at, tx.info.zone)}" if due_at else ""
    what += f", with {minutes} extra minutes" if minutes else ""
    audit.record(tx, f"{what}.", about=user_id)
    return student.name if student else f"section {grant.section}"


def _granted(tx: Tx, assignment_id: int) -> Sequence[AnyRow]:
    in_reach = students_of(tx.user) | extensions.c.section.in_(accounts.sections(tx))
    query = (
        select(extensions, account_rows.c.username, account_rows.c.name)
        .join_from(extensions, account_rows, isouter=True)
        .where(extensions.c.assignment_id == assignment_id)
        .order_by(extensions.c.id)
    )
    return tx.sql.all(query if tx.user.is_instructor else query.where(in_reach))


@reads(Role.ASSISTANT)
def granted(tx: Tx, assignment_id: int) -> tuple[Sequence[AnyRow], list[str]]:
    """The extensions that the caller may see, and the sections that they may extend."""
    return _granted(tx, assignment_id), accounts.sections(tx)


@writes(Role.ASSISTANT, slow=True)
def withdraw(tx: Tx, assignment_id: int, extension_id: int) -> None:
    assignment = coursework.load(tx, assignment_id)
    row = next((row for row in _granted(tx, assignment_id) if row.id == extension_id), None)
    if row is None:
        raise NotFoundError("There is no such extension among those you can see.")
    tx.sql.run(extensions.delete().where(extensions.c.id == row.id))
    coursework.restate(tx, assignment, [row.user_id] if row.user_id else None)
    whose = f" for section {row.section}" if row.section else ""
    audit.record(tx, f"Withdrew the extension of “{assignment.title}”{whose}.", about=row.user_id)


@reads(Role.ASSISTANT)
def student_report(
    tx: Tx, assignment_id: int, username: str
) -> tuple[User, Report, dict[str, int]]:
    """With the id of the variant that the student has of each item."""
    student, assignment = accounts.find(tx, username), coursework.load(tx, assignment_id)
    theirs = (
        select(variants.c.item_id, variants.c.id)
        .filter_by(user_id=student.id, context=assignment.context)
        .order_by(variants.c.id)
    )
    variant_ids = tx.sql.pairs(theirs)
    return student, assignments.report_of(tx, assignment, student), variant_ids


@writes(Role.ASSISTANT)
def override(
    tx: Tx, assignment_id: int, username: str, item_id: str, points: float | None, reason: str
) -> None:
    """Set an item's points, which lateness does not reduce; None goes back to those earned."""
    student, assignment = accounts.find(tx, username), coursework.load(tx, assignment_id)
    if not (item := assignment.item(item_id)):
        raise NotFoundError(f"That is not part of “{assignment.title}”.")
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise UserError(f"Give the student a reason, of up to {LONGEST_REASON} characters.")
    whose = {"assignment_id": assignment.id, "user_id": student.id, "item_id": item.id}
    if points is None:
        tx.sql.run(overrides.delete().filter_by(**whose))
        outcome = "back to the points earned"
    elif 0 <= points <= item.points:
        points = round_points(points)
        tx.sql.run(Upsert.replacing(overrides), points=points, reason=reason, **whose)
        outcome = f"to {points:g} of {item.points:g}"
    else:
        raise UserError(f"“{item.title}” is worth from 0 to {item.points:g} points.")
    coursework.restate(tx, assignment, [student.id])
    what = f"Set “{item.title}” in “{assignment.title}” {outcome}: {reason}"
    audit.record(tx, what, about=student.id)
