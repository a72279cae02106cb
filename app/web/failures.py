"""Errors as pages."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.errors import BusyError, ForbiddenError, NotFoundError, UserError
from app.services.terms import AssignedError
from app.web.visit import LoginNeededError, visit_of, with_query

_HEADINGS = {
    403: "You cannot do that",
    404: "Not found",
    413: "That is too large",
    503: "Try again in a moment",
}
_HTTP_MESSAGES = {
    404: "There is no page at this address.",
    405: "This address cannot be opened that way.",
    413: "What was sent is larger than this page accepts. Nothing was changed.",
}


def status_of(error: UserError) -> int:
    statuses = {NotFoundError: 404, ForbiddenError: 403, BusyError: 503}
    return next((code for kind, code in statuses.items() if isinstance(error, kind)), 422)


async def _page(request: Request, status: int, message: str) -> Response:
    visit = await visit_of(request)
    if visit.is_htmx:
        # The page stays as it is, with all that was typed into it.
        response = visit.page("toast.html", status, message=message)
        response.headers.update({"hx-retarget": "#toast", "hx-reswap": "innerHTML"})
    else:
        heading = _HEADINGS.get(status, "That did not work")
        response = visit.page("error.html", status, heading=heading, message=message)
    if status == 503:
        response.headers["retry-after"] = "2"
    return response


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(LoginNeededError)
    async def to_login(request: Request, error: LoginNeededError) -> Response:
        destination = None if error.destination == "/" else error.destination
        return (await visit_of(request)).redirect(with_query("/login", next=destination))

    @app.exception_handler(AssignedError)
    async def to_assignment(request: Request, error: AssignedError) -> Response:
        path = f"/assignments/{error.assignment_id}"
        if error.item_id:
            path = with_query(f"/exercises/{error.item_id}", assignment=error.assignment_id)
        return (await visit_of(request)).redirect(path, str(error))

    @app.exception_handler(UserError)
    async def refused(request: Request, error: UserError) -> Response:
        return await _page(request, status_of(error), str(error))

    @app.exception_handler(HTTPException)
    async def not_served(request: Request, error: HTTPException) -> Response:
        message = _HTTP_MESSAGES.get(error.status_code, error.detail)
        return await _page(request, error.status_code, message)

    @app.exception_handler(RequestValidationError)
    async def bad_address(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        message = f"“{first['loc'][-1]}” in this address is not valid. {first['msg']}."
        return await _page(request, 422, message)
