"""The first instructor's one-time link, and the course's own settings."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from zoneinfo import available_timezones

from sqlalchemy import select

from app.db.tables.people import accounts as account_rows
from app.db.tables.people import course_info
from app.errors import NotFoundError, UserError
from app.services import accounts, audit, derived, logins, passwords
from app.services.people import Role
from app.services.tokens import hash_token, new_token
from app.services.use_case import Caller, Tx, reads, writes


@dataclass(frozen=True)
class FirstSetup:
    title: str
    time_zone: str
    name: str
    username: str
    password: str


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def _has_instructor(tx: Tx) -> bool:
    query = select(account_rows.c.id).where(account_rows.c.role == Role.INSTRUCTOR.value)
    return tx.sql.first(query.limit(1)) is not None


is_done = reads(Role.VISITOR)(_has_instructor)


@writes(Role.INSTRUCTOR)
def issue_token(tx: Tx) -> str | None:
    """A new set-up token in place of any earlier one, unless there is an instructor already."""
    if _has_instructor(tx):
        return None
    token = new_token()
    tx.sql.run(course_info.update(), setup_token_hash=hash_token(token))
    return token


def _check_token(tx: Tx, token: str) -> None:
    if _has_instructor(tx):
        raise NotFoundError("This course is already set up. Log in instead.")
    if tx.sql.scalar(select(course_info.c.setup_token_hash)) != hash_token(token):
        raise NotFoundError("This set-up link is out of date. Use the one qtutor printed last.")


check_token = reads(Role.VISITOR)(_check_token)


async def finish(caller: Caller, token: str, form: FirstSetup) -> str:
    """Make the first instructor, and return the token of their log-in."""
    await check_token(caller, token)
    return await _finish(caller, token, form, await passwords.hash_new(form.password))


@writes(Role.VISITOR)
def _finish(tx: Tx, token: str, form: FirstSetup, password_hash: str) -> str:
    _check_token(tx, token)
    _describe(tx, form.title, form.time_zone)
    tx.sql.run(course_info.update(), setup_token_hash=None, join_code=new_token())
    user_id = accounts.create(
        tx, form.username, form.name, Role.INSTRUCTOR, password_hash=password_hash
    )
    return logins.begin(tx, user_id)


def _describe(tx: Tx, title: str, time_zone: str) -> None:
    if time_zone not in time_zones():
        raise UserError("Choose a time zone from the list, such as Europe/London.")
    title = accounts.clean_line(title, "the course's title")
    tx.sql.run(course_info.update(), title=title, time_zone=time_zone)


@writes(Role.INSTRUCTOR, slow=True)
def update_course(
    tx: Tx, title: str, time_zone: str, exam_date: date | None, unit_opens: dict[str, datetime]
) -> None:
    _describe(tx, title, time_zone)
    opens = {unit: moment.isoformat() for unit, moment in unit_opens.items()}
    tx.sql.run(course_info.update(), exam_date=exam_date, unit_opens=opens)
    if time_zone != tx.info.time_zone:  # Summaries go by the course's days.
        derived.rebuild(replace(tx, info=replace(tx.info, time_zone=time_zone)))
    audit.record(tx, "Changed the course's settings.")


@reads(Role.ASSISTANT)
def join_code(tx: Tx) -> str | None:
    return tx.sql.scalar(select(course_info.c.join_code))


@writes(Role.INSTRUCTOR)
def set_joining(tx: Tx, *, is_open: bool) -> None:
    """Opening always makes a new link, so that the old one stops working."""
    tx.sql.run(course_info.update(), join_code=new_token() if is_open else None)
    audit.record(tx, "Made a new join link." if is_open else "Closed the join link.")
