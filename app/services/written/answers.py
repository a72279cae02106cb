"""A student's written answer, from its first draft to the marks that they give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from markupsafe import Markup
from sqlalchemy import select

from app.db.sql import Upsert
from app.db.tables.work import drafts, variants
from app.db.tables.written import photos, self_marks, written_answers
from app.errors import ForbiddenError, NotFoundError, UserError
from app.exercises import Field, fields, question_html, read_form, solution_html
from app.exercises.prose import prose_html
from app.grading import Mark, mark
from app.services import accounts, attempts, coursework, derived, drafting, terms
from app.services import work as history
from app.services.drafting import Typed
from app.services.people import Role, User
from app.services.sheets import Sheet
from app.services.terms import Terms
from app.services.use_case import Tx, reads, writes
from app.services.work import Work
from app.services.written import rubrics
from app.services.written.rubrics import out_of, part_of

_SAVE_PHOTO = Upsert.replacing(photos)
_SAVE_SELF_MARK = Upsert.replacing(self_marks)


@dataclass(frozen=True)
class Answer:
    work: Work
    student: User
    assignment: coursework.Assignment | None
    # Set while the caller may still write.
    terms: Terms | None
    text: str
    saved_at: datetime | None
    has_photo: bool
    shows_outline: bool
    self_marked: list[int] | None

    @property
    def question(self) -> Markup:
        return question_html(self.work.exercise, self.work.variant)

    @property
    def html(self) -> Markup:
        return prose_html(self.text)

    @property
    def field(self) -> Field:
        return fields(self.work.exercise, self.work.variant)[0]

    @property
    def out_of(self) -> int:
        return out_of(self.work.exercise)

    @property
    def staff_mark(self) -> Mark | None:
        return rubrics.staff_mark(self.work)

    @property
    def outline(self) -> Markup | None:
        return solution_html(self.work.exercise, self.work.variant) if self.shows_outline else None

    @property
    def rubric(self) -> list[Markup]:
        return rubrics.points_html(self.work) if self.shows_outline else []


def find(tx: Tx, variant_id: int) -> tuple[Work, User]:
    """Staff may see an answer once it is handed in; until then it is its student's alone."""
    missing = NotFoundError("There is no such written answer among those you can see.")
    work = history.by_id(tx, variant_id)
    if not (work and work.exercise.written and (work.tries or work.user_id == tx.user.id)):
        raise missing
    try:
        return work, accounts.find(tx, work.user_id)
    except NotFoundError:
        raise missing from None


def _own(tx: Tx, variant_id: int) -> Work:
    work, student = find(tx, variant_id)
    if student.id != tx.user.id:
        raise ForbiddenError("Only its student can change this answer.")
    return work


def _sheet(tx: Tx, work: Work) -> Sheet:
    return Sheet(work, terms.for_work(tx, work), superseded=history.is_superseded(tx, work))


def _terms_for_writing(tx: Tx, work: Work) -> Terms | None:
    if work.tries:
        return None
    try:
        sheet = _sheet(tx, work)
    except UserError:  # It is on a paper, or was assigned or hidden since. It can still be read.
        return None
    return sheet.terms if sheet.takes_answers else None


def load(tx: Tx, variant_id: int) -> Answer:
    work, student = find(tx, variant_id)
    assignment_id = coursework.assignment_of(work.context)
    terms.check_no_quiz(tx, but=assignment_id)
    is_own = student.id == tx.user.id
    draft = tx.sql.first(select(drafts).filter_by(variant_id=work.id))
    typed = work.tries[-1].typed if work.tries else draft.typed if draft else {}
    return Answer(
        work,
        student,
        coursework.load(tx, assignment_id) if assignment_id else None,
        _terms_for_writing(tx, work),
        typed.get(part_of(work.exercise), ""),
        draft.at if draft else None,
        bool(tx.sql.first(select(photos.c.at).filter_by(variant_id=work.id))),
        not is_own or attempts.has_earned_solution(tx, work),
        tx.sql.scalar(select(self_marks.c.points).filter_by(variant_id=work.id)),
    )


view = reads(Role.STUDENT)(load)


