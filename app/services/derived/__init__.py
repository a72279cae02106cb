"""Tables that summarise the history, kept in step with it inside the same transaction.

Each module here is one such summary, with:

    TABLES                     the tables that it fills
    record(tx, work)           the work's last try is new
    revise(tx, before, after)  stored history has changed: `before` is what it was, `after` what
                               it now is. A regrade has the same variants in both, an erasure has
                               no `after`, and a rebuild no `before`.
"""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import ColumnElement, select

from app.db.tables.people import accounts
from app.db.tables.work import variants
from app.grading import Mark
from app.services import coursework
from app.services import work as history
from app.services.derived import mastery, totals
from app.services.use_case import Tx
from app.services.work import Work

_SUMMARIES = [
    importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
]


def submit(tx: Tx, work: Work, typed: Mapping[str, str], marks: Mapping[str, Mark]) -> None:
    """Store a marked try: the one way in which answers enter the history."""
    history.add_try(tx, work, typed, marks)
    for summary in _SUMMARIES:
        summary.record(tx, work)


def revise(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    for summary in _SUMMARIES:
        summary.revise(tx, before, after)


def revise_many(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    """For a change to a whole class's marks. Mastery follows later, by `mastery.catch_up`."""
    for summary in _SUMMARIES:
        (mastery.postpone if summary is mastery else summary.revise)(tx, before, after)


def erase(tx: Tx, which: ColumnElement[bool]) -> None:
    """Delete the variants that meet a condition, with all that was done on them."""
    before = list(history.matching(tx, which))
    tx.sql.run(variants.delete().where(which))
    revise(tx, before, [])


@contextmanager
def regrouping(tx: Tx, user_ids: Sequence[int]) -> Iterator[None]:
    """Goes round a change to people's sections or roles, by which totals and extensions go."""
    works = list(history.matching(tx, variants.c.user_id.in_(user_ids)))
    totals.revise(tx, works, [])
    yield
    totals.revise(tx, [], works)
    coursework.restate_all(tx, user_ids)


def rebuild(tx: Tx) -> None:
    for summary in _SUMMARIES:
        for table in summary.TABLES:
            tx.sql.run(table.delete())
    for (user_id,) in tx.sql.all(select(accounts.c.id)):
        revise(tx, [], list(history.matching(tx, variants.c.user_id == user_id)))
    # Points set by staff stand even where there is no work behind them.
    coursework.restate_all(tx)
