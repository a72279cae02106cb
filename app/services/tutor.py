"""One open course: its database, its content and its clock."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from app.db.database import Database
from app.db.engine import sqlite_engine
from app.db.migrate import upgrade
from app.db.sql import Sql, Upsert
from app.db.tables.people import course_info
from app.errors import UserError
from app.services.info import Info
from app.services.library import Library
from app.settings import Settings

T = TypeVar("T")


class Tutor:
    def __init__(self, settings: Settings, *, create: bool = False) -> None:
        if create:
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        elif not settings.database_file.exists():
            raise UserError(
                f"There is no course in {settings.data}. Name its folder with --data, "
                "or start one there with `qtutor serve`."
            )
        self.settings = settings
        self.clock: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.database = Database(sqlite_engine(settings.database_file))
        self._parts: dict[Callable[[Tutor], Any], Any] = {}
        self._library: Library | None = None
        upgrade(self.database.engine)
        with self.database.engine.connect() as connection:
            blank = Info()
            Sql(connection).run(
                Upsert(course_info), id=1, title=blank.title, time_zone=blank.time_zone
            )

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
        watcher = asyncio.create_task(self.library.watch())
        try:
            yield
        finally:
            watcher.cancel()
            await self.database.close()
