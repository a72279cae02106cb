"""Adding, changing, dropping and erasing one account."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ForeignKey, select

from app.db.tables import metadata
from app.db.tables.corrections import regrades
from app.db.tables.people import accounts as account_rows
from app.db.tables.work import events, variants
from app.errors import UserError
from app.integrations.class_lists import is_address
from app.integrations.spreadsheets import tidy
from app.services import accounts, audit, derived
from app.services.people import Role
from app.services.roster import directory, links
from app.services.use_case import Tx, writes

ROLES = [Role.STUDENT, Role.ASSISTANT, Role.INSTRUCTOR]
ERASED = "(erased)"

_WORDS = {
    "email": "e-mail address",
    "student_id": "student id",
    "assists": "sections assisted",
    "on_roster": "place on the class list",
}


@dataclass(frozen=True)
class Details:
    """As typed into the form."""

    username: str
    name: str
    email: str = ""
    student_id: str = ""
    section: str = ""
    role: str = Role.STUDENT
    assists: Sequence[str] = ()
    on_roster: bool = True


def _columns(details: Details) -> dict[str, Any]:
    def optional(typed: str, what: str) -> str | None:
        return accounts.clean_line(line, what) if (line := tidy(typed)) else None

    if details.role not in ROLES:
        raise UserError("Choose a role: student, assistant or instructor.")
    email = optional(details.email.lower(), "an e-mail address")
    if email and not is_address(email):
        raise UserError(f"“{email}” is not an e-mail address. Correct it, or leave it blank.")
    assists = sorted({accounts.clean_line(each, "a section") for each in details.assists})
    return {
        "username": accounts.clean_username(details.username),
        "name": accounts.clean_line(details.name, "a name"),
        "email": email,
        "student_id": optional(details.student_id, "a student id"),
        "section": optional(details.section, "a section"),
        "role": str(details.role),
        "assists": assists if details.role == Role.ASSISTANT else [],
        "on_roster": details.on_roster,
    }


@writes(Role.INSTRUCTOR)
def add(tx: Tx, details: Details) -> str:
    """They have no password until they follow an invitation. Return the username."""
    columns = _columns(details)
    user_id = accounts.create(tx, **columns | {"role": Role(details.role)})
    audit.record(tx, f"Added the account, as {details.role}.", about=user_id)
    return str(columns["username"])


@writes(Role.INSTRUCTOR, slow=True)
def change(tx: Tx, username: str, details: Details) -> str:
    """Return the username, which may be a new one."""
    account = directory.details(tx, username)
    new = {key: value for key, value in _columns(details).items() if value != getattr(account, key)}
    if not new:
        return str(account.username)
    what = [f"role to {new[key]}" if key == "role" else _WORDS.get(key, key) for key in new]
    if "username" in new:
        if accounts.is_taken(tx, new["username"]):
            raise UserError(f"The username “{new['username']}” is taken. Choose another.")
        if account.on_roster:
            new["lms_ids"] = directory.with_aliases(account.lms_ids, account.username)
        _sign_changes_as(tx, account.username, new["username"])
    if "role" in new:
        _check_not_last_instructor(tx, account.id)
    # Whoever made a link, or got one at the old address, must not gain by the change.
    if new.keys() & {"role", "email", "section"}:
        links.withdraw(tx, [account.id])
    with derived.regrouping(tx, [account.id] if new.keys() & {"role", "section"} else []):
        tx.sql.run(account_rows.update().where(account_rows.c.id == account.id).values(new))
    audit.record(tx, f"Changed the {', '.join(what)}.", about=account.id)
    return str(new.get("username", account.username))


def _check_not_last_instructor(tx: Tx, user_id: int) -> None:
    if accounts.is_last_instructor(tx, user_id):
        raise UserError("The course needs an instructor. Make someone else one first.")


def drop_all(tx: Tx, user_ids: Sequence[int]) -> None:
    tx.sql.run(account_rows.update().where(account_rows.c.id.in_(user_ids)), dropped=True)
    links.withdraw(tx, user_ids)
    for user_id in user_ids:
        audit.record(tx, "Dropped from the course.", about=user_id)


@writes(Role.INSTRUCTOR)
def drop(tx: Tx, username: str) -> None:
    """Their work is kept, but they cannot answer, and leave the gradebook."""
    user = accounts.find(tx, username)
    _check_not_last_instructor(tx, user.id)
    if not user.dropped:
        drop_all(tx, [user.id])


@writes(Role.INSTRUCTOR)
def restore(tx: Tx, username: str) -> None:
    user = accounts.find(tx, username)
    if user.dropped:
        tx.sql.run(account_rows.update().where(account_rows.c.id == user.id), dropped=False)
        audit.record(tx, "Restored to the course.", about=user.id)


def references() -> Iterator[ForeignKey]:
    """Every column, in any table, that refers to an account."""
    for table in metadata.sorted_tables:
        yield from (key for key in table.foreign_keys if key.references(account_rows))


def delete_account(tx: Tx, user_id: int) -> None:
    for key in references():
        if key.ondelete is None:  # The database sees to the others.
            tx.sql.run(key.parent.table.delete().where(key.parent == user_id))
    tx.sql.run(account_rows.delete().where(account_rows.c.id == user_id))


def _sign_changes_as(tx: Tx, username: str, instead: str) -> None:
    """The logs name members of staff as text, and a student may once have been one."""
    signed = select(events.c.id, events.c.detail).where(
        events.c.kind == "staff", events.c.detail["by"].as_string() == username
    )
    for event_id, detail in tx.sql.all(signed):
        tx.sql.run(events.update().where(events.c.id == event_id), detail=detail | {"by": instead})
    tx.sql.run(regrades.update().where(regrades.c.by == username).values(by=instead))


@writes(Role.INSTRUCTOR, slow=True)
def erase(tx: Tx, username: str, typed_again: str) -> None:
    """Delete a student and all that they did, for good."""
    user = accounts.find(tx, username)
    if user.is_staff:
        raise UserError("Only a student can be erased. Change their role first.")
    if typed_again.strip().lower() != user.username:
        raise UserError(f"Nothing was erased. To confirm, type the username: {user.username}")
    derived.erase(tx, variants.c.user_id == user.id)
    _sign_changes_as(tx, user.username, ERASED)
    delete_account(tx, user.id)
    audit.record(tx, "Erased a student and all their work.")
