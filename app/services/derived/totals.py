"""Daily counts of tries and of slips, by exercise, section and student."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Table, bindparam, select

from app.db.sql import Upsert
from app.db.tables.people import accounts
from app.db.tables.totals import daily_items, daily_slips, daily_students, slips
from app.grading.slips import labels_of
from app.services.people import Role
from app.services.use_case import Tx
from app.services.work import Work

TABLES = [daily_items, daily_students, daily_slips, slips]

Rows = dict[Table, list[dict[str, Any]]]


def _adding(table: Table) -> Upsert:
    counts = [column for column in table.c if not column.primary_key]
    return Upsert(table, lambda new: {count.name: count + new[count.name] for count in counts})


_WRITE = {table: _adding(table) for table in TABLES[:3]} | {slips: Upsert(slips)}
_FORGET_SLIPS = slips.delete().where(slips.c.variant_id == bindparam("id"))
_DROP_EMPTY = daily_slips.delete().where(
    daily_slips.c.day == bindparam("_day"),
    daily_slips.c.label == bindparam("_label"),
    daily_slips.c.times == 0,
)
_SECTIONS = select(accounts.c.id, accounts.c.section).where(
    accounts.c.id.in_(bindparam("ids", expanding=True)), accounts.c.role == Role.STUDENT.value
)


def record(tx: Tx, work: Work) -> None:
    if work.user_id != tx.user.id:
        sections = tx.sql.pairs(_SECTIONS, ids=[work.user_id])
    else:
        sections = {} if tx.user.is_staff or tx.user.previewing else {tx.user.id: tx.user.section}
    if sections:
        rows: Rows = {table: [] for table in TABLES}
        _count(tx, rows, work, sections[work.user_id], start=len(work.tries) - 1)
        _write(tx, rows)


def revise(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    sections = tx.sql.pairs(_SECTIONS, ids=list({work.user_id for work in (*before, *after)}))
    rows: Rows = {table: [] for table in TABLES}
    for sign, works in ((-1, before), (1, after)):
        for work in works:
            if work.user_id in sections:
                _count(tx, rows, work, sections[work.user_id], sign=sign)
    tx.sql.run_many(_FORGET_SLIPS, [{"id": work.id} for work in before])
    _write(tx, rows)
    # A label can hold what a student typed, which must not outlast their erasure.
    gone = [row for row in rows[daily_slips] if row["times"] < 0]
    tx.sql.run_many(_DROP_EMPTY, [{"_day": row["day"], "_label": row["label"]} for row in gone])


def _write(tx: Tx, rows: Rows) -> None:
    for table, found in rows.items():
        tx.sql.run_many(_WRITE[table], found)


def _count(
    tx: Tx, rows: Rows, work: Work, section: str | None, *, start: int = 0, sign: int = 1
) -> None:
    """Add the rows for the work's tries from `start` on. A slip counts once on a variant."""
    place = {"item_id": work.item_id, "section": section or ""}
    seen: set[str] = set()
    for number, attempt in enumerate(work.tries):
        labels = labels_of(work.variant, attempt).keys() - seen
        seen |= labels
        if number < start or work.exercise.written:
            continue
        day = tx.info.day_of(attempt.at)
        counts = {
            "day": day,
            "submissions": sign,
            "begun": sign * (number == 0),
            "right_first_time": sign * (number == 0 and attempt.is_flawless),
        }
        rows[daily_items].append(counts | place)
        rows[daily_students].append(counts | {"user_id": work.user_id})
        for label in labels:
            rows[daily_slips].append({"day": day, "label": label, "times": sign, **place})
            if sign > 0:
                slip = {"variant_id": work.id, "label": label, "item_id": work.item_id, "day": day}
                rows[slips].append(slip)
