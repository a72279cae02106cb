"""Logging in and out. The cookie holds a random token; all else stays on the server."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from sqlalchemy import bindparam, delete, select, true

from app.db.tables.people import accounts, course_info, logins
from app.errors import UserError
from app.services import passwords
from app.services.guessing import Guesses
from app.services.info import INFO_COLUMNS, Info
from app.services.people import USER_COLUMNS, VISITOR, Role, User
from app.services.tokens import hash_token, new_token, same
from app.services.tutor import Tutor
from app.services.use_case import Caller, Tx, caller_for, reads, writes

log = logging.getLogger(__name__)

LIFETIME = timedelta(days=14)

_WHO = (
    select(*USER_COLUMNS, logins.c.as_student, *INFO_COLUMNS)
    .select_from(logins.join(accounts).join(course_info, true()))
    .where(logins.c.token_hash == bindparam("token_hash"), logins.c.expires_at > bindparam("now"))
)
_CREDENTIALS = select(accounts.c.id, accounts.c.password_hash).where(
    accounts.c.username == bindparam("username")
)


async def identify(tutor: Tutor, token: str) -> Caller:
    row = await tutor.database.read(
        lambda sql: sql.first(_WHO, token_hash=hash_token(token), now=tutor.clock())
    )
    if row is None:
        return await caller_for(tutor, VISITOR)
    user = User.from_row(row)
    if user.is_staff and (row.as_student or row.dropped):
        user = replace(user, role=Role.STUDENT, previewing=row.as_student)
    return Caller(tutor, user, Info(*row[-len(INFO_COLUMNS) :]))


@writes(Role.STUDENT)
def view_as(tx: Tx, token: str, *, student: bool) -> None:
    """Switch this log-in of a member of staff to a student's view, or back."""
    if student:
        tx.require(Role.ASSISTANT)
    tx.sql.run(logins.update().filter_by(token_hash=hash_token(token)), as_student=student)


@dataclass(frozen=True)
class Source:
    """Where a password came from."""

    address: str = ""
    # What `log_in` gave this browser the last time that it knew the password.
    proof: str = ""


async def log_in(caller: Caller, username: str, password: str, source: Source) -> tuple[str, str]:
    """Return the token for the cookie, and a proof for the browser to bring next time."""
    username = username.strip().lower()
    user_id, stored = await _credentials(caller, username)
    if not await _is_right(caller, username, stored, password, source):
        log.info("A wrong password for account %s came from %s", user_id or "none", source.address)
        raise UserError("That username and password do not match. Check both and try again.")
    return await _begin_if_unchanged(caller, username, stored), _proof(stored)


def _proof(stored: str | None) -> str:
    """The stored hash has a random salt, so this says nothing of the password."""
    return hash_token(f"known:{stored}")


async def _is_right(
    caller: Caller, username: str, stored: str | None, password: str, source: Source
) -> bool:
    is_known = stored and same(source.proof, _proof(stored))
    queue = "known" if is_known else source.address
    check = partial(passwords.matches, stored, password)
    return await caller.tutor.part(Guesses).in_turn(username, queue, check)


@writes(Role.VISITOR)
def _begin_if_unchanged(tx: Tx, username: str, stored: str | None) -> str:
    """A password changed while this one was being checked must end this log-in too."""
    row = tx.sql.first(_CREDENTIALS, username=username)
    if row is None or row.password_hash != stored:
        raise UserError("That password has just been changed. Try the new one.")
    return begin(tx, row.id)


@reads(Role.VISITOR)
def _credentials(tx: Tx, username: str) -> tuple[int, str | None]:
    row = tx.sql.first(_CREDENTIALS, username=username)
    return (row.id, row.password_hash) if row else (0, None)


def begin(tx: Tx, user_id: int) -> str:
    """Log in someone whose identity has been proved, and return the token for the cookie."""
    tx.sql.run(delete(logins).where(logins.c.user_id == user_id, logins.c.expires_at < tx.now))
    token = new_token()
    tx.sql.insert(
        logins, token_hash=hash_token(token), user_id=user_id, expires_at=tx.now + LIFETIME
    )
    return token


def end_all(tx: Tx, user_id: int) -> None:
    tx.sql.run(delete(logins).where(logins.c.user_id == user_id))


@writes(Role.VISITOR)
def log_out(tx: Tx, token: str) -> None:
    tx.sql.run(delete(logins).where(logins.c.token_hash == hash_token(token)))


async def has_password(caller: Caller) -> bool:
    """An account made by a launch or a single sign-on has none."""
    _, stored = await _credentials(caller, caller.user.username)
    return stored is not None


async def change_password(caller: Caller, old: str, new: str) -> str:
    """End every log-in of the account, and return the token of a new one."""
    caller.require(Role.STUDENT)
    username = caller.user.username
    _, stored = await _credentials(caller, username)
    if not await _is_right(caller, username, stored, old, Source("logged in")):
        raise UserError("That is not your current password.")
    return await _replace_own_password(caller, await passwords.hash_new(new))


@writes(Role.STUDENT)
def _replace_own_password(tx: Tx, password_hash: str) -> str:
    set_password(tx, tx.user.id, password_hash)
    return begin(tx, tx.user.id)


def set_password(tx: Tx, user_id: int, password_hash: str) -> None:
    tx.sql.run(accounts.update().where(accounts.c.id == user_id), password_hash=password_hash)
    end_all(tx, user_id)
