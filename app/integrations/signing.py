"""Signing tokens, and checking the ID tokens of LTI and OpenID Connect alike.

joserfc and authlib are imported on first use, to keep start-up short.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from app.errors import ForbiddenError
from app.integrations.remote import KEPT_FOR, Published, RemoteError, one_line

if TYPE_CHECKING:
    from joserfc.jwk import KeySet
    from joserfc.jwt import Token

# Only those with a public key: a shared secret would let a published key sign.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "ES256", "ES384"]
CLOCKS_MAY_DIFFER_SECONDS = 60
OWN_TOKENS_LAST_SECONDS = 300
# After fetching the keys again did not help, so that bad tokens cannot make us flood their host.
PAUSE = timedelta(seconds=10)


def new_secret_key() -> dict[str, Any]:
    from joserfc.jwk import RSAKey

    key = RSAKey.generate_key(2048, {"use": "sig", "alg": "RS256"}, auto_kid=True)
    return dict(key.as_dict(private=True))


class Signer:
    def __init__(self, secret_key: dict[str, Any]) -> None:
        from joserfc.jwk import RSAKey

        self._key: RSAKey = RSAKey.import_key(secret_key)

    @property
    def public_keys(self) -> dict[str, Any]:
        return {"keys": [self._key.as_dict(private=False)]}

    @property
    def public_pem(self) -> str:
        return self._key.as_pem(private=False).decode()

    def sign(self, claims: Mapping[str, Any], now: datetime) -> str:
        from joserfc import jwt

        # A little early, since a platform whose clock is behind refuses a token from the future.
        issued = int(now.timestamp()) - 5
        times = {"iat": issued, "exp": issued + OWN_TOKENS_LAST_SECONDS}
        return jwt.encode({"alg": "RS256", "kid": self._key.kid}, {**claims, **times}, self._key)


@dataclass(frozen=True)
class Expected:
    issuer: str
    client_id: str
    nonce: str
    keys_url: str


class Verifier:
    def __init__(self) -> None:
        self.published = Published()
        self._paused_until = datetime.min.replace(tzinfo=UTC)

    async def claims(self, id_token: str, expected: Expected, now: datetime) -> dict[str, Any]:
        token = await self._signed(id_token, expected.keys_url, now, KEPT_FOR)
        if token is None and now >= self._paused_until:
            # The issuer may have changed its keys since they were fetched.
            token = await self._signed(id_token, expected.keys_url, now, timedelta(0))
            if token is None:
                self._paused_until = now + PAUSE
        if token is None:
            raise ForbiddenError(
                f"The token's signature matches none of the keys at {expected.keys_url}. "
                "Check that this is the address of the issuer's public keys."
            )
        _check_claims(token, expected, now)
        return token.claims

    async def _signed(
        self, id_token: str, keys_url: str, now: datetime, kept_for: timedelta
    ) -> "Token | None":
        from joserfc import errors, jws, jwt

        keys = _key_set(await self.published.get(keys_url, now, kept_for), keys_url)
        registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        try:
            return jwt.decode(id_token, keys, registry=registry)
        except (errors.BadSignatureError, errors.InvalidKeyIdError):
            return None
        except (errors.JoseError, ValueError) as error:
            raise ForbiddenError(
                f"The token is not a JWT with a signature by one of {', '.join(ALGORITHMS)}. "
                "Set the issuer to sign with RS256."
            ) from error


def _key_set(published: Any, url: str) -> "KeySet":
    from joserfc.errors import JoseError
    from joserfc.jwk import KeySet

    try:
        return KeySet.import_key_set(published)
    except (JoseError, KeyError, TypeError, ValueError) as error:
        raise RemoteError(
            f"{url} does not hold a set of public keys. Check the address."
        ) from error


def _check_claims(token: "Token", expected: Expected, now: datetime) -> None:
    from authlib.oidc.core import IDToken
    from joserfc.errors import ClaimError

    claims = IDToken(
        token.claims,
        token.header,
        {"iss": {"essential": True, "value": expected.issuer}},
        {"client_id": expected.client_id, "nonce": expected.nonce},
    )
    try:
        claims.validate(int(now.timestamp()), CLOCKS_MAY_DIFFER_SECONDS)
    except ClaimError as error:
        raise ForbiddenError(_explained(error.claim, token.claims, expected, now)) from error


def _explained(claim: str, claims: Mapping[str, Any], expected: Expected, now: datetime) -> str:
    if claim not in claims:
        return f"The token lacks the claim “{claim}”, which is required."
    found = one_line(str(claims[claim]), 255)
    clock = f"check both servers' clocks: this one says {now:%H:%M} UTC."
    match claim:
        case "iss":
            return (
                f"The token's issuer is “{found}”, but “{expected.issuer}” is set up here. "
                "They must match letter for letter."
            )
        case "aud" | "azp":
            return (
                f"The token's audience is “{found}”, but the client ID set up here is "
                f"“{expected.client_id}”. Check the client ID."
            )
        case "exp":
            return f"The token has expired. Start again, and if that does not help, {clock}"
        case "iat" | "nbf":
            return f"The token is dated in the future. Please {clock}"
        case "nonce":
            return (
                "The token's nonce belongs to another log-in, so it may be a replay. Start again."
            )
    return f"The token's claim “{claim}” is not valid: {found}"
