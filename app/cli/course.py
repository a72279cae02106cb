"""Calling use cases from a command."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from app.services.tutor import Tutor
    from app.services.use_case import Caller

T = TypeVar("T")


def open_course(data: Path, *, create: bool = False, **settings: Any) -> "Tutor":
    from app.services.tutor import Tutor
    from app.settings import Settings

    return Tutor(Settings(data=data, **settings), create=create)


def run_as_host(tutor: "Tutor", action: Callable[["Caller"], Coroutine[Any, Any, T]]) -> T:
    import asyncio

    from app.services.use_case import caller_for

    async def run() -> T:
        return await action(await caller_for(tutor))

    return asyncio.run(run())
