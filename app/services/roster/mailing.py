"""The course's mail server, and sending links through it."""

import asyncio
import logging
import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta

from sqlalchemy import select

from app.db.sql import AnyRow, Upsert
from app.db.tables.people import accounts as account_rows
from app.db.tables.roster import mail_servers
from app.errors import UserError
from app.integrations import mail
from app.integrations.class_lists import is_address
from app.integrations.mail import Letter, Security, Server
from app.services import accounts, audit, times
from app.services.people import Role
from app.services.roster import links
from app.services.roster.links import Link
from app.services.use_case import Caller, Tx, reads, writes

BATCH = 20
# One request sends for no longer than this, so that no proxy gives up on it.
SENDING_SECONDS = 25
# Nobody is sent a second link sooner, unless staff send one to that person alone.
PAUSE = timedelta(minutes=30)

log = logging.getLogger(__name__)


def _server(tx: Tx) -> Server | None:
    row = tx.sql.first(select(mail_servers))
    if row is None:
        return None
    return Server(
        row.host, row.port, Security(row.security), row.sender, row.username, row.password
    )


@reads(Role.VISITOR)
def _needed_server(tx: Tx) -> Server:
    if (server := _server(tx)) is None:
        raise UserError("This course does not send mail. Its staff can make you a link instead.")
    return server


@reads(Role.VISITOR)
def is_set_up(tx: Tx) -> bool:
    return _server(tx) is not None


@reads(Role.INSTRUCTOR)
def settings(tx: Tx) -> Server | None:
    """Without the password."""
    return (server := _server(tx)) and replace(server, password="")


@writes(Role.INSTRUCTOR)
def set_up(tx: Tx, server: Server) -> None:
    """A blank password keeps the stored one, unless it would then go somewhere else."""
    if not re.fullmatch(r"[\w.:-]{1,253}", server.host):
        raise UserError("Give the server's name alone, such as smtp.example.edu.")
    if not 0 < server.port < 2**16:
        raise UserError("Give a port from 1 to 65535. It is usually 587, or 465 with TLS.")
    if not (is_address(server.sender) and server.sender.isascii()):
        raise UserError("Give the address that mail comes from, such as rl@example.edu.")
    if not re.fullmatch(r"[ -~]{0,2000}", server.username + server.password):
        raise UserError("The username and password can hold only ASCII letters, digits and signs.")
    if server.username and server.security is Security.NONE:
        raise UserError("A password is never sent unencrypted. Choose STARTTLS or TLS.")
    if server.username and not server.password:
        old = _server(tx)
        if old is None or replace(old, password="", sender=server.sender) != server:
            raise UserError("Give the password. It is asked for whenever the server changes.")
        server = replace(server, password=old.password)
    tx.sql.run(Upsert.replacing(mail_servers), id=1, **asdict(server))
    audit.record(tx, f"Set mail to go through {server.host}.")


@writes(Role.INSTRUCTOR)
def turn_off(tx: Tx) -> None:
    tx.sql.run(mail_servers.delete())
    audit.record(tx, "Turned mail off.")


async def _send_one(caller: Caller, letter: Letter) -> None:
    def send(server: Server) -> bool:
        with mail.connected(server) as outbox:
            return outbox.send(letter)

    if not await asyncio.to_thread(send, await _needed_server(caller)):
        raise UserError(f"The mail server would not take mail for {letter.to}. Check the address.")


async def send_trial(caller: Caller, to: str) -> None:
    caller.require(Role.INSTRUCTOR)
    if not is_address(to):
        raise UserError("Give an e-mail address to send the trial to.")
    title = caller.info.title
    await _send_one(caller, Letter(title, to, f"{title}: a trial", "The course can send mail.\n"))


