"""A student's record: best scores, and every past attempt as it was asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup
from sqlalchemy import Select, bindparam, exists, func, select

from app.db.sql import AnyRow
from app.db.tables.work import progress, submissions, variants
from app.errors import NotFoundError, UserError
from app.exercises import Exercise, Variant, answer_html, fields, question_html, typed_html
from app.services import accounts, coursework, flags, terms
from app.services import work as history
from app.services.people import Role, User
from app.services.sheets import Sheet, worked_solution
from app.services.use_case import Tx, reads
from app.services.work import Work

PAGE = 25

_BEST = (
    select(progress.c.item_id, func.max(progress.c.score))
    .where(progress.c.user_id == bindparam("user_id"))
    .group_by(progress.c.item_id)
)


def scores_of(tx: Tx, user_id: int) -> dict[str, float]:
    """The best score, 0 to 1, on each item that has been tried."""
    return tx.sql.pairs(_BEST, user_id=user_id)


@reads(Role.STUDENT)
def own_scores(tx: Tx) -> dict[str, float]:
    return scores_of(tx, tx.user.id)


@dataclass(frozen=True)
class Attempts:
    works: list[Work]
    # Pass this as `before` for the next page.
    older: int | None


def page_of(tx: Tx, variant_ids: Select[int], before: int | None) -> Attempts:
    """The newest of the variants that a query finds."""
    column = variant_ids.selected_columns[0]
    query = variant_ids.where(column < before) if before else variant_ids
    ids = tx.sql.run(query.order_by(column.desc()).limit(PAGE + 1)).scalars().all()
    works = list(history.matching(tx, variants.c.id.in_(ids[:PAGE])))
    return Attempts(works[::-1], ids[PAGE - 1] if len(ids) > PAGE else None)


def attempts_of(tx: Tx, user_id: int, item_id: str | None, before: int | None) -> Attempts:
    answered = exists().where(submissions.c.variant_id == variants.c.id)
    ids = select(variants.c.id).where(variants.c.user_id == user_id, answered)
    return page_of(tx, ids.where(variants.c.item_id == item_id) if item_id else ids, before)


@reads(Role.STUDENT)
def own_attempts(tx: Tx, item_id: str | None = None, before: int | None = None) -> Attempts:
    return attempts_of(tx, tx.user.id, item_id, before)


@dataclass(frozen=True)
class PastAttempt:
    work: Work
    student: User
    assignment: coursework.Assignment | None
    question: Markup
    labels: dict[str, Markup]
    regraded: bool
    flags: Sequence[AnyRow]
    # None until earned.
    answers: dict[str, Markup] | None
    solution: Markup | None

    def shown(self, part: str, text: str) -> Markup:
        return typed_html(self.work.exercise, self.work.variant, part, text)


@reads(Role.STUDENT)
def attempt(tx: Tx, variant_id: int) -> PastAttempt:
    """One variant and its tries, for its student or for staff who may see them."""
    work = history.by_id(tx, variant_id)
    try:
        student = accounts.find(tx, work.user_id if work else 0)
    except NotFoundError:
        work = None
    if work is None:
        raise NotFoundError("There is no such attempt among those you can see.")
    assignment_id = coursework.assignment_of(work.context)
    terms.check_no_quiz(tx, but=assignment_id)
    asked, asked_variant = _as_asked(tx, work)
    exercise, variant = work.exercise, work.variant
    earned = tx.user.is_staff or _has_earned_solution(tx, work)
    return PastAttempt(
        work,
        student,
        coursework.load(tx, assignment_id) if assignment_id else None,
        question_html(asked, asked_variant),
        {shown.name: shown.label_html for shown in fields(exercise, variant, {})},
        asked.revision != exercise.revision,
        flags.on_variant(tx, work.id),
        {part: answer_html(exercise, variant, part) for part in exercise.parts} if earned else None,
        worked_solution(work) if earned else None,
    )


def _as_asked(tx: Tx, work: Work) -> tuple[Exercise, Variant]:
    row = tx.sql.run(select(variants).where(variants.c.id == work.id)).one()
    exercise = tx.tutor.library.revision(tx.sql, row.item_id, row.revision)
    return exercise, Variant(row.seed, row.given, row.answers)


def _has_earned_solution(tx: Tx, work: Work) -> bool:
    try:
        return Sheet(work, terms.for_work(tx, work)).shows_solution
    except UserError:
        return False
