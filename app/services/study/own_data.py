"""A copy of all that the course holds about one person."""

import re
from base64 import b64encode
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Table, case, exists, or_, select

from app.db.tables import metadata
from app.db.tables.people import accounts
from app.db.tables.work import events, grades, submissions, variants
from app.services import terms
from app.services.people import Role
from app.services.use_case import Tx, reads

# What would let the copy's holder log in, or give away an answer not yet earned. A slip's
# label can say how a wrong answer differs from the right one.
_KEPT_BACK = re.compile(r"hash|token|secret|^seed$|answers$|^label$")
# A variant's numbers can hold its answer too: a challenge's are the results of its runs.
_IS_FINISHED = exists().where(
    events.c.variant_id == variants.c.id, events.c.kind.like("solution")
) | exists().where(
    submissions.c.variant_id == variants.c.id,
    grades.c.submission_id == submissions.c.id,
    grades.c.score >= 1,
)
_GIVEN_ONCE_FINISHED = case((_IS_FINISHED, variants.c.given)).label("given")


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
    """JSON, with a list of rows for each table. Photographs are in base 64."""
    terms.check_no_quiz(tx)
    tables: dict[str, list[dict[str, Any]]] = {}
    for table in metadata.sorted_tables:
        if (owned := _belongs_to(table, tx.user.id)) is not None:
            columns = [
                _GIVEN_ONCE_FINISHED if column is variants.c.given else column
                for column in table.c
                if not _KEPT_BACK.search(column.name)
            ]
            rows = tx.sql.all(select(*columns).where(owned).order_by(*table.primary_key))
            tables[table.name] = [row._asdict() for row in rows]
    copy = {"course": tx.info.title, "made_at": tx.now, "tables": tables}
    # SQLAlchemy's names are a subclass of str, which orjson takes only with this option.
    return orjson.dumps(
        copy,
        default=lambda binary: b64encode(binary).decode(),
        option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS,
    )
