"""Finding one page of every kind, by following links as a person could."""

import html
import importlib
import pkgutil
import re
from collections import deque

from app.web import routes

ROUTES = [
    route
    for found in pkgutil.iter_modules(routes.__path__)
    for route in importlib.import_module(f"{routes.__name__}.{found.name}").router.routes
]


def kind_of(address):
    """The route that serves an address. Each lab is a kind of its own."""
    path = address.partition("?")[0]
    served = (r.path for r in ROUTES if "GET" in r.methods and r.path_regex.match(path))
    kind = next(served, path)
    return path if kind == "/labs/{name}" else kind


def one_of_each_kind(client, *starts, leaving_out=()):
    """Yield the kind, the address and the reply of each. The client must follow redirects."""
    seen, waiting = set(leaving_out), deque(starts)
    while waiting:
        address = waiting.popleft()
        if (kind := kind_of(address)) in seen:
            continue
        seen.add(kind)
        reply = client.get(address)
        yield kind, address, reply
        if "html" in reply.headers.get("content-type", ""):
            links = re.findall(r'<a [^>]*?href="(/[^"#]*)', reply.text)
            waiting.extend(map(html.unescape, links))
