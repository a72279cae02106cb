"""The course's content as it now stands, and the earlier revisions that work was done on."""

import asyncio
import logging
import shutil
from pathlib import Path

from sqlalchemy import select

from app.db.sql import Sql
from app.db.tables.work import revisions
from app.exercises import Course, Exercise, load_course, restore
from app.paths import CONTENT

POLL_SECONDS = 1
log = logging.getLogger(__name__)


class Library:
    def __init__(self, local: Path, built_in: Course | None = None) -> None:
        """`built_in` saves loading the shipped content again."""
        self._local = local
        # A copy of each local file as it last loaded, to serve if a restart finds it broken.
        self._last_good = local.with_name("content-last-good")
        self._restored: dict[str, Exercise] = {}
        self._stamps = self._read_stamps()
        self.edition = 0
        if not self._stamps:
            self.course = built_in or load_course(CONTENT)
        else:
            self.course = self._load(previous=None)
            if self.course.problems and self._last_good.is_dir():
                self.course = self._load(previous=load_course(CONTENT, self._last_good))

    def revision(self, sql: Sql, item_id: str, revision: str) -> Exercise:
        current = self.course.items.get(item_id)
        if current and current.revision == revision:
            return current
        if revision not in self._restored:
            snapshot = sql.scalar(select(revisions.c.snapshot).where(revisions.c.hash == revision))
            self._restored[revision] = restore(snapshot)
        return self._restored[revision]

    def refresh(self) -> None:
        """Load the course again if a local file has changed."""
        stamps = self._read_stamps()
        if stamps != self._stamps:
            self._stamps = stamps
            self.course = self._load(previous=self.course)
            self.edition += 1

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await asyncio.to_thread(self.refresh)
            except OSError as error:  # An editor may replace a file while it is being read.
                log.warning("Local content was not read: %s", error)

    def _read_stamps(self) -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in self._local.rglob("*") if path.is_file()}

    def _load(self, previous: Course | None) -> Course:
        course = load_course(CONTENT, self._local, previous=previous)
        self._keep_good_files({Path(problem.path).resolve() for problem in course.problems})
        return course

    def _keep_good_files(self, broken: set[Path]) -> None:
        for copy in self._last_good.rglob("*.*"):
            if self._local / copy.relative_to(self._last_good) not in self._stamps:
                copy.unlink(missing_ok=True)
        for path in self._stamps:
            if path.suffix in (".md", ".svg") and path.resolve() not in broken:
                copy = self._last_good / path.relative_to(self._local)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
