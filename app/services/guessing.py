"""Slowing those who guess passwords, without letting them lock anyone out.

Tries at one username take turns, and after a few wrong ones there is a pause between turns. Nothing
is ever locked: the right password works when its turn comes. Each address has its own queue, and so
has a browser that has logged in to the account before, so a guesser cannot fill the owner's.
"""

from asyncio import Lock, sleep, wait_for
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from time import monotonic
from weakref import WeakValueDictionary

from app.services.rates import TooOftenError
from app.services.tokens import hash_token
from app.services.tutor import Tutor

FREE_TRIES = 5
PAUSE_GROWS_BY, LONGEST_PAUSE = 0.25, 3.0
LONGEST_WAIT = 30
FORGOTTEN_AFTER = 900
MOST_REMEMBERED = 20_000


class Guesses:
    def __init__(self, _: Tutor) -> None:
        # For each username, the wrong tries since the last right one, and when the last was.
        self._wrong: OrderedDict[str, tuple[int, float]] = OrderedDict()
        self._queues: WeakValueDictionary[tuple[str, str], Lock] = WeakValueDictionary()

    async def in_turn(
        self, username: str, queue: str, check: Callable[[], Awaitable[bool]]
    ) -> bool:
        """Return what `check` says of a password, once it is this try's turn."""
        who = hash_token(username)  # Of one size, however much was typed.
        turn = self._queues.setdefault((who, queue), Lock())
        try:
            await wait_for(turn.acquire(), LONGEST_WAIT)
        except TimeoutError:
            message = "Too many passwords are being tried for this username."
            raise TooOftenError(message, LONGEST_WAIT) from None
        try:
            if (extra := self._wrong_tries(who) - FREE_TRIES + 1) > 0:
                await sleep(min(LONGEST_PAUSE, PAUSE_GROWS_BY * extra))
            is_right = await check()
            self._note(who, is_right)
            return is_right
        finally:
            turn.release()

    def _wrong_tries(self, who: str) -> int:
        count, last = self._wrong.get(who, (0, 0))
        return count if monotonic() - last < FORGOTTEN_AFTER else 0

    def _note(self, who: str, is_right: bool) -> None:
        count = self._wrong_tries(who)
        self._wrong.pop(who, None)
        if not is_right:
            self._wrong[who] = count + 1, monotonic()
            if len(self._wrong) > MOST_REMEMBERED:
                self._wrong.popitem(last=False)
