"""Making and finding accounts."""

from typing import Any

from sqlalchemy import bindparam, select

from app.db.tables.people import accounts, course_info
from app.errors import NotFoundError, UserError
from app.integrations.class_lists import USERNAME
from app.services import audit, logins, passwords
from app.services.people import USER_COLUMNS, Role, User
from app.services.tokens import same
from app.services.use_case import Caller, Tx, reads, writes

LONGEST_NAME = 120

_BY_USERNAME = select(accounts.c.id).where(accounts.c.username == bindparam("username"))


def clean_username(typed: str) -> str:
    username = typed.strip().lower()
    if not USERNAME.fullmatch(username):
        raise UserError(
            f"A username has up to {LONGEST_NAME} letters, digits and . @ + ' - _, with no "
            "spaces, and starts with a letter or digit. An e-mail address will do."
        )
    return username


def clean_line(typed: str, what: str) -> str:
    """One line of text, such as a name or a title, with its spaces tidied."""
    line = " ".join(typed.split())
    if not 0 < len(line) <= LONGEST_NAME or "\0" in line:
        raise UserError(f"Give {what}, of up to {LONGEST_NAME} characters.")
    return line


def is_taken(tx: Tx, username: str) -> bool:
    return tx.sql.first(_BY_USERNAME, username=username) is not None


def is_last_instructor(tx: Tx, user_id: int) -> bool:
    active = select(accounts.c.id).filter_by(role=Role.INSTRUCTOR.value, dropped=False)
    return tx.sql.run(active).scalars().all() == [user_id]


def create(tx: Tx, username: str, name: str, role: Role, **more: Any) -> int:
    username = clean_username(username)
    if is_taken(tx, username):
        raise UserError(f"The username “{username}” is taken. Choose another, or log in with it.")
    name = clean_line(name, "a name")
    return tx.sql.insert(
        accounts, username=username, name=name, role=role.value, created_at=tx.now, **more
    )


def find(tx: Tx, who: str | int) -> User:
    """Someone the caller may see, by username or id."""
    match = accounts.c.id == who if isinstance(who, int) else accounts.c.username == who.lower()
    row = tx.sql.first(select(*USER_COLUMNS).where(match))
    if row is None or not tx.user.may_see(user := User.from_row(row)):
        raise NotFoundError(f"There is no account “{who}” among those you can see.")
    return user


def sections(tx: Tx) -> list[str]:
    """The sections that the caller may see."""
    column = accounts.c.section
    found = tx.sql.run(select(column).where(column.is_not(None)).distinct().order_by(column))
    limit = tx.user.only_sections
    return [section for section in found.scalars() if not limit or section in limit]


def _check_join_code(tx: Tx, code: str) -> None:
    current = tx.sql.scalar(select(course_info.c.join_code))
    if not current or not same(code, current):
        raise NotFoundError("This join link is closed or was replaced. Ask your instructor.")


check_join_code = reads(Role.VISITOR)(_check_join_code)


async def join(caller: Caller, code: str, username: str, name: str, password: str) -> str:
    """Enrol a student by the course's link, and return the token of their log-in."""
    await check_join_code(caller, code)
    return await _join(caller, code, username, name, await passwords.hash_new(password))


@writes(Role.VISITOR)
def _join(tx: Tx, code: str, username: str, name: str, password_hash: str) -> str:
    _check_join_code(tx, code)
    return logins.begin(tx, create(tx, username, name, Role.STUDENT, password_hash=password_hash))


@writes(Role.INSTRUCTOR)
def add(tx: Tx, username: str, name: str, role: Role, password_hash: str) -> None:
    user_id = create(tx, username, name, role, password_hash=password_hash)
    audit.record(tx, f"Added the account, as {role}.", about=user_id)


@writes(Role.INSTRUCTOR)
def reset_password(tx: Tx, username: str, password_hash: str) -> None:
    user = find(tx, username.strip())
    logins.set_password(tx, user.id, password_hash)
    audit.record(tx, "Reset the password.", about=user.id)
