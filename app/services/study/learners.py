"""Gathering what app.mastery needs to know of one student."""

from datetime import date, timedelta
from functools import lru_cache

from sqlalchemy import bindparam, select

from app.db.sql import Upsert
from app.db.tables.study import exam_days
from app.db.tables.work import events, variants
from app.errors import UserError
from app.mastery.learner import Ladder, Learner, Opened
from app.mastery.record import DAYS_AWAY
from app.services import catalogue, terms
from app.services.derived.mastery import records_of
from app.services.people import Role
from app.services.use_case import Caller, Tx, writes
from app.services.work import PRACTICE

FURTHEST_EXAM = timedelta(days=2 * 366)

_OWN_EXAM = select(exam_days.c.day).where(exam_days.c.user_id == bindparam("user_id"))
_SOLUTIONS_READ = (
    select(variants.c.item_id, variants.c.id, events.c.at, variants.c.context == PRACTICE)
    .join_from(events, variants)
    .where(
        events.c.user_id == bindparam("user_id"),
        # Not an equality, which would draw the query to the index of everyone's events by kind.
        events.c.kind.like("solution"),
        events.c.at > bindparam("since"),
    )
)


# A topic is replaced, never changed, when its content is.
_ladder = lru_cache(maxsize=256)(Ladder.of)


def open_ladders(caller: Caller) -> dict[str, Ladder]:
    return {topic.id: _ladder(topic) for topic in catalogue.open_topics(caller)}


def withheld(tx: Tx) -> set[str]:
    """Exercises whose answers are those of an open assignment."""
    return set() if tx.user.is_staff else set(terms.assigned_without_numbers(tx))


def own_exam_day(tx: Tx, user_id: int) -> date | None:
    return tx.sql.scalar(_OWN_EXAM, user_id=user_id)


def learner_of(tx: Tx, user_id: int) -> Learner:
    """Anyone's, over the topics open to the caller, who checks whose it is."""
    since = tx.now - timedelta(days=DAYS_AWAY)
    return Learner(
        open_ladders(tx),
        records_of(tx, user_id),
        tx.now,
        tx.info.day_of(tx.now),
        own_exam_day(tx, user_id) or tx.info.exam_date,
        [Opened(*row) for row in tx.sql.all(_SOLUTIONS_READ, user_id=user_id, since=since)],
        withheld(tx),
    )


@writes(Role.STUDENT)
def set_exam_day(tx: Tx, text: str) -> None:
    """Blank goes back to the course's date."""
    if not text.strip():
        tx.sql.run(exam_days.delete().filter_by(user_id=tx.user.id))
        return
    today = tx.info.day_of(tx.now)
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        raise UserError(f"Give the exam's date as year, month and day, such as {today}.") from None
    if not today <= day <= today + FURTHEST_EXAM:
        raise UserError("Give a date from today to two years ahead, or leave it blank.")
    tx.sql.run(Upsert.replacing(exam_days), user_id=tx.user.id, day=day)
