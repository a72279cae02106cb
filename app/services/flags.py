"""Problems that students report, each with the exact variant that they saw."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, func, select, true

from app.db.sql import AnyRow
from app.db.tables.corrections import flags
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import variants
from app.errors import NotFoundError, UserError
from app.services import accounts, audit
from app.services.people import Role, students_of
from app.services.use_case import Tx, reads, writes

LONGEST_MESSAGE = 2000
MOST_OPEN = 20
SHOWN = 200

_WITH_OWNER = flags.join(variants).join(account_rows)
_OPEN_COUNT = select(func.count()).select_from(_WITH_OWNER).where(flags.c.resolved_at.is_(None))


def _checked(message: str) -> str:
    if len(message) > LONGEST_MESSAGE:
        raise UserError(f"Keep it to {LONGEST_MESSAGE:,} characters.")
    return message.strip()


@writes(Role.STUDENT)
def report(tx: Tx, variant_id: int, message: str) -> None:
    if not tx.sql.first(select(variants.c.id).filter_by(id=variant_id, user_id=tx.user.id)):
        raise NotFoundError("That question is not one of yours.")
    if not (message := _checked(message)):
        raise UserError("Say what seems wrong, so that staff know where to look.")
    if tx.sql.first(select(flags.c.id).filter_by(variant_id=variant_id, message=message)):
        return
    if tx.sql.scalar(_OPEN_COUNT.where(variants.c.user_id == tx.user.id)) >= MOST_OPEN:
        raise UserError(f"You have {MOST_OPEN} reports waiting. Wait for staff to answer those.")
    tx.sql.insert(flags, variant_id=variant_id, message=message, at=tx.now)


def on_variant(tx: Tx, variant_id: int) -> Sequence[AnyRow]:
    return tx.sql.all(select(flags).filter_by(variant_id=variant_id).order_by(flags.c.id))


def _in_reach(tx: Tx) -> ColumnElement[bool]:
    return true() if tx.user.is_instructor else students_of(tx.user)


def open_count(tx: Tx) -> int:
    return int(tx.sql.scalar(_OPEN_COUNT.where(_in_reach(tx))))


@reads(Role.ASSISTANT)
def reported(tx: Tx) -> Sequence[AnyRow]:
    """Open ones first, then the newest."""
    query = (
        select(flags, variants.c.item_id, account_rows.c.name, account_rows.c.username)
        .select_from(_WITH_OWNER)
        .where(_in_reach(tx))
        .order_by(flags.c.resolved_at.is_not(None), flags.c.id.desc())
        .limit(SHOWN)
    )
    return tx.sql.all(query)


@writes(Role.ASSISTANT)
def resolve(tx: Tx, flag_id: int, reply: str) -> None:
    owner = select(variants.c.user_id).join_from(flags, variants).where(flags.c.id == flag_id)
    student = accounts.find(tx, tx.sql.scalar(owner) or 0)
    tx.sql.run(flags.update().filter_by(id=flag_id), reply=_checked(reply), resolved_at=tx.now)
    audit.record(tx, "Answered a reported problem.", about=student.id)
