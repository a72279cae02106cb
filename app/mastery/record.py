"""All that the tutor remembers of one student in one topic, built up one try at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from fsrs import Rating

from app.mastery import memory, tracing
from app.mastery.memory import Memory
from app.mastery.tracing import Trace

# The same numbers, or an exercise with none, are evidence again after this many days away.
DAYS_AWAY = 3
CLEAN_TO_CLEAR = 2
EXAMPLES_KEPT = 3
_NO_TRACE = Trace()


@dataclass(frozen=True, slots=True)
class FirstTry:
    """How a variant went before anything in it was corrected."""

    right: bool
    # Drawn for this student, and not seen lately.
    fresh: bool = True
    hinted: bool = False
    blind_chance: float = 0.0

    @property
    def is_evidence(self) -> bool:
        """A miss counts even after a hint; a success does not."""
        return self.fresh and not (self.right and self.hinted)


@dataclass(frozen=True, slots=True)
class Answer:
    """One submission."""

    item_id: str
    level: int
    variant_id: int
    at: datetime
    day: date
    randomised: bool = True
    in_practice: bool = True
    # Only on the submission that settles it.
    first_try: FirstTry | None = None
    solved: bool = False
    # Those diagnosed for the first time on this variant.
    mistakes: tuple[str, ...] = ()
    # Whether these numbers would show a mistake. Costly, so asked only of one waiting to clear.
    would_show: Callable[[str], bool] = lambda name: False

    @property
    def is_news(self) -> bool:
        """Another wrong try at the same numbers, with no new mistake, changes no record."""
        return self.first_try is not None or self.solved or bool(self.mistakes)


@dataclass(frozen=True, slots=True)
class Slip:
    """A named mistake: on how many variants it was made, and on how many avoided since."""

    times: int
    last_at: datetime
    examples: tuple[int, ...]
    clean: int = 0

    @property
    def is_cleared(self) -> bool:
        return self.clean >= CLEAN_TO_CLEAR


@dataclass(frozen=True, slots=True)
class Practised:
    last_at: datetime
    day: date
    # None until it is solved.
    memory: Memory | None


@dataclass(frozen=True, slots=True)
class Latest:
    item_id: str
    variant_id: int
    at: datetime
    in_practice: bool
    solved: bool
    mistake: str | None


@dataclass(frozen=True, slots=True)
class TopicRecord:
    levels: dict[int, Trace] = field(default_factory=dict)
    items: dict[str, Practised] = field(default_factory=dict)
    slips: dict[str, Slip] = field(default_factory=dict)
    latest: Latest | None = None

    def trace(self, level: int) -> Trace:
        return self.levels.get(level, _NO_TRACE)


def first_try_is_right(verdicts: Sequence[Mapping[str, str]], parts: int) -> bool | None:
    """Whether every part was right when first marked; None while some are still to come.

    `verdicts` has each submission's, by part. Checking one part at a time is still a first try.
    """
    first: dict[str, str] = {}
    for marked in verdicts:
        first = {**marked, **first}
    if any(verdict != "right" for verdict in first.values()):
        return False
    return True if len(first) >= parts else None


def after(record: TopicRecord, answer: Answer) -> TopicRecord:
    if not answer.is_news:
        return record
    return TopicRecord(
        levels=record.levels | {answer.level: _trace_after(record.trace(answer.level), answer)},
        items=record.items | {answer.item_id: _item_after(record.items, answer)},
        slips=_slips_after(record.slips, answer),
        latest=_latest_after(record.latest, answer),
    )


def _trace_after(trace: Trace, answer: Answer) -> Trace:
    first = answer.first_try
    if first is None:
        return trace
    if first.is_evidence:
        return tracing.observed(trace, first.right, answer.day, first.blind_chance)
    if first.right:
        return replace(trace, uncounted=trace.uncounted + 1, misses=0)
    return replace(trace, misses=trace.misses + 1)


def _item_after(items: Mapping[str, Practised], answer: Answer) -> Practised:
    before = items.get(answer.item_id)
    remembered = before.memory if before else None
    if rating := _rating(answer, is_scheduled=remembered is not None):
        least_days = 1 if answer.randomised else DAYS_AWAY
        remembered = memory.reviewed(remembered, rating, answer.day, least_days)
    if before and before.last_at > answer.at:
        return Practised(before.last_at, before.day, remembered)
    return Practised(answer.at, answer.day, remembered)


def _rating(answer: Answer, is_scheduled: bool) -> Rating | None:
    """Solving an exercise puts it on the schedule; from then on each first try is a review."""
    first = answer.first_try
    if first and first.right:
        return Rating.Good if first.is_evidence else Rating.Hard
    if is_scheduled:
        return Rating.Again if first else None
    return Rating.Hard if answer.solved else None


def _slips_after(slips: dict[str, Slip], answer: Answer) -> dict[str, Slip]:
    changed = {}
    for name in answer.mistakes:
        before = slips.get(name) or Slip(0, answer.at, ())
        examples = (*before.examples, answer.variant_id)[-EXAMPLES_KEPT:]
        changed[name] = Slip(before.times + 1, max(before.last_at, answer.at), examples)
    first = answer.first_try
    if first and first.right and first.is_evidence:
        for name, slip in slips.items():
            if not slip.is_cleared and answer.would_show(name):
                changed[name] = replace(slip, clean=slip.clean + 1)
    return slips | changed


def _latest_after(latest: Latest | None, answer: Answer) -> Latest:
    if latest and latest.at > answer.at:
        return latest
    mistake = latest.mistake if latest and latest.variant_id == answer.variant_id else None
    return Latest(
        answer.item_id,
        answer.variant_id,
        answer.at,
        answer.in_practice,
        answer.solved,
        mistake or next(iter(answer.mistakes), None),
    )
