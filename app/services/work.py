"""A variant with all that a student did on it: reading it from the history, and adding to it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, select

from app.db.sql import AnyRow, Upsert
from app.db.tables.work import events, grades, revisions, submissions, variants
from app.exercises import Exercise, Variant
from app.grading import Mark, score
from app.grading.tries import Answered, Try, standing_of_parts
from app.services.use_case import Tx

PRACTICE = "practice"
# Where a variant's numbers came from. Only fresh ones can be evidence of mastery.
FRESH, CLASSIC, FROM_LAB = "fresh", "classic", "lab"
CHUNK = 500


@dataclass(slots=True)
class Work:
    id: int
    user_id: int
    item_id: str
    context: str
    origin: str
    created_at: datetime
    # The revision that now marks it, which is the one it was asked under until a regrade.
    revision: str
    exercise: Exercise
    variant: Variant
    tries: list[Try] = field(default_factory=list)
    hints_at: list[datetime] = field(default_factory=list)
    solution_at: datetime | None = None

    @property
    def parts(self) -> dict[str, Answered]:
        return standing_of_parts(self.tries)

    @property
    def score(self) -> float:
        return self.tries[-1].score if self.tries else 0.0

    @property
    def untouched(self) -> bool:
        return not (self.tries or self.hints_at or self.solution_at)

    @property
    def solved(self) -> bool:
        right = {p for t in self.tries for p, given in t.marks.items() if given.verdict == "right"}
        return len(right) == len(self.exercise.parts)

    def score_with(self, marks: Mapping[str, Mark]) -> float:
        """The score once one more try has these marks."""
        verdicts = [attempt.verdicts for attempt in self.tries]
        verdicts.append({part: given.verdict for part, given in marks.items()})
        return score(self.exercise, self.variant, verdicts)


def _history_of(chosen: Any) -> tuple[Select[Any], Select[Any]]:
    s, g, e = submissions.c, grades.c, events.c
    return (
        select(s.variant_id, s.number, s.id, s.at, s.typed, g.marks, g.score)
        .join_from(submissions, grades)
        .where(chosen(s.variant_id))
        .order_by(s.variant_id, s.number, g.id),
        select(e.variant_id, e.kind, e.at).where(chosen(e.variant_id)),
    )


_HISTORY_OF_ONE = _history_of(lambda column: column == bindparam("id"))
_HISTORY_OF_MANY = _history_of(lambda column: column.in_(bindparam("ids", expanding=True)))
_GRADED_UNDER = _HISTORY_OF_ONE[0].where(grades.c.revision == bindparam("revision"))
_BY_ID = select(variants).where(variants.c.id == bindparam("id"))
_LATEST = (
    select(variants)
    .where(*(variants.c[key] == bindparam(key) for key in ("user_id", "item_id", "context")))
    .where((variants.c.origin == CLASSIC) == bindparam("classic"))
    .order_by(variants.c.id.desc())
    .limit(1)
)
_LATEST_ID = _LATEST.with_only_columns(variants.c.id)
_KEEP_REVISION = Upsert(revisions)


def by_id(tx: Tx, variant_id: int) -> Work | None:
    """Anyone's: the caller checks whose it is."""
    return _one(tx, tx.sql.first(_BY_ID, id=variant_id))


def latest(tx: Tx, item_id: str, context: str, *, classic: bool = False) -> Work | None:
    """The caller's current variant. The classic numbers have one of their own."""
    keys = {"user_id": tx.user.id, "item_id": item_id, "context": context, "classic": classic}
    return _one(tx, tx.sql.first(_LATEST, **keys))


def is_superseded(tx: Tx, work: Work) -> bool:
    keys = {"user_id": work.user_id, "item_id": work.item_id, "context": work.context}
    return bool(tx.sql.scalar(_LATEST_ID, classic=work.origin == CLASSIC, **keys) != work.id)


def matching(tx: Tx, *conditions: ColumnElement[bool]) -> Iterator[Work]:
    """Every variant that meets the conditions on `variants`, oldest first."""
    # Sorted here, or SQLite would pick an index for its order and read the whole class's rows.
    ids = iter(sorted(tx.sql.run(select(variants.c.id).where(*conditions)).scalars()))
    while chunk := list(islice(ids, CHUNK)):
        rows = tx.sql.all(select(variants).where(variants.c.id.in_(chunk)).order_by(variants.c.id))
        yield from _assemble(tx, rows, *(tx.sql.all(q, ids=chunk) for q in _HISTORY_OF_MANY))


