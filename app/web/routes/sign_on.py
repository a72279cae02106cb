"""Single sign-on: logging in with it, and its settings."""

from fastapi import APIRouter, Response

from app.errors import UserError
from app.integrations.openid import Provider
from app.services.admission import sign_on
from app.web.outside import send_away
from app.web.visit import Anyone, SignedIn, Visit

CALLBACK = "/sign-on/callback"
SETTINGS = "/staff/settings/sign-on"

router = APIRouter()


@router.get("/sign-on")
async def begin(visit: Anyone, next: str = "/") -> Response:
    return send_away(visit, *await sign_on.begin(visit.caller, visit.absolute(CALLBACK), next))


@router.get(CALLBACK)
async def finish(visit: Anyone) -> Response:
    reply = visit.request.query_params
    ticket = await sign_on.finish(visit.caller, visit.absolute(CALLBACK), reply, visit.cookie)
    return visit.redirect(f"/arrive/{ticket}")


async def _page(visit: Visit, error: UserError | None = None) -> Response:
    return visit.page(
        "staff/integrations/sign-on.html",
        422 if error else 200,
        provider=await sign_on.settings(visit.caller),
        callback=visit.absolute(CALLBACK),
        error=error,
    )


@router.get(SETTINGS)
async def show(visit: SignedIn) -> Response:
    return await _page(visit)


@router.post(SETTINGS)
async def save(visit: SignedIn) -> Response:
    typed = Provider(
        label=visit.text("label"),
        issuer=visit.text("issuer").strip(),
        client_id=visit.text("client_id"),
        client_secret=visit.text("client_secret").strip(),
        roster_only=bool(visit.text("roster_only")),
        domains=visit.text("domains").replace(",", " ").split(),
        trusts_addresses=bool(visit.text("trusts_addresses")),
        login_claim=visit.text("login_claim").strip(),
    )
    try:
        await sign_on.save(visit.caller, typed)
    except UserError as error:
        return await _page(visit, error)
    return visit.redirect(SETTINGS, "Saved. The log-in page now offers single sign-on.")


@router.post(f"{SETTINGS}/off")
async def turn_off(visit: SignedIn) -> Response:
    await sign_on.turn_off(visit.caller)
    return visit.redirect(SETTINGS, "Single sign-on is off.")
