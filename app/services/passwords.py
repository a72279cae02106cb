"""Choosing, storing and checking passwords."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from app.errors import BusyError, UserError

T = TypeVar("T")

SHORTEST, LONGEST = 8, 200
MOST_WAITING = 1500

_HASHER = PasswordHasher(memory_cost=19456, time_cost=2, parallelism=1)
# One thread, so that a hall logging in leaves a core to those already working.
_HASHING = ThreadPoolExecutor(max_workers=1, thread_name_prefix="passwords")
_waiting: set[Future[Any]] = set()


async def hash_new(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise UserError(f"A password needs from {SHORTEST} to {LONGEST} characters.")
    if password.lower() in await asyncio.to_thread(_common):
        raise UserError("That password is among the first that anyone would guess. Choose another.")
    return await hash_any(password)


@cache
def _common() -> frozenset[str]:
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    return frozenset(word for word in FREQUENCY_LISTS["passwords"] if len(word) >= SHORTEST)


async def hash_any(password: str) -> str:
    return await _in_turn(_HASHER.hash, password)


async def matches(stored: str | None, password: str) -> bool:
    return await _in_turn(_matches, stored, password)


async def _in_turn(work: Callable[..., T], *arguments: str | None) -> T:
    if len(_waiting) >= MOST_WAITING:
        raise BusyError("Very many people are logging in just now. Try again in a few seconds.")
    turn = _HASHING.submit(work, *arguments)
    _waiting.add(turn)
    turn.add_done_callback(_waiting.discard)
    return await asyncio.wrap_future(turn)


def _matches(stored: str | None, password: str) -> bool:
    try:
        # An unknown account takes as long to refuse as a known one.
        return _HASHER.verify(stored or _decoy(), password) and stored is not None
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return _HASHER.hash("")
