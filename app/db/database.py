"""Transactions: any number of readers, and one writer that commits in groups.

Quick work runs on the event loop itself. With a write-ahead log it touches only memory, and in a
thread each statement would queue for the interpreter lock. Only waiting (for the write lock, or
for the disk) and work marked `slow` go to threads.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Engine

from app.db import faults
from app.db.engine import BEGIN_READING, BEGIN_WRITING, WAL_IS_SAFE
from app.db.prepared import PreparedStatements
from app.db.sql import Sql
from app.errors import BusyError

T = TypeVar("T")

LARGEST_GROUP = 64
MOST_WAITING = 2000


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
        is_sqlite = engine.name == "sqlite"
        self._never_blocks = is_sqlite and WAL_IS_SAFE
        self._prepared = PreparedStatements(engine.dialect) if is_sqlite else None
        # Separate threads, so that no number of dashboards can keep an answer waiting for one.
        self._writing = ThreadPoolExecutor(1, "write")
        self._reading = ThreadPoolExecutor(4, "read")
        self._slow_reading = ThreadPoolExecutor(2, "slow-read")
        self._readers: deque[Sql] = deque()
        self._writers_sql: Sql | None = None
        self._waiting: deque[_Write] = deque()
        self._writer: asyncio.Task[None] | None = None

    @property
    def writes_waiting(self) -> int:
        return len(self._waiting)

    async def read(self, job: Callable[[Sql], T], *, slow: bool = False) -> T:
        """Run a job on one consistent view of the data."""
        if self._never_blocks and not slow:
            return self._read(job)
        threads = self._slow_reading if slow else self._reading
        return await asyncio.get_running_loop().run_in_executor(threads, self._read, job)

    async def write(self, job: Callable[[Sql], T], *, slow: bool = False) -> T:
        """Run a job alone and whole, and return once its changes are on the disk."""
        if len(self._waiting) >= MOST_WAITING:
            raise BusyError("The server is very busy, so nothing was saved. Try again shortly.")
        write = _Write(job, slow, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        return await write.done

    async def close(self) -> None:
        if self._writer and not self._writer.done():
            await self._writer
        self.disconnect()

    def disconnect(self) -> None:
        """Let go of every idle connection. New ones are made when they are needed."""
        while self._readers:
            self._readers.pop().connection.close()
        if self._writers_sql:
            self._writers_sql.connection.close()
            self._writers_sql = None
        self.engine.dispose()

    def _connect(self) -> Sql:
        return Sql(self.engine.connect(), self._prepared)

    def _read(self, job: Callable[[Sql], T]) -> T:
        try:
            sql = self._begin_reading()
            try:
                return job(sql)
            finally:
                self._readers.append(_ended(sql))
        except Exception as error:
            raise faults.explained(error) from error.__cause__

    def _begin_reading(self) -> Sql:
        try:
            idle = self._readers.pop()
        except IndexError:
            idle = None
        return self._begin(idle, BEGIN_READING[self.engine.name])

    async def _write_all(self) -> None:
        while self._waiting:
            group: list[_Write] = []
            try:
                await self._commit_group(group)
            except Exception as error:
                if self._writers_sql:  # Closing it undoes whatever is left of the transaction.
                    self._writers_sql.connection.invalidate()
                    self._writers_sql = None
                failure = faults.explained(error)
                # Where the lock could not be had, all who waited for it are told at once.
                group = group or self._take(len(self._waiting))
                for write in group:
                    write.error = failure
            for write in group:
                _finish(write)

    async def _commit_group(self, group: list[_Write]) -> None:
        in_thread = asyncio.get_running_loop().run_in_executor
        sql = await in_thread(self._writing, self._begin_writing)
        group.extend(self._take(LARGEST_GROUP))
        if self._never_blocks and not any(write.slow for write in group):
            _run_each(sql, group)
        else:
            await in_thread(self._writing, _run_each, sql, group)
        await in_thread(self._writing, sql.driver.commit)

    def _begin_writing(self) -> Sql:
        sql, self._writers_sql = self._writers_sql, None
        self._writers_sql = self._begin(sql, BEGIN_WRITING[self.engine.name])
        return self._writers_sql

    def _begin(self, idle: Sql | None, statement: str) -> Sql:
        """An idle connection may have been cut, as by a restart of PostgreSQL, and is replaced."""
        sql = idle or self._connect()
        try:
            sql.driver.execute(statement)
        except Exception:
            was_cut = idle and getattr(sql.driver, "closed", False)
            sql.connection.invalidate()
            if not was_cut:
                raise
            self.engine.dispose()
            return self._begin(None, statement)
        return sql

    def _take(self, most: int) -> list[_Write]:
        return [self._waiting.popleft() for _ in range(min(most, len(self._waiting)))]


def _ended(sql: Sql) -> Sql:
    try:
        sql.close_results()
        sql.driver.rollback()
    except Exception:
        sql.connection.invalidate()
        raise
    return sql


def _run_each(sql: Sql, group: list[_Write]) -> None:
    """A job that fails is undone alone. A fault of the database fails the whole group."""
    shared = len(group) > 1
    for write in group:
        if shared:
            sql.driver.execute("SAVEPOINT job")
        try:
            write.result = write.job(sql)
        except Exception as error:
            if faults.is_fault(error):
                raise
            write.error = faults.explained(error)
            sql.driver.execute("ROLLBACK TO job" if shared else "ROLLBACK")
        finally:
            sql.close_results()
        if shared:
            sql.driver.execute("RELEASE job")


def _finish(write: _Write) -> None:
    if write.done.cancelled():
        return
    if write.error:
        write.done.set_exception(write.error)
    else:
        write.done.set_result(write.result)
