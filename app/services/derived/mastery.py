"""Each student's record in each topic: app.mastery.record applied to their tries in order."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Text, bindparam, cast, exists, select

from app.db.sql import Upsert
from app.db.tables.study import mastery, stale_mastery
from app.db.tables.work import events, submissions, variants
from app.exercises import LEVELS, Exercise
from app.exercises.working import Working
from app.formulas import FormulaError
from app.grading import guess_chance
from app.grading.tries import Try
from app.mastery.record import DAYS_AWAY, Answer, FirstTry, TopicRecord, first_try_is_right
from app.mastery.record import after as record_after
from app.services import work as history
from app.services.use_case import Tx
from app.services.work import FRESH, PRACTICE, Work

TABLES = [mastery, stale_mastery]

_JSON = TypeAdapter(TopicRecord)
_OF_USER = select(mastery.c.topic_id, mastery.c.record).where(
    mastery.c.user_id == bindparam("user_id")
)
_IN_TOPIC = _OF_USER.where(mastery.c.topic_id == bindparam("topic_id"))
_IN_TOPICS = select(mastery.c.record).where(
    mastery.c.user_id.in_(bindparam("users", expanding=True)),
    mastery.c.topic_id.in_(bindparam("topics", expanding=True)),
)
_STORE = Upsert.replacing(mastery)
_MARK_STALE = Upsert(stale_mastery)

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
    if not _is_traced(work.exercise):
        return
    answer, topic_id = _answer(tx, work, len(work.tries)), work.exercise.topic
    if not answer.is_news:
        return
    row = tx.sql.first(_IN_TOPIC, user_id=work.user_id, topic_id=topic_id)
    before = _JSON.validate_json(row.record) if row else TopicRecord()
    tx.sql.run(_STORE, **_row(work.user_id, topic_id, record_after(before, answer)))


def revise(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    changed = _essences(before) ^ _essences(after)
    keys = {(user_id, topic_id) for user_id, topic_id, *_ in changed}
    if keys:
        _replay(tx, keys, {item_id for _, _, item_id, *_ in changed}, after)


def postpone(tx: Tx, before: Sequence[Work], after: Sequence[Work]) -> None:
    """In place of `revise` for a whole class, whose replaying takes far longer than its marking."""
    keys = {(user_id, topic_id) for user_id, topic_id, *_ in _essences(before) ^ _essences(after)}
    tx.sql.run_many(_MARK_STALE, [{"user_id": user, "topic_id": topic} for user, topic in keys])


def catch_up(tx: Tx) -> bool:
    """Replay one postponed record, if there is any."""
    if stale := tx.sql.first(select(stale_mastery).limit(1)):
        _replay(tx, {(stale.user_id, stale.topic_id)}, set(), [])
        tx.sql.run(stale_mastery.delete().filter_by(**stale._asdict()))
    return stale is not None


def _replay(tx: Tx, keys: set[tuple[int, str]], item_ids: set[str], after: Sequence[Work]) -> None:
    """Each student's topic is replayed whole, since the order of its tries matters."""
    users, topics = ({key[n] for key in keys} for n in (0, 1))
    # Not only those now in the topic: an exercise may have moved, or gone.
    item_ids.update(item.id for item in tx.course.exercises.values() if item.topic in topics)
    for stored in tx.sql.run(_IN_TOPICS, users=list(users), topics=list(topics)).scalars():
        item_ids.update(_JSON.validate_json(stored).items)
    others = history.matching(
        tx,
        variants.c.user_id.in_(users),
        variants.c.item_id.in_(item_ids),
        variants.c.id.not_in([work.id for work in after]),
    )
    works: dict[tuple[int, str], list[Work]] = {key: [] for key in keys}
    for work in (*after, *others):
        if (key := (work.user_id, work.exercise.topic)) in keys and _is_traced(work.exercise):
            works[key].append(work)
    rows = []
    for (user_id, topic_id), theirs in works.items():
        if (rebuilt := _replayed(tx, theirs)).latest:
            rows.append(_row(user_id, topic_id, rebuilt))
        else:
            tx.sql.run(mastery.delete().filter_by(user_id=user_id, topic_id=topic_id))
    tx.sql.run_many(_STORE, rows)


