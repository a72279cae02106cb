"""A log-in elsewhere, from the moment the browser leaves until it is let in.

Three secrets take part. The `state` goes to the other system and back. The `cookie` stays in the
browser that began. The `ticket` is given to the browser that brings the answer. Entering takes
the last two, so nobody can finish a log-in that another began, or begin one for another to finish.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from pydantic import BaseModel
from sqlalchemy import bindparam, select

from app.db.sql import AnyRow
from app.db.tables.integrations import handshakes
from app.errors import ForbiddenError
from app.integrations.signing import Verifier
from app.services.people import Role
from app.services.tokens import hash_token, new_token, same
from app.services.tutor import Tutor
from app.services.use_case import Tx, caller_for, reads, writes

MINUTES = 30
# Anyone can begin one, so beyond this many the oldest make way.
MOST = 10_000
SWEEP_SECONDS = 600
log = logging.getLogger(__name__)

# From a cookie's name to its value, which is blank if the browser sent none.
Cookies = Callable[[str], str]

_LIVE = select(handshakes).where(handshakes.c.expires_at > bindparam("now"))
_UNANSWERED = (handshakes.c.state == bindparam("_state")) & handshakes.c.ticket_hash.is_(None)
_BY_STATE = _LIVE.where(_UNANSWERED)
_BY_TICKET = _LIVE.where(handshakes.c.ticket_hash == bindparam("ticket_hash"))
_ANSWER = handshakes.update().where(_UNANSWERED)
_END = handshakes.delete().where(handshakes.c.state == bindparam("state"))
_ENDS = select(handshakes.c.expires_at).order_by(handshakes.c.expires_at.desc())
_LATEST_SURPLUS = _ENDS.offset(MOST).limit(1)
_SWEEP = handshakes.delete().where(handshakes.c.expires_at <= bindparam("until"))

_SPENT = (
    f"This log-in has been used already, is over {MINUTES} minutes old, or did not begin here. "
    "Start again from the link that you followed, not by reloading or going back."
)


class OtherBrowserError(ForbiddenError):
    """`request` is what began the handshake, with which it can be begun again."""

    def __init__(self, request: Mapping[str, str]) -> None:
        super().__init__(
            "Your browser did not keep the cookie for this log-in, or the log-in began in "
            "another browser. Allow this site's cookies, and start again."
        )
        self.request = request


@dataclass(frozen=True)
class Begun:
    state: str
    nonce: str
    cookie: str


def verifier(_: Tutor) -> Verifier:
    return Verifier()


def cookie_name(state: str) -> str:
    """One each, so that two tabs can log in at once."""
    return f"qtutor_state_{hash_token(state)[:8]}"


def _sweep(tx: Tx) -> None:
    tx.sql.run(_SWEEP, until=max(tx.now, tx.sql.scalar(_LATEST_SURPLUS) or tx.now))


async def sweep_for_ever(tutor: Tutor) -> None:
    """One that is abandoned holds a name and an address, and the next may not begin for weeks."""
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        try:
            await writes(Role.INSTRUCTOR)(_sweep)(await caller_for(tutor))
        except Exception:
            log.exception("Old log-ins could not be cleared away, and will be tried again.")


@writes(Role.VISITOR)
def begin(tx: Tx, request: Mapping[str, str]) -> Begun:
    _sweep(tx)
    begun = Begun(new_token(), new_token(), new_token())
    tx.sql.insert(
        handshakes,
        state=begun.state,
        nonce=begun.nonce,
        cookie_hash=hash_token(begun.cookie),
        request=dict(request),
        expires_at=tx.now + timedelta(minutes=MINUTES),
    )
    return begun


@reads(Role.VISITOR)
def unanswered(tx: Tx, state: str, holding: str) -> AnyRow:
    """`holding` is a key of the request, which tells one protocol's handshakes from another's."""
    found = tx.sql.first(_BY_STATE, _state=state, now=tx.now) if state.isprintable() else None
    if not found or holding not in found.request:
        raise ForbiddenError(_SPENT)
    return found


def answer(tx: Tx, state: str, outcome: BaseModel | None) -> str:
    """Spend the nonce, and return the ticket."""
    ticket, given = new_token(), outcome.model_dump(mode="json") if outcome else {}
    if not tx.sql.run(_ANSWER, _state=state, ticket_hash=hash_token(ticket), answer=given).rowcount:
        raise ForbiddenError(_SPENT)
    return ticket


def answered(tx: Tx, ticket: str, holding: str) -> AnyRow:
    found = tx.sql.first(_BY_TICKET, ticket_hash=hash_token(ticket), now=tx.now)
    if not found or holding not in found.answer:
        raise ForbiddenError(_SPENT)
    return found


def check_browser(handshake: AnyRow, cookies: Cookies) -> str:
    """Return the cookie that it was given."""
    held = cookies(cookie_name(handshake.state))
    if not same(hash_token(held), handshake.cookie_hash):
        raise OtherBrowserError(handshake.request)
    return held


def end(tx: Tx, handshake: AnyRow) -> None:
    if not tx.sql.run(_END, state=handshake.state).rowcount:
        raise ForbiddenError(_SPENT)
