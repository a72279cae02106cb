"""OpenID Connect: what an LTI launch shares with it, then the code flow with discovery and PKCE.

authlib is imported on first use.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from app.errors import ForbiddenError
from app.integrations import remote
from app.integrations.persons import Described, Person
from app.integrations.remote import RemoteError, Url
from app.integrations.signing import Expected, Verifier

DISCOVERY = "/.well-known/openid-configuration"


class Discovered(BaseModel):
    issuer: Url
    authorization_endpoint: Url
    token_endpoint: Url
    jwks_uri: Url
    userinfo_endpoint: Url | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


def authentication_url(endpoint: str, **parameters: str) -> str:
    from authlib.common.urls import add_params_to_uri

    return add_params_to_uri(endpoint, parameters)


def check_not_refused(reply: Mapping[str, str], by: str) -> None:
    if reply.get("error"):
        reason = remote.one_line(reply.get("error_description") or reply["error"], 200)
        raise ForbiddenError(f"{by} did not log you in ({reason}). Log in there, and try again.")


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


class _Tokens(BaseModel):
    id_token: str
    access_token: str = ""


@dataclass(frozen=True)
class Flow:
    """One person's log-in."""

    provider: Provider
    endpoints: Discovered
    callback: str
    nonce: str
    code_verifier: str

    def address(self, state: str) -> str:
        from authlib.oauth2.rfc7636 import create_s256_code_challenge

        return authentication_url(
            self.endpoints.authorization_endpoint,
            scope="openid profile email",
            response_type="code",
            client_id=self.provider.client_id,
            redirect_uri=self.callback,
            state=state,
            nonce=self.nonce,
            code_challenge=create_s256_code_challenge(self.code_verifier),
            code_challenge_method="S256",
        )

    async def person(self, code: str, verifier: Verifier, now: datetime) -> Person:
        provider, endpoints = self.provider, self.endpoints
        tokens = await self._exchange(code)
        expected = Expected(provider.issuer, provider.client_id, self.nonce, endpoints.jwks_uri)
        claims = await verifier.claims(tokens.id_token, expected, now)
        wanted = {"name", "email", "email_verified", provider.login_claim or "sub"}
        if endpoints.userinfo_endpoint and not wanted <= claims.keys():
            headers = remote.bearer(tokens.access_token)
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

    async def _exchange(self, code: str) -> _Tokens:
        from authlib.integrations.httpx_client import OAuth2ClientAuth

        url, secret = self.endpoints.token_endpoint, self.provider.client_secret
        offered = self.endpoints.token_endpoint_auth_methods_supported
        method = "client_secret_basic" if "client_secret_basic" in offered else "client_secret_post"
        auth = OAuth2ClientAuth(self.provider.client_id, secret, method if secret else "none")
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "code_verifier": self.code_verifier,
            "redirect_uri": self.callback,
        }
        try:
            reply = await remote.request_json("POST", url, data=form, auth=auth)
        except RemoteError as error:
            raise RemoteError(
                "The provider gave no token. Try again, and if it keeps happening, an instructor "
                f"should check the client ID and secret. {error}"
            ) from error
        return remote.parsed(_Tokens, reply, "The provider's token")


def _completed(claims: dict[str, Any], userinfo: object) -> dict[str, Any]:
    if not isinstance(userinfo, dict) or userinfo.get("sub") != claims["sub"]:
        raise ForbiddenError("The provider's user details are not those of its token's subject.")
    if "email" in claims and claims["email"] != userinfo.get("email"):
        # That one address is verified says nothing of another.
        return userinfo | {"email_verified": None} | claims
    return userinfo | claims
