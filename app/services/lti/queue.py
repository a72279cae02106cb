"""The scores that the platform does not have yet.

Nothing is queued when a student answers. The queue is the difference between `standing` and what
the platform last accepted, so it survives a restart, holds only the newest score of each cell, and
notices a regrade, an override or an extension without being told.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, bindparam, func, or_, select

from app.db.sql import Upsert
from app.db.tables.assessment import standings
from app.db.tables.integrations import lti_columns, lti_members, lti_scores
from app.db.tables.people import accounts
from app.db.tables.work import progress
from app.integrations.lti.services import Score
from app.services import coursework
from app.services.people import IS_ENROLLED, Role
from app.services.use_case import Tx, reads, writes
from app.services.written import marking

FIRST_WAIT = timedelta(seconds=30)
LONGEST_WAIT = timedelta(minutes=30)
# A claimed score is left to its sender for this long: more than a batch can take.
LEASE = timedelta(minutes=10)
# Moodle compares whole seconds, and refuses a score that is not later than the last.
TICK = timedelta(seconds=1)

_sent = lti_scores.c
# One row for each enrolled member of each column's course.
CELLS = (
    lti_columns.join(lti_members, lti_members.c.course_id == lti_columns.c.course_id)
    .join(accounts, and_(accounts.c.id == lti_members.c.user_id, IS_ENROLLED))
    .outerjoin(
        standings,
        and_(
            standings.c.assignment_id == lti_columns.c.assignment_id,
            standings.c.user_id == lti_members.c.user_id,
            # With every item void there is no score to give.
            standings.c.possible > 0,
        ),
    )
    .outerjoin(
        lti_scores,
        and_(_sent.column_id == lti_columns.c.id, _sent.subject == lti_members.c.subject),
    )
)
IS_UNSENT = or_(
    standings.c.points.is_distinct_from(_sent.points),
    standings.c.possible.is_distinct_from(_sent.possible),
    # A score whose fate is unknown may have arrived, so even the one before it must go again.
    _sent.accepted.is_(False),
)
_IS_DUE = and_(IS_UNSENT, or_(_sent.next_try_at.is_(None), _sent.next_try_at <= bindparam("now")))

_DUE = (
    select(lti_columns.c.id, lti_members.c.subject)
    .select_from(CELLS)
    .where(_IS_DUE)
    # At random, so that scores which always fail cannot always stand in the way of the rest.
    .order_by(func.coalesce(_sent.failures, 0), func.random())
)
_CLAIMABLE = (
    select(
        *(lti_members.c.subject, lti_members.c.user_id, standings.c.points, standings.c.possible),
        *(_sent.stamp, _sent.failures, _sent.problem),
    )
    .select_from(CELLS)
    .where(
        _IS_DUE,
        lti_columns.c.id == bindparam("column_id"),
        lti_members.c.subject.in_(bindparam("subjects", expanding=True)),
    )
)
_LAST_ANSWERS = (
    select(progress.c.user_id, func.max(progress.c.last_at))
    .where(progress.c.user_id.in_(bindparam("users", expanding=True)))
    .where(progress.c.context == bindparam("context"))
    .group_by(progress.c.user_id)
)
_CLAIM = Upsert.replacing(lti_scores)
_SETTLE = lti_scores.update().where(
    _sent.column_id == bindparam("_column_id"),
    _sent.subject == bindparam("_subject"),
    _sent.stamp == bindparam("_stamp"),
)


def awaits_marking(tx: Tx) -> ColumnElement[bool]:
    """A written answer is worth 0 until it is marked, and the platform would show that."""
    return marking.is_unsettled(tx, lti_columns.c.assignment_id, lti_members.c.user_id)


@reads(Role.INSTRUCTOR, slow=True)
def due(tx: Tx) -> dict[int, list[str]]:
    """The subjects whose scores should go now, by column."""
    found = defaultdict(list)
    for column_id, subject in tx.sql.all(_DUE.where(~awaits_marking(tx)), now=tx.now):
        found[column_id].append(subject)
    return found


@writes(Role.INSTRUCTOR)
def claim(tx: Tx, column_id: int, subjects: Sequence[str]) -> tuple[str, list[Score]]:
    """The column's address, and those of these scores that no other process has taken."""
    if not (column := tx.sql.first(select(lti_columns).filter_by(id=column_id))):
        return "", []
    place = {subject: index for index, subject in enumerate(subjects)}
    claimable = _CLAIMABLE.where(~awaits_marking(tx))
    cells = tx.sql.all(claimable, now=tx.now, column_id=column_id, subjects=subjects)
    context = coursework.load(tx, column.assignment_id).context
    answered = tx.sql.pairs(_LAST_ANSWERS, users=[cell.user_id for cell in cells], context=context)
    scores, rows = [], []
    for cell in sorted(cells, key=lambda cell: place[cell.subject]):
        stamp = max(tx.now, cell.stamp + TICK) if cell.stamp else tx.now
        answered_at = answered.get(cell.user_id)
        scores.append(Score(cell.subject, cell.points, cell.possible, stamp, answered_at))
        claimed = {"stamp": stamp, "accepted": False, "next_try_at": tx.now + LEASE}
        rows.append(
            cell._asdict() | claimed | {"column_id": column_id, "failures": cell.failures or 0}
        )
    tx.sql.run_many(_CLAIM, rows)
    return column.url, scores


@writes(Role.INSTRUCTOR)
def settle(tx: Tx, column_id: int, outcomes: Mapping[Score, str | None]) -> None:
    """Record each score's problem, or None where it was accepted."""
    subjects = [score.subject for score in outcomes]
    so_far = select(_sent.subject, _sent.failures).filter_by(column_id=column_id)
    failures = tx.sql.pairs(so_far.where(_sent.subject.in_(subjects)))
    rows = []
    for score, problem in outcomes.items():
        count = failures.get(score.subject, 0) + 1 if problem else 0
        cell = {"_column_id": column_id, "_subject": score.subject, "_stamp": score.stamp}
        outcome = {"accepted": not problem, "problem": problem, "failures": count}
        rows.append(cell | outcome | {"next_try_at": tx.now + _wait_after(count)})
    tx.sql.run_many(_SETTLE, rows)


def _wait_after(failures: int) -> timedelta:
    return min(FIRST_WAIT * 2 ** min(failures - 1, 20), LONGEST_WAIT) if failures else timedelta(0)
