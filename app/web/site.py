"""The web application: every module of `routes` that has a `router`."""

import importlib
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import ModuleType

from fastapi import FastAPI
from starlette.types import Receive, Scope, Send

from app.services.tutor import Tutor
from app.web import assets, failures, routes
from app.web.headers import Gate
from app.web.monitoring import Monitor

# A route that takes a file states its own, larger limit.
LARGEST_BODY = 256 * 1024


class _Site(FastAPI):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A copy, since uvicorn keeps an idle connection's last scope, and all that was put in it.
        await super().__call__(dict(scope), receive, send)


def route_modules() -> list[ModuleType]:
    """Routes are tried in order, so the busiest comes first."""
    names = [found.name for found in pkgutil.iter_modules(routes.__path__)]
    names.sort(key=lambda name: name != "exercises")
    return [importlib.import_module(f"{routes.__name__}.{name}") for name in names]


def create_site(tutor: Tutor) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with tutor.serving():
            yield

    site = _Site(
        lifespan=lifespan,
        max_body_size=LARGEST_BODY,
        openapi_url=None,
        # Its redirects are built from the Host header.
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    site.state.tutor = tutor
    site.add_middleware(Gate, tutor.settings)
    if tutor.settings.log_requests or tutor.settings.metrics_token:
        site.add_middleware(Monitor, tutor)
    failures.add_handlers(site)
    for module in route_modules():
        site.include_router(module.router)
    site.include_router(assets.router)
    return site
