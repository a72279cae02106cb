"""Each student's record in each topic: app.mastery.record applied to their tries in order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from pydantic import TypeAdapter
from sqlalchemy import Text, bindparam, cast, exists, select

from app.db.sql import Upsert
from app.db.tables.study import mastery
from app.db.tables.work import events, submissions, variants
from app.exercises import LEVELS, mistake_values
from app.grading import guess_chance
from app.grading.tries import Try
from app.mastery.learner import is_written
from app.mastery.record import DAYS_AWAY, Answer, FirstTry, TopicRecord, first_try_is_right
from app.mastery.record import after as record_after
from app.services import work as history
from app.services.use_case import Tx
from app.services.work import FRESH, PRACTICE, Work

TABLES = [mastery]

_JSON = TypeAdapter(TopicRecord)
_OF_USER = select(mastery.c.topic_id, mastery.c.record).where(
    mastery.c.user_id == bindparam("user_id")
)
_IN_TOPIC = _OF_USER.where(mastery.c.topic_id == bindparam("topic_id"))
_STORE = Upsert.replacing(mastery)

_this, _other = variants.alias(), variants.alias()
_was_answered = exists().where(
    submissions.c.variant_id == _other.c.id,
    submissions.c.id < bindparam("submission_id"),
    submissions.c.at > bindparam("since"),
)
_was_helped = exists().where(
    events.c.variant_id == _other.c.id,
    events.c.at > bindparam("since"),
    (events.c.at < bindparam("at"))
    | ((events.c.at == bindparam("at")) & (_other.c.id < _this.c.id)),
)
# An exercise with no numbers has the same ones every time, so this is its rule too.
_SAME_NUMBERS_LATELY = (
    select(_other.c.id)
    .where(
        _this.c.id == bindparam("id"),
        _other.c.user_id == _this.c.user_id,
        _other.c.item_id == _this.c.item_id,
        _other.c.id != _this.c.id,
        cast(_other.c.given, Text) == cast(_this.c.given, Text),
        _was_answered | _was_helped,
    )
    .limit(1)
)


def records_of(tx: Tx, user_id: int) -> dict[str, TopicRecord]:
    rows = tx.sql.all(_OF_USER, user_id=user_id)
    return {topic_id: _JSON.validate_json(stored) for topic_id, stored in rows}


def record(tx: Tx, work: Work) -> None:
    if _is_traced(work):
        key = work.user_id, work.exercise.topic
        _store(tx, *key, record_after(_load(tx, *key), _answer(tx, work, len(work.tries))))


def _is_traced(work: Work) -> bool:
    """A lab can be run to see a challenge's answer, and prose is marked by its own writer."""
    return not (work.exercise.runs or is_written(work.exercise))


def revise(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    changed = {_essence(work) for work in before} ^ {_essence(work) for work in after}
    known = {work.id: work for work in after}
    items: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for user_id, topic_id, item_id, *_ in changed:
        items[user_id, topic_id].add(item_id)
    for (user_id, topic_id), item_ids in items.items():
        item_ids.update(_load(tx, user_id, topic_id).items)
        item_ids.update(item.id for item in tx.course.exercises.values() if item.topic == topic_id)
        theirs = select(variants.c.id).where(
            variants.c.user_id == user_id, variants.c.item_id.in_(item_ids)
        )
        ids = set(tx.sql.run(theirs).scalars())
        works = [known[each] for each in ids & known.keys()]
        if unknown := ids - known.keys():
            works += history.matching(tx, variants.c.id.in_(unknown))
        in_topic = [work for work in works if work.exercise.topic == topic_id and _is_traced(work)]
        _replay(tx, user_id, topic_id, in_topic)


def _essence(work: Work) -> tuple[int, str, str, int, int, str]:
    """What mastery takes from a variant. Most that are regraded have none of it changed."""
    marks = [[(p, m.verdict, m.diagnosis) for p, m in t.marks.items()] for t in work.tries]
    exercise = work.exercise
    return work.user_id, exercise.topic, work.item_id, work.id, exercise.level, repr(marks)


def _replay(tx: Tx, user_id: int, topic_id: str, works: Iterable[Work]) -> None:
    tries = [(each.id, work, n) for work in works for n, each in enumerate(work.tries, start=1)]
    rebuilt = TopicRecord()
    for _, work, count in sorted(tries, key=lambda found: found[0]):
        rebuilt = record_after(rebuilt, _answer(tx, work, count))
    if tries:
        _store(tx, user_id, topic_id, rebuilt)
    else:
        tx.sql.run(mastery.delete().filter_by(user_id=user_id, topic_id=topic_id))


def _load(tx: Tx, user_id: int, topic_id: str) -> TopicRecord:
    row = tx.sql.first(_IN_TOPIC, user_id=user_id, topic_id=topic_id)
    return _JSON.validate_json(row.record) if row else TopicRecord()


def _store(tx: Tx, user_id: int, topic_id: str, kept: TopicRecord) -> None:
    stages = "".join(kept.trace(level).stage[0] for level in LEVELS)
    stored = _JSON.dump_json(kept).decode()
    tx.sql.run(_STORE, user_id=user_id, topic_id=topic_id, stages=stages, record=stored)


def _answer(tx: Tx, work: Work, count: int) -> Answer:
    """The work's try number `count`, counting from 1."""
    exercise, tries = work.exercise, work.tries[:count]
    last = tries[-1]
    right = {part for t in tries for part, mark in t.marks.items() if mark.verdict == "right"}
    return Answer(
        work.item_id,
        exercise.level,
        work.id,
        last.at,
        tx.info.day_of(last.at),
        randomised=exercise.randomised,
        in_practice=work.context == PRACTICE,
        first_try=_first_try(tx, work, tries),
        solved=len(right) == len(exercise.parts),
        mistakes=tuple(sorted(_diagnosed([last]) - _diagnosed(tries[:-1]))),
        would_show=lambda: mistakes_shown_by(work),
    )


def _diagnosed(tries: Sequence[Try]) -> set[str]:
    return {name for each in tries for mark in each.marks.values() for name in mark.diagnosis}


def mistakes_shown_by(work: Work) -> set[str]:
    answers = work.variant.answers
    return {
        name
        for part, values in mistake_values(work.exercise, work.variant).items()
        for name, value in values.items()
        if value != answers[part]
    }


def _first_try(tx: Tx, work: Work, tries: Sequence[Try]) -> FirstTry | None:
    verdicts, parts, last = [each.verdicts for each in tries], len(work.exercise.parts), tries[-1]
    right = first_try_is_right(verdicts, parts)
    if right is None or first_try_is_right(verdicts[:-1], parts) is not None:
        return None
    since = last.at - timedelta(days=DAYS_AWAY)
    fresh = work.origin == FRESH and not tx.sql.first(
        _SAME_NUMBERS_LATELY, id=work.id, submission_id=last.id, at=last.at, since=since
    )
    can_be_guessed = all(part.form.discrete for part in work.exercise.parts.values())
    return FirstTry(
        right,
        fresh,
        hinted=any(at <= last.at for at in work.hints_at),
        blind_chance=guess_chance(work.exercise, work.variant) if can_be_guessed else 0.0,
    )
