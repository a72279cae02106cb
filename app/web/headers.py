"""What every request passes through: the site's root, a limit on load, and security headers."""

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.settings import Settings

MOST_UNDER_WAY = 2500
RETRY_SECONDS = 2

# Plotly, MathML and Markdown tables write inline styles; heat maps need data:, PNG export blob:.
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'"
)
_ALWAYS = {
    "content-security-policy": f"{POLICY}; form-action 'self'; frame-ancestors 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
# Without includeSubDomains, since the course may be a guest on a department's host.
_OVER_HTTPS = {"strict-transport-security": "max-age=31536000"}
_OVERLOADED = PlainTextResponse(
    "The server is very busy, so nothing was saved. Reload this page in a moment to try again.",
    503,
    {"retry-after": str(RETRY_SECONDS), "hx-retarget": "#toast", "hx-reswap": "innerHTML"},
)


def security_headers(settings: Settings) -> dict[str, str]:
    return _ALWAYS | _OVER_HTTPS if settings.is_https else _ALWAYS


class Gate:
    """A reply that sets one of the security headers itself keeps its own."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self._headers = [(k.encode(), v.encode()) for k, v in security_headers(settings).items()]
        self._root = settings.root
        self._under_way = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message["headers"]
                names = {name for name, _ in own}
                message["headers"] = [*own, *(one for one in self._headers if one[0] not in names)]
            await send(message)

        scope["root_path"] = self._root
        app = self.app if self._under_way < MOST_UNDER_WAY else _OVERLOADED
        self._under_way += 1
        try:
            await app(scope, receive, send_with_headers)
        finally:
            self._under_way -= 1