@reads(Role.STUDENT, slow=True)
def photo(tx: Tx, variant_id: int) -> bytes:
    work, _ = find(tx, variant_id)
    terms.check_no_quiz(tx, but=coursework.assignment_of(work.context))
    jpeg: bytes | None = tx.sql.scalar(select(photos.c.jpeg).filter_by(variant_id=work.id))
    if jpeg is None:
        raise NotFoundError("This answer has no photo.")
    return jpeg


def _check_open(tx: Tx, work: Work) -> None:
    sheet = _sheet(tx, work)
    if not sheet.takes_answers:
        raise UserError(sheet.terms.refusal or "This answer can no longer be changed.")


def _read(work: Work, text: str) -> Typed:
    return read_form(work.exercise, work.variant, {part_of(work.exercise): [text]})


@dataclass(frozen=True)
class Saved:
    sent: str
    # Differs from what was sent when another page has changed the draft too.
    text: str


def _keep(tx: Tx, work: Work, text: str, base: str | None) -> Saved:
    _check_open(tx, work)
    sent, part = _read(work, text), part_of(work.exercise)
    kept = drafting.keep(tx, work, sent, None if base is None else _read(work, base))
    return Saved(sent.get(part, ""), kept.get(part, ""))


@writes(Role.STUDENT)
def save_draft(tx: Tx, variant_id: int, text: str, base: str | None = None) -> Saved:
    return _keep(tx, _own(tx, variant_id), text, base)


@writes(Role.STUDENT)
def set_photo(tx: Tx, variant_id: int, jpeg: bytes | None) -> None:
    _check_open(tx, _own(tx, variant_id))
    if jpeg is None:
        tx.sql.run(photos.delete().filter_by(variant_id=variant_id))
    else:
        tx.sql.run(_SAVE_PHOTO, variant_id=variant_id, jpeg=jpeg, at=tx.now)


def submit(tx: Tx, work: Work, typed: Typed) -> None:
    derived.submit(tx, work, typed, mark(work.exercise, work.variant, typed))
    drafting.discard(tx, work)


@writes(Role.STUDENT)
def hand_in(tx: Tx, variant_id: int, text: str, base: str | None = None) -> bool:
    """False if it was only saved, since the draft has changes that this page has not shown."""
    work = _own(tx, variant_id)
    posted = _read(work, text)
    if work.tries and work.tries[-1].typed == posted:
        return True  # The same post again gets the same reply.
    if not posted:
        raise UserError("Write your answer before you hand it in.")
    saved = _keep(tx, work, text, base)
    if saved.text == saved.sent:
        submit(tx, work, posted)
    return saved.text == saved.sent


@writes(Role.STUDENT)
def mark_own(tx: Tx, variant_id: int, ticked: Sequence[str]) -> Work:
    work = _own(tx, variant_id)
    if not (work.tries and attempts.has_earned_solution(tx, work)):
        raise UserError("You can mark your answer once it is handed in and the outline is shown.")
    points = rubrics.awarded(work.exercise, ticked)
    tx.sql.run(_SAVE_SELF_MARK, variant_id=work.id, points=points, at=tx.now)
    return work


def self_marks_of(tx: Tx, variant_ids: Sequence[int]) -> dict[int, int]:
    """The marks that students gave themselves, for those of the variants that have any."""
    chosen = select(self_marks).where(self_marks.c.variant_id.in_(variant_ids))
    return {row.variant_id: len(row.points) for row in tx.sql.all(chosen)}


@dataclass(frozen=True)
class Standing:
    variant_id: int
    by_staff: int | None
    by_self: int | None
    out_of: int


@reads(Role.STUDENT)
def own_latest(tx: Tx) -> dict[str, Standing]:
    """The caller's newest answer to each written question."""
    rows = tx.sql.all(
        select(written_answers, variants.c.item_id)
        .join_from(written_answers, variants)
        .where(variants.c.user_id == tx.user.id)
        .order_by(written_answers.c.handed_in_at, variants.c.id)
    )
    own = self_marks_of(tx, [row.variant_id for row in rows])
    return {
        row.item_id: Standing(row.variant_id, row.marks, own.get(row.variant_id), row.out_of)
        for row in rows
    }