def tries_as_marked_by(tx: Tx, work: Work, revision: str) -> list[Try]:
    graded = tx.sql.all(_GRADED_UNDER, id=work.id, revision=revision)
    return list(_tries_by_variant(graded)[work.id].values())


def _one(tx: Tx, row: AnyRow | None) -> Work | None:
    if row is None:
        return None
    return _assemble(tx, [row], *(tx.sql.all(query, id=row.id) for query in _HISTORY_OF_ONE))[0]


def _tries_by_variant(graded: Sequence[AnyRow]) -> defaultdict[int, dict[int, Try]]:
    tries: defaultdict[int, dict[int, Try]] = defaultdict(dict)
    for variant_id, number, submission_id, at, typed, stored, reached in graded:
        marks = {part: Mark(**given) for part, given in stored.items()}
        # A newer grade of the same submission comes later, and takes its place.
        tries[variant_id][number] = Try(submission_id, at, typed, marks, reached)
    return tries


def _assemble(
    tx: Tx, rows: Sequence[AnyRow], graded: Sequence[AnyRow], opened: Sequence[AnyRow]
) -> list[Work]:
    tries = _tries_by_variant(graded)
    works = {}
    for row in rows:
        revision = row.key_revision or row.revision
        works[row.id] = Work(
            row.id,
            row.user_id,
            row.item_id,
            row.context,
            row.origin,
            row.created_at,
            revision,
            tx.tutor.library.revision(tx.sql, row.item_id, revision),
            Variant(row.seed, row.given, row.key_answers or row.answers),
            list(tries[row.id].values()),
        )
    for variant_id, kind, at in opened:
        if kind == "hint":
            works[variant_id].hints_at.append(at)
        elif kind == "solution":
            works[variant_id].solution_at = at
    return list(works.values())


def keep_revision(tx: Tx, exercise: Exercise) -> None:
    tx.sql.run(
        _KEEP_REVISION,
        hash=exercise.revision,
        item_id=exercise.id,
        snapshot=exercise.snapshot,
        created_at=tx.now,
    )


def begin(tx: Tx, exercise: Exercise, variant: Variant, context: str, origin: str = FRESH) -> Work:
    """Give the caller a variant, which becomes their current one."""
    keep_revision(tx, exercise)
    shared: dict[str, Any] = {
        "user_id": tx.user.id,
        "item_id": exercise.id,
        "context": context,
        "origin": origin,
        "created_at": tx.now,
        "revision": exercise.revision,
    }
    variant_id = tx.sql.insert(
        variants, seed=variant.seed, given=variant.given, answers=variant.answers, **shared
    )
    return Work(variant_id, exercise=exercise, variant=variant, **shared)


def add_try(tx: Tx, work: Work, typed: Mapping[str, str], marks: Mapping[str, Mark]) -> None:
    """Callers use `derived.submit`, which also brings the derived tables up to date."""
    submission_id = tx.sql.insert(
        submissions, variant_id=work.id, number=len(work.tries), typed=typed, at=tx.now
    )
    attempt = Try(submission_id, tx.now, typed, marks, work.score_with(marks))
    tx.sql.insert(grades, **grade_row(tx, work, attempt))
    work.tries.append(attempt)


def grade_row(tx: Tx, work: Work, attempt: Try, grader_id: int | None = None) -> dict[str, Any]:
    marks = {
        part: {
            "verdict": given.verdict,
            "diagnosis": given.diagnosis,
            "feedback": given.feedback,
            "value": given.value,
        }
        for part, given in attempt.marks.items()
    }
    return {
        "submission_id": attempt.id,
        "revision": work.revision,
        "grader_id": grader_id,
        "marks": marks,
        "score": attempt.score,
        "at": tx.now,
    }


def open_hint(tx: Tx, work: Work) -> None:
    tx.sql.insert(events, kind="hint", user_id=work.user_id, variant_id=work.id, at=tx.now)
    work.hints_at.append(tx.now)


def open_solution(tx: Tx, work: Work) -> None:
    tx.sql.insert(events, kind="solution", user_id=work.user_id, variant_id=work.id, at=tx.now)
    work.solution_at = tx.now
