"""One request as a route sees it: who is asking, what they posted, and how to reply."""

import hmac
import math
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import FormData

from app.errors import BusyError, ForbiddenError, UserError
from app.services import logins, rates, times
from app.services.info import Info
from app.services.people import VISITOR, Role
from app.services.tokens import hash_token, new_token
from app.services.tutor import Tutor
from app.services.use_case import Caller
from app.settings import Settings
from app.web.addresses import EVERY_INTERFACE, LOOPBACK, network_of, own_address
from app.web.headers import RETRY_SECONDS
from app.web.rendering import render

LOGIN_COOKIE = "qtutor"
NOTE_COOKIE = "qtutor_note"
KNOWN_COOKIE = "qtutor_known"
# The server ends a log-in. The cookie outlasts it, so that a form sent just after is still ours.
YEAR = 365 * 24 * 3600
LARGEST_ID = 2**31 - 1
_NO_FORM = FormData()
_FORM_KEY = "qtutor.form"


class LoginNeededError(Exception):
    """Answered by the log-in page, which leads back to `destination`."""

    def __init__(self, destination: str) -> None:
        self.destination = destination


@dataclass(slots=True)
class Visit:
    request: Request
    caller: Caller
    # The cookie's secret. Visitors get one too, so that the log-in form has a CSRF token.
    token: str
    form: FormData

    @property
    def csrf(self) -> str:
        return hash_token(f"csrf:{self.token}")

    @property
    def is_htmx(self) -> bool:
        return "hx-request" in self.request.headers

    @property
    def is_logged_in(self) -> bool:
        return self.caller.user.role is not Role.VISITOR

    @property
    def has_csrf_token(self) -> bool:
        sent = self.text("_csrf") or self.request.headers.get("x-csrf-token", "")
        return hmac.compare_digest(sent.encode(), self.csrf.encode())

    @property
    def path(self) -> str:
        """This page's path, without the site's root."""
        path: str = self.request.scope["path"]
        root = self.caller.tutor.settings.root
        return path.removeprefix(root) if path.startswith(f"{root}/") else path

    @property
    def source(self) -> logins.Source:
        client = self.request.client
        address = network_of(client.host) if client else ""
        return logins.Source(address, self.cookie(KNOWN_COOKIE))

    def cookie(self, name: str) -> str:
        return _cookie(self.request, name)

    def text(self, name: str) -> str:
        value = self.form.get(name, "")
        return value if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def number(self, name: str, what: str) -> float | None:
        """None where the field was left blank."""
        if not (text := self.text(name).strip()):
            return None
        try:
            if math.isfinite(number := float(text)):
                return number
        except ValueError:
            pass
        raise UserError(f"Give {what} as a number, such as 7.5.")

    def whole(self, name: str, what: str) -> int | None:
        number = self.number(name, what)
        if number is not None and not (number.is_integer() and 0 <= number <= LARGEST_ID):
            raise UserError(f"Give {what} as a whole number.")
        return None if number is None else int(number)

    def wall_time(self, name: str, what: str) -> datetime | None:
        return times.parse_wall(text, what) if (text := self.text(name).strip()) else None

    def absolute(self, path: str) -> str:
        """A link to hand out. Never built from the Host header, which the sender chooses."""
        settings = self.caller.tutor.settings
        if settings.public_url:
            return settings.public_url + path
        host, port = self.request.scope["server"]
        # The link is for others, even where it is asked for on the server itself.
        if host in LOOPBACK and settings.host in EVERY_INTERFACE:
            host = settings.host
        return own_address(host, port) + path

    def page(self, template: str, status: int = 200, /, **context: Any) -> Response:
        caller = self.caller
        note = None if self.is_htmx else self.cookie(NOTE_COOKIE)
        shared = {
            "visit": self,
            "user": caller.user,
            "info": caller.info,
            "course": caller.course,
            "csrf": self.csrf,
            "now": caller.tutor.clock(),
            "note": unquote(note) if note else None,
            "error": None,
        }
        html = render(template, caller.tutor.settings.root, shared | context)
        response = HTMLResponse(html, status)
        if status in (429, 503):
            response.headers["retry-after"] = str(RETRY_SECONDS)
        if note:
            self.set_cookie(response, NOTE_COOKIE, "", seconds=0)
        if self.cookie(LOGIN_COOKIE) != self.token:
            self.set_cookie(response, LOGIN_COOKIE, self.token)
        return response

    def redirect(self, path: str, note: str | None = None) -> Response:
        """`note` is shown once, at the top of the next page."""
        address = self.caller.tutor.settings.root + quote(path, safe="/?&=%#+:@,;")
        if self.is_htmx:
            response = Response(headers={"hx-redirect": address})
        else:
            response = Response(status_code=303, headers={"location": address})
        if note:
            self.set_cookie(response, NOTE_COOKIE, quote(note[:600]), seconds=60)
        return response

    def logged_in(self, token: str, path: str = "/", note: str | None = None) -> Response:
        response = self.redirect(local_path(path), note)
        self.set_cookie(response, LOGIN_COOKIE, token, YEAR)
        return response

    def download(self, body: bytes | str, filename: str, media_type: str) -> Response:
        disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='')}"
        return Response(body, headers={"content-disposition": disposition}, media_type=media_type)

    def set_cookie(
        self, response: Response, name: str, value: str, seconds: int | None = None
    ) -> None:
        settings = self.caller.tutor.settings
        response.set_cookie(
            cookie_name(settings, name),
            value,
            max_age=seconds,
            path=settings.root or "/",
            secure=settings.is_https or self.request.url.scheme == "https",
            httponly=True,
            samesite="lax",
        )


