"""Who is falling behind, and why do we think so? Every sign is given in words."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import bindparam, func, select

from app.db.tables.assessment import extensions, standings
from app.db.tables.people import accounts
from app.db.tables.totals import daily_students
from app.services import coursework
from app.services.dashboards.scope import Scope
from app.services.people import Role
from app.services.use_case import Tx, reads
from app.services.written import marking

QUIET_DAYS = 7
FEWEST_FIRST_TRIES = 8
RECENT_ASSIGNMENTS = 3

_POINTS = select(standings.c.user_id, standings.c.points).filter_by(assignment_id=bindparam("id"))


@dataclass(frozen=True)
class Concern:
    username: str
    name: str
    reasons: list[str]


@reads(Role.ASSISTANT, slow=True)
def concerns(tx: Tx, scope: Scope) -> list[Concern]:
    """Those with the most signs come first."""
    last_day = (
        select(func.max(daily_students.c.day))
        .where(daily_students.c.user_id == accounts.c.id, daily_students.c.day <= scope.until)
        .scalar_subquery()
    )
    a = accounts.c
    students = tx.sql.all(
        select(a.id, a.username, a.name, a.section, a.created_at, last_day.label("last_day")).where(
            scope.students(tx)
        )
    )
    reasons: defaultdict[int, list[str]] = defaultdict(list)
    for student in students:
        if sign := _silence(student.last_day, tx.info.day_of(student.created_at), scope.until):
            reasons[student.id].append(sign)
    for user_id, sign in _struggles(tx, scope) + _missed_work(
        tx, {s.id: s.section for s in students}
    ):
        reasons[user_id].append(sign)
    found = [Concern(s.username, s.name, reasons[s.id]) for s in students if s.id in reasons]
    return sorted(found, key=lambda concern: (-len(concern.reasons), concern.name))


def _silence(last_day: date | None, enrolled: date, today: date) -> str | None:
    quiet = today - (last_day or enrolled)
    if quiet < timedelta(days=QUIET_DAYS):
        return None
    return f"No answer for {quiet.days} days" if last_day else "Has never answered anything"


def _struggles(tx: Tx, scope: Scope) -> list[tuple[int, str]]:
    d = daily_students.c
    query = (
        select(d.user_id, func.sum(d.right_first_time), func.sum(d.begun))
        .join_from(daily_students, accounts)
        .where(scope.days(daily_students), scope.students(tx))
        .group_by(d.user_id)
        .having(func.sum(d.begun) >= FEWEST_FIRST_TRIES)
    )
    rows = tx.sql.all(query)
    typical = statistics.median(right / begun for _, right, begun in rows) if rows else 0
    return [
        (user_id, f"Right at first try on {right} of {begun}; the class's median is {typical:.0%}")
        for user_id, right, begun in rows
        if right / begun < typical / 2
    ]


def _missed_work(tx: Tx, sections: dict[int, str | None]) -> list[tuple[int, str]]:
    past = [each for each in coursework.load_all(tx) if each.due_at < tx.now and each.possible]
    signs, unsettled = [], marking.unsettled(tx)
    for assignment in past[-RECENT_ASSIGNMENTS:]:
        earned, possible = tx.sql.pairs(_POINTS, id=assignment.id), assignment.possible
        running = select(extensions).filter_by(assignment_id=assignment.id)
        excused = unsettled[assignment.id] | {
            row.user_id or row.section
            for row in tx.sql.all(running.where(extensions.c.due_at >= tx.now))
        }
        for user_id, section in sections.items():
            if user_id in excused or section in excused:
                continue
            if user_id not in earned:
                signs.append((user_id, f"Did not start “{assignment.title}”"))
            elif earned[user_id] < possible / 2:
                scored = f"{earned[user_id]:g} of {possible:g}"
                signs.append((user_id, f"Scored {scored} on “{assignment.title}”"))
    return signs
