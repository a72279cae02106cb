"""What a new set of answers adds to a student's earlier tries at the same variant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from app.exercises import Exercise, Variant
from app.grading import Mark, mark, same_answer
from app.grading.marking import MORE_DIGITS

_WORTH = {"right": 2, "carried": 1}


@dataclass(frozen=True, slots=True)
class Try:
    """One submission. `typed` has each open part that was filled; `marks` those that counted."""

    id: int
    at: datetime
    typed: Mapping[str, str]
    marks: Mapping[str, Mark]
    # The variant's score, 0 to 1, once this try is counted.
    score: float

    @property
    def verdicts(self) -> dict[str, str]:
        return {part: given.verdict for part, given in self.marks.items()}

    @property
    def is_flawless(self) -> bool:
        return {given.verdict for given in self.marks.values()} == {"right"}


@dataclass(frozen=True, slots=True)
class Answered:
    """Where one part stands."""

    text: str
    mark: Mark
    attempts: int

    def is_closed(self, limit: int | None) -> bool:
        settled = self.mark.verdict in ("right", "pending", "marked")
        return settled or (limit is not None and self.attempts >= limit)


@dataclass(slots=True)
class Judgement:
    counted: dict[str, Mark] = field(default_factory=dict)
    repeated: dict[str, Mark] = field(default_factory=dict)
    unreadable: dict[str, Mark] = field(default_factory=dict)


def standing_of_parts(tries: Sequence[Try]) -> dict[str, Answered]:
    parts: dict[str, Answered] = {}
    for attempt in tries:
        for part, given in attempt.marks.items():
            used = parts[part].attempts if part in parts else 0
            parts[part] = Answered(attempt.typed[part], given, used + 1)
    return parts


def open_parts(tries: Sequence[Try], typed: Mapping[str, str], limit: int | None) -> dict[str, str]:
    """What was typed for the parts that still take answers."""
    closed = {name for name, part in standing_of_parts(tries).items() if part.is_closed(limit)}
    return {name: text for name, text in typed.items() if name not in closed}


def judge(
    exercise: Exercise,
    variant: Variant,
    tries: Sequence[Try],
    typed: Mapping[str, str],
    limit: int | None = None,
) -> Judgement:
    """Nothing counts beside an unreadable part, and no answer uses an attempt twice."""
    parts, still_open = standing_of_parts(tries), open_parts(tries, typed, limit)
    still_open = {part: text for part, text in still_open.items() if part in exercise.parts}
    earlier = {part: answered.text for part, answered in parts.items() if part not in still_open}
    marks = mark(exercise, variant, still_open, earlier)
    judgement = Judgement()
    for part, given in marks.items():
        if given.verdict == "unreadable":
            judgement.unreadable[part] = given
        elif _was_tried(exercise, variant, tries, part, still_open[part], given):
            judgement.repeated[part] = given
        else:
            judgement.counted[part] = given
    if not (unreadable := judgement.unreadable):
        return judgement
    # A request for more digits says that a value is close, so nonsense must not get it for free.
    nonsense = {part: given for part, given in unreadable.items() if given.feedback != MORE_DIGITS}
    return Judgement(unreadable=nonsense or unreadable)


def _was_tried(
    exercise: Exercise, variant: Variant, tries: Sequence[Try], part: str, text: str, now: Mark
) -> bool:
    # The same value is a new try if it now does better, as when its working has been filled in.
    return any(
        part in attempt.marks
        and _WORTH.get(attempt.marks[part].verdict, 0) >= _WORTH.get(now.verdict, 0)
        and same_answer(exercise, variant, part, attempt.typed[part], text)
        for attempt in tries
    )
