"""Requests to other systems. httpx2 is imported on first use, as most courses never make one."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from ssl import SSLContext
from typing import TYPE_CHECKING, Annotated, Any, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ValidationError

from app.errors import UserError

if TYPE_CHECKING:
    from httpx2 import AsyncClient

Model = TypeVar("Model", bound=BaseModel)

PATIENCE_SECONDS = 15.0
LARGEST_REPLY = 20_000_000
LONGEST_URL = 2000
KEPT_FOR = timedelta(minutes=10)


class RemoteError(UserError):
    """`status` is None where there was no usable reply."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_outage(self) -> bool:
        """Whether other requests are likely to fail as well."""
        return self.status is None or self.status in (401, 429) or self.status >= 500


def checked_url(url: str, what: str = "An address") -> str:
    """Keys, tokens and grades travel over these, so plain HTTP is for this machine alone."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        is_plain = url.isprintable() and " " not in url and len(url) <= LONGEST_URL
        if (
            (parts.scheme == "https" or is_local)
            and parts.hostname
            and parts.port != 0
            and is_plain
        ):
            return url
    raise UserError(f"{what} must be a full address that starts with https://, not “{url[:200]}”.")


Url = Annotated[str, AfterValidator(checked_url)]


def parsed(model: type[Model], data: object, what: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = " → ".join(str(part).rpartition("/")[2] for part in first["loc"]) or "its content"
        raise RemoteError(f"{what} cannot be used. See “{where}”: {first['msg']}.") from error


@dataclass(frozen=True)
class Reply:
    url: str
    body: bytes
    next_page: str | None

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except ValueError as error:
            raise RemoteError(f"{self.url} did not answer with JSON. Check the address.") from error


@cache
def _trusted_certificates() -> SSLContext:
    import httpx2

    return httpx2.create_ssl_context()


def new_client() -> "AsyncClient":
    import httpx2

    headers = {"user-agent": "qtutor", "accept": "application/json"}
    # `request` limits the time of the whole exchange instead.
    return httpx2.AsyncClient(verify=_trusted_certificates(), timeout=None, headers=headers)


async def request(client: "AsyncClient", method: str, url: str, **options: Any) -> Reply:
    import httpx2

    host, body = urlsplit(checked_url(url)).netloc, bytearray()
    try:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            client.stream(method, url, **options) as reply,
        ):
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_REPLY:
                    raise RemoteError(f"The reply from {url} is too large.")
    except TimeoutError as error:
        raise RemoteError(f"{host} did not answer within {PATIENCE_SECONDS:g} seconds.") from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        reason = str(error).rstrip(".") or "the connection was lost"
        raise RemoteError(f"{host} could not be reached ({reason}).") from error
    if not reply.is_success:
        is_page = "html" in reply.headers.get("content-type", "")
        said = "" if is_page else one_line(body.decode(errors="replace"), 300)
        status = one_line(f"{reply.status_code} {reply.reason_phrase}", 200)
        raise RemoteError(f"{host} answered {status}. {said}".strip(), reply.status_code)
    return Reply(url, bytes(body), reply.links.get("next", {}).get("url"))


async def request_json(method: str, url: str, **options: Any) -> Any:
    async with new_client() as client:
        return (await request(client, method, url, **options)).json()


def bearer(token: str) -> dict[str, str]:
    if not (token.isascii() and token.isprintable()):
        raise RemoteError("The token that was given holds characters that no token has.")
    return {"authorization": f"Bearer {token}"} if token else {}


def one_line(text: str, longest: int) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))[:longest]


class Published:
    """JSON that other systems publish, such as their keys, kept for a few minutes."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[datetime, Any]] = {}

    async def get(self, url: str, now: datetime, kept_for: timedelta = KEPT_FOR) -> Any:
        if url not in self._kept or now - self._kept[url][0] >= kept_for:
            self._kept[url] = now, await request_json("GET", url)
        return self._kept[url][1]