def _letter(caller: Caller, link: Link, site: str) -> Letter:
    title, holder = caller.info.title, link.holder
    if link.is_invitation:
        subject, opening = "your account", f"You have an account in {title}. Choose a password"
    else:
        subject, opening = "a new password", f"Choose a new password for {title}"
    body = (
        f"Dear {holder.name},\n\n{opening} here:\n\n{site}{link.path}\n\n"
        f"Your username is {holder.username}\n\n"
        f"The link works once, until {times.show(link.expires_at, caller.info.zone)}. "
        "If you did not expect it, you need do nothing.\n"
    )
    return Letter(title, holder.email, f"{title}: {subject}", body)


@reads(Role.ASSISTANT)
def _addressee(tx: Tx, username: str) -> AnyRow:
    user = accounts.find(tx, username)
    holder = tx.sql.run(links.HOLDERS.where(account_rows.c.id == user.id)).one()
    if not holder.email:
        raise UserError("This account has no e-mail address. Make a link to hand over instead.")
    return holder


async def send_link(caller: Caller, username: str, site: str) -> str:
    """Return the address that it went to."""
    link = Link.new(await _addressee(caller, username), caller.tutor.clock())
    await _send_one(caller, _letter(caller, link, site))
    await _note_sent(caller, [link])
    return str(link.holder.email)


@writes(Role.ASSISTANT)
def _note_sent(tx: Tx, sent: Sequence[Link]) -> None:
    """Only after sending, so that mail that fails leaves the earlier link working."""
    links.store(tx, sent)
    for link in sent:
        audit.record(tx, "Sent a link to choose a password.", about=link.holder.id)


@dataclass
class Round:
    """How a sending of invitations went."""

    left: int
    sent: int = 0
    refused: list[str] = field(default_factory=list)
    failure: UserError | None = None


def _may_be_mailed(tx: Tx, holder: AnyRow) -> bool:
    return bool(holder.email) and not (holder.made_at and tx.now < holder.made_at + PAUSE)


@reads(Role.ASSISTANT, slow=True)
def _to_invite(tx: Tx, again: bool) -> list[AnyRow]:
    return [holder for holder in links.to_invite(tx, again=again) if _may_be_mailed(tx, holder)]


async def send_invitations(caller: Caller, site: str, *, again: bool) -> Round:
    """Calling it again carries on with those who are left."""
    waiting, server = await _to_invite(caller, again), await _needed_server(caller)
    outcome, stop_at = Round(left=len(waiting)), time.monotonic() + SENDING_SECONDS

    def send(batch: Sequence[Link]) -> list[Link]:
        sent = []
        try:
            with mail.connected(server) as outbox:
                for link in batch:
                    if outbox.send(_letter(caller, link, site)):
                        sent.append(link)
                    else:
                        outcome.refused.append(link.holder.email)
                    outcome.left -= 1
        except UserError as error:
            outcome.failure = error
        return sent

    for start in range(0, len(waiting), BATCH):
        batch = [Link.new(each, caller.tutor.clock()) for each in waiting[start : start + BATCH]]
        sent = await asyncio.to_thread(send, batch)
        await _note_sent(caller, sent)
        outcome.sent += len(sent)
        if outcome.failure or time.monotonic() > stop_at:
            break
    return outcome


@writes(Role.VISITOR)
def _links_asked_for(tx: Tx, who: str) -> list[Link]:
    named = (account_rows.c.username == who) | (account_rows.c.email == who)
    holders = tx.sql.all(links.HOLDERS.where(named).limit(BATCH)) if _server(tx) else []
    made = [Link.new(holder, tx.now) for holder in holders if _may_be_mailed(tx, holder)]
    links.store(tx, made)
    return made


async def send_forgotten(caller: Caller, who: str, site: str) -> None:
    """Run it after replying, so that neither words nor timing tell who has an account."""
    who = who.strip().lower()
    for link in await _links_asked_for(caller, who) if who.isprintable() else []:
        try:
            await _send_one(caller, _letter(caller, link, site))
        except UserError as error:
            log.warning("A link for a forgotten password was not sent: %s", error)
