"""The caller's own misconceptions, each with their own examples."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from markupsafe import Markup

from app.db.tables.work import variants
from app.exercises import Exercise, fields, typed_html
from app.grading.tries import Try
from app.mastery.learner import Learner
from app.mastery.record import CLEAN_TO_CLEAR, EXAMPLES_KEPT, Slip
from app.services import terms
from app.services import work as history
from app.services.people import Role
from app.services.study.learners import learner_of
from app.services.use_case import Tx, reads
from app.services.work import Work

SHOWN_IN_FULL = 4


@dataclass(frozen=True, slots=True)
class Example:
    work: Work
    attempt: Try
    part: str

    @property
    def label_html(self) -> Markup:
        asked = fields(self.work.exercise, self.work.variant)
        return next(field.label_html for field in asked if field.name == self.part)

    @property
    def typed_html(self) -> Markup:
        text = self.attempt.typed[self.part]
        return typed_html(self.work.exercise, self.work.variant, self.part, text)


@dataclass(frozen=True, slots=True)
class OwnMistake:
    name: str
    times: int
    last_at: datetime
    # By topic, where it is not yet cleared.
    waiting: dict[str, Slip]

    @classmethod
    def of(cls, name: str, slips: dict[str, Slip]) -> "OwnMistake":
        return cls(
            name,
            sum(slip.times for slip in slips.values()),
            max(slip.last_at for slip in slips.values()),
            {topic_id: slip for topic_id, slip in slips.items() if not slip.is_cleared},
        )

    @property
    def to_clear(self) -> int:
        """How many more times it must be avoided."""
        return sum(CLEAN_TO_CLEAR - slip.clean for slip in self.waiting.values())

    @property
    def latest_variants(self) -> list[int]:
        ids = [variant_id for slip in self.waiting.values() for variant_id in slip.examples]
        return sorted(ids, reverse=True)[:EXAMPLES_KEPT]


@dataclass(frozen=True, slots=True)
class Mistakes:
    # Each with its examples, and an exercise that tests it.
    in_full: list[tuple[OwnMistake, list[Example], Exercise | None]]
    others: list[OwnMistake]
    cleared: list[OwnMistake]


def _example(work: Work, name: str) -> Example | None:
    for attempt in work.tries:
        for part, mark in attempt.marks.items():
            if name in mark.diagnosis:
                return Example(work, attempt, part)
    return None


def _test(learner: Learner, mistake: OwnMistake) -> Exercise | None:
    """An exercise on which avoiding the mistake would count, if possible one already met."""
    showing = [
        exercise
        for topic_id in mistake.waiting
        for exercise in learner.ladders[topic_id].exercises
        if mistake.name in exercise.mistake_names
    ]
    met = [exercise for exercise in showing if exercise.id in learner.practised]
    return learner.freshest(met) or learner.freshest(showing)


@reads(Role.STUDENT)
def own_mistakes(tx: Tx, first: str = "") -> Mistakes:
    """The one named comes first, then the most frequent."""
    terms.check_no_quiz(tx)
    learner = learner_of(tx, tx.user.id)
    slips: defaultdict[str, dict[str, Slip]] = defaultdict(dict)
    for topic_id in learner.ladders:
        for name, slip in learner.record(topic_id).slips.items():
            slips[name][topic_id] = slip
    found = [OwnMistake.of(name, by_topic) for name, by_topic in slips.items()]
    found.sort(key=lambda each: (each.name == first, each.times, each.last_at), reverse=True)
    waiting = [mistake for mistake in found if mistake.waiting]
    shown, others = waiting[:SHOWN_IN_FULL], waiting[SHOWN_IN_FULL:]
    wanted = {variant_id for mistake in shown for variant_id in mistake.latest_variants}
    works = {work.id: work for work in history.matching(tx, variants.c.id.in_(wanted))}
    in_full = []
    for mistake in shown:
        made = (_example(works[id], mistake.name) for id in mistake.latest_variants if id in works)
        in_full.append((mistake, list(filter(None, made)), _test(learner, mistake)))
    return Mistakes(in_full, others, [mistake for mistake in found if not mistake.waiting])
