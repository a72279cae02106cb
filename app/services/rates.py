"""How often one student may do things. The limits are far above what a person can reach."""

import math
from dataclasses import dataclass
from time import monotonic

from app.errors import BusyError
from app.services.tutor import Tutor
from app.services.use_case import Caller


class TooOftenError(BusyError):
    def __init__(self, message: str, seconds: float) -> None:
        self.seconds = math.ceil(seconds)
        super().__init__(f"{message} Try again in {self.seconds} s.")


@dataclass(frozen=True)
class Rate:
    at_once: int
    each_second: float
    refusal: str


REQUESTS = Rate(600, 10, "You are sending requests too quickly.")
NEW_NUMBERS = Rate(100, 0.5, "You are asking for new numbers too quickly.")


def _allowances(_: Tutor) -> dict[tuple[Rate, int], tuple[float, float]]:
    """What each student had left of each rate, and when."""
    return {}


def spend(caller: Caller, rate: Rate) -> None:
    user = caller.user
    if not caller.tutor.settings.rate_limits or caller.info.simulated or user.is_staff:
        return
    allowances, now = caller.tutor.part(_allowances), monotonic()
    left, then = allowances.get((rate, user.id), (rate.at_once, now))
    left = min(rate.at_once, left + (now - then) * rate.each_second)
    if left < 1:
        raise TooOftenError(rate.refusal, (1 - left) / rate.each_second)
    allowances[rate, user.id] = left - 1, now
