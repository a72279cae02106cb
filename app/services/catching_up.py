"""Bringing mastery up to date after a regrade, one student at a time."""

import asyncio
import logging
import time

from sqlalchemy import select

from app.db.tables.study import stale_mastery
from app.services.derived import mastery
from app.services.people import Role
from app.services.tutor import Tutor
from app.services.use_case import Caller, Tx, caller_for, reads, writes

MOMENT_SECONDS = 0.5
POLL_SECONDS = 5
# Between two students, so that answers have most of the writer's time.
PAUSE_SECONDS = 0.1
log = logging.getLogger(__name__)

_one = writes(Role.INSTRUCTOR, slow=True)(mastery.catch_up)


@reads(Role.INSTRUCTOR)
def _is_behind(tx: Tx) -> bool:
    return tx.sql.first(select(stale_mastery).limit(1)) is not None


async def for_a_moment(caller: Caller) -> None:
    """Long enough for a small class."""
    ends = time.monotonic() + MOMENT_SECONDS
    while time.monotonic() < ends and await _one(caller):
        pass


async def for_ever(tutor: Tutor) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        try:
            while await _is_behind(host := await caller_for(tutor)):
                await _one(host)
                await asyncio.sleep(PAUSE_SECONDS)
        except Exception:
            log.exception("Mastery could not be brought up to date, and will be tried again.")
