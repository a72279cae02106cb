"""Each student's best score on each item, and the assignment points that follow from it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, case

from app.db.sql import Upsert
from app.db.tables.assessment import standings
from app.db.tables.work import progress, variants
from app.services import coursework
from app.services import work as history
from app.services.use_case import Tx
from app.services.work import PRACTICE, Work

TABLES = [progress, standings]

_KEYS = ("user_id", "context", "item_id")
_ADD = Upsert(
    progress,
    lambda new: {
        "score": case((new.score > progress.c.score, new.score), else_=progress.c.score),
        "submissions": progress.c.submissions + new.submissions,
        "last_at": case((new.last_at > progress.c.last_at, new.last_at), else_=progress.c.last_at),
        "gains": new.gains,
    },
)
_REMOVE = progress.delete().where(*(progress.c[key] == bindparam(f"_{key}") for key in _KEYS))


def record(tx: Tx, work: Work) -> None:
    tx.sql.run(_ADD, **_row(work, submissions=1))
    if assignment_id := coursework.assignment_of(work.context):
        coursework.restate(tx, coursework.load(tx, assignment_id), [work.user_id])


def revise(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    keys = {_key(work) for work in (*before, *after)}
    if not keys:
        return
    users, contexts, items = (set(column) for column in zip(*keys, strict=True))
    tx.sql.run_many(
        _REMOVE, [{f"_{k}": v for k, v in zip(_KEYS, key, strict=True)} for key in keys]
    )
    known = {work.id: work for work in after}
    others = history.matching(
        tx,
        variants.c.user_id.in_(users),
        variants.c.item_id.in_(items),
        variants.c.context.in_(contexts),
        variants.c.id.not_in(known),
    )
    works = [work for work in (*after, *others) if work.tries and _key(work) in keys]
    works.sort(key=lambda work: (work.tries[0].at, work.tries[0].id))
    tx.sql.run_many(_ADD, [_row(work, submissions=len(work.tries)) for work in works])

    affected = defaultdict(set)
    for user_id, context, _ in keys:
        if assignment_id := coursework.assignment_of(context):
            affected[assignment_id].add(user_id)
    for assignment_id, user_ids in affected.items():
        coursework.restate(tx, coursework.load(tx, assignment_id), list(user_ids))


def _key(work: Work) -> tuple[int, str, str]:
    return work.user_id, work.context, work.item_id


def _row(work: Work, submissions: int) -> dict[str, Any]:
    return {
        "user_id": work.user_id,
        "context": work.context,
        "item_id": work.item_id,
        "score": work.score,
        "submissions": submissions,
        "right_first_time": work.tries[0].is_flawless,
        "last_at": work.tries[-1].at,
        "gains": [] if work.context == PRACTICE else coursework.gains(work),
    }
