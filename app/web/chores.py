"""Work that goes on for as long as the site is served."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from fastapi import FastAPI
from starlette.types import Lifespan

from app.services.tutor import Tutor


def running(chore: Callable[[Tutor], Coroutine[Any, Any, None]]) -> Lifespan[FastAPI]:
    """For a router's `lifespan`."""

    @asynccontextmanager
    async def lifespan(site: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(chore(site.state.tutor))
        try:
            yield
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    return lifespan
