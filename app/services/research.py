"""Students' attempts with nothing that says whose they are.

There are no names, sections, dates or typed text. Students and variants get codes that are new
in every export, so that two files cannot be joined, nor one file to the course.
"""

import asyncio
import hashlib
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from sqlalchemy import bindparam, exists, func, select

from app.db.tables.people import accounts
from app.db.tables.work import events, grades, submissions, variants
from app.integrations.spreadsheets import Cell, csv_bytes
from app.services import audit
from app.services.people import Role
from app.services.roster.directory import IS_STUDENT
from app.services.use_case import Caller, Tx, reads, writes

HEADER = (
    "student",
    "variant",
    "exercise",
    "revision",
    "setting",
    "try",
    "seconds",
    "hinted",
    "part",
    "verdict",
    "mistakes",
    "score",
)
# Submissions to a transaction: a few milliseconds, so that students' answers slip in between.
CHUNK = 100

_s, _v, _g = submissions.c, variants.c, grades.c
_HINTED = exists().where(
    events.c.variant_id == _v.id, events.c.kind == "hint", events.c.at <= _s.at
)
_ATTEMPTS = (
    select(
        *(_s.id, _v.user_id, _v.id, _v.item_id, _g.revision, _v.context, _s.number),
        *(_v.created_at, _s.at, _HINTED, _g.marks, _g.score),
    )
    .select_from(
        submissions.join(grades).join(variants).join(accounts, _v.user_id == accounts.c.id)
    )
    .where(_s.id.between(bindparam("first"), bindparam("last")), IS_STUDENT)
    .order_by(_s.id, _g.id)
)


@dataclass(frozen=True)
class Survey:
    """One export. Its key is never stored."""

    last_id: int
    key: bytes = field(default_factory=lambda: secrets.token_bytes(32))

    def code(self, kind: str, number: int) -> str:
        keyed = hashlib.blake2s(f"{kind}{number}".encode(), key=self.key, digest_size=6)
        return kind + keyed.hexdigest()

    @property
    def chunks(self) -> range:
        return range(1, self.last_id + 1, CHUNK)


@writes(Role.INSTRUCTOR)
def begin(tx: Tx) -> Survey:
    audit.record(tx, "Exported the anonymised attempts.")
    return Survey(tx.sql.scalar(select(func.max(_s.id))) or 0)


async def stream(caller: Caller, survey: Survey) -> AsyncIterator[bytes]:
    """CSV with a row for each marked part, in the order the answers were given."""
    yield csv_bytes([HEADER])
    for first in survey.chunks:
        yield await _chunk(caller, survey, first)
        await asyncio.sleep(0)


@reads(Role.INSTRUCTOR)
def _chunk(tx: Tx, survey: Survey, first: int) -> bytes:
    # A submission's newer grade comes later, and takes the place of the older.
    newest = {row[0]: row for row in tx.sql.all(_ATTEMPTS, first=first, last=first + CHUNK - 1)}
    rows: list[list[Cell]] = []
    for row in newest.values():
        (
            _,
            user_id,
            variant_id,
            item,
            revision,
            context,
            number,
            opened,
            at,
            hinted,
            marks,
            score,
        ) = row
        attempt: list[Cell] = [
            *(survey.code("s", user_id), survey.code("v", variant_id), item, revision),
            *(context.partition(":")[0], number + 1, round((at - opened).total_seconds()), hinted),
        ]
        for part, mark in marks.items():
            rows.append([*attempt, part, mark["verdict"], " ".join(mark["diagnosis"]), score])
    return csv_bytes(rows)
