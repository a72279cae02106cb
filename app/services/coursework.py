"""An assignment as it applies to each student: their own times, and their points."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import BindParameter, ColumnElement, String, bindparam, cast, literal, select

from app.db.sql import AnyRow
from app.db.tables.assessment import assignments, extensions, overrides, sittings, standings
from app.db.tables.people import accounts
from app.db.tables.work import progress
from app.errors import NotFoundError
from app.grading import credit
from app.grading.credit import Gains, Line, SetItem
from app.services.people import User
from app.services.use_case import Tx
from app.services.work import Work

PREFIX = "assignment:"


class Shown(StrEnum):
    """When an assignment shows hints, or solutions."""

    ALWAYS = "always"
    AFTER_A_TRY = "after-a-try"
    WHEN_FINISHED = "when-finished"
    AFTER_CLOSING = "after-closing"
    NEVER = "never"


@dataclass(frozen=True, slots=True)
class Assignment:
    id: int
    title: str
    opens_at: datetime
    due_at: datetime
    closes_at: datetime
    late_credit: float
    attempts: int | None
    minutes: int | None
    hints: Shown
    solutions: Shown
    items: tuple[SetItem, ...]

    @classmethod
    def from_row(cls, row: AnyRow) -> "Assignment":
        stored = row._asdict()
        stored["items"] = tuple(SetItem(**item) for item in stored["items"])
        stored.update(hints=Shown(row.hints), solutions=Shown(row.solutions))
        return cls(**stored)

    @property
    def context(self) -> str:
        return f"{PREFIX}{self.id}"

    @property
    def possible(self) -> float:
        return credit.possible(self.items)

    def item(self, item_id: str) -> SetItem | None:
        return next((item for item in self.items if item.id == item_id), None)


@dataclass(frozen=True, slots=True)
class Window:
    """One student's times."""

    due_at: datetime
    closes_at: datetime
    minutes: int | None
    started_at: datetime | None = None
    handed_in_at: datetime | None = None

    @property
    def ends_at(self) -> datetime:
        """When answers stop being taken."""
        if not (self.minutes and self.started_at):
            return self.closes_at
        time_up = self.started_at + timedelta(minutes=self.minutes)
        return min(self.closes_at, self.handed_in_at or time_up)

    @property
    def awaits_start(self) -> bool:
        return bool(self.minutes) and self.started_at is None

    def clock_runs(self, now: datetime) -> bool:
        over = self.handed_in_at is not None or now > self.ends_at
        return bool(self.minutes and self.started_at) and not over


_BY_ID = select(assignments).where(assignments.c.id == bindparam("id"))
_ALL = select(assignments).order_by(assignments.c.due_at, assignments.c.id)
_EXTENSIONS = select(extensions).where(extensions.c.assignment_id == bindparam("id"))
_OWN_EXTENSIONS = _EXTENSIONS.where(
    (extensions.c.user_id == bindparam("user_id")) | (extensions.c.section == bindparam("section"))
)
_SITTING = select(sittings.c.started_at, sittings.c.handed_in_at).where(
    sittings.c.assignment_id == bindparam("id"), sittings.c.user_id == bindparam("user_id")
)
_USERS: BindParameter[list[int]] = bindparam("users", expanding=True)
_SECTIONS = select(accounts.c.id, accounts.c.section).where(accounts.c.id.in_(_USERS))
_GAINS = select(progress.c.user_id, progress.c.item_id, progress.c.gains).where(
    progress.c.user_id.in_(_USERS), progress.c.context == bindparam("context")
)
_OVERRIDES = select(overrides.c.user_id, overrides.c.item_id, overrides.c.points).where(
    overrides.c.assignment_id == bindparam("id"), overrides.c.user_id.in_(_USERS)
)
_CLEAR = standings.delete().where(
    standings.c.assignment_id == bindparam("id"), standings.c.user_id.in_(_USERS)
)
_STATE = standings.insert()


def assignment_of(context: str) -> int | None:
    return int(context.removeprefix(PREFIX)) if context.startswith(PREFIX) else None


def context_of(assignment_id: ColumnElement[int]) -> ColumnElement[str]:
    """`Assignment.context`, in a query."""
    return literal(PREFIX) + cast(assignment_id, String)


def load(tx: Tx, assignment_id: int) -> Assignment:
    row = tx.sql.first(_BY_ID, id=assignment_id)
    if row is None:
        raise NotFoundError("There is no such assignment.")
    return Assignment.from_row(row)


