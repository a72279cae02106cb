"""Setting up the platform, this site's key, and which of the platform's courses may enter."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, fields, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from app.db.sql import AnyRow, Upsert
from app.db.tables.integrations import lti_courses, lti_platforms, lti_tools
from app.errors import NotFoundError, UserError
from app.integrations import remote, signing
from app.integrations.lti import platform as protocol
from app.integrations.lti.platform import Platform, Tool
from app.integrations.lti.services import AccessTokens, Connection
from app.integrations.signing import Signer
from app.services import audit
from app.services.people import HOST, Role
from app.services.tokens import new_token, same
from app.services.tutor import Tutor
from app.services.use_case import Caller, Tx, reads, writes

REGISTRATION_DAYS = 14
LONGEST_ID = 255
MOST_DEPLOYMENTS = 50

_PLATFORM = select(*(lti_platforms.c[field.name] for field in fields(Platform)))
_SAVE = Upsert.replacing(lti_platforms)
_FIRST_KEY = Upsert(lti_tools)


class _Kept:
    def __init__(self, _: Tutor) -> None:
        self.signer: Signer | None = None
        self.loading = asyncio.Lock()
        self.tokens = AccessTokens()


def stored(tx: Tx) -> Platform | None:
    row = tx.sql.first(_PLATFORM)
    return Platform(*row) if row else None


def required(tx: Tx) -> Platform:
    if not (platform := stored(tx)):
        raise NotFoundError(
            "This course is not set up for LTI. An instructor can do that under Staff, Settings."
        )
    return platform


current = reads(Role.VISITOR)(required)


async def signer(caller: Caller) -> Signer:
    kept = caller.tutor.part(_Kept)
    async with kept.loading:
        if kept.signer is None:
            if not (key := await _secret_key(caller)):
                await _offer_key(caller, await asyncio.to_thread(signing.new_secret_key))
                # Another process may have been first.
                key = await _secret_key(caller)
            kept.signer = await asyncio.to_thread(Signer, key)
        return kept.signer


@reads(Role.VISITOR)
def _secret_key(tx: Tx) -> Any:
    return tx.sql.scalar(select(lti_tools.c.secret_key))


@writes(Role.VISITOR)
def _offer_key(tx: Tx, key: dict[str, Any]) -> None:
    tx.sql.run(_FIRST_KEY, id=1, secret_key=key)


@asynccontextmanager
async def connect(caller: Caller) -> AsyncIterator[Connection]:
    caller.require(Role.INSTRUCTOR)
    platform, tokens = await current(caller), caller.tutor.part(_Kept).tokens
    async with remote.new_client() as client:
        yield Connection(platform, client, await signer(caller), tokens, caller.tutor.clock)


@dataclass(frozen=True)
class Setup:
    platform: Platform | None
    courses: Sequence[AnyRow]
    registration_token: str | None


@reads(Role.INSTRUCTOR)
def setup(tx: Tx) -> Setup:
    courses = select(lti_courses).order_by(lti_courses.c.linked.desc(), lti_courses.c.id)
    return Setup(stored(tx), tx.sql.all(courses), _registration_token(tx))


def linked_courses(tx: Tx) -> Sequence[AnyRow]:
    return tx.sql.all(select(lti_courses).where(lti_courses.c.linked).order_by(lti_courses.c.id))


def _identifier(typed: str, what: str) -> str:
    if not (0 < len(typed) <= LONGEST_ID and typed.isprintable()):
        raise UserError(f"Give {what}, as the platform shows it, in up to {LONGEST_ID} characters.")
    return typed


def _store(tx: Tx, platform: Platform) -> None:
    _identifier(platform.issuer, "the issuer")
    _identifier(platform.client_id, "the client ID")
    if platform.token_audience:
        _identifier(platform.token_audience, "the token audience")
    if len(platform.deployments) > MOST_DEPLOYMENTS:
        raise UserError(f"Give at most {MOST_DEPLOYMENTS} deployment IDs.")
    for deployment in platform.deployments:
        _identifier(deployment, "each deployment ID")
    remote.checked_url(platform.login_url, "The authentication URL")
    remote.checked_url(platform.token_url, "The access token URL")
    remote.checked_url(platform.keys_url, "The public keyset URL")
    if (old := stored(tx)) and old.issuer != platform.issuer:
        # Another platform's course may have the same ID.
        tx.sql.run(lti_courses.delete())
    tx.sql.run(_SAVE, id=1, **asdict(platform))
    tx.sql.run(lti_tools.update().values(registration_token=None))
    audit.record(tx, f"Set up LTI with {platform.issuer}, as client {platform.client_id}.")


save = writes(Role.INSTRUCTOR)(_store)


@writes(Role.INSTRUCTOR, slow=True)
def disconnect(tx: Tx) -> None:
    """Identities are kept, so that people find their accounts if it is set up again."""
    tx.sql.run(lti_courses.delete())
    if tx.sql.run(lti_platforms.delete()).rowcount:
        audit.record(tx, "Turned off LTI.")


def _course(tx: Tx, course_id: int) -> AnyRow:
    if not (course := tx.sql.first(select(lti_courses).filter_by(id=course_id))):
        raise NotFoundError("That course is no longer listed. Launch from it again.")
    return course


@writes(Role.INSTRUCTOR)
def link(tx: Tx, course_id: int) -> None:
    platform, course = required(tx), _course(tx, course_id)
    if not platform.deployments:
        tx.sql.run(lti_platforms.update().values(deployments=[course.deployment]))
    tx.sql.run(lti_courses.update().filter_by(id=course.id).values(linked=True))
    audit.record(tx, f"Linked the platform's course “{course.title}” ({course.context}).")


@writes(Role.INSTRUCTOR, slow=True)
def unlink(tx: Tx, course_id: int) -> None:
    course = _course(tx, course_id)
    tx.sql.run(lti_courses.delete().filter_by(id=course.id))
    if course.linked:
        audit.record(tx, f"Unlinked the platform's course “{course.title}” ({course.context}).")


async def open_registration(caller: Caller) -> None:
    caller.require(Role.INSTRUCTOR)
    await signer(caller)  # The link is kept beside the key.
    await _open_registration(caller)


@writes(Role.INSTRUCTOR)
def _open_registration(tx: Tx) -> None:
    if stored(tx):
        raise UserError("A platform is set up already. Turn LTI off to register another.")
    ends_at = tx.now + timedelta(days=REGISTRATION_DAYS)
    link = lti_tools.update().values(registration_token=new_token(), registration_ends_at=ends_at)
    tx.sql.run(link)
    audit.record(tx, "Made a link with which a platform can register.")


def _registration_token(tx: Tx) -> str | None:
    live = select(lti_tools.c.registration_token).where(lti_tools.c.registration_ends_at > tx.now)
    return tx.sql.scalar(live)


def _check_registration(tx: Tx, token: str) -> None:
    wanted = _registration_token(tx)
    if not wanted or not same(token, wanted):
        raise NotFoundError(
            f"This registration link was used, was replaced, or is over {REGISTRATION_DAYS} days "
            "old. Ask the course's instructor for a new one."
        )


check_registration = reads(Role.VISITOR)(_check_registration)


async def register(
    caller: Caller, token: str, tool: Tool, configuration_url: str, platform_token: str
) -> None:
    """The link's `token` is the instructor's leave to do this."""
    await check_registration(caller, token)
    platform = await protocol.register(tool, caller.info.title, configuration_url, platform_token)
    await _registered(caller, token, platform)


@writes(Role.VISITOR)
def _registered(tx: Tx, token: str, platform: Platform) -> None:
    _check_registration(tx, token)
    _store(replace(tx, user=replace(HOST, username="registration link")), platform)
