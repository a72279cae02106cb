"""The record of who changed what."""

from sqlalchemy import select

from app.db.sql import AnyRow
from app.db.tables.people import accounts
from app.db.tables.work import events
from app.services.people import Role
from app.services.use_case import Tx, reads

PAGE = 100


def record(tx: Tx, what: str, *, about: int | None = None) -> None:
    """`what` is a sentence. It must not name the student it is `about`, who may be erased."""
    detail = {"by": tx.user.username, "what": what}
    tx.sql.insert(events, kind="staff", user_id=about, detail=detail, at=tx.now)


@reads(Role.INSTRUCTOR)
def entries(tx: Tx, before: int | None = None) -> list[AnyRow]:
    query = (
        select(events.c.id, events.c.at, events.c.detail, accounts.c.username, accounts.c.name)
        .join_from(events, accounts, isouter=True)
        .where(events.c.kind == "staff")
        .order_by(events.c.id.desc())
        .limit(PAGE)
    )
    return list(tx.sql.all(query.where(events.c.id < before) if before else query))