def load_all(tx: Tx) -> list[Assignment]:
    """In the order they fall due, opened or not."""
    return [Assignment.from_row(row) for row in tx.sql.all(_ALL)]


def load_opened(tx: Tx, assignment_id: int) -> Assignment:
    """As the caller may know it: students learn nothing of an assignment before it opens."""
    assignment = load(tx, assignment_id)
    if tx.now < assignment.opens_at and not tx.user.is_staff:
        raise NotFoundError("There is no such assignment, or it has not opened yet.")
    return assignment


def window(tx: Tx, assignment: Assignment, user: User) -> Window:
    granted = tx.sql.all(_OWN_EXTENSIONS, id=assignment.id, user_id=user.id, section=user.section)
    due_at = _due_at(assignment, granted)
    closes_at = max(assignment.closes_at, due_at)
    if not assignment.minutes:
        return Window(due_at, closes_at, None)
    minutes = assignment.minutes + max((row.extra_minutes for row in granted), default=0)
    sitting = tx.sql.first(_SITTING, id=assignment.id, user_id=user.id)
    return Window(due_at, closes_at, minutes, *(sitting or ()))


def _due_at(assignment: Assignment, granted: Sequence[AnyRow]) -> datetime:
    """An extension never brings a deadline forward."""
    return max([assignment.due_at, *(row.due_at for row in granted if row.due_at)])


def _due_times(tx: Tx, assignment: Assignment, user_ids: Sequence[int]) -> dict[int, datetime]:
    granted = defaultdict(list)
    for row in tx.sql.all(_EXTENSIONS, id=assignment.id):
        granted[row.user_id or row.section].append(row)
    return {
        user_id: _due_at(assignment, granted[user_id] + granted[section])
        for user_id, section in tx.sql.all(_SECTIONS, users=user_ids)
    }


def gains(work: Work) -> list[list[float]]:
    """When the variant's credit rose. A lab challenge counts once every prediction is made."""
    rises: list[list[float]] = []
    answered: set[str] = set()
    for attempt in work.tries:
        answered.update(attempt.marks)
        complete = len(answered) == len(work.exercise.parts)
        reached = float(complete) if work.exercise.runs else attempt.score
        if reached > (rises[-1][1] if rises else 0):
            rises.append([attempt.at.timestamp(), reached])
    return rises


def worths(tx: Tx, works: Sequence[Work]) -> dict[int, float]:
    """By variant, from 0 to 1: its score, or in an assignment the share of points that it earns."""
    found = {work.id: work.score for work in works}
    for assignment_id in filter(None, {assignment_of(work.context) for work in works}):
        assignment = load(tx, assignment_id)
        theirs = [work for work in works if work.context == assignment.context]
        due = _due_times(tx, assignment, [work.user_id for work in theirs])
        for work in theirs:
            found[work.id] = credit.share(gains(work), due[work.user_id], assignment.late_credit)
    return found


def breakdowns(tx: Tx, assignment: Assignment, user_ids: Sequence[int]) -> dict[int, list[Line]]:
    earned: defaultdict[int, dict[str, Gains]] = defaultdict(dict)
    for user_id, item_id, rises in tx.sql.all(_GAINS, users=user_ids, context=assignment.context):
        earned[user_id][item_id] = rises
    set_by_staff: defaultdict[int, dict[str, float]] = defaultdict(dict)
    for user_id, item_id, points in tx.sql.all(_OVERRIDES, users=user_ids, id=assignment.id):
        set_by_staff[user_id][item_id] = points
    return {
        user_id: credit.lines(
            assignment.items, earned[user_id], set_by_staff[user_id], due, assignment.late_credit
        )
        for user_id, due in _due_times(tx, assignment, user_ids).items()
    }


def restate(tx: Tx, assignment: Assignment, user_ids: Sequence[int] | None = None) -> None:
    """Work out the stored points again, for some students or for all."""
    if user_ids is None:
        user_ids = tx.sql.run(select(accounts.c.id)).scalars().all()
    shared = {"assignment_id": assignment.id, "possible": assignment.possible}
    rows = [
        {"user_id": user_id, "points": points, **shared}
        for user_id, lines in breakdowns(tx, assignment, user_ids).items()
        if (points := credit.total(lines)) is not None
    ]
    tx.sql.run(_CLEAR, id=assignment.id, users=user_ids)
    tx.sql.run_many(_STATE, rows)


def restate_all(tx: Tx, user_ids: Sequence[int] | None = None) -> None:
    """For a change that may touch any assignment, such as a move to another section."""
    for assignment in load_all(tx):
        restate(tx, assignment, user_ids)