def _is_traced(exercise: Exercise) -> bool:
    """A lab can be run to see a challenge's answer, and prose is marked by its own writer."""
    return not (exercise.runs or exercise.written)


def _essences(works: Sequence[Work]) -> set[tuple[int, str, str, int, int, str]]:
    """What mastery takes from each variant. Most that are regraded have none of it changed."""
    found = set()
    for work in works:
        if _is_traced(exercise := work.exercise):
            marks = [[(p, m.verdict, m.diagnosis) for p, m in t.marks.items()] for t in work.tries]
            found.add(
                (work.user_id, exercise.topic, exercise.id, work.id, exercise.level, repr(marks))
            )
    return found


def _replayed(tx: Tx, works: Sequence[Work]) -> TopicRecord:
    numbers = {work.id: (work.item_id, repr(work.variant.given)) for work in works}
    times_drawn = Counter(numbers.values())
    tries = [(each.id, work, n) for work in works for n, each in enumerate(work.tries, start=1)]
    rebuilt = TopicRecord()
    for _, work, count in sorted(tries, key=lambda found: found[0]):
        may_repeat = times_drawn[numbers[work.id]] > 1
        rebuilt = record_after(rebuilt, _answer(tx, work, count, may_repeat))
    return rebuilt


def _row(user_id: int, topic_id: str, kept: TopicRecord) -> dict[str, Any]:
    return {
        "user_id": user_id,
        "topic_id": topic_id,
        "stages": "".join(kept.trace(level).stage[0] for level in LEVELS),
        "record": _JSON.dump_json(kept).decode(),
    }


def _answer(tx: Tx, work: Work, count: int, may_repeat: bool = True) -> Answer:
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
        first_try=_first_try(tx, work, tries, may_repeat),
        solved=len(right) == len(exercise.parts),
        mistakes=tuple(sorted(_diagnosed([last]) - _diagnosed(tries[:-1]))),
        would_show=partial(would_show, work),
    )


def _diagnosed(tries: Sequence[Try]) -> set[str]:
    return {name for each in tries for mark in each.marks.values() for name in mark.diagnosis}


def would_show(work: Work, mistake: str) -> bool:
    """Whether making the mistake on these numbers gives a wrong answer."""
    exercise = work.exercise
    if mistake not in exercise.mistake_lines:
        return False
    working = Working.of(exercise, work.variant)
    for slip in exercise.slips:
        with suppress(FormulaError):
            if slip.name == mistake and slip.applies(working.values):
                if slip.must_fail:  # Numbers on which it would pass are never drawn.
                    return True
                if not all(working.passes(*pair) for pair in working.wrong_values(slip).items()):
                    return True
    return any(name == mistake for _, name, _ in working.option_slips())


def _first_try(tx: Tx, work: Work, tries: Sequence[Try], may_repeat: bool) -> FirstTry | None:
    verdicts, parts, last = [each.verdicts for each in tries], len(work.exercise.parts), tries[-1]
    right = first_try_is_right(verdicts, parts)
    if right is None or first_try_is_right(verdicts[:-1], parts) is not None:
        return None
    since = last.at - timedelta(days=DAYS_AWAY)
    fresh = work.origin == FRESH and not (
        may_repeat
        and tx.sql.first(
            _SAME_NUMBERS_LATELY, id=work.id, submission_id=last.id, at=last.at, since=since
        )
    )
    can_be_guessed = all(part.form.discrete for part in work.exercise.parts.values())
    return FirstTry(
        right,
        fresh,
        hinted=any(at <= last.at for at in work.hints_at),
        blind_chance=guess_chance(work.exercise, work.variant) if can_be_guessed else 0.0,
    )
