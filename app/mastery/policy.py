"""What to do next, and why. Each rule offers what it can; the order of the rules decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from app.exercises import Exercise
from app.mastery.learner import Ladder, Learner
from app.mastery.tracing import Stage

# A miss is followed up only while it is still in mind.
SAME_SITTING = timedelta(hours=3)
# Misses in a row at one level, after which the student gets each kind of help.
EXAMPLE_AFTER, STEP_DOWN_AFTER, REST_AFTER = 2, 3, 5
# A day opens with tests of old mistakes, then reviews. Each gives way to new work once this many
# exercises have been tried.
MISTAKES_UNTIL, REVIEWS_UNTIL = 2, 3
# Later topics need a topic's lower levels, up to this one.
FOUNDATION_LEVEL = 2


class Why(StrEnum):
    EXAMPLE = "example"
    STEP_DOWN = "step-down"
    SLIP = "slip"
    RECURRING = "recurring"
    REVIEW = "review"
    PREREQUISITE = "prerequisite"
    NEW_TOPIC = "new-topic"
    RUNG = "rung"
    CONFIRM = "confirm"
    UNSOLVED = "unsolved"


@dataclass(frozen=True, slots=True)
class Suggestion:
    why: Why
    exercise: Exercise
    reason: str
    # The numbers should be ones on which this mistake shows.
    mistake: str | None = None


def suggestions(learner: Learner) -> Iterator[Suggestion]:
    """Best first, each exercise once. There are none when nothing more can count today."""
    offered = set()
    for rule in (_follow_up, _opening, _climb, _recurring, _reviews, _confirm, _unsolved):
        for suggestion in rule(learner):
            if suggestion.exercise.id not in offered:
                offered.add(suggestion.exercise.id)
                yield suggestion


def _misses(learner: Learner, exercise: Exercise) -> int:
    """At its level, in a row. Giving up without a try is a miss too."""
    latest = learner.record(exercise.topic).latest
    rung = {other.id for other in learner.ladders[exercise.topic].rungs[exercise.level]}
    given_up = sum(
        opened.in_practice
        and opened.item_id in rung
        and (latest is None or (opened.at >= latest.at and opened.variant_id > latest.variant_id))
        for opened in learner.opened
    )
    return learner.trace(exercise.topic, exercise.level).misses + given_up


def _in_hand(learner: Learner) -> Exercise | None:
    """The exercise that the student answered or gave up on last."""
    touched = [(o.at, o.variant_id, o.item_id) for o in learner.opened if o.in_practice]
    if latest := learner.latest:
        touched.append((latest.at, latest.variant_id, latest.item_id))
    return learner.exercises.get(max(touched)[2]) if touched else None


def _is_recent(learner: Learner, exercise: Exercise) -> bool:
    seen = learner.last_seen.get(exercise.id)
    return seen is not None and learner.now - seen <= SAME_SITTING


def _follow_up(learner: Learner) -> Iterator[Suggestion]:
    exercise = _in_hand(learner)
    if exercise is None or not _is_recent(learner, exercise):
        return
    ladder, misses = learner.ladders[exercise.topic], _misses(learner, exercise)
    latest = learner.latest if learner.latest and learner.latest.item_id == exercise.id else None
    if misses >= EXAMPLE_AFTER and latest and latest.in_practice and not latest.solved:
        has_read = any(opened.variant_id >= latest.variant_id for opened in learner.opened)
        if not has_read and exercise.id not in learner.withheld:
            reason = f"That is {misses} misses in a row here. See it worked in your own numbers."
            yield Suggestion(Why.EXAMPLE, exercise, reason)
    if misses >= STEP_DOWN_AFTER:
        yield from _step_down(learner, ladder, exercise.level)
    if latest and latest.mistake and 0 < misses < REST_AFTER:
        same = exercise if exercise.randomised else None
        if test := same or learner.freshest(_showing(ladder, latest.mistake)):
            reason = "Your last answer showed a known slip. This question tests just that."
            yield Suggestion(Why.SLIP, test, reason, latest.mistake)


def _step_down(learner: Learner, ladder: Ladder, level: int) -> Iterator[Suggestion]:
    for lower in reversed([each for each in ladder.rungs if each < level]):
        exercise = learner.freshest(ladder.rungs[lower])
        if exercise and not _is_resting(learner, ladder.rungs[lower]):
            reason = f"Level {level} is proving hard. Get a firm footing at level {lower} first."
            yield Suggestion(Why.STEP_DOWN, exercise, reason)
            return


def _showing(ladder: Ladder, mistake: str) -> list[Exercise]:
    return [exercise for exercise in ladder.exercises if mistake in exercise.mistake_names]


def _recurring(learner: Learner) -> Iterator[Suggestion]:
    """One test a day of each mistake, on an exercise that the student has met."""
    slips = [
        (slip, name, ladder)
        for topic_id, ladder in learner.ladders.items()
        for name, slip in learner.record(topic_id).slips.items()
        if slip.times > 1 and not slip.is_cleared
    ]
    for slip, name, ladder in sorted(slips, key=lambda found: -found[0].times):
        met = [exercise for exercise in _showing(ladder, name) if exercise.id in learner.practised]
        if any(learner.was_tried_today(e) or _is_recent(learner, e) for e in met):
            continue
        if exercise := learner.freshest(met):
            reason = f"One mistake has come up {slip.times} times in this topic, and this tests it."
            yield Suggestion(Why.RECURRING, exercise, reason, name)


def _opening(learner: Learner) -> Iterator[Suggestion]:
    if learner.tried_today < MISTAKES_UNTIL:
        yield from _recurring(learner)
    if learner.tried_today < REVIEWS_UNTIL:
        yield from _reviews(learner)


def _reviews(learner: Learner) -> Iterator[Suggestion]:
    for review in learner.due_reviews:
        if not _is_recent(learner, review.exercise):
            days = (learner.today - review.last).days
            since = "yesterday" if days == 1 else f"{days} days ago"
            cause = (
                "so that it is fresh for the exam" if review.brought_forward else "before it fades"
            )
            reason = f"You last did this {since}. It is due again, {cause}."
            yield Suggestion(Why.REVIEW, review.exercise, reason)


def _is_resting(learner: Learner, rung: list[Exercise]) -> bool:
    """After a long run of misses, more of the same will not help until another sitting."""
    return any(_is_recent(learner, e) for e in rung) and _misses(learner, rung[0]) >= REST_AFTER


def _next_rung(learner: Learner, ladder: Ladder) -> Exercise | None:
    height = learner.height(ladder.topic.id)
    for level, rung in ladder.rungs.items():
        if level > height:
            if _is_resting(learner, rung):
                return None
            if exercise := learner.freshest(rung):
                return exercise
    return None


def _climb(learner: Learner) -> Iterator[Suggestion]:
    """Carry on with the topic in hand, then take the others in course order."""
    in_hand = _in_hand(learner)
    # Where a paper or an assignment happened to end says nothing of what the student has chosen.
    was_chosen = learner.latest is None or learner.latest.in_practice
    current = in_hand.topic if in_hand and was_chosen else None
    for ladder in sorted(learner.ladders.values(), key=lambda each: each.topic.id != current):
        if not (exercise := _next_rung(learner, ladder)):
            continue
        yield from _prerequisites(learner, ladder, exercise)
        topic, height = ladder.topic, learner.height(ladder.topic.id)
        if not learner.record(topic.id).items:
            reason = f"You have not begun {topic.title}. Read the lesson, then try this."
            yield Suggestion(Why.NEW_TOPIC, exercise, reason)
        elif learner.trace(topic.id, exercise.level).stage is Stage.LEARNING:
            reason = f"Level {exercise.level} needs one right at the first try, without a hint."
            yield Suggestion(Why.RUNG, exercise, reason)
        else:
            lead = f"You have shown level {height}. " if height else ""
            yield Suggestion(Why.RUNG, exercise, f"{lead}This is the next rung of the ladder.")


def _prerequisites(learner: Learner, ladder: Ladder, wanted: Exercise) -> Iterator[Suggestion]:
    """A topic that was skipped holds nobody back until they start to miss what builds on it."""
    is_missing = _misses(learner, wanted) >= EXAMPLE_AFTER
    for topic_id in ladder.topic.builds_on:
        if topic_id not in learner.ladders or learner.height(topic_id) >= FOUNDATION_LEVEL:
            continue
        base = learner.ladders[topic_id]
        has_missed = any(trace.wrong for trace in learner.record(topic_id).levels.values())
        exercise = _next_rung(learner, base)
        if exercise and exercise.level <= FOUNDATION_LEVEL and (is_missing or has_missed):
            reason = f"{ladder.topic.title} builds on {base.topic.title}, which is not yet firm."
            yield Suggestion(Why.PREREQUISITE, exercise, reason)


def _confirm(learner: Learner) -> Iterator[Suggestion]:
    """Levels not yet mastered, the least certain first, where a success today would help."""
    found = []
    for topic_id, ladder in learner.ladders.items():
        for level, rung in ladder.rungs.items():
            trace = learner.trace(topic_id, level)
            waits_for_a_new_day = trace.is_passed and learner.today in trace.days
            if trace.stage is Stage.MASTERED or waits_for_a_new_day or _is_resting(learner, rung):
                continue
            if level <= learner.height(topic_id) and (exercise := learner.freshest(rung)):
                found.append((trace.known, exercise))
    for _, exercise in sorted(found, key=lambda pair: pair[0]):
        reason = f"Level {exercise.level} is not mastered yet, and a success today would count."
        yield Suggestion(Why.CONFIRM, exercise, reason)


def _unsolved(learner: Learner) -> Iterator[Suggestion]:
    for exercise in learner.exercises.values():
        item = learner.practised.get(exercise.id)
        is_solved = item is not None and item.memory is not None
        if not (is_solved or _is_recent(learner, exercise)) and learner.can_count(exercise):
            yield Suggestion(Why.UNSOLVED, exercise, "This is one that you have not yet solved.")