def cookie_name(settings: Settings, name: str) -> str:
    """Browsers let only an HTTPS page set a cookie with this prefix, so none can be planted."""
    return f"__Secure-{name}" if settings.is_https else name


def _cookie(request: Request, name: str) -> str:
    return request.cookies.get(cookie_name(request.app.state.tutor.settings, name), "")


def local_path(path: str) -> str:
    """Only a path on this site may be the end of a redirect."""
    is_local = path.startswith("/") and not path.startswith(("//", "/\\")) and path.isprintable()
    return path if is_local else "/"


def with_query(path: str, **values: Any) -> str:
    query = urlencode({key: value for key, value in values.items() if value}, doseq=True)
    return f"{path}?{query}" if query else path


async def visit_of(request: Request) -> Visit:
    tutor: Tutor = request.app.state.tutor
    token = _token_of(request)
    return Visit(request, await logins.identify(tutor, token), token, _NO_FORM)


async def visit_after_failure(request: Request) -> Visit:
    """With the form if that was read, and as a visitor's if the database cannot say whose."""
    try:
        visit = await visit_of(request)
    except BusyError:
        caller = Caller(request.app.state.tutor, VISITOR, Info())
        visit = Visit(request, caller, _token_of(request), _NO_FORM)
    visit.form = request.scope.get(_FORM_KEY, _NO_FORM)
    return visit


def _token_of(request: Request) -> str:
    return _cookie(request, LOGIN_COOKIE) or new_token()


async def _read_form(request: Request) -> FormData:
    if request.method != "POST":
        return _NO_FORM
    form = request.scope[_FORM_KEY] = await request.form()
    return form


async def _unchecked(request: Request) -> Visit:
    # The form comes first, so that it can be handed back whatever fails.
    form = await _read_form(request)
    visit = await visit_of(request)
    visit.form = form
    if visit.is_logged_in:
        rates.spend(visit.caller, rates.REQUESTS)
    return visit


def _checked(visit: Visit) -> Visit:
    if visit.request.method == "POST" and not visit.has_csrf_token:
        raise ForbiddenError("This form is out of date. Reload its page and send it again.")
    return visit


async def _anyone(request: Request) -> Visit:
    return _checked(await _unchecked(request))


async def _signed_in(request: Request) -> Visit:
    # Nobody's files are taken in before it is known who they are.
    has_files = request.headers.get("content-type", "").lower().startswith("multipart/")
    visit = await (visit_of(request) if has_files else _unchecked(request))
    if not visit.is_logged_in:
        query = request.url.query
        here = f"{visit.path}?{query}" if query else visit.path
        raise LoginNeededError(here if request.method == "GET" else "/")
    return _checked(await _unchecked(request) if has_files else visit)


Anyone = Annotated[Visit, Depends(_anyone)]
SignedIn = Annotated[Visit, Depends(_signed_in)]
# For the few routes that deal with a missing log-in or CSRF token themselves.
Unchecked = Annotated[Visit, Depends(_unchecked)]
