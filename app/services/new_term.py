"""A new course with this one's set-up, and none of its students or their work."""

import shutil
import tempfile
import threading
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import Table, select

from app.db.migrate import upgrade
from app.db.sql import Sql
from app.db.tables.assessment import assignments
from app.db.tables.integrations import identities, lti_platforms, lti_tools, sign_ons
from app.db.tables.people import accounts as account_rows
from app.db.tables.people import course_info
from app.db.tables.roster import mail_servers
from app.errors import UserError
from app.services import accounts, audit, backups, coursework, storage, times
from app.services.people import HOST, Role
from app.services.tokens import new_token
from app.services.use_case import Caller, Tx, reads, writes
from app.settings import Settings

MOST_DAYS = 3650
# Alembic keeps the migration that is running in a global.
_MIGRATING = threading.Lock()

Rows = dict[Table, list[dict[str, Any]]]


def _set_up(tx: Tx, title: str, days: int) -> Rows:
    if not 0 <= days <= MOST_DAYS:
        raise UserError(f"Move the dates by 0 to {MOST_DAYS} days. 364 is a year of whole weeks.")

    def later(moment: datetime) -> datetime:
        return times.days_later(moment, days, tx.info.zone)

    info = replace(
        tx.info,
        title=accounts.clean_line(title or tx.info.title, "the course's title"),
        simulated=False,
        exam_date=tx.info.exam_date and tx.info.exam_date + timedelta(days=days),
        unit_opens={
            unit: later(datetime.fromisoformat(opens)).isoformat()
            for unit, opens in tx.info.unit_opens.items()
        },
    )
    is_open = tx.sql.scalar(select(course_info.c.join_code)) is not None
    work = [asdict(each) for each in coursework.load_all(tx)]
    for each in work:
        each.update({name: later(each[name]) for name in ("opens_at", "due_at", "closes_at")})
    staff = select(account_rows).filter_by(role=Role.INSTRUCTOR.value, dropped=False)
    instructors = [row._asdict() for row in tx.sql.all(staff)]
    rows: Rows = {
        course_info: [asdict(info) | {"id": 1, "join_code": new_token() if is_open else None}],
        account_rows: instructors,
        assignments: work,
    }
    if tx.user is HOST:
        return rows | _connections(tx, [each["id"] for each in instructors])
    for each in instructors:  # A download must hold no secret but its owner's.
        if each["id"] != tx.user.id:
            each["password_hash"] = None
    return rows


def _connections(tx: Tx, instructor_ids: list[int]) -> Rows:
    """The settings for other systems, but no link to this term's course on them."""
    queries = {table: select(table) for table in (mail_servers, sign_ons, lti_tools, lti_platforms)}
    queries[identities] = select(identities).where(identities.c.user_id.in_(instructor_ids))
    return {table: [row._asdict() for row in tx.sql.all(query)] for table, query in queries.items()}


def _write(tx: Tx, rows: Rows, folder: Path) -> Settings:
    """As SQLite, whatever this course is kept in."""
    settings = tx.tutor.settings
    new = settings.model_copy(update={"data": folder, "database_url": ""})
    storage.make_home(new)
    if settings.local_content.is_dir():
        shutil.copytree(settings.local_content, new.local_content)
    with _MIGRATING, storage.opened(storage.engine_for(new)) as engine:
        upgrade(engine)
        with engine.connect() as connection:
            for table, found in rows.items():
                Sql(connection).run_many(table.insert(), found)
    return new


@reads(Role.INSTRUCTOR, slow=True)
def write_into(tx: Tx, folder: Path, title: str, days: int) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is not an empty folder. Give the new course one of its own.")
    _write(tx, _set_up(tx, title, days), folder)


@reads(Role.INSTRUCTOR, slow=True)
def _zipped(tx: Tx, title: str, days: int) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "course.zip")
        backups.write(_write(tx, _set_up(tx, title, days), Path(scratch, "course")), archive)
        return archive.read_bytes()


async def download(caller: Caller, title: str, days: int) -> bytes:
    """A file for `qtutor restore`."""
    archive = await _zipped(caller, title, days)
    await writes(Role.INSTRUCTOR)(audit.record)(caller, "Downloaded the set-up for a new term.")
    return archive
