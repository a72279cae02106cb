"""Errors as pages."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.errors import BusyError, ForbiddenError, NotFoundError, UserError
from app.services.rates import TooOftenError
from app.services.terms import AssignedError
from app.web.headers import RETRY_SECONDS, security_headers
from app.web.visit import LoginNeededError, Visit, visit_after_failure, visit_of, with_query

_HEADINGS = {
    403: "You cannot do that",
    404: "Not found",
    413: "That is too large",
    429: "Not so fast",
    500: "Something went wrong",
    503: "Try again in a moment",
}
_HTTP_MESSAGES = {
    404: "There is no page at this address.",
    405: "This address cannot be opened that way.",
    413: "What was sent is larger than this page accepts. Nothing was changed.",
}
_UNEXPECTED = "The server met a problem of its own, and has logged it. Your earlier work is safe."
_LOGIN_ENDED = "Your log-in has ended, so this was not saved. Copy your text, then log in again."
# Anything shorter is quicker to type again than to copy.
WORTH_KEEPING = 60


def status_of(error: UserError) -> int:
    statuses = {NotFoundError: 404, ForbiddenError: 403, TooOftenError: 429, BusyError: 503}
    return next((code for kind, code in statuses.items() if isinstance(error, kind)), 422)


def _sent(visit: Visit) -> list[tuple[str, str]]:
    """The posted fields, or none where they include a file or a password."""
    posted = visit.form.multi_items()
    texts = [(name, value) for name, value in posted if isinstance(value, str)]
    has_secret = any("password" in name or name in ("old", "new") for name, _ in posted)
    return [] if has_secret or len(texts) < len(posted) else texts


def _prose(visit: Visit) -> list[str]:
    return [text for name, text in _sent(visit) if name != "_csrf" and len(text) >= WORTH_KEEPING]


async def _page(request: Request, status: int, message: str, wait: int = RETRY_SECONDS) -> Response:
    visit = await visit_after_failure(request)
    may_pass = status in (429, 503)
    if visit.is_htmx:
        # The page stays as it is, with all that was typed into it.
        response = visit.page("toast.html", status, message=message)
        response.headers.update({"hx-retarget": "#toast", "hx-reswap": "innerHTML"})
    else:
        # Only a form of our own is offered again, or another site could have one confirmed here.
        again = _sent(visit) if (may_pass or status == 500) and visit.has_csrf_token else []
        heading = _HEADINGS.get(status, "That did not work")
        shown = {"heading": heading, "message": message, "again": again, "typed": _prose(visit)}
        response = visit.page("error.html", status, **shown)
    if may_pass:
        response.headers["retry-after"] = str(wait)
    return response


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(LoginNeededError)
    async def to_login(request: Request, error: LoginNeededError) -> Response:
        visit = await visit_after_failure(request)
        if error.destination == "/" and visit.has_csrf_token and _prose(visit):
            return await _page(request, 403, _LOGIN_ENDED)
        destination = None if error.destination == "/" else error.destination
        return visit.redirect(with_query("/login", next=destination))

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        """The error goes on to the server's log. This reply passes through no middleware."""
        try:
            response = await _page(request, 500, _UNEXPECTED)
        except Exception:
            response = PlainTextResponse(_UNEXPECTED, 500)
        response.headers.update(security_headers(request.app.state.tutor.settings))
        return response

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @app.exception_handler(AssignedError)
    async def to_assignment(request: Request, error: AssignedError) -> Response:
        path = f"/assignments/{error.assignment_id}"
        if error.item_id:
            path = with_query(f"/exercises/{error.item_id}", assignment=error.assignment_id)
        return (await visit_of(request)).redirect(path, str(error))

    @app.exception_handler(UserError)
    async def refused(request: Request, error: UserError) -> Response:
        wait = error.seconds if isinstance(error, TooOftenError) else RETRY_SECONDS
        return await _page(request, status_of(error), str(error), wait)

    @app.exception_handler(HTTPException)
    async def not_served(request: Request, error: HTTPException) -> Response:
        message = _HTTP_MESSAGES.get(error.status_code, error.detail)
        return await _page(request, error.status_code, message)

    @app.exception_handler(RequestValidationError)
    async def bad_address(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        message = f"“{first['loc'][-1]}” in this address is not valid. {first['msg']}."
        return await _page(request, 422, message)
