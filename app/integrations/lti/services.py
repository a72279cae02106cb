"""Calls to the platform: Names and Roles, and Assignment and Grade Services."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from pydantic import BaseModel, Field, RootModel

from app.integrations import remote
from app.integrations.lti.messages import Link, course_role
from app.integrations.lti.platform import COLUMNS, MEMBERS, SCORES, Platform
from app.integrations.persons import Described, Identifier, Person, Text
from app.integrations.remote import RemoteError, Reply, Url
from app.integrations.signing import Signer

if TYPE_CHECKING:
    from httpx2 import AsyncClient

MOST_PAGES = 1000
_MEDIA = "application/vnd.ims."


@dataclass(frozen=True)
class Score:
    subject: str
    # None clears the cell.
    points: float | None
    possible: float | None
    # The platform refuses a score stamped before the one it has.
    stamp: datetime
    answered_at: datetime | None = None

    def as_json(self) -> dict[str, Any]:
        score: dict[str, Any] = {"userId": self.subject, "timestamp": _time(self.stamp)}
        if self.points is None:
            return score | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        if self.answered_at:
            # Or Canvas would count a regrade after the deadline as late work.
            score["submission"] = {"submittedAt": _time(self.answered_at)}
        return score | {
            "scoreGiven": self.points,
            "scoreMaximum": self.possible,
            "activityProgress": "Submitted",
            # Canvas and Moodle both ignore the points of a score that is still pending.
            "gradingProgress": "FullyGraded",
        }


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


class _Grant(BaseModel):
    access_token: str
    expires_in: int = Field(3600, le=10**9)


class _Member(Described):
    user_id: Identifier = Field(coerce_numbers_to_str=True)
    roles: list[str]
    status: str = "Active"
    lis_person_sourcedid: Text = ""
    # Moodle's addition.
    ext_user_username: str | None = None


class _Members(BaseModel):
    members: list[_Member]


class Column(BaseModel):
    url: Url = Field(alias="id")
    resource_id: str | None = Field(None, alias="resourceId")


class AccessTokens:
    """Kept between connections, by scope."""

    def __init__(self) -> None:
        self.held: dict[tuple[str, ...], tuple[str, datetime]] = {}
        self.asking = asyncio.Lock()


@dataclass(frozen=True)
class Connection:
    platform: Platform
    client: "AsyncClient"
    signer: Signer
    tokens: AccessTokens
    clock: Callable[[], datetime]

    async def send_score(self, column_url: str, score: Score) -> None:
        # Moodle's addresses end in a query.
        parts = urlsplit(column_url)
        url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
        headers = {"content-type": f"{_MEDIA}lis.v1.score+json"}
        await self._call(SCORES, "POST", url, headers, json=score.as_json())

    async def columns(self, url: str) -> list[Column]:
        return [
            column
            async for page in self._pages(COLUMNS, url, "lis.v2.lineitemcontainer+json")
            for column in remote.parsed(RootModel[list[Column]], page, "The list of columns").root
        ]

    async def add_column(self, url: str, link: Link) -> Column:
        headers = dict.fromkeys(("content-type", "accept"), f"{_MEDIA}lis.v2.lineitem+json")
        reply = await self._call(COLUMNS, "POST", url, headers, json=link.column)
        return remote.parsed(Column, reply.json(), "The new column")

    async def students(self, url: str) -> list[Person]:
        """Those who are enrolled now."""
        return [
            self.platform.person(
                member, member.user_id, member.ext_user_username, member.lis_person_sourcedid
            )
            async for page in self._pages(MEMBERS, url, "lti-nrps.v2.membershipcontainer+json")
            for member in remote.parsed(_Members, page, "The list of members").members
            if member.status == "Active" and course_role(member.roles) == "student"
        ]

    async def _pages(self, scope: str, url: str, media_type: str) -> AsyncIterator[Any]:
        seen: set[str] = set()
        while url not in seen and len(seen) < MOST_PAGES:
            seen.add(url)
            reply = await self._call(scope, "GET", url, {"accept": _MEDIA + media_type})
            yield reply.json()
            if not reply.next_page:
                return
            following = urljoin(url, reply.next_page)
            if urlsplit(following)[:2] != urlsplit(url)[:2]:
                raise RemoteError("The platform's list goes on at another site, so was not used.")
            url = following
        raise RemoteError("The pages of the platform's list never end, so it was not used.")

    async def _call(
        self, scope: str, method: str, url: str, headers: dict[str, str], **body: Any
    ) -> Reply:
        async def call_with(token: str) -> Reply:
            signed = headers | remote.bearer(token)
            return await remote.request(self.client, method, url, headers=signed, **body)

        token = await self._token(scope)
        try:
            return await call_with(token)
        except RemoteError as error:
            if error.status != 401:
                raise
        return await call_with(await self._token(scope, refused=token))

    async def _token(self, scope: str, refused: str | None = None) -> str:
        key = (self.platform.token_url, self.platform.client_id, scope)
        async with self.tokens.asking:
            now = self.clock()
            token, ends_at = self.tokens.held.get(key, ("", now))
            if ends_at <= now or token == refused:
                grant = await self._ask_for(scope, now)
                token = grant.access_token
                self.tokens.held[key] = token, now + timedelta(seconds=grant.expires_in - 60)
            return token

    async def _ask_for(self, scope: str, now: datetime) -> _Grant:
        platform = self.platform
        assertion = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            "jti": secrets.token_urlsafe(),
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.signer.sign(assertion, now),
            "scope": scope,
        }
        try:
            reply = await remote.request(self.client, "POST", platform.token_url, data=form)
        except RemoteError as error:
            message = f"No access token: {error}"
            if error.status in (400, 401, 403):
                message += " Check that the platform can fetch our keys, and allows this service."
            raise RemoteError(message) from error
        return remote.parsed(_Grant, reply.json(), "The platform's access token")
