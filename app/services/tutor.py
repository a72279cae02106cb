"""One open course: its database, its content and its clock."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from sqlalchemy import select

from app.db import migrate
from app.db.database import Database
from app.db.faults import reported_to_host
from app.db.sql import Sql, Upsert
from app.db.tables.people import course_info
from app.services import backups, storage
from app.services.info import Info
from app.services.library import Library
from app.settings import Settings

T = TypeVar("T")


class Tutor:
    def __init__(self, settings: Settings, *, create: bool = False) -> None:
        self.settings = settings
        self.clock: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.database = Database(storage.engine_for(settings))
        self._parts: dict[Callable[[Tutor], Any], Any] = {}
        self._library: Library | None = None
        with reported_to_host(self.database.engine):
            if create:
                storage.refuse_leaving_behind(settings, self.database.engine)
                storage.make_home(settings)
                migrate.create(self.database.engine)
            else:
                storage.require_course(settings, self.database.engine)
            self._bring_up_to_date()

    def _bring_up_to_date(self) -> None:
        engine, blank = self.database.engine, Info()
        migrate.upgrade(engine, before=lambda: backups.keep_before_upgrade(self.settings))
        with engine.connect() as connection:
            sql = Sql(connection)
            if not sql.first(select(course_info.c.id)):
                sql.run(Upsert(course_info), id=1, title=blank.title, time_zone=blank.time_zone)

    @property
    def library(self) -> Library:
        """Loaded on first use, since many commands need no content."""
        if self._library is None:
            self._library = Library(self.settings.local_content)
        return self._library

    @library.setter
    def library(self, library: Library) -> None:
        self._library = library

    def part(self, make: Callable[["Tutor"], T]) -> T:
        """The one `make(tutor)` of this course: a pool, cache or limiter that a service keeps."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return self._parts[make]

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        chores = [self.library.watch(), backups.every_day(self.settings)]
        tasks = [asyncio.create_task(chore) for chore in chores]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await self.database.close()
