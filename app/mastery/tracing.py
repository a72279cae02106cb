"""Bayesian knowledge tracing (Corbett and Anderson's model) for one level of one topic."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

# Conventional values, not fitted to any class.
PRIOR = 0.3
LEARN = 0.2
SLIP = 0.1
LUCK = 0.1
# Short of certainty, so that a long record survives one miss but not two in a row.
CEILING = 0.995

SHOWN_AT = 0.6
MASTERED_AT = 0.95
DAYS_NEEDED = 2


class Stage(StrEnum):
    NEW = "new"
    LEARNING = "learning"
    SHOWN = "shown"
    MASTERED = "mastered"


@dataclass(frozen=True, slots=True)
class Trace:
    """The evidence so far. `known` is the probability that the student has the skill."""

    known: float = PRIOR
    right: int = 0
    wrong: int = 0
    # The latest days with a success, as many as mastery needs.
    days: tuple[date, ...] = ()
    last_was_right: bool = False
    # Right answers that were no evidence: after a hint, or on numbers seen before.
    uncounted: int = 0
    # First tries missed in a row, whether evidence or not.
    misses: int = 0

    @property
    def stage(self) -> Stage:
        if self.known >= MASTERED_AT and len(self.days) >= DAYS_NEEDED:
            return Stage.MASTERED
        if self.known >= SHOWN_AT and self.right:
            return Stage.SHOWN
        begun = self.right or self.wrong or self.uncounted or self.misses
        return Stage.LEARNING if begun else Stage.NEW

    @property
    def is_passed(self) -> bool:
        return self.stage in (Stage.SHOWN, Stage.MASTERED)


def updated(known: float, right: bool, blind_chance: float = 0.0) -> float:
    """Return P(known) after one first try: Bayes' rule, then the chance of learning from it.

    Someone with the skill is right with probability 1 − SLIP. Someone without is right by LUCK,
    or else by picking options blind.
    """
    guess = LUCK + (1 - LUCK) * blind_chance
    with_skill = known * (1 - SLIP if right else SLIP)
    without = (1 - known) * (guess if right else 1 - guess)
    posterior = with_skill / (with_skill + without)
    return min(CEILING, posterior + (1 - posterior) * LEARN)


def observed(trace: Trace, right: bool, day: date, blind_chance: float = 0.0) -> Trace:
    days = tuple(sorted({*trace.days, day})[-DAYS_NEEDED:]) if right else trace.days
    return Trace(
        known=updated(trace.known, right, blind_chance),
        right=trace.right + right,
        wrong=trace.wrong + (not right),
        days=days,
        last_was_right=right,
        uncounted=trace.uncounted,
        misses=0 if right else trace.misses + 1,
    )


def explanation(trace: Trace, today: date) -> str:
    """Why the level is or is not mastered, and what would change that."""
    if trace.stage is Stage.NEW:
        return "Not tried yet."
    if trace.stage is Stage.MASTERED:
        tries = trace.right + trace.wrong
        return f"Right first time and unaided in {trace.right} of {tries}, on different days."
    if not trace.right:
        if trace.uncounted:
            return (
                "Right so far only after a hint, or on numbers you had seen. "
                "Get a fresh one right unaided."
            )
        return "Not yet right at the first try. Get a fresh one right unaided."
    if not trace.last_was_right:
        return "Right before, but your latest first try was not. Get a fresh one right."
    if len(trace.days) < DAYS_NEEDED:
        if today in trace.days:
            return "Right unaided today. Do it again on another day, to show that it has stayed."
        return "Right unaided on one day. Do it again, to show that it has stayed."
    doubt = "you have also missed some" if trace.wrong else "a choice can be guessed"
    return f"Right on different days, but {doubt}. Get another one right to settle it."
