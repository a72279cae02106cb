"""Where a launch or a sign-on ends, and the browser is logged in."""

from fastapi import APIRouter, Response

from app.services import logins
from app.services.admission import arrivals, handshakes
from app.services.admission.arrivals import Choice, Question
from app.web import chores
from app.web.outside import FramedRoute
from app.web.visit import LOGIN_COOKIE, Anyone, Visit, with_query

router = APIRouter(lifespan=chores.running(handshakes.sweep_for_ever), route_class=FramedRoute)


async def _enter(visit: Visit, ticket: str, choice: Choice) -> Response:
    outcome = await arrivals.enter(visit.caller, ticket, visit.cookie, choice)
    if isinstance(outcome, Question):
        return visit.page("accounts/arrive.html", question=outcome)
    if visit.is_logged_in:
        await logins.log_out(visit.caller, visit.token)
    response = visit.logged_in(outcome.token, outcome.destination)
    visit.set_cookie(response, outcome.spent_cookie, "", seconds=0)
    return response


@router.get("/arrive/{ticket}")
async def arrive(visit: Anyone, ticket: str) -> Response:
    return await _enter(visit, ticket, Choice.UNMADE)


@router.post("/arrive/{ticket}")
async def choose_account(visit: Anyone, ticket: str) -> Response:
    if (choice := visit.text("account")) in list(Choice):
        return await _enter(visit, ticket, Choice(choice))
    await logins.log_out(visit.caller, visit.token)
    note = "Log in to the account that you have here. If you have none, go back."
    response = visit.redirect(with_query("/login", next=visit.path), note)
    visit.set_cookie(response, LOGIN_COOKIE, "", seconds=0)
    return response
