"""Calling use cases from a command."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from app.services.tutor import Tutor
    from app.services.use_case import Caller
    from app.settings import Settings

T = TypeVar("T")


def settings_of(data: Path, **given: Any) -> "Settings":
    from app.settings import Settings

    return Settings.read(data=data, **given)


def open_course(data: Path, *, create: bool = False, **settings: Any) -> "Tutor":
    from app.services.tutor import Tutor

    return Tutor(settings_of(data, **settings), create=create)


def run_as_host(tutor: "Tutor", action: Callable[["Caller"], Coroutine[Any, Any, T]]) -> T:
    import asyncio

    from app.services.use_case import caller_for

    async def run() -> T:
        return await action(await caller_for(tutor))

    return asyncio.run(run())
