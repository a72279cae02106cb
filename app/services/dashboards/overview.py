"""How much is the class doing, and how far has each student got?"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import exists, func, select

from app.db.sql import AnyRow
from app.db.tables.people import accounts
from app.db.tables.totals import daily_items, daily_students
from app.db.tables.work import progress
from app.exercises import Exercise
from app.services import coursework
from app.services.dashboards.scope import Scope
from app.services.people import IS_ENROLLED, Role, students_of
from app.services.roster import links
from app.services.use_case import Tx, reads

STUDENTS_A_PAGE = 25

_ANY_ANSWER = (
    select(progress.c.user_id)
    .join(accounts)
    .where(IS_ENROLLED, progress.c.submissions > 0)
    .limit(1)
)


@dataclass(frozen=True)
class Activity:
    enrolled: int
    active: int
    answers_by_day: dict[date, int]


@dataclass(frozen=True)
class FirstSteps:
    students: int
    uninvited: int
    assignments: int


@reads(Role.ASSISTANT, slow=True)
def first_steps(tx: Tx) -> FirstSteps | None:
    """How far setting up has got, or None once any student has answered."""
    if tx.sql.first(_ANY_ANSWER):
        return None
    return FirstSteps(
        tx.sql.scalar(select(func.count()).select_from(accounts).where(students_of(tx.user))),
        len(links.to_invite(tx, again=False)),
        len(coursework.load_all(tx)),
    )


@reads(Role.ASSISTANT, slow=True)
def activity(tx: Tx, scope: Scope) -> Activity:
    enrolled = select(func.count()).select_from(accounts).where(scope.students(tx))
    answered = exists().where(
        daily_students.c.user_id == accounts.c.id,
        scope.days(daily_students),
        daily_students.c.submissions > 0,
    )
    by_day = (
        select(daily_items.c.day, func.sum(daily_items.c.submissions))
        .where(scope.totals(tx, daily_items))
        .group_by(daily_items.c.day)
        .order_by(daily_items.c.day)
    )
    return Activity(
        tx.sql.scalar(enrolled),
        tx.sql.scalar(enrolled.where(answered)),
        tx.sql.pairs(by_day),
    )


@reads(Role.ASSISTANT, slow=True)
def best_scores(
    tx: Tx, scope: Scope, exercises: Sequence[Exercise], page: int
) -> list[tuple[AnyRow, list[float | None]]]:
    """One page of students, each with their best score so far on each exercise."""
    item_ids = [exercise.id for exercise in exercises]
    students = tx.sql.all(
        select(accounts.c.id, accounts.c.username, accounts.c.name)
        .where(scope.students(tx))
        .order_by(accounts.c.name, accounts.c.id)
        .offset((page - 1) * STUDENTS_A_PAGE)
        .limit(STUDENTS_A_PAGE)
    )
    p = progress.c
    query = (
        select(p.user_id, p.item_id, func.max(p.score))
        .where(p.user_id.in_([student.id for student in students]), p.item_id.in_(item_ids))
        .group_by(p.user_id, p.item_id)
    )
    best = {(user_id, item_id): score for user_id, item_id, score in tx.sql.all(query)}
    return [(each, [best.get((each.id, item_id)) for item_id in item_ids]) for each in students]
