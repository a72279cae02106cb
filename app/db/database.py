"""Transactions: any number of readers, and one writer that commits in groups.

Quick work runs on the event loop itself. With a write-ahead log it touches only memory, and in a
thread each statement would queue for the interpreter lock. Only waiting (for the write lock, or
for the disk) and work marked `slow` go to threads.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine

from app.db.engine import WAL_IS_SAFE
from app.db.sql import Sql

T = TypeVar("T")

LARGEST_GROUP = 64


@dataclass(slots=True)
class _Write:
    job: Callable[[Sql], Any]
    slow: bool
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._never_blocks = engine.dialect.name == "sqlite" and WAL_IS_SAFE
        self._waiting: deque[_Write] = deque()
        self._writer: asyncio.Task[None] | None = None

    async def read(self, job: Callable[[Sql], T], *, slow: bool = False) -> T:
        """Run a job on one consistent view of the data."""
        if self._never_blocks and not slow:
            return self._read(job)
        return await asyncio.to_thread(self._read, job)

    async def write(self, job: Callable[[Sql], T], *, slow: bool = False) -> T:
        """Run a job alone and whole, and return once its changes are on the disk."""
        write = _Write(job, slow, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        return await write.done

    async def close(self) -> None:
        if self._writer and not self._writer.done():
            await self._writer
        self.engine.dispose()

    def _read(self, job: Callable[[Sql], T]) -> T:
        # Returning the connection to the pool rolls back, which ends the view.
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            return job(Sql(connection))

    async def _write_all(self) -> None:
        while self._waiting:
            group: list[_Write] = []
            try:
                await self._commit_group(group)
            except Exception as error:
                for write in group or self._take_group():
                    write.error = error
                    _finish(write)
            else:
                for write in group:
                    _finish(write)

    async def _commit_group(self, group: list[_Write]) -> None:
        with self.engine.connect() as connection:
            await asyncio.to_thread(connection.exec_driver_sql, "BEGIN IMMEDIATE")
            group.extend(self._take_group())
            if self._never_blocks and not any(write.slow for write in group):
                _run_each(connection, group)
            else:
                await asyncio.to_thread(_run_each, connection, group)
            await asyncio.to_thread(connection.exec_driver_sql, "COMMIT")

    def _take_group(self) -> list[_Write]:
        return [self._waiting.popleft() for _ in range(min(LARGEST_GROUP, len(self._waiting)))]


def _run_each(connection: Connection, group: list[_Write]) -> None:
    sql = Sql(connection)
    for write in group:
        connection.exec_driver_sql("SAVEPOINT job")
        try:
            write.result = write.job(sql)
        except Exception as error:
            write.error = error
            connection.exec_driver_sql("ROLLBACK TO job")
        connection.exec_driver_sql("RELEASE job")


def _finish(write: _Write) -> None:
    if write.done.cancelled():
        return
    if write.error:
        write.done.set_exception(write.error)
    else:
        write.done.set_result(write.result)
