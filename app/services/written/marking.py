"""The queue of written answers, and the marks that staff give them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Select, Table, exists, func, select, tuple_

from app.db.sql import AnyRow
from app.db.tables.assessment import overrides
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import drafts, grades, variants
from app.db.tables.written import written_answers
from app.errors import ForbiddenError, UserError
from app.grading import Mark
from app.services import audit, coursework, derived, flags
from app.services import work as history
from app.services.coursework import Assignment
from app.services.people import USER_COLUMNS, Role, User, students_of
from app.services.use_case import Tx, reads, writes
from app.services.written import answers, rubrics
from app.services.written.answers import Answer

SHOWN = 100
LONGEST_COMMENT = 4000

_WAITS = written_answers.c.marks.is_(None)
# One question's answers come together, so that the marker keeps one rubric in mind.
_ORDER = (variants.c.context, variants.c.item_id, variants.c.id)


@dataclass(frozen=True)
class Backlog:
    """What waits for staff: written answers in assignments, and reported problems."""

    answers: int
    reports: int


@dataclass(frozen=True)
class Queue:
    waiting: Sequence[AnyRow]
    waiting_count: int
    marked: Sequence[AnyRow]
    # Titles by context.
    assignments: dict[str, str]
    drafts_left: int
    backlog: Backlog


@dataclass(frozen=True)
class Desk:
    answer: Answer
    # The grade that the marker is looking at, and who gave it.
    grade_id: int
    marker: str | None
    waiting_count: int
    next_id: int | None


def _only_those_in(table: Table) -> ColumnElement[bool]:
    """It adds nothing to a join, but makes SQLite start from this small table."""
    return variants.c.id.in_(select(table.alias().c.variant_id))


def _answers(tx: Tx, for_credit: bool) -> Select[Any]:
    assigned = variants.c.context.startswith(coursework.PREFIX)
    return (
        select(written_answers, variants.c.item_id, variants.c.context, account_rows.c.name)
        .select_from(written_answers.join(variants).join(account_rows))
        .where(students_of(tx.user), assigned if for_credit else ~assigned)
        .where(_only_those_in(written_answers))
    )


def _waiting_count(tx: Tx, for_credit: bool) -> int:
    waiting = _answers(tx, for_credit).where(_WAITS)
    return int(tx.sql.scalar(waiting.with_only_columns(func.count())))


def _unsettled(loaded: Sequence[Assignment]) -> Select[int, str]:
    """Who has an answer that counts, and has neither marks nor points by hand, and where."""
    counted = [
        (assignment.context, item.id)
        for assignment in loaded
        for item in assignment.items
        if item.points and not item.void
    ]
    return select(variants.c.user_id, variants.c.context).where(
        variants.c.id.in_(select(written_answers.c.variant_id).where(_WAITS)),
        tuple_(variants.c.context, variants.c.item_id).in_(counted),
        ~exists().where(
            overrides.c.user_id == variants.c.user_id,
            overrides.c.item_id == variants.c.item_id,
            coursework.context_of(overrides.c.assignment_id) == variants.c.context,
        ),
    )


def unsettled(tx: Tx) -> dict[int, set[int]]:
    """By assignment, the students whose points may yet rise when staff mark an answer."""
    loaded = coursework.load_all(tx)
    waiting = tx.sql.all(_unsettled(loaded))
    return {each.id: {who for who, where in waiting if where == each.context} for each in loaded}


def unsettled_of(tx: Tx, user_id: int) -> set[int]:
    """The assignments in which one student is unsettled."""
    loaded = coursework.load_all(tx)
    contexts = {where for _, where in tx.sql.all(_unsettled(loaded).filter_by(user_id=user_id))}
    return {each.id for each in loaded if each.context in contexts}


def is_unsettled(
    tx: Tx, assignment_id: ColumnElement[int], user_id: ColumnElement[int]
) -> ColumnElement[bool]:
    """`unsettled`, in a query."""
    waiting = _unsettled(coursework.load_all(tx))
    return tuple_(user_id, coursework.context_of(assignment_id)).in_(waiting)


def awaited(tx: Tx, assignment: Assignment, user_id: int) -> set[str]:
    """The items that a student has handed in, and that staff have yet to mark."""
    theirs = select(variants.c.item_id).filter_by(user_id=user_id, context=assignment.context)
    return set(tx.sql.run(theirs.join(written_answers).where(_WAITS)).scalars())


def waiting_on(tx: Tx, assignment: Assignment, item_id: str) -> set[int]:
    """The students whose answer to an item is still unsettled."""
    return set(tx.sql.run(_unsettled([assignment]).filter_by(item_id=item_id)).scalars())


def _backlog(tx: Tx) -> Backlog:
    return Backlog(_waiting_count(tx, for_credit=True), flags.open_count(tx))


backlog = reads(Role.ASSISTANT)(_backlog)


@reads(Role.ASSISTANT, slow=True)
def queue(tx: Tx, for_credit: bool) -> Queue:
    found, for_staff = _answers(tx, for_credit), _backlog(tx)
    newest = written_answers.c.handed_in_at.desc()
    return Queue(
        tx.sql.all(found.where(_WAITS).order_by(*_ORDER).limit(SHOWN)),
        for_staff.answers if for_credit else _waiting_count(tx, for_credit),
        tx.sql.all(found.where(~_WAITS).order_by(newest).limit(SHOWN)),
        {assignment.context: assignment.title for assignment in coursework.load_all(tx)},
        len(_drafts_left(tx)),
        for_staff,
    )


def _latest_grade(tx: Tx, answer: Answer) -> AnyRow:
    if not answer.work.tries or answer.student.id == tx.user.id:
        raise ForbiddenError("You cannot give staff marks to your own answer.")
    return tx.sql.run(
        select(grades.c.id, grades.c.grader_id, account_rows.c.name)
        .join_from(grades, account_rows, isouter=True)
        .where(grades.c.submission_id == answer.work.tries[-1].id)
        .order_by(grades.c.id.desc())
        .limit(1)
    ).one()


def _waiting_after(tx: Tx, answer: Answer) -> list[int]:
    """The others that wait, starting after this one and coming round to those skipped."""
    this = answer.work.id
    query = _answers(tx, answer.assignment is not None).where(_WAITS | (variants.c.id == this))
    ids = list(tx.sql.run(query.with_only_columns(variants.c.id).order_by(*_ORDER)).scalars())
    return ids[ids.index(this) + 1 :] + ids[: ids.index(this)] if this in ids else ids


@reads(Role.ASSISTANT, slow=True)
def desk(tx: Tx, variant_id: int) -> Desk:
    answer = answers.load(tx, variant_id)
    grade, others = _latest_grade(tx, answer), _waiting_after(tx, answer)
    return Desk(answer, grade.id, grade.name, len(others), next(iter(others), None))


def store(tx: Tx, work: history.Work, points: list[int], comment: str) -> None:
    """A mark is a new grade of the same submission, so lateness goes by when it was handed in."""
    given = Mark("marked", feedback=comment, value=points)
    attempt = replace(
        work.tries[-1],
        marks={rubrics.part_of(work.exercise): given},
        score=len(points) / rubrics.out_of(work.exercise),
    )
    tx.sql.insert(grades, **history.grade_row(tx, work, attempt, tx.user.id))
    derived.revise(tx, [work], [replace(work, tries=[*work.tries[:-1], attempt])])


@writes(Role.ASSISTANT)
def give(tx: Tx, variant_id: int, seen: int | None, ticked: Sequence[str], comment: str) -> int:
    """Return the marks given. `seen` is the grade that the form was opened on."""
    answer = answers.load(tx, variant_id)
    work, grade = answer.work, _latest_grade(tx, answer)
    points, comment = rubrics.awarded(work.exercise, ticked), comment.replace("\r\n", "\n").strip()
    if len(comment) > LONGEST_COMMENT:
        raise UserError(f"Keep the comment to {LONGEST_COMMENT:,} characters.")
    old = answer.staff_mark
    if old and (old.value, old.feedback) == (points, comment):
        return len(points)
    if old and grade.id != seen and grade.grader_id != tx.user.id:
        raise UserError(
            f"{grade.name or 'Someone'} gave this {len(old.value)} of {answer.out_of} while you "
            "had it open. Save again to replace that mark with yours."
        )
    store(tx, work, points, comment)
    what = f"Gave “{work.exercise.title}” {len(points)} of {answer.out_of}."
    audit.record(tx, what, about=work.user_id)
    return len(points)


def _drafts_left(tx: Tx) -> list[AnyRow]:
    """Drafts whose students can no longer hand them in."""
    left = []
    for assignment in coursework.load_all(tx):
        if tx.now <= assignment.closes_at and not assignment.minutes:
            continue
        saved = tx.sql.all(
            select(*USER_COLUMNS, drafts)
            .select_from(drafts.join(variants).join(account_rows))
            .where(students_of(tx.user), variants.c.context == assignment.context)
            .where(_only_those_in(drafts))
        )
        left += [
            row
            for row in saved
            if row.typed and tx.now > coursework.window(tx, assignment, User.from_row(row)).ends_at
        ]
    return left


@writes(Role.ASSISTANT, slow=True)
def collect_drafts(tx: Tx) -> int:
    """Hand in the drafts left when time ran out, each as of when it was last saved."""
    collected = 0
    for row in _drafts_left(tx):
        work = history.by_id(tx, row.variant_id)
        if work and work.exercise.written and not work.tries:
            answers.submit(replace(tx, now=row.at), work, row.typed)
            audit.record(tx, f"Collected a draft of “{work.exercise.title}”.", about=work.user_id)
            collected += 1
    return collected
