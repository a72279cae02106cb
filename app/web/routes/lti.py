"""What an LTI platform calls. Its posts come from another site, so they carry no CSRF token.

A launch has its state and nonce instead, and choosing links and registering have their secrets.
"""

from urllib.parse import urlsplit

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from app.errors import UserError
from app.integrations import remote
from app.integrations.lti import messages
from app.services.lti import launches, links, platforms, sending
from app.services.lti.launches import Unlinked
from app.web import chores
from app.web.outside import FramedRoute, framed_page, send_away, tool_of
from app.web.visit import Unchecked, with_query

router = APIRouter(lifespan=chores.running(sending.for_ever), route_class=FramedRoute)


@router.get("/lti/jwks")
async def public_keys(visit: Unchecked) -> Response:
    return JSONResponse((await platforms.signer(visit.caller)).public_keys)


@router.get("/lti/login")
@router.post("/lti/login")
async def initiate(visit: Unchecked) -> Response:
    query = visit.request.query_params
    given = {name: visit.text(name) or query.get(name) for name in messages.INITIATION}
    initiation = {name: value for name, value in given.items() if value}
    in_frame = visit.request.headers.get("sec-fetch-dest") in ("iframe", "frame")
    if in_frame and not messages.is_for_choosing(initiation):
        # Before the platform spends its hints, which the new tab needs.
        await launches.check(visit.caller, initiation)
        return framed_page(visit, "lti/new-tab.html", again=with_query("/lti/login", **initiation))
    return send_away(visit, *await launches.begin(visit.caller, tool_of(visit), initiation))


@router.post("/lti/launch")
async def launch(visit: Unchecked) -> Response:
    reply = {name: visit.text(name) for name in ("id_token", "state", "error", "error_description")}
    outcome = await launches.receive(visit.caller, tool_of(visit), reply)
    if isinstance(outcome, Unlinked):
        return framed_page(visit, "lti/unlinked.html", 403, unlinked=outcome)
    # The browser holds back its cookies from this post, but sends them with the GET that follows.
    step = "/lti/choose" if outcome.is_for_choosing else "/arrive"
    return visit.redirect(f"{step}/{outcome.ticket}")


@router.get("/lti/choose/{ticket}")
async def choose(visit: Unchecked, ticket: str) -> Response:
    return framed_page(visit, "lti/choose.html", offer=await links.offer(visit.caller, ticket))


@router.post("/lti/choose/{ticket}")
async def send_choice(visit: Unchecked, ticket: str) -> Response:
    pages = [] if visit.text("cancel") else visit.texts("pages")
    try:
        if not pages and not visit.text("cancel"):
            raise UserError("Choose what the link should lead to.")
        address, message = await links.reply(visit.caller, tool_of(visit), ticket, pages)
    except UserError as error:
        offer = await links.offer(visit.caller, ticket)
        return framed_page(visit, "lti/choose.html", 422, offer=offer, error=error)
    return framed_page(visit, "lti/chosen.html", address=address, message=message)


@router.get("/lti/register/{token}")
async def registration_form(
    visit: Unchecked, token: str, openid_configuration: str = "", registration_token: str = ""
) -> Response:
    await platforms.check_registration(visit.caller, token)
    if not openid_configuration:
        return framed_page(visit, "lti/register.html", host=None)
    host = urlsplit(remote.checked_url(openid_configuration, "The platform's address")).netloc
    fields = {"configuration": openid_configuration, "platform_token": registration_token}
    return framed_page(visit, "lti/register.html", host=host, fields=fields)


@router.post("/lti/register/{token}")
async def register(visit: Unchecked, token: str) -> Response:
    configuration, platform_token = visit.text("configuration"), visit.text("platform_token")
    await platforms.register(visit.caller, token, tool_of(visit), configuration, platform_token)
    return framed_page(visit, "lti/registered.html")
