"""Replies to a browser that is on its way to or from another site."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from app.errors import UserError
from app.integrations.lti.platform import Tool
from app.services.admission import handshakes
from app.services.admission.handshakes import Begun, OtherBrowserError
from app.web.failures import status_of
from app.web.headers import POLICY
from app.web.visit import Visit, visit_of, with_query


def tool_of(visit: Visit) -> Tool:
    return Tool(visit.absolute(""))


def framed_page(visit: Visit, template: str, status: int = 200, /, **context: Any) -> Response:
    """A page that any site may frame. It must not act on the course's own log-in.

    The platform's address is not known: hosted Canvas serves every school from its own.
    """
    response = visit.page(template, status, **context)
    response.headers["content-security-policy"] = POLICY
    # Another site's post brings no cookies, and a fresh one would end the log-in held.
    del response.headers["set-cookie"]
    return response


def send_away(visit: Visit, address: str, begun: Begun) -> Response:
    response = Response(status_code=303, headers={"location": address})
    name = handshakes.cookie_name(begun.state)
    visit.set_cookie(response, name, begun.cookie, 60 * handshakes.MINUTES)
    return response


class FramedRoute(APIRoute):
    """Its refusals can be read inside the platform's frame, where the usual page is blocked."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_explain(request: Request) -> Response:
            try:
                return await handle(request)
            except UserError as error:
                visit = await visit_of(request)
                began = error.request if isinstance(error, OtherBrowserError) else {}
                again = with_query("/lti/login", **began) if "login_hint" in began else None
                status = status_of(error)
                return framed_page(visit, "lti/refused.html", status, error=error, again=again)

        return handle_or_explain
