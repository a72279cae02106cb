"""The security headers on every reply."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Plotly, MathML and Markdown tables write inline styles; heat maps need data:, PNG export blob:.
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'"
)
_DEFAULTS = [
    (b"content-security-policy", f"{POLICY}; form-action 'self'; frame-ancestors 'self'".encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class SecurityHeaders:
    """A reply that sets one of these headers itself keeps its own."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message["headers"]
                names = {name for name, _ in own}
                message["headers"] = [*own, *(pair for pair in _DEFAULTS if pair[0] not in names)]
            await send(message)

        await self.app(scope, receive, send_with_headers)
