"""OpenID Connect's code flow, with discovery and PKCE. authlib is imported on first use."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from app.errors import ForbiddenError
from app.integrations import remote
from app.integrations.persons import Described, Person
from app.integrations.remote import RemoteError, Url
from app.integrations.signing import Expected, Verifier

if TYPE_CHECKING:
    from authlib.integrations.httpx_client import AsyncOAuth2Client

DISCOVERY = "/.well-known/openid-configuration"


class Discovered(BaseModel):
    issuer: Url
    authorization_endpoint: Url
    token_endpoint: Url
    jwks_uri: Url
    userinfo_endpoint: Url | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


@dataclass(frozen=True)
class Provider:
    label: str
    issuer: str
    client_id: str
    client_secret: str
    roster_only: bool
    domains: list[str]
    trusts_addresses: bool
    login_claim: str


def discovery_url(issuer: str) -> str:
    return issuer.removesuffix(DISCOVERY).rstrip("/") + DISCOVERY


def read_discovery(document: object, issuer: str) -> Discovered:
    found = remote.parsed(Discovered, document, "The provider's description of itself")
    if discovery_url(found.issuer) != discovery_url(issuer):
        raise RemoteError(
            f"The provider at {issuer} calls itself “{found.issuer}”. Give that as the issuer."
        )
    return found


@dataclass(frozen=True)
class Flow:
    """One person's log-in."""

    provider: Provider
    endpoints: Discovered
    callback: str
    nonce: str
    code_verifier: str

    async def address(self, state: str) -> str:
        async with self._client() as client:
            url, _ = client.create_authorization_url(
                self.endpoints.authorization_endpoint, state, self.code_verifier, nonce=self.nonce
            )
        return url

    async def person(self, code: str, verifier: Verifier, now: datetime) -> Person:
        provider, endpoints = self.provider, self.endpoints
        tokens = await self._exchange(code)
        expected = Expected(provider.issuer, provider.client_id, self.nonce, endpoints.jwks_uri)
        claims = await verifier.claims(str(tokens.get("id_token")), expected, now)
        wanted = {"name", "email", "email_verified", provider.login_claim or "sub"}
        if endpoints.userinfo_endpoint and not wanted <= claims.keys():
            headers = remote.bearer(str(tokens.get("access_token")))
            more = await remote.request_json("GET", endpoints.userinfo_endpoint, headers=headers)
            claims = _completed(claims, more)
        described = Described.model_validate(claims)
        details = {
            "issuer": provider.issuer,
            "subject": claims["sub"],
            "name": described.full_name,
            "login": claims.get(provider.login_claim),
            "email": described.email,
            "trusts_email": described.is_trusted(by_default=provider.trusts_addresses),
        }
        return remote.parsed(Person, details, "The provider's token")

    async def _exchange(self, code: str) -> dict[str, Any]:
        from authlib.common.errors import AuthlibBaseError

        url = self.endpoints.token_endpoint
        try:
            with remote.reaching(url):
                async with self._client() as client:
                    return await client.fetch_token(
                        url, code=code, code_verifier=self.code_verifier
                    )
        except (AuthlibBaseError, ValueError) as error:
            raise RemoteError(
                f"The provider gave no token ({remote.one_line(str(error), 200)}). Try again. "
                "If it keeps happening, an instructor should check the client ID and secret."
            ) from error

    def _client(self) -> "AsyncOAuth2Client":
        from authlib.integrations.httpx_client import AsyncOAuth2Client

        offered = self.endpoints.token_endpoint_auth_methods_supported
        method = "client_secret_basic" if "client_secret_basic" in offered else "client_secret_post"
        return AsyncOAuth2Client(
            self.provider.client_id,
            self.provider.client_secret or None,
            token_endpoint_auth_method=method if self.provider.client_secret else "none",
            scope="openid profile email",
            redirect_uri=self.callback,
            code_challenge_method="S256",
            **remote.client_options(),
        )


def _completed(claims: dict[str, Any], userinfo: object) -> dict[str, Any]:
    if not isinstance(userinfo, dict) or userinfo.get("sub") != claims["sub"]:
        raise ForbiddenError("The provider's user details are not those of its token's subject.")
    if "email" in claims and claims["email"] != userinfo.get("email"):
        # That one address is verified says nothing of another.
        return userinfo | {"email_verified": None} | claims
    return userinfo | claims
