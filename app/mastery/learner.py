"""A student's records laid over the course as it is now."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from app.exercises import Exercise, Topic
from app.mastery import memory
from app.mastery.record import DAYS_AWAY, Latest, Practised, TopicRecord
from app.mastery.tracing import Stage, Trace

_NO_RECORD = TopicRecord()


@dataclass(frozen=True, slots=True)
class Ladder:
    """A topic's computed exercises, by level from the lowest."""

    topic: Topic
    rungs: dict[int, list[Exercise]]

    @classmethod
    def of(cls, topic: Topic) -> "Ladder":
        rungs: dict[int, list[Exercise]] = {}
        for exercise in sorted(topic.exercises, key=lambda exercise: exercise.level):
            rungs.setdefault(exercise.level, []).append(exercise)
        return cls(topic, rungs)

    @property
    def exercises(self) -> list[Exercise]:
        return [exercise for rung in self.rungs.values() for exercise in rung]


@dataclass(frozen=True, slots=True)
class Opened:
    """A solution that was read lately."""

    item_id: str
    variant_id: int
    at: datetime
    in_practice: bool = True


@dataclass(frozen=True, slots=True)
class Review:
    exercise: Exercise
    last: date
    due: date
    brought_forward: bool


@dataclass(frozen=True)
class Learner:
    # The open topics in course order, and the student's records, both by topic id.
    ladders: Mapping[str, Ladder]
    records: Mapping[str, TopicRecord]
    now: datetime
    today: date
    exam: date | None = None
    opened: Sequence[Opened] = ()
    # Exercises that cannot be practised just now.
    withheld: Collection[str] = ()

    def record(self, topic_id: str) -> TopicRecord:
        return self.records.get(topic_id, _NO_RECORD)

    def trace(self, topic_id: str, level: int) -> Trace:
        return self.record(topic_id).trace(level)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {e.id: e for ladder in self.ladders.values() for e in ladder.exercises}

    @cached_property
    def practised(self) -> dict[str, Practised]:
        """An exercise that has moved between topics is in two records, and the newer one holds."""
        found = [pair for record in self.records.values() for pair in record.items.items()]
        return dict(sorted(found, key=lambda pair: pair[1].last_at))

    @cached_property
    def latest(self) -> Latest | None:
        found = [record.latest for record in self.records.values() if record.latest]
        return max(found, key=lambda latest: (latest.at, latest.variant_id), default=None)

    @cached_property
    def last_seen(self) -> dict[str, datetime]:
        seen = {item_id: item.last_at for item_id, item in self.practised.items()}
        for opened in self.opened:
            seen[opened.item_id] = max(opened.at, seen.get(opened.item_id, opened.at))
        return seen

    @cached_property
    def tried_today(self) -> int:
        return sum(item.day >= self.today for item in self.practised.values())

    def was_tried_today(self, exercise: Exercise) -> bool:
        item = self.practised.get(exercise.id)
        return item is not None and item.day >= self.today

    def can_count(self, exercise: Exercise) -> bool:
        """Whether a success at it now would be evidence."""
        if exercise.id in self.withheld:
            return False
        seen = self.last_seen.get(exercise.id)
        return exercise.randomised or seen is None or self.now - seen >= timedelta(days=DAYS_AWAY)

    def freshest(self, exercises: Iterable[Exercise]) -> Exercise | None:
        """Of those that can count, the first never seen, or else the one seen longest ago."""
        usable = [exercise for exercise in exercises if self.can_count(exercise)]
        unseen = (exercise for exercise in usable if exercise.id not in self.last_seen)
        return next(unseen, None) or min(usable, key=lambda e: self.last_seen[e.id], default=None)

    def height(self, topic_id: str) -> int:
        """The highest level passed, or 0. Passing a level lets a student skip those below it."""
        levels = self.record(topic_id).levels
        return max((level for level, trace in levels.items() if trace.is_passed), default=0)

    def stages(self, topic_ids: Iterable[str]) -> Counter[Stage]:
        return Counter(
            self.trace(topic_id, level).stage
            for topic_id in topic_ids
            for level in self.ladders[topic_id].rungs
        )

    @cached_property
    def reviews(self) -> list[Review]:
        """Every solved exercise, in the order that they fall due."""
        found = []
        for item_id, item in self.practised.items():
            exercise = self.exercises.get(item_id)
            if exercise and item.memory and item_id not in self.withheld:
                due = memory.due_on(item.memory, item_id, self.exam, self.today)
                found.append(Review(exercise, item.memory.reviewed, due, due < item.memory.due))
        return sorted(found, key=lambda review: review.due)

    @cached_property
    def due_reviews(self) -> list[Review]:
        return [r for r in self.reviews if r.due <= self.today and self.can_count(r.exercise)]


def readiness(stages: Counter[Stage]) -> float:
    """The share of levels mastered, where one that is only shown counts as half."""
    total = stages.total()
    return (stages[Stage.MASTERED] + stages[Stage.SHOWN] / 2) / total if total else 0.0
