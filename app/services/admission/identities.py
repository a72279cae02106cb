"""Which account an identity, an issuer and a subject, belongs to."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import Any

from sqlalchemy import ColumnElement, bindparam, or_, select

from app.db.sql import AnyRow, Upsert
from app.db.tables.integrations import identities, lti_members
from app.db.tables.people import accounts as account_rows
from app.errors import UserError
from app.integrations.headings import fold
from app.integrations.persons import Person
from app.services import accounts, audit, derived
from app.services.people import Role
from app.services.roster import links
from app.services.roster.directory import ALIASES, PEOPLE, aliases
from app.services.use_case import Tx

Key = tuple[str, str | None]

_KNOWN = (
    PEOPLE.add_columns(identities.c.stated_role)
    .join_from(account_rows, identities)
    .where(identities.c.issuer == bindparam("issuer"), identities.c.subject == bindparam("subject"))
)
_ENROL = Upsert.replacing(lti_members)


class Unclaimed:
    """Accounts that have no identity from an issuer yet. One that has is somebody else's."""

    def __init__(self, tx: Tx, issuer: str, among: ColumnElement[bool]) -> None:
        claimed = select(identities.c.user_id).where(
            identities.c.issuer == issuer, identities.c.user_id == account_rows.c.id
        )
        self._by_key: defaultdict[Key, list[AnyRow]] = defaultdict(list)
        self._taken: set[int] = set()
        for account in tx.sql.all(PEOPLE.where(among, ~claimed.exists())):
            names = [account.username, account.email, *aliases(account.lms_ids)]
            keys: set[Key] = {("called", name) for name in names}
            for key in keys | {("id", account.student_id), ("name", fold(account.name))}:
                self._by_key[key].append(account)

    @classmethod
    def resembling(cls, tx: Tx, person: Person) -> "Unclaimed":
        a, names = account_rows.c, [name for name in (person.login, person.email) if name]
        listed_as = [a.lms_ids[ALIASES].as_string().contains(n, autoescape=True) for n in names]
        by_id = [a.student_id == person.student_id] if person.student_id else []
        alike = or_(a.username.in_(names), a.email.in_(names), *by_id, *listed_as)
        return cls(tx, person.issuer, alike)

    def proved(self, person: Person) -> AnyRow | None:
        """The one student on the class list that trusted details point to. Never staff."""
        keys = [("called", person.login), ("called", person.trusted_email)]
        found = [
            account
            for account in self._having([*keys, ("id", person.trusted_id)])
            if account.on_roster and account.role == Role.STUDENT
        ]
        return found[0] if len(found) == 1 else None

    def likely(self, person: Person) -> list[AnyRow]:
        """A hint for a person to act on, since anyone may have typed these details."""
        keys = [("called", person.login), ("called", person.email), ("id", person.student_id)]
        return self._having([*keys, ("name", fold(person.name))])

    def take(self, account: AnyRow) -> None:
        self._taken.add(account.id)

    def _having(self, keys: Iterable[Key]) -> list[AnyRow]:
        found = {row.id: row for key in keys if key[1] for row in self._by_key.get(key, [])}
        return [account for account in found.values() if account.id not in self._taken]


def account_of(tx: Tx, person: Person) -> AnyRow | None:
    return tx.sql.first(_KNOWN, issuer=person.issuer, subject=person.subject)


def issuers_of(tx: Tx, user_id: int) -> set[str]:
    query = select(identities.c.issuer).filter_by(user_id=user_id)
    return {issuer for (issuer,) in tx.sql.all(query)}


def attach(tx: Tx, person: Person, user_id: int, because: str) -> None:
    tx.sql.insert(identities, issuer=person.issuer, subject=person.subject, user_id=user_id)
    audit.record(tx, f"Joined an identity from {person.issuer}: {because}.", about=user_id)


def enrol(tx: Tx, course_id: int, person: Person, user_id: int) -> None:
    """Scores go to the gradebooks of the platform's courses that a student belongs to."""
    tx.sql.run(_ENROL, course_id=course_id, subject=person.subject, user_id=user_id)


def create(tx: Tx, person: Person, stated_role: Role | None) -> int:
    """A platform states a role, and so vouches for a place in the class. Sign-on does not."""
    trusted = _usernames(person.login, person.trusted_email)
    username = next((name for name in trusted if not accounts.is_taken(tx, name)), None)
    details: dict[str, Any]
    if username and stated_role:
        # Class lists take a listed account's details at their word, so it gets only trusted ones.
        details = {"email": person.trusted_email, "student_id": person.trusted_id}
        details["on_roster"] = stated_role is Role.STUDENT
    else:
        details = {"email": person.email, "student_id": person.student_id}
    username = username or _spare_username(tx, person)
    given = {column: value for column, value in details.items() if value}
    user_id = accounts.create(tx, username, person.called, stated_role or Role.STUDENT, **given)
    tx.sql.insert(
        identities,
        issuer=person.issuer,
        subject=person.subject,
        user_id=user_id,
        stated_role=stated_role and stated_role.value,
    )
    if stated_role not in (None, Role.STUDENT):
        audit.record(tx, f"Added the account, as {stated_role} at {person.issuer}.", about=user_id)
    return user_id


def _usernames(*names: str) -> list[str]:
    usable = []
    for name in names:
        with suppress(UserError):
            usable.append(accounts.clean_username(name))
    return usable


def _spare_username(tx: Tx, person: Person) -> str:
    """Numbered, so that a name which anyone could claim never blocks a class list's row."""
    stem = _usernames(person.login[:100], fold(person.name)[:100], "student")[0]
    seed = int.from_bytes(person.subject.encode()) % 9000 + 1000
    numbered = (f"{stem}-{number}" for number in count(seed))
    return next(name for name in numbered if not accounts.is_taken(tx, name))


def follow_role(tx: Tx, person: Person, account: AnyRow, role: Role) -> None:
    """When the platform changes the role of an account that it made. A role set here stands."""
    if account.stated_role in (None, role) or accounts.is_last_instructor(tx, account.id):
        return
    this = identities.update().filter_by(issuer=person.issuer, subject=person.subject)
    tx.sql.run(this.values(stated_role=role.value))
    with derived.regrouping(tx, [account.id]):
        tx.sql.run(account_rows.update().filter_by(id=account.id).values(role=role.value))
    links.withdraw(tx, [account.id])
    audit.record(tx, f"Changed the role to {role}, as at {person.issuer}.", about=account.id)
