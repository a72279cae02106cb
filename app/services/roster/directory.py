"""Looking people up."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, func, select, true

from app.db.sql import AnyRow
from app.db.tables.integrations import identities
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import progress
from app.errors import NotFoundError, UserError
from app.integrations.headings import fold
from app.services import accounts
from app.services.people import Role, User, students_of
from app.services.use_case import Tx, reads

PAGE = 100
MOST_SUGGESTED = 5
# In `lms_ids`: usernames under which class lists have an account, where its own is another.
ALIASES = "listed_as"

IS_STUDENT = account_rows.c.role == Role.STUDENT.value
_HAS_PASSWORD = account_rows.c.password_hash.is_not(None).label("has_password")
# They come in through a learning platform or single sign-on, and need no password.
SIGNS_ON = account_rows.c.id.in_(select(identities.c.user_id))
_SHOWN = [column for column in account_rows.c if column.name != "password_hash"]
PEOPLE = select(*_SHOWN, _HAS_PASSWORD, SIGNS_ON.label("signs_on"))


class Group(StrEnum):
    ENROLLED = "enrolled"
    UNLISTED = "unlisted"
    DROPPED = "dropped"
    STAFF = "staff"


@dataclass(frozen=True)
class Search:
    words: str = ""
    section: str = ""
    page: int = 1


@dataclass(frozen=True)
class Found:
    """Everyone who matches, in order of name, and the page of them that was asked for."""

    everyone: Sequence[AnyRow]
    asked_page: int
    # Those that the caller could choose.
    sections: list[str]

    @property
    def pages(self) -> int:
        return max(1, math.ceil(len(self.everyone) / PAGE))

    @property
    def page(self) -> int:
        return min(self.asked_page, self.pages)

    @property
    def shown(self) -> Sequence[AnyRow]:
        return self.everyone[(self.page - 1) * PAGE : self.page * PAGE]


def aliases(lms_ids: Mapping[str, str]) -> list[str]:
    return lms_ids.get(ALIASES, "").split()


def with_aliases(lms_ids: Mapping[str, str], *usernames: str) -> dict[str, str]:
    return {**lms_ids, ALIASES: " ".join(sorted({*aliases(lms_ids), *usernames}))}


def _members(tx: Tx, group: Group) -> ColumnElement[bool]:
    a = account_rows.c
    match group:
        case Group.ENROLLED:
            return students_of(tx.user)
        case Group.UNLISTED:
            return students_of(tx.user) & ~a.on_roster
        case Group.DROPPED:
            limit = tx.user.only_sections
            return IS_STUDENT & a.dropped & (a.section.in_(limit) if limit else true())
        case Group.STAFF:
            tx.require(Role.INSTRUCTOR)
            return ~IS_STUDENT


def find_all(tx: Tx, search: Search, group: Group = Group.ENROLLED) -> Found:
    sections = accounts.sections(tx)
    if search.section and search.section not in sections:
        raise NotFoundError(f"There is no section “{search.section}” among those you can see.")
    query = PEOPLE.where(_members(tx, group))
    rows = tx.sql.all(query.filter_by(section=search.section) if search.section else query)
    # Here rather than in SQL, since SQLite knows the case of ASCII alone, and no accents.
    if words := [fold(word) for word in search.words.split()]:
        rows = [row for row in rows if _mentions(row, words)]
    everyone = sorted(rows, key=lambda row: (fold(row.name), row.username))
    return Found(everyone, search.page, sections)


def _mentions(row: AnyRow, words: Sequence[str]) -> bool:
    text = fold(f"{row.name}{row.username}{row.email or ''}{row.student_id or ''}")
    return all(word in text for word in words)


@reads(Role.ASSISTANT, slow=True)
def listing(tx: Tx, search: Search, group: Group) -> tuple[Found, dict[Group, int]]:
    """With the size of each group that the caller may see."""
    sizes = {
        each: tx.sql.scalar(select(func.count(account_rows.c.id)).where(_members(tx, each)))
        for each in Group
        if each is not Group.STAFF or tx.user.is_instructor
    }
    return find_all(tx, search, group), sizes


def identify(tx: Tx, typed: str) -> User:
    """By username, or else by a student's whole name, address or id."""
    typed = typed.strip()
    with suppress(NotFoundError):
        return accounts.find(tx, typed)
    near = find_all(tx, Search(typed)).everyone
    exact = [
        row
        for row in near
        if fold(typed) == fold(row.name) or typed == row.student_id or typed.lower() == row.email
    ]
    if len(exact) == 1:
        return accounts.find(tx, exact[0].id)
    if not near:
        raise NotFoundError(f"There is no student “{typed}” among those you can see.")
    choices = ", ".join(f"{row.username} ({row.name})" for row in (exact or near)[:MOST_SUGGESTED])
    raise UserError(f"Give the username of the student you mean, such as {choices}.")


def details(tx: Tx, username: str) -> AnyRow:
    return tx.sql.run(PEOPLE.filter_by(id=accounts.find(tx, username.strip()).id)).one()


@dataclass(frozen=True)
class Profile:
    account: AnyRow
    submissions: int
    sections: list[str]


@reads(Role.ASSISTANT)
def profile(tx: Tx, username: str) -> Profile:
    account = details(tx, username)
    answered = select(func.sum(progress.c.submissions)).where(progress.c.user_id == account.id)
    return Profile(account, tx.sql.scalar(answered) or 0, accounts.sections(tx))
