"""Each written answer that was handed in, with the marks that staff gave it."""

from collections.abc import Sequence
from typing import Any

from app.db.sql import Upsert
from app.db.tables.written import written_answers
from app.services.use_case import Tx
from app.services.work import Work
from app.services.written.rubrics import out_of, staff_mark

TABLES = [written_answers]

_KEEP = Upsert.replacing(written_answers)


def record(tx: Tx, work: Work) -> None:
    if work.exercise.written:
        tx.sql.run(_KEEP, **_row(work))


def revise(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    # An erased answer's row goes with its variant.
    tx.sql.run_many(_KEEP, [_row(work) for work in after if work.exercise.written and work.tries])


def _row(work: Work) -> dict[str, Any]:
    given = staff_mark(work)
    return {
        "variant_id": work.id,
        "handed_in_at": work.tries[-1].at,
        "out_of": out_of(work.exercise),
        "marks": len(given.value) if given else None,
    }
