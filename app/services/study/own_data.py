"""A copy of all that the course holds about one person."""

import re
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Table, or_, select

from app.db.tables import metadata
from app.db.tables.people import accounts
from app.services import terms
from app.services.people import Role
from app.services.use_case import Tx, reads

# What would let the copy's holder log in, or give away an answer not yet earned.
_KEPT_BACK = re.compile(r"hash|token|secret|^seed$|answers$")


def _belongs_to(table: Table, user_id: int) -> ColumnElement[bool] | None:
    """A person's rows are those that would be erased with their account, in any table."""
    if table is accounts:
        return accounts.c.id == user_id
    links = [
        key.parent.in_(select(key.column).where(owned))
        for key in table.foreign_keys
        if key.ondelete == "CASCADE"
        and (owned := _belongs_to(key.column.table, user_id)) is not None
    ]
    return or_(*links) if links else None


@reads(Role.STUDENT, slow=True)
def own_data(tx: Tx) -> bytes:
    """JSON, with a list of rows for each table."""
    terms.check_no_quiz(tx)
    tables: dict[str, list[dict[str, Any]]] = {}
    for table in metadata.sorted_tables:
        if (owned := _belongs_to(table, tx.user.id)) is not None:
            columns = [column for column in table.c if not _KEPT_BACK.search(column.name)]
            rows = tx.sql.all(select(*columns).where(owned).order_by(*table.primary_key))
            tables[table.name] = [row._asdict() for row in rows]
    copy = {"course": tx.info.title, "made_at": tx.now, "tables": tables}
    # SQLAlchemy's names are a subclass of str, which orjson takes only with this option.
    return orjson.dumps(copy, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS)
