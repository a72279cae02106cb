"""Staff setting and changing assignments."""

from dataclasses import asdict, dataclass, replace
from statistics import fmean

from sqlalchemy import case, exists, func, select

from app.db.tables.assessment import assignments, overrides, standings
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import drafts, submissions, variants
from app.errors import NotFoundError, UserError
from app.grading.credit import round_points
from app.services import accounts, audit, coursework, derived, times
from app.services.coursework import Assignment
from app.services.people import Role, students_of
from app.services.use_case import Tx, reads, writes
from app.services.written import marking

MOST_POINTS = 1000
MOST_ATTEMPTS = 100
LONGEST_QUIZ_MINUTES = 24 * 60


@dataclass(frozen=True)
class Uptake:
    assignment: Assignment
    begun: int
    # Of those with nothing left to mark.
    mean_points: float | None
    to_mark: int


@reads(Role.ASSISTANT)
def uptake(tx: Tx) -> list[Uptake]:
    s = standings.c
    waits = marking.is_unsettled(tx, s.assignment_id, s.user_id)
    settled_points = case((waits, None), else_=s.points)
    query = (
        select(s.assignment_id, func.count(), func.avg(settled_points), func.count(settled_points))
        .join_from(standings, account_rows)
        .where(students_of(tx.user))
        .group_by(s.assignment_id)
    )
    found = {key: (begun, mean, begun - settled) for key, begun, mean, settled in tx.sql.all(query)}
    return [Uptake(each, *found.get(each.id, (0, None, 0))) for each in coursework.load_all(tx)]


@dataclass(frozen=True)
class ItemUptake:
    begun: int
    # Of those who have begun it, but for written answers that are not marked yet.
    mean_points: float | None


@reads(Role.ASSISTANT, slow=True)
def item_uptake(tx: Tx, assignment: Assignment) -> dict[str, ItemUptake]:
    ids = tx.sql.run(select(account_rows.c.id).where(students_of(tx.user))).scalars().all()
    by_student, found = coursework.breakdowns(tx, assignment, ids), {}
    for place, item in enumerate(assignment.items):
        begun = {who: lines[place] for who, lines in by_student.items() if lines[place].begun}
        waiting = marking.waiting_on(tx, assignment, item.id)
        points = [each.points for who, each in begun.items() if who not in waiting]
        found[item.id] = ItemUptake(len(begun), fmean(points) if points and not item.void else None)
    return found


load = reads(Role.ASSISTANT)(coursework.load)


def _checked(draft: Assignment) -> Assignment:
    if not draft.items:
        raise UserError("Choose at least one exercise.")
    if not draft.opens_at < draft.due_at:
        raise UserError("The assignment must be due after it opens.")
    if draft.closes_at < draft.due_at:
        raise UserError("It cannot close before it is due. Leave that blank to take no late work.")
    if not 0 <= draft.late_credit <= 1:
        raise UserError("Late credit is a percentage, from 0 to 100.")
    if draft.attempts is not None and not 1 <= draft.attempts <= MOST_ATTEMPTS:
        raise UserError(f"Allow from 1 to {MOST_ATTEMPTS} attempts, or leave that blank.")
    if draft.minutes is not None and not 1 <= draft.minutes <= LONGEST_QUIZ_MINUTES:
        raise UserError(f"A time limit is from 1 to {LONGEST_QUIZ_MINUTES} minutes, or blank.")
    for item in draft.items:
        if not 0 <= item.points <= MOST_POINTS or item.points != round_points(item.points):
            raise UserError(
                f"Give “{item.title}” from 0 to {MOST_POINTS} points, with at most two decimals."
            )
    return replace(draft, title=accounts.clean_line(draft.title, "the assignment a title"))


def _rescale_overrides(tx: Tx, old: Assignment, new: Assignment) -> None:
    """Points set by staff keep their share of an item whose worth changes, as earned ones do."""
    for item in new.items:
        if (was := old.item(item.id)) and was.points and item.points and was.points != item.points:
            theirs = overrides.update().filter_by(assignment_id=old.id, item_id=item.id)
            tx.sql.run(theirs.values(points=overrides.c.points * (item.points / was.points)))


def store(tx: Tx, assignment: Assignment) -> int:
    """Save it, as a new one if its id is 0, and bring every student's points up to date."""
    values = asdict(_checked(assignment))
    assignment_id: int = values.pop("id")
    if not assignment_id:
        return int(tx.sql.insert(assignments, **values))
    _rescale_overrides(tx, coursework.load(tx, assignment_id), assignment)
    tx.sql.run(assignments.update().where(assignments.c.id == assignment_id), **values)
    coursework.restate(tx, assignment)
    return assignment_id


@writes(Role.INSTRUCTOR, slow=True)
def save(tx: Tx, draft: Assignment) -> int:
    if draft.id:
        old = coursework.load(tx, draft.id)
        void = {item.id for item in old.items if item.void}
        draft = replace(draft, items=tuple(replace(i, void=i.id in void) for i in draft.items))
        changed = [name for name, value in asdict(draft).items() if value != asdict(old)[name]]
        what = f"Changed “{draft.title}” ({', '.join(changed).replace('_', ' ') or 'nothing'})"
    else:
        what = f"Set “{draft.title}”"
    assignment_id = store(tx, draft)
    audit.record(tx, f"{what}. It is due {times.show(draft.due_at, tx.info.zone)}.")
    return assignment_id


@writes(Role.INSTRUCTOR, slow=True)
def set_void(tx: Tx, assignment_id: int, item_id: str, *, void: bool) -> None:
    """A void item counts for nobody, and leaves the assignment's total."""
    assignment = coursework.load(tx, assignment_id)
    if not (item := assignment.item(item_id)):
        raise NotFoundError(f"That is not part of “{assignment.title}”.")
    items = tuple(replace(each, void=void) if each is item else each for each in assignment.items)
    store(tx, replace(assignment, items=items))
    audit.record(tx, f"{'Voided' if void else 'Restored'} “{item.title}” in “{assignment.title}”.")


@writes(Role.INSTRUCTOR, slow=True)
def delete(tx: Tx, assignment_id: int) -> None:
    """Only while no student has any work on it. Staff's own trial runs go with it."""
    assignment = coursework.load(tx, assignment_id)
    is_student = account_rows.c.role == Role.STUDENT.value
    scored = select(standings).join(account_rows).where(standings.c.assignment_id == assignment.id)
    # A draft has no points, nor has an answer to an item that was since taken out.
    written_on = (
        select(variants.c.id)
        .join(account_rows)
        .where(
            variants.c.context == assignment.context,
            exists().where(submissions.c.variant_id == variants.c.id)
            | exists().where(drafts.c.variant_id == variants.c.id),
        )
    )
    if any(tx.sql.first(work.where(is_student)) for work in (scored, written_on)):
        raise UserError("Students have work on this assignment. Void its items instead.")
    derived.erase(tx, variants.c.context == assignment.context)
    tx.sql.run(assignments.delete().where(assignments.c.id == assignment.id))
    audit.record(tx, f"Deleted “{assignment.title}”.")
