"""Marking stored answers again, after an exercise or the solver was fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, select

from app.db.sql import AnyRow
from app.db.tables.corrections import regraded_variants, regrades
from app.db.tables.people import accounts
from app.db.tables.work import grades, variants
from app.errors import NotFoundError, UserError
from app.exercises import Exercise, with_given
from app.grading.tries import Try, judge
from app.services import audit, catching_up, coursework, derived
from app.services import work as history
from app.services.people import Role
from app.services.practice import find_item
from app.services.use_case import Caller, Tx, reads, writes
from app.services.work import Work

# Variants to a transaction: few enough that students' answers slip in between.
BATCH = 40
_DUST = 1e-9

_REKEY = variants.update().where(variants.c.id == bindparam("_id"))


@dataclass(frozen=True, slots=True)
class Change:
    variant_id: int
    user_id: int
    for_credit: bool
    old: float
    new: float

    @property
    def falls(self) -> bool:
        return self.new < self.old - _DUST


@dataclass
class Outcome:
    """Counted in variants that have an answer."""

    up: list[Change] = field(default_factory=list)
    down: list[Change] = field(default_factory=list)
    unchanged: int = 0
    # Their numbers or answers do not fit the new revision, or a person marked them.
    left_alone: int = 0
    names: dict[int, str] = field(default_factory=dict)

    def count(self, change: Change) -> None:
        if change.falls:
            self.down.append(change)
        elif change.new > change.old + _DUST:
            self.up.append(change)
        else:
            self.unchanged += 1


def _replay(work: Work, tries: Sequence[Try]) -> Work:
    """Add stored tries to the work, marked by its own exercise. Each was allowed when made."""
    for attempt in tries:
        typed = attempt.typed
        while (judgement := judge(work.exercise, work.variant, work.tries, typed)).unreadable:
            # The student can no longer be asked to retype these, but the other parts still count.
            typed = {part: text for part, text in typed.items() if part not in judgement.unreadable}
        marks = judgement.counted
        work.tries.append(replace(attempt, marks=marks, score=work.score_with(marks)))
    return work


def _is_for_people(work: Work) -> bool:
    """A written answer, once handed in: marking it again would wipe out what staff gave it."""
    return work.exercise.written and bool(work.tries)


def _under(work: Work, exercise: Exercise) -> Work | None:
    if _is_for_people(work) or exercise.parts.keys() != work.exercise.parts.keys():
        return None
    try:
        variant = with_given(exercise, work.variant.given, work.variant.seed)
    except UserError:
        return None
    blank = replace(work, revision=exercise.revision, exercise=exercise, variant=variant, tries=[])
    return _replay(blank, work.tries)


def _marked_again(
    tx: Tx, exercise: Exercise, ids: Sequence[int], outcome: Outcome
) -> list[tuple[Work, Work, Change]]:
    """Those of the variants that can be, before and after. The outcome counts them all."""
    works = list(history.matching(tx, variants.c.id.in_(ids), _is_outdated(exercise)))
    again = {work.id: marked for work in works if (marked := _under(work, exercise))}
    outcome.left_alone += sum(bool(work.tries) for work in works if work.id not in again)
    old, new = coursework.worths(tx, works), coursework.worths(tx, list(again.values()))
    found = []
    for work in works:
        if after := again.get(work.id):
            # Credit can move between a try on time and a late one while the score stays the same.
            scores = old[work.id], new[work.id]
            if abs(scores[0] - scores[1]) < _DUST:
                scores = work.score, after.score
            for_credit = coursework.assignment_of(work.context) is not None
            change = Change(work.id, work.user_id, for_credit, *scores)
            found.append((work, after, change))
            if work.tries:
                outcome.count(change)
    return found


def _is_outdated(exercise: Exercise) -> ColumnElement[bool]:
    marked_by = func.coalesce(variants.c.key_revision, variants.c.revision)
    return (variants.c.item_id == exercise.id) & (marked_by != exercise.revision)


@reads(Role.INSTRUCTOR, slow=True)
def _outdated_ids(tx: Tx, exercise: Exercise) -> Sequence[int]:
    query = select(variants.c.id).where(_is_outdated(exercise))
    # By student, since their other variants are read again in each batch that has one of theirs.
    return tx.sql.run(query.order_by(variants.c.user_id, variants.c.id)).scalars().all()


def _batches(ids: Sequence[int]) -> list[Sequence[int]]:
    return [ids[start : start + BATCH] for start in range(0, len(ids), BATCH)]


async def preview(caller: Caller, item_id: str) -> Outcome:
    """Who would gain and who would lose. Nothing is written."""
    caller.require(Role.INSTRUCTOR)
    exercise, outcome = find_item(caller, item_id), Outcome()
    for batch in _batches(await _outdated_ids(caller, exercise)):
        await _preview_batch(caller, exercise, batch, outcome)
    outcome.names = await _names(caller)
    return outcome


_preview_batch = reads(Role.INSTRUCTOR, slow=True)(_marked_again)


@reads(Role.INSTRUCTOR)
def _names(tx: Tx) -> dict[int, str]:
    return tx.sql.pairs(select(accounts.c.id, accounts.c.name))


async def apply(caller: Caller, item_id: str, revision: str, *, lower: bool = False) -> Outcome:
    """Regrade under the revision that was previewed. Scores fall only with `lower`."""
    caller.require(Role.INSTRUCTOR)
    exercise, outcome = find_item(caller, item_id), Outcome()
    if exercise.revision != revision:
        raise UserError("The exercise changed again since that preview. Look at the new preview.")
    regrade_id = None
    for batch in _batches(await _outdated_ids(caller, exercise)):
        regrade_id = await _apply_batch(caller, regrade_id, exercise, batch, outcome, lower)
    await catching_up.for_a_moment(caller)
    return outcome


@writes(Role.INSTRUCTOR)
def _apply_batch(
    tx: Tx,
    regrade_id: int | None,
    exercise: Exercise,
    ids: Sequence[int],
    outcome: Outcome,
    lower: bool,
) -> int | None:
    marked = _marked_again(tx, exercise, ids, outcome)
    pairs = [(work, again) for work, again, change in marked if lower or not change.falls]
    if not pairs:
        return regrade_id
    if regrade_id is None:
        history.keep_revision(tx, exercise)
        regrade_id = tx.sql.insert(
            regrades,
            item_id=exercise.id,
            revision=exercise.revision,
            by=tx.user.username,
            at=tx.now,
        )
        audit.record(tx, f"Regraded “{exercise.title}”{', lowering scores too' if lower else ''}.")
    earlier = [
        {
            "regrade_id": regrade_id,
            "variant_id": work.id,
            "revision": work.revision,
            "answers": work.variant.answers,
        }
        for work, _ in pairs
    ]
    tx.sql.run_many(regraded_variants.insert(), earlier)
    _store(tx, pairs)
    return regrade_id


def _store(tx: Tx, pairs: Sequence[tuple[Work, Work]]) -> None:
    before, after = zip(*pairs, strict=True)
    keys: list[Mapping[str, Any]] = [
        {"_id": work.id, "key_revision": work.revision, "key_answers": work.variant.answers}
        for work in after
    ]
    tx.sql.run_many(_REKEY, keys)
    rows = [history.grade_row(tx, work, attempt) for work in after for attempt in work.tries]
    tx.sql.run_many(grades.insert(), rows)
    derived.revise_many(tx, before, after)


async def undo(caller: Caller, regrade_id: int) -> None:
    for batch in _batches(await _still_to_undo(caller, regrade_id)):
        await _undo_batch(caller, regrade_id, batch)
    await _close(caller, regrade_id)
    await catching_up.for_a_moment(caller)


@reads(Role.INSTRUCTOR)
def _still_to_undo(tx: Tx, regrade_id: int) -> Sequence[int]:
    regrade = tx.sql.first(select(regrades).filter_by(id=regrade_id, undone_at=None))
    if regrade is None:
        raise NotFoundError("There is no such regrade, or it was already undone.")
    later = select(regrades).filter_by(item_id=regrade.item_id, undone_at=None)
    if tx.sql.first(later.where(regrades.c.id > regrade_id)):
        raise UserError("This exercise was regraded again since. Undo the later regrade first.")
    ids = select(variants.c.id).join(regraded_variants).filter_by(regrade_id=regrade_id)
    return tx.sql.run(ids.order_by(variants.c.user_id)).scalars().all()


@writes(Role.INSTRUCTOR)
def _undo_batch(tx: Tx, regrade_id: int, ids: Sequence[int]) -> None:
    chosen = (regraded_variants.c.regrade_id == regrade_id) & regraded_variants.c.variant_id.in_(
        ids
    )
    earlier = {row.variant_id: row for row in tx.sql.all(select(regraded_variants).where(chosen))}
    pairs = [
        (work, _as_before(tx, work, earlier[work.id]))
        for work in history.matching(tx, variants.c.id.in_(earlier))
        if not _is_for_people(work)
    ]
    if pairs:
        _store(tx, pairs)
    tx.sql.run(regraded_variants.delete().where(chosen))


def _as_before(tx: Tx, work: Work, earlier: AnyRow) -> Work:
    """Tries get back the very marks they had, since the solver of that time may be gone."""
    exercise = tx.tutor.library.revision(tx.sql, work.item_id, earlier.revision)
    variant = replace(work.variant, answers=earlier.answers)
    kept = history.tries_as_marked_by(tx, work, earlier.revision)
    restored = replace(
        work, revision=earlier.revision, exercise=exercise, variant=variant, tries=kept
    )
    return _replay(restored, work.tries[len(kept) :])


@writes(Role.INSTRUCTOR)
def _close(tx: Tx, regrade_id: int) -> None:
    tx.sql.run(regrades.update().filter_by(id=regrade_id), undone_at=tx.now)
    item_id = tx.sql.scalar(select(regrades.c.item_id).filter_by(id=regrade_id))
    audit.record(tx, f"Undid a regrade of {item_id}.")


@reads(Role.INSTRUCTOR)
def past(tx: Tx, item_id: str) -> Sequence[AnyRow]:
    return tx.sql.all(select(regrades).filter_by(item_id=item_id).order_by(regrades.c.id.desc()))
