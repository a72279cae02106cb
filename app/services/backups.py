"""Backups. Each is a zip of the course as a SQLite file, with its local content."""

import asyncio
import logging
import os
import random
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from app.db import copy
from app.db.engine import postgresql_engine
from app.errors import UserError
from app.services import storage
from app.settings import Settings

log = logging.getLogger(__name__)

DAILY, BEFORE_UPGRADE = "daily", "before-upgrade"
KEPT_FROM_UPGRADES = 5
# The wait varies, so that of several workers one finds the day's backup made by another.
SECONDS_BETWEEN_LOOKS = (60, 600)
_PARTIAL = ".qtutor-partial-"


@contextmanager
def course_in(settings: Settings) -> Iterator[Engine]:
    """The database as it is, without migrating it."""
    with storage.opened(storage.engine_for(settings)) as engine:
        storage.require_course(settings, engine)
        yield engine


def write(settings: Settings, file: Path) -> None:
    """The file appears only once it is whole and on the disk."""
    if file.exists() and not zipfile.is_zipfile(file):
        raise UserError(f"{file} is already there and is not a backup. Choose another name.")
    if not os.access(folder := file.parent.absolute(), os.W_OK):
        raise UserError(f"{folder} is not a folder that qtutor can write in. Choose another.")
    with (
        course_in(settings) as engine,
        tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=folder) as scratch,
    ):
        database, partial = Path(scratch, settings.database_file.name), Path(scratch, "zip")
        copy.snapshot(engine, database)
        partial.touch(mode=0o600)
        with partial.open("wb") as output:
            with zipfile.ZipFile(
                output, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.write(database, database.name)
                for path in sorted(settings.local_content.rglob("*")):
                    if path.is_file():
                        archive.write(path, path.relative_to(settings.data))
            output.flush()
            os.fsync(output.fileno())
        partial.replace(file)


def restore(settings: Settings, file: Path, advance: copy.Advance) -> None:
    """The folder must be empty, and so must the PostgreSQL database if one is named."""
    if settings.data.exists() and any(settings.data.iterdir()):
        raise UserError(f"{settings.data} is not empty. Name a new or empty folder with --data.")
    storage.make_private(settings.data)
    with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=settings.data) as scratch:
        unpacked = settings.model_copy(update={"data": Path(scratch), "database_url": ""})
        _unpack(file, unpacked)
        with course_in(unpacked) as engine:
            if damage := copy.damage_in(engine):
                raise UserError(f"The backup is damaged: {damage}. Try an earlier one.")
        if settings.database_url:
            move(unpacked, settings.database_url, advance)
        if unpacked.local_content.exists():
            unpacked.local_content.rename(settings.local_content)
        if not settings.database_url:
            unpacked.database_file.chmod(0o600)
            unpacked.database_file.rename(settings.database_file)


def _unpack(file: Path, into: Settings) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            archive.getinfo(into.database_file.name)
            archive.extractall(into.data)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        raise UserError(f"{file} is not a whole backup made by `qtutor backup`.") from None


def move(settings: Settings, database_url: str, advance: copy.Advance) -> None:
    """Copy the course in the folder's SQLite file to PostgreSQL."""
    in_folder = settings.model_copy(update={"database_url": ""})
    with course_in(in_folder) as source, storage.opened(postgresql_engine(database_url)) as target:
        copy.copy_course(source, target, advance)


def kept(settings: Settings, kind: str) -> list[Path]:
    """Oldest first."""
    return sorted(settings.backups.glob(f"{kind}-*.zip"))


def last_daily(settings: Settings) -> float | None:
    """When the newest daily backup was made, in Unix time."""
    files = kept(settings, DAILY)
    return files[-1].stat().st_mtime if files else None


def _keep(settings: Settings, kind: str, stamp: str, most: int) -> None:
    file = settings.backups / f"{kind}-{stamp}.zip"
    if file.exists():
        return
    storage.make_private(settings.backups)
    # What a server that was killed part of the way through left behind.
    for partial in settings.backups.glob(f"{_PARTIAL}*"):
        if datetime.now(UTC).timestamp() - partial.stat().st_mtime > 3600:
            shutil.rmtree(partial, ignore_errors=True)
    write(settings, file)
    log.info("Backed up to %s", file)
    for old in kept(settings, kind)[:-most]:
        old.unlink(missing_ok=True)


def keep_before_upgrade(settings: Settings) -> None:
    stamp = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    _keep(settings, BEFORE_UPGRADE, stamp, KEPT_FROM_UPGRADES)


def keep_daily(settings: Settings, now: datetime) -> None:
    _keep(settings, DAILY, f"{now:%Y-%m-%d}", settings.backups_kept)


async def every_day(settings: Settings) -> None:
    while settings.backups_kept:
        await asyncio.sleep(random.uniform(*SECONDS_BETWEEN_LOOKS))
        try:
            await asyncio.to_thread(keep_daily, settings, datetime.now(UTC))
        except (OSError, UserError) as error:
            log.error("The daily backup failed, and will be tried again: %s", error)
