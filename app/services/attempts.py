"""One past attempt, as it was asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup
from sqlalchemy import select

from app.db.sql import AnyRow
from app.db.tables.work import variants
from app.errors import NotFoundError, UserError
from app.exercises import Exercise, Variant, answer_html, fields, question_html, typed_html
from app.services import accounts, coursework, flags, terms
from app.services import work as history
from app.services.people import Role, User
from app.services.sheets import Sheet, worked_solution
from app.services.study import papers
from app.services.use_case import Tx, reads
from app.services.work import Work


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
    earned = tx.user.is_staff or has_earned_solution(tx, work)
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


def has_earned_solution(tx: Tx, work: Work) -> bool:
    if papers.shows_solution(tx, work):
        return True
    try:
        return Sheet(work, terms.for_work(tx, work)).shows_solution
    except UserError:
        return False
