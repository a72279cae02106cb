"""The caller's own misconceptions, each with their own examples."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from markupsafe import Markup

from app.db.tables.work import variants
from app.exercises import Exercise, Mistake, fields, typed_html
from app.mastery.learner import Learner
from app.mastery.record import CLEAN_TO_CLEAR, EXAMPLES_KEPT, Slip
from app.services import terms
from app.services import work as history
from app.services.people import Role
from app.services.study.learners import learner_of
from app.services.use_case import Tx, reads
from app.services.work import Work


@dataclass(frozen=True, slots=True)
class Example:
    work: Work
    at: datetime
    label_html: Markup
    typed_html: Markup
    feedback: str


@dataclass(frozen=True, slots=True)
class OwnMistake:
    name: str
    # None where only an exercise explains it.
    shared: Mistake | None
    times: int
    last_at: datetime
    # How many more times it must be avoided; 0 once it is cleared.
    to_clear: int
    examples: list[Example]
    test: Exercise | None

    @property
    def title(self) -> str:
        return self.shared.title if self.shared else self.name.replace("-", " ").capitalize()


def _example(work: Work, name: str) -> Example | None:
    exercise, variant = work.exercise, work.variant
    for attempt in work.tries:
        for part, mark in attempt.marks.items():
            if name in mark.diagnosis:
                label = next(f.label_html for f in fields(exercise, variant, {}) if f.name == part)
                typed = typed_html(exercise, variant, part, attempt.typed[part])
                return Example(work, attempt.at, label, typed, mark.feedback)
    return None


def _test(learner: Learner, name: str, topic_ids: list[str]) -> Exercise | None:
    """An exercise on which avoiding the mistake would count, if possible one already met."""
    showing = [
        exercise
        for topic_id in topic_ids
        for exercise in learner.ladders[topic_id].exercises
        if name in exercise.mistake_names
    ]
    met = [exercise for exercise in showing if exercise.id in learner.practised]
    return learner.freshest(met) or learner.freshest(showing)


@reads(Role.STUDENT, slow=True)
def own_mistakes(tx: Tx) -> list[OwnMistake]:
    """The most frequent first. A mistake is cleared once it is in each topic where it was made."""
    terms.check_no_quiz(tx)
    learner = learner_of(tx, tx.user.id)
    slips: defaultdict[str, dict[str, Slip]] = defaultdict(dict)
    for topic_id in learner.ladders:
        for name, slip in learner.record(topic_id).slips.items():
            slips[name][topic_id] = slip
    shown = {
        name: sorted(id for s in by_topic.values() if not s.is_cleared for id in s.examples)[::-1]
        for name, by_topic in slips.items()
    }
    wanted = {id for ids in shown.values() for id in ids[:EXAMPLES_KEPT]}
    works = {work.id: work for work in history.matching(tx, variants.c.id.in_(wanted))}
    found = []
    for name, by_topic in slips.items():
        waiting = {topic_id: slip for topic_id, slip in by_topic.items() if not slip.is_cleared}
        examples = (_example(works[id], name) for id in shown[name][:EXAMPLES_KEPT] if id in works)
        found.append(
            OwnMistake(
                name,
                tx.course.mistakes.get(name),
                sum(slip.times for slip in by_topic.values()),
                max(slip.last_at for slip in by_topic.values()),
                sum(CLEAN_TO_CLEAR - slip.clean for slip in waiting.values()),
                [example for example in examples if example],
                _test(learner, name, list(waiting)),
            )
        )
    return sorted(found, key=lambda each: (each.times, each.last_at), reverse=True)
