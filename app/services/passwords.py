"""Choosing, storing and checking passwords."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from app.errors import UserError

SHORTEST, LONGEST = 8, 200

_HASHER = PasswordHasher(memory_cost=19456, time_cost=2, parallelism=1)
# One thread, so that a hall logging in leaves a core to those already working.
_HASHING = ThreadPoolExecutor(max_workers=1, thread_name_prefix="passwords")


async def hash_new(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise UserError(f"A password needs from {SHORTEST} to {LONGEST} characters.")
    return await hash_any(password)


async def hash_any(password: str) -> str:
    return await asyncio.get_running_loop().run_in_executor(_HASHING, _HASHER.hash, password)


async def matches(stored: str | None, password: str) -> bool:
    return await asyncio.get_running_loop().run_in_executor(_HASHING, _matches, stored, password)


def _matches(stored: str | None, password: str) -> bool:
    try:
        # An unknown account takes as long to refuse as a known one.
        return _HASHER.verify(stored or _decoy(), password) and stored is not None
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return _HASHER.hash("")
