"""Bringing the accounts into line with a class list."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, func, select

from app.db.sql import Upsert
from app.db.tables.people import accounts
from app.db.tables.roster import blackboard_items
from app.db.tables.work import variants
from app.integrations import class_lists
from app.integrations.class_lists import ClassList, Listed
from app.services import audit, derived
from app.services.people import Role
from app.services.roster import editing, links, matching
from app.services.roster.directory import IS_STUDENT, PEOPLE
from app.services.roster.matching import Match, Plan
from app.services.use_case import Caller, Tx, reads, writes

# People, or variants to count again, in one transaction: answers are taken in between.
BATCH = 500

_ADD = Upsert(accounts)
_CHANGE = accounts.update().where(accounts.c.id == bindparam("_id"), IS_STUDENT)


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    dropped: int

    def __str__(self) -> str:
        plan = self.plan
        return (
            f"{len(plan.added):,} added, {len(plan.changed):,} changed, "
            f"{plan.unchanged:,} unchanged and {self.dropped:,} dropped"
        )


async def read_upload(caller: Caller, data: bytes, encoding: str) -> ClassList:
    caller.require(Role.INSTRUCTOR)
    return await asyncio.to_thread(class_lists.read, data, encoding)


@reads(Role.INSTRUCTOR, slow=True)
def preview(tx: Tx, class_list: ClassList) -> Plan:
    return matching.plan(class_list, tx.sql.all(PEOPLE.order_by(accounts.c.name)))


async def apply(
    caller: Caller,
    class_list: ClassList,
    confirmed: Collection[str] = (),
    drop: Collection[int] = (),
) -> Outcome:
    """`confirmed` holds keys of matches, and `drop` ids of missing students.

    It is written in batches. If it is cut short, importing again finishes it.
    """
    plan = (await preview(caller, class_list)).settled(confirmed)
    for start in range(0, len(plan.added), BATCH):
        await _add(caller, plan.added[start : start + BATCH])
    for batch in _batches(plan.changed, await _variants_each(caller) if plan.changed else {}):
        await _change(caller, batch)
    leaving = [account.id for account in plan.missing if account.id in drop]
    for start in range(0, len(leaving), BATCH):
        await _drop(caller, leaving[start : start + BATCH])
    outcome = Outcome(plan, len(leaving))
    await _finish(caller, class_list, outcome)
    return outcome


@writes(Role.INSTRUCTOR, slow=True)
def _add(tx: Tx, newcomers: Sequence[Listed]) -> None:
    rows = [
        {
            **{name: getattr(listed, name) for name in ("username", "lms_ids", *matching.DETAILS)},
            "name": listed.name or listed.username,
            "role": Role.STUDENT.value,
            "on_roster": True,
            "created_at": tx.now,
        }
        for listed in newcomers
    ]
    tx.sql.run_many(_ADD, rows)


@reads(Role.INSTRUCTOR, slow=True)
def _variants_each(tx: Tx) -> dict[int, int]:
    return tx.sql.pairs(select(variants.c.user_id, func.count()).group_by(variants.c.user_id))


def _batches(matches: Sequence[Match], history: Mapping[int, int]) -> Iterator[list[Match]]:
    """Moving a student to another section means counting all their work again."""
    batch, size = [], 0
    for match in matches:
        batch.append(match)
        size += 1 + (history.get(match.account.id, 0) if "section" in match.changes else 0)
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@writes(Role.INSTRUCTOR, slow=True)
def _change(tx: Tx, matches: Sequence[Match]) -> None:
    with derived.regrouping(tx, [each.account.id for each in matches if "section" in each.changes]):
        for match in matches:
            tx.sql.run(_CHANGE, _id=match.account.id, **match.changes)
            if "on_roster" in match.changes:
                audit.record(tx, "Matched the account to the class list.", about=match.account.id)
            if "dropped" in match.changes:
                audit.record(tx, "Restored, as on the class list.", about=match.account.id)
    links.withdraw(tx, [each.account.id for each in matches if "email" in each.changes])


@writes(Role.INSTRUCTOR, slow=True)
def _drop(tx: Tx, user_ids: Sequence[int]) -> None:
    students = select(accounts.c.id).where(accounts.c.id.in_(user_ids), IS_STUDENT)
    editing.drop_all(tx, tx.sql.run(students).scalars().all())


@writes(Role.INSTRUCTOR)
def _finish(tx: Tx, class_list: ClassList, outcome: Outcome) -> None:
    items = [{"title": t, "heading": h} for t, h in class_list.blackboard_items.items()]
    tx.sql.run_many(Upsert.replacing(blackboard_items), items)
    if outcome.plan.added or outcome.plan.changed or outcome.dropped:
        audit.record(tx, f"Imported a class list: {outcome}.")
