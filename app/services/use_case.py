"""What makes a function a use case: a role check, and one transaction around it.

@writes(Role.INSTRUCTOR)
def rename(tx: Tx, title: str) -> None: ...

await rename(caller, "Reinforcement Learning")
"""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import select

from app.db.sql import Sql
from app.errors import ForbiddenError
from app.exercises import Course
from app.services.info import INFO_COLUMNS, Info
from app.services.people import HOST, Role, User
from app.services.tutor import Tutor

P = ParamSpec("P")
T = TypeVar("T")

_REFUSALS = {
    Role.STUDENT: "Log in to see this.",
    Role.ASSISTANT: "This is for the course's staff.",
    Role.INSTRUCTOR: "This is for the course's instructors.",
}
_INFO = select(*INFO_COLUMNS)


@dataclass(slots=True)
class Caller:
    tutor: Tutor
    user: User
    info: Info

    @property
    def course(self) -> Course:
        return self.tutor.library.course

    def require(self, role: Role) -> None:
        if not self.user.is_at_least(role):
            raise ForbiddenError(_REFUSALS[role])


@dataclass(slots=True)
class Tx(Caller):
    """A caller inside a transaction."""

    sql: Sql
    now: datetime


async def caller_for(tutor: Tutor, user: User = HOST) -> Caller:
    row = await tutor.database.read(lambda sql: sql.run(_INFO).one())
    return Caller(tutor, user, Info(*row))


class _Decorator(Protocol):
    def __call__(
        self, function: Callable[Concatenate[Tx, P], T], /
    ) -> Callable[Concatenate[Caller, P], Coroutine[Any, Any, T]]: ...


def reads(role: Role, *, slow: bool = False) -> _Decorator:
    """Mark as `slow` what can take more than a few milliseconds; it then runs in a thread."""
    return _use_case(role, writing=False, slow=slow)


def writes(role: Role, *, slow: bool = False) -> _Decorator:
    """Every other write waits for this one, so split long work into several."""
    return _use_case(role, writing=True, slow=slow)


def _use_case(role: Role, *, writing: bool, slow: bool) -> _Decorator:
    def decorate(
        function: Callable[Concatenate[Tx, P], T], /
    ) -> Callable[Concatenate[Caller, P], Coroutine[Any, Any, T]]:
        @wraps(function)
        async def call(caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> T:
            caller.require(role)
            tutor = caller.tutor
            # Read before queueing, so that waiting for the writer never makes an answer late.
            now = tutor.clock()

            def job(sql: Sql) -> T:
                return function(Tx(tutor, caller.user, caller.info, sql, now), *args, **kwargs)

            run = tutor.database.write if writing else tutor.database.read
            return await run(job, slow=slow)

        return call

    return decorate
