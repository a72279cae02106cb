"""Single-use links with which people choose a password: invitations and resets."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, select

from app.db.sql import AnyRow, Upsert
from app.db.tables.people import accounts as account_rows
from app.db.tables.roster import password_links
from app.errors import NotFoundError, UserError
from app.integrations.spreadsheets import Cell, csv_bytes
from app.services import accounts, audit, logins, passwords, times
from app.services.people import Role, students_of
from app.services.roster.directory import SIGNS_ON
from app.services.tokens import hash_token, new_token
from app.services.use_case import Caller, Tx, reads, writes

INVITATION_LASTS = timedelta(days=14)
RESET_LASTS = timedelta(days=2)

_a, _link = account_rows.c, password_links.c
_STORE = Upsert.replacing(password_links)
HOLDERS = select(
    _a.id, _a.username, _a.name, _a.email, _a.password_hash, _link.made_at, _link.expires_at
).join_from(account_rows, password_links, isouter=True)


@dataclass(frozen=True, slots=True)
class Link:
    holder: AnyRow
    token: str
    expires_at: datetime

    @classmethod
    def new(cls, holder: AnyRow, now: datetime) -> "Link":
        """It works once it is stored."""
        lasts = RESET_LASTS if holder.password_hash else INVITATION_LASTS
        return cls(holder, new_token(), now + lasts)

    @property
    def is_invitation(self) -> bool:
        return self.holder.password_hash is None

    @property
    def path(self) -> str:
        return f"/welcome/{self.token}"


def store(tx: Tx, made: Sequence[Link]) -> None:
    """Each takes the place of its holder's earlier link."""
    rows = [
        {
            "user_id": link.holder.id,
            "token_hash": hash_token(link.token),
            "password_hash": link.holder.password_hash,
            "made_at": tx.now,
            "expires_at": link.expires_at,
        }
        for link in made
    ]
    tx.sql.run_many(_STORE, rows)


def withdraw(tx: Tx, user_ids: Sequence[int]) -> None:
    tx.sql.run(password_links.delete().where(_link.user_id.in_(user_ids)))


@writes(Role.ASSISTANT)
def make(tx: Tx, username: str) -> Link:
    user = accounts.find(tx, username)
    link = Link.new(tx.sql.run(HOLDERS.where(_a.id == user.id)).one(), tx.now)
    store(tx, [link])
    audit.record(
        tx, f"Made {'an invitation' if link.is_invitation else 'a reset'} link.", about=user.id
    )
    return link


def _awaited(tx: Tx) -> ColumnElement[bool]:
    return students_of(tx.user) & _a.on_roster & _a.password_hash.is_(None) & ~SIGNS_ON


def _holds_link(holder: AnyRow, now: datetime) -> bool:
    return holder.expires_at is not None and holder.expires_at > now


def to_invite(tx: Tx, *, again: bool) -> list[AnyRow]:
    """Listed students with no way in. Only with `again`, those whose invitation still works."""
    everyone = tx.sql.all(HOLDERS.where(_awaited(tx)).order_by(_a.name, _a.id))
    return [holder for holder in everyone if again or not _holds_link(holder, tx.now)]


@dataclass(frozen=True)
class Awaited:
    uninvited: int
    invited: int
    without_email: int


@reads(Role.ASSISTANT, slow=True)
def awaited(tx: Tx) -> Awaited:
    everyone = to_invite(tx, again=True)
    invited = sum(_holds_link(holder, tx.now) for holder in everyone)
    return Awaited(len(everyone) - invited, invited, sum(not holder.email for holder in everyone))


@writes(Role.ASSISTANT, slow=True)
def invitations_file(tx: Tx, site: str, *, again: bool) -> bytes:
    """A CSV for a mail merge. Only hashes are kept, so the same links cannot be had twice."""
    made = [Link.new(holder, tx.now) for holder in to_invite(tx, again=again)]
    if not made:
        raise UserError("Nobody is left to invite. Tick the box to replace earlier invitations.")
    store(tx, made)
    audit.record(tx, f"Downloaded invitations ({len(made):,}).")
    rows: list[list[Cell]] = [["Name", "Username", "Email", "Link", "Works until"]]
    for link in made:
        who, until = link.holder, times.show(link.expires_at, tx.info.zone)
        rows.append([who.name, who.username, who.email, site + link.path, until])
    return csv_bytes(rows, for_excel=True)


def _holder_of(tx: Tx, token: str) -> AnyRow:
    query = HOLDERS.where(
        _link.token_hash == hash_token(token),
        _link.expires_at > tx.now,
        _link.password_hash.is_not_distinct_from(_a.password_hash),
    )
    if (holder := tx.sql.first(query)) is None:
        raise NotFoundError(
            "This link has been used, has run out or was replaced by a newer one. "
            "Log in if you have chosen a password, or ask the course's staff for a new link."
        )
    return holder


holder_of = reads(Role.VISITOR)(_holder_of)


async def use(caller: Caller, token: str, password: str) -> str:
    """Set the password, and return the token of a log-in."""
    await holder_of(caller, token)
    return await _use(caller, token, await passwords.hash_new(password))


@writes(Role.VISITOR)
def _use(tx: Tx, token: str, password_hash: str) -> str:
    user_id = _holder_of(tx, token).id
    withdraw(tx, [user_id])
    logins.set_password(tx, user_id, password_hash)
    return logins.begin(tx, user_id)
