"""Making one account of a student's two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Column, PrimaryKeyConstraint, UniqueConstraint, exists, select

from app.db.sql import AnyRow
from app.db.tables.assessment import extensions, overrides
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import variants
from app.errors import UserError
from app.grading import credit
from app.services import accounts, audit, coursework, derived, logins
from app.services import work as history
from app.services.people import Role
from app.services.roster import directory, editing, links
from app.services.roster.directory import Profile
from app.services.roster.matching import DETAILS
from app.services.use_case import Caller, Tx, writes
from app.services.work import PRACTICE, Work
from app.services.written import marking


def _check(kept: AnyRow, other: AnyRow) -> None:
    if kept.id == other.id:
        raise UserError("That is the same account. Give the username of their other one.")
    if {kept.role, other.role} != {Role.STUDENT}:
        raise UserError("Only students' accounts can be merged.")


async def preview(caller: Caller, username: str, other_username: str) -> list[Profile]:
    caller.require(Role.INSTRUCTOR)
    pair = [await directory.profile(caller, each) for each in (username, other_username)]
    _check(pair[0].account, pair[1].account)
    return pair


@writes(Role.INSTRUCTOR, slow=True)
def merge(tx: Tx, username: str, other_username: str) -> None:
    """Move everything of the other account's to this one, and delete the other."""
    kept, other = (
        tx.sql.run(select(account_rows).filter_by(id=accounts.find(tx, each).id)).one()
        for each in (username, other_username)
    )
    _check(kept, other)
    _remove_beaten_overrides(tx, kept.id, other.id)
    with derived.regrouping(tx, [kept.id]):
        tx.sql.run(account_rows.update().filter_by(id=kept.id).values(_combined(kept, other)))
    # Before the work, since which of two variants is worth more depends on the due time.
    _move_rows(tx, extensions.c.user_id, kept.id, other.id)
    _move_work(tx, kept.id, other.id)
    logins.end_all(tx, other.id)
    links.withdraw(tx, [kept.id, other.id])
    for key in editing.references():
        _move_rows(tx, key.parent, kept.id, other.id)
    editing.delete_account(tx, other.id)
    coursework.restate_all(tx, [kept.id])
    audit.record(tx, "Merged another account into this one.", about=kept.id)


def _combined(kept: AnyRow, other: AnyRow) -> dict[str, Any]:
    """What a class list said comes before what a student typed."""
    first, second = (other, kept) if other.on_roster and not kept.on_roster else (kept, other)
    lms_ids = second.lms_ids | first.lms_ids
    if other.on_roster:
        listed_as = [*directory.aliases(second.lms_ids), other.username]
        lms_ids = directory.with_aliases(lms_ids, *listed_as)
    return {name: getattr(first, name) or getattr(second, name) for name in DETAILS} | {
        "lms_ids": lms_ids,
        "on_roster": first.on_roster,
        "dropped": kept.dropped and other.dropped,
        "password_hash": kept.password_hash or other.password_hash,
        "created_at": min(kept.created_at, other.created_at),
    }


def _remove_beaten_overrides(tx: Tx, kept_id: int, other_id: int) -> None:
    """Points set by staff on one account must not hide a better score on the other."""
    for assignment in coursework.load_all(tx):
        lines = coursework.breakdowns(tx, assignment, [kept_id, other_id])
        for ours, theirs in zip(lines[kept_id], lines[other_id], strict=True):
            if ours.points != theirs.points:
                beaten = kept_id if ours.points < theirs.points else other_id
                whose = {"assignment_id": assignment.id, "item_id": ours.item.id, "user_id": beaten}
                tx.sql.run(overrides.delete().filter_by(**whose))


def _move_work(tx: Tx, kept_id: int, other_id: int) -> None:
    works = list(history.matching(tx, variants.c.user_id.in_([kept_id, other_id])))
    spare = {work.id for work in _beaten_variants(tx, works, kept_id)}
    before = [work for work in works if work.user_id == other_id or work.id in spare]
    after = [
        replace(work, user_id=kept_id, context=PRACTICE if work.id in spare else work.context)
        for work in before
    ]
    tx.sql.run(variants.update().where(variants.c.id.in_(spare)), context=PRACTICE)
    _move_rows(tx, variants.c.user_id, kept_id, other_id)
    derived.revise(tx, before, after)


def _beaten_variants(tx: Tx, works: Sequence[Work], kept_id: int) -> Iterator[Work]:
    """An assignment gives one variant of an item. Of two, the lesser is kept as practice."""
    student, rivals = accounts.find(tx, kept_id), defaultdict(list)
    for work in works:
        rivals[work.context, work.item_id].append(work)
    for (context, item_id), both in rivals.items():
        assignment_id = coursework.assignment_of(context)
        if not assignment_id or len({work.user_id for work in both}) < 2:
            continue
        assignment = coursework.load(tx, assignment_id)
        is_awaited = any(item_id in marking.awaited(tx, assignment, work.user_id) for work in both)
        if is_awaited and all(work.tries for work in both):
            raise UserError(
                f"Both accounts handed in a written answer in “{assignment.title}”. "
                "Mark both first, so that the better one can stand."
            )
        due_at = coursework.window(tx, assignment, student).due_at
        item = assignment.item(item_id) or credit.SetItem(item_id, "", 1)
        worth = {}
        for work in both:
            gains = {item_id: coursework.gains(work)}
            (line,) = credit.lines([item], gains, {}, due_at, assignment.late_credit)
            worth[line.points, work.score, bool(work.tries), work.id] = work.user_id
        yield from (work for work in both if work.user_id != worth[max(worth)])


def _move_rows(tx: Tx, column: Column[Any], kept_id: int, other_id: int) -> None:
    """Where only one row is allowed and both accounts have one, the kept account's stays."""
    table, twin = column.table, column.table.alias()
    unique = [
        *(c for c in table.constraints if isinstance(c, PrimaryKeyConstraint | UniqueConstraint)),
        *(index for index in table.indexes if index.unique),
    ]
    no_clash = [
        ~exists().where(
            *(twin.c[part.name] == (kept_id if part is column else part) for part in key.columns)
        )
        for key in unique
        if key.columns.contains_column(column)
    ]
    tx.sql.run(table.update().where(column == other_id, *no_clash).values({column: kept_id}))
