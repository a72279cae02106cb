"""Assignments as a student meets them."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from app.db.sql import Upsert
from app.db.tables.assessment import calendar_feeds, overrides, sittings, standings
from app.db.tables.people import accounts
from app.errors import NotFoundError, UserError
from app.grading import credit
from app.grading.credit import Line
from app.services import coursework, terms
from app.services.coursework import Assignment, Window
from app.services.people import USER_COLUMNS, Role, User
from app.services.tokens import new_token
from app.services.use_case import Tx, reads, writes
from app.services.written import marking


@dataclass(frozen=True)
class Summary:
    assignment: Assignment
    window: Window
    points: float | None

    def is_open(self, now: datetime) -> bool:
        return now <= self.window.ends_at and self.window.handed_in_at is None


@dataclass(frozen=True)
class Report(Summary):
    """With how the points were reached."""

    lines: list[Line]
    # Why staff set an item's points, by item.
    reasons: dict[str, str]
    # Written answers that staff have yet to mark.
    awaited: set[str]


def summaries_of(tx: Tx, user: User) -> list[Summary]:
    """Every assignment that has opened, in the order it falls due for this student."""
    own = select(standings.c.assignment_id, standings.c.points).where(
        standings.c.user_id == user.id
    )
    points = tx.sql.pairs(own)
    found = [
        Summary(assignment, coursework.window(tx, assignment, user), points.get(assignment.id))
        for assignment in coursework.load_all(tx)
        if assignment.opens_at <= tx.now
    ]
    return sorted(found, key=lambda summary: summary.window.due_at)


@reads(Role.STUDENT)
def own_summaries(tx: Tx) -> list[Summary]:
    return summaries_of(tx, tx.user)


@reads(Role.STUDENT)
def own_unsettled(tx: Tx) -> set[int]:
    return marking.unsettled_of(tx, tx.user.id)


def report_of(tx: Tx, assignment: Assignment, user: User) -> Report:
    lines = coursework.breakdowns(tx, assignment, [user.id])[user.id]
    reasons = select(overrides.c.item_id, overrides.c.reason).where(
        overrides.c.assignment_id == assignment.id, overrides.c.user_id == user.id
    )
    return Report(
        assignment,
        coursework.window(tx, assignment, user),
        credit.total(lines),
        lines,
        tx.sql.pairs(reasons),
        marking.awaited(tx, assignment, user.id),
    )


@reads(Role.STUDENT)
def own_report(tx: Tx, assignment_id: int) -> Report:
    return report_of(tx, coursework.load_opened(tx, assignment_id), tx.user)


@writes(Role.STUDENT)
def start_quiz(tx: Tx, assignment_id: int) -> None:
    quiz = coursework.load_opened(tx, assignment_id)
    if tx.user.dropped:
        raise UserError(terms.DROPPED)
    terms.check_no_quiz(tx, but=quiz.id)
    window = coursework.window(tx, quiz, tx.user)
    if tx.now > window.closes_at:
        raise UserError("This quiz has closed.")
    if window.awaits_start:
        tx.sql.insert(sittings, user_id=tx.user.id, assignment_id=quiz.id, started_at=tx.now)


@writes(Role.STUDENT)
def hand_in_quiz(tx: Tx, assignment_id: int) -> None:
    quiz = coursework.load_opened(tx, assignment_id)
    if coursework.window(tx, quiz, tx.user).clock_runs(tx.now):
        own = (sittings.c.user_id == tx.user.id) & (sittings.c.assignment_id == quiz.id)
        tx.sql.run(sittings.update().where(own), handed_in_at=tx.now)


def _feed_token(tx: Tx) -> str | None:
    return tx.sql.scalar(
        select(calendar_feeds.c.token).where(calendar_feeds.c.user_id == tx.user.id)
    )


feed_token = reads(Role.STUDENT)(_feed_token)


@writes(Role.STUDENT)
def renew_feed(tx: Tx) -> None:
    tx.sql.run(Upsert.replacing(calendar_feeds), user_id=tx.user.id, token=new_token())


@reads(Role.VISITOR, slow=True)
def feed(tx: Tx, token: str, site: str) -> bytes:
    """The deadlines of whoever the token belongs to, with links into `site`."""
    from app.integrations import calendars  # Its library is slow to import.

    owner = select(*USER_COLUMNS).join_from(calendar_feeds, accounts)
    row = tx.sql.first(owner.where(calendar_feeds.c.token == token))
    if row is None:
        raise NotFoundError("This calendar's address was replaced. Get the new one in the course.")
    deadlines = [
        calendars.Deadline(
            each.assignment.title, each.window.due_at, f"{site}/assignments/{each.assignment.id}"
        )
        for each in summaries_of(tx, User.from_row(row))
    ]
    return calendars.feed(tx.info.title, deadlines, tx.now)
