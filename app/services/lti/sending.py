"""The task that sends scores. Every web process runs one, and they share the queue."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from app.errors import UserError
from app.integrations.lti.services import Connection, Score
from app.integrations.remote import RemoteError
from app.services.lti import columns, platforms, queue
from app.services.people import Role
from app.services.tutor import Tutor
from app.services.use_case import Caller, caller_for, reads

EVERY_SECONDS = 10.0
LOOK_FOR_COLUMNS_EVERY = timedelta(minutes=15)
BATCH = 40
AT_ONCE = 4
# After this many failures in a row, the rest of a column waits without being tried.
OUTAGE = 4

log = logging.getLogger(__name__)
_platform = reads(Role.INSTRUCTOR)(platforms.stored)


class _Sender:
    def __init__(self, _: Tutor) -> None:
        self.wanted = asyncio.Event()
        self.busy = asyncio.Lock()
        self.looked_at: datetime | None = None


def hurry(tutor: Tutor) -> None:
    sender = tutor.part(_Sender)
    sender.looked_at = None
    sender.wanted.set()


async def for_ever(tutor: Tutor) -> None:
    wanted = tutor.part(_Sender).wanted
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(EVERY_SECONDS):
                await wanted.wait()
        wanted.clear()
        try:
            await send_due(await caller_for(tutor))
        except Exception:
            # Such as a database that is away. The queue is as it was, for the next round.
            log.exception("Scores could not be sent to the platform.")


async def send_due(caller: Caller) -> None:
    """One round."""
    sender = caller.tutor.part(_Sender)
    async with sender.busy:
        if not await _platform(caller):
            return
        async with platforms.connect(caller) as connection:
            now = caller.tutor.clock()
            if not sender.looked_at or now - sender.looked_at >= LOOK_FOR_COLUMNS_EVERY:
                sender.looked_at = now
                await _look_for_columns(caller, connection)
            for column_id, subjects in (await queue.due(caller)).items():
                await _Column(caller, connection, column_id).send(subjects)


async def _look_for_columns(caller: Caller, connection: Connection) -> None:
    for course in await columns.courses_lacking(caller):
        # The grades page shows which assignments have none, and a launch also names its column.
        with suppress(UserError):
            await columns.discover(caller, connection, course)


class _Column:
    def __init__(self, caller: Caller, connection: Connection, column_id: int) -> None:
        self._caller = caller
        self._connection = connection
        self._id = column_id
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._outages: list[str] = []

    async def send(self, subjects: Sequence[str]) -> None:
        for start in range(0, len(subjects), BATCH):
            url, scores = await queue.claim(self._caller, self._id, subjects[start : start + BATCH])
            outcomes: dict[Score, str | None] = dict.fromkeys(
                scores, "This site stopped before the platform answered."
            )
            try:
                async with asyncio.TaskGroup() as group:
                    for score in scores:
                        group.create_task(self._send_one(url, score, outcomes))
            finally:
                await queue.settle(self._caller, self._id, outcomes)

    async def _send_one(self, url: str, score: Score, outcomes: dict[Score, str | None]) -> None:
        async with self._slots:
            if len(self._outages) >= OUTAGE:
                outcomes[score] = self._outages[-1]
                return
            try:
                await self._connection.send_score(url, score)
            except UserError as error:
                outcomes[score] = str(error)
                if isinstance(error, RemoteError) and error.is_outage:
                    self._outages.append(str(error))
            else:
                outcomes[score] = None
                self._outages.clear()
