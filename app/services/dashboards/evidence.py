"""The attempts behind a chart, and all of one student's work."""

from dataclasses import dataclass

from sqlalchemy import exists, select

from app.db.sql import AnyRow
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import submissions, variants
from app.services import accounts, assignments, record
from app.services.assignments import Summary
from app.services.dashboards.misconceptions import variants_with
from app.services.dashboards.scope import Scope
from app.services.people import Role, User
from app.services.record import Attempts
from app.services.study.standing import Standing, standing_of
from app.services.use_case import Tx, reads
from app.services.written import marking


@reads(Role.ASSISTANT, slow=True)
def attempts(
    tx: Tx, scope: Scope, item_id: str, slip: str, before: int | None
) -> tuple[Attempts, dict[int, AnyRow]]:
    """With their students, by id."""
    first, after = scope.moments(tx)
    in_time = (submissions.c.at >= first) & (submissions.c.at < after)
    ids = select(variants.c.id).join_from(variants, account_rows).where(scope.students(tx))
    if slip:
        ids = variants_with(tx, scope, slip, item_id)
    elif item_id:
        answered = exists().where(submissions.c.variant_id == variants.c.id, in_time)
        ids = ids.where(variants.c.item_id == item_id, answered)
    else:
        ids = ids.where(variants.c.id.in_(select(submissions.c.variant_id).where(in_time)))
    found = record.page_of(tx, ids, before)
    a = account_rows.c
    owners = select(a.id, a.username, a.name).where(a.id.in_([w.user_id for w in found.works]))
    return found, {row.id: row for row in tx.sql.all(owners)}


@dataclass(frozen=True)
class Dossier:
    student: User
    standing: Standing
    assignments: list[Summary]
    # The ids of those in which a written answer has yet to be marked.
    to_mark: set[int]
    attempts: Attempts


@reads(Role.ASSISTANT)
def student(tx: Tx, username: str, item_id: str | None, before: int | None) -> Dossier:
    found = accounts.find(tx, username)
    return Dossier(
        found,
        standing_of(tx, found.id),
        assignments.summaries_of(tx, found),
        marking.unsettled_of(tx, found.id),
        record.attempts_of(tx, found.id, item_id, before),
    )
