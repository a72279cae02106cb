"""Single sign-on by OpenID Connect: setting it up, and logging in with it."""

import re
from collections.abc import Mapping
from dataclasses import asdict, fields, replace

from sqlalchemy import select

from app.db.sql import Upsert
from app.db.tables.integrations import sign_ons
from app.errors import ForbiddenError, NotFoundError, UserError
from app.integrations import openid, remote
from app.integrations.openid import Discovered, Flow, Provider
from app.integrations.persons import Person
from app.services import accounts, audit
from app.services.admission import handshakes
from app.services.admission.arrivals import Arrival
from app.services.admission.handshakes import Begun, Cookies
from app.services.people import Role
from app.services.tokens import hash_token
from app.services.use_case import Caller, Tx, reads, writes

LONGEST_SECRET = 1000

_DOMAIN = re.compile(r"[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})+")
_PROVIDER = select(*(sign_ons.c[field.name] for field in fields(Provider)))
_SAVE = Upsert.replacing(sign_ons)


def _provider(tx: Tx) -> Provider | None:
    row = tx.sql.first(_PROVIDER)
    return Provider(*row) if row else None


_stored = reads(Role.VISITOR)(_provider)
settings = reads(Role.INSTRUCTOR)(_provider)


async def label(caller: Caller) -> str | None:
    """For the log-in page's button. None while single sign-on is off."""
    provider = await _stored(caller)
    return provider.label if provider else None


async def save(caller: Caller, typed: Provider) -> None:
    """A blank secret keeps the one stored, as long as it would go to the same provider."""
    old = await settings(caller)
    domains = [domain.lower().removeprefix("@") for domain in typed.domains]
    if bad := [domain for domain in domains if not _DOMAIN.fullmatch(domain)]:
        raise UserError(f"“{bad[0][:100]}” is not a mail domain. Write one like example.edu.")
    secret = typed.client_secret
    if len(secret) > LONGEST_SECRET or not (secret.isascii() and secret.isprintable()):
        raise UserError("That is not a client secret. Copy it again from the provider.")
    new = replace(
        typed,
        label=accounts.clean_line(typed.label, "a name for the button"),
        client_id=accounts.clean_line(typed.client_id, "the client ID"),
        login_claim=typed.login_claim and accounts.clean_line(typed.login_claim, "a claim"),
        domains=domains,
    )
    url = openid.discovery_url(remote.checked_url(typed.issuer, "The issuer"))
    issuer = openid.read_discovery(await remote.request_json("GET", url), typed.issuer).issuer
    if old and not secret and (old.issuer, old.client_id) == (issuer, new.client_id):
        secret = old.client_secret
    await _store(caller, replace(new, issuer=issuer, client_secret=secret))


@writes(Role.INSTRUCTOR)
def _store(tx: Tx, provider: Provider) -> None:
    tx.sql.run(_SAVE, id=1, **asdict(provider))
    audit.record(tx, f"Set up single sign-on with {provider.issuer}.")


@writes(Role.INSTRUCTOR)
def turn_off(tx: Tx) -> None:
    """Identities are kept, so that people find their accounts if it is set up again."""
    if tx.sql.run(sign_ons.delete()).rowcount:
        audit.record(tx, "Turned off single sign-on.")


async def _discover(caller: Caller) -> tuple[Provider, Discovered]:
    if not (provider := await _stored(caller)):
        raise NotFoundError("This course has no single sign-on. Log in with your password.")
    published = caller.tutor.part(handshakes.verifier).published
    document = await published.get(openid.discovery_url(provider.issuer), caller.tutor.clock())
    return provider, openid.read_discovery(document, provider.issuer)


def _code_verifier(cookie: str) -> str:
    """PKCE's secret comes from the browser's own, so it is never stored."""
    return hash_token(f"pkce:{cookie}")


async def begin(caller: Caller, callback: str, destination: str) -> tuple[str, Begun]:
    """Return the provider's address, to which the browser goes."""
    provider, endpoints = await _discover(caller)
    begun = await handshakes.begin(caller, {"destination": destination[: remote.LONGEST_URL]})
    flow = Flow(provider, endpoints, callback, begun.nonce, _code_verifier(begun.cookie))
    return flow.address(begun.state), begun


async def finish(caller: Caller, callback: str, reply: Mapping[str, str], cookies: Cookies) -> str:
    """Return the ticket for `arrivals.enter`."""
    handshake = await handshakes.unanswered(caller, reply.get("state", ""), "destination")
    cookie = handshakes.check_browser(handshake, cookies)
    provider, endpoints = await _discover(caller)
    if reply.get("iss", provider.issuer) != provider.issuer:
        raise ForbiddenError(f"This reply is not from the issuer {provider.issuer}. Start again.")
    openid.check_not_refused(reply, by="The provider")
    flow = Flow(provider, endpoints, callback, handshake.nonce, _code_verifier(cookie))
    verifier = caller.tutor.part(handshakes.verifier)
    person = await flow.person(reply.get("code", ""), verifier, caller.tutor.clock())
    _check_domain(provider, person)
    destination = handshake.request["destination"]
    arrival = Arrival(person=person, destination=destination, roster_only=provider.roster_only)
    return await writes(Role.VISITOR)(handshakes.answer)(caller, handshake.state, arrival)


def _check_domain(provider: Provider, person: Person) -> None:
    if provider.domains and person.trusted_email.rpartition("@")[2] not in provider.domains:
        unverified = ", which is not verified" if person.email and not person.trusts_email else ""
        raise ForbiddenError(
            f"This course is for verified addresses at {' or '.join(provider.domains)}. The "
            f"provider gave {person.email or 'no address'}{unverified}. Use another account there."
        )
