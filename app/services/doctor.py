"""Checks of an installation. They change nothing, and so are safe while it is serving."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Engine

from app.db import copy
from app.db.engine import SQLITE_VERSION, WAL_IS_SAFE
from app.db.migrate import revisions, stored_revisions
from app.errors import UserError
from app.exercises import load_course
from app.paths import CONTENT
from app.services import backups
from app.settings import Settings

LEAST_FREE_BYTES = 10**9
OLDEST_BACKUP_HOURS = 48


@dataclass(frozen=True)
class Finding:
    check: str
    result: Literal["ok", "warning", "failed"]
    message: str


def examine(settings: Settings) -> Iterator[Finding]:
    yield from _variables()
    yield from _address(settings)
    if settings.data.is_dir():
        yield _folder(settings)
        yield _disk(settings)
        yield _backups(settings)
    try:
        with backups.course_in(settings) as engine:
            yield from _database(engine)
    except UserError as error:
        yield Finding("database", "failed", str(error))
    yield _content(settings)


def _variables() -> Iterator[Finding]:
    known = {f"QTUTOR_{name.upper()}" for name in Settings.model_fields}
    for name in sorted(os.environ.keys() - known):
        if name.startswith("QTUTOR_") and not name.startswith("QTUTOR_TESTS_"):
            yield Finding("settings", "warning", f"{name} is not a setting. Check its spelling.")


def _address(settings: Settings) -> Iterator[Finding]:
    if not settings.is_https:
        message = "QTUTOR_PUBLIC_URL is not an https address, which a class needs."
        yield Finding("address", "warning", message)
    elif not settings.trusted_proxies:
        message = "Set QTUTOR_TRUSTED_PROXIES, or every visitor seems to be at the proxy's address."
        yield Finding("address", "warning", message)
    else:
        yield Finding("address", "ok", f"Links are made from {settings.public_url}.")


def _folder(settings: Settings) -> Finding:
    folder = settings.data
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Finding("folder", "failed", f"Cannot write in {folder}: {error.strerror}.")
    if os.name == "posix" and folder.stat().st_mode & 0o077:
        return Finding("folder", "warning", f"Others can look inside. Run: chmod 700 {folder}")
    return Finding("folder", "ok", f"{folder} is writable and private.")


def _disk(settings: Settings) -> Finding:
    free = shutil.disk_usage(settings.data).free
    size = settings.database_file.stat().st_size if settings.database_file.exists() else 0
    # A backup needs room for a copy of the database and for its zip.
    if free < max(LEAST_FREE_BYTES, 2 * size):
        return Finding("disk", "warning", f"Only {free / 1e9:.1f} GB is free. Make more room.")
    return Finding("disk", "ok", f"{free / 1e9:.0f} GB is free.")


def _backups(settings: Settings) -> Finding:
    if not settings.backups_kept:
        return Finding("backups", "warning", "Daily backups are off: QTUTOR_BACKUPS_KEPT is 0.")
    if (made := backups.last_daily(settings)) is None:
        return Finding(
            "backups", "warning", "None yet. The first comes within ten minutes' serving."
        )
    hours = (time.time() - made) / 3600
    result: Literal["ok", "warning"] = "ok" if hours < OLDEST_BACKUP_HOURS else "warning"
    return Finding("backups", result, f"The newest daily backup is {hours:.0f} h old.")


def _database(engine: Engine) -> Iterator[Finding]:
    with engine.connect() as connection:
        if stored_revisions(connection) != revisions()[1]:
            message = "It is of an earlier version, and will be backed up and migrated when used."
            yield Finding("database", "warning", message)
    if engine.name != "sqlite":
        yield Finding("database", "ok", "PostgreSQL answers, and holds a course.")
        return
    if damage := copy.damage_in(engine):
        yield Finding("database", "failed", f"It is damaged ({damage}). Restore a backup.")
    else:
        yield Finding("database", "ok", f"SQLite {SQLITE_VERSION} finds nothing wrong with it.")
    if not WAL_IS_SAFE:
        message = (
            "Before SQLite 3.51.3, a slower journal is used. For a large class use PostgreSQL."
        )
        yield Finding("database", "warning", message)


def _content(settings: Settings) -> Finding:
    local = [settings.local_content] if settings.local_content.is_dir() else []
    course = load_course(CONTENT, *local)
    if course.problems:
        message = f"{course.problems[0]} `qtutor content check` lists every problem."
        return Finding("content", "failed", message)
    return Finding("content", "ok", f"{len(course.exercises)} exercises load.")
