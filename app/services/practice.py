"""Working on an item, in practice or for an assignment: numbers, answers, hints and solutions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from app.db.tables.work import drafts
from app.errors import NotFoundError, UserError
from app.exercises import Exercise, Variant, classic, read_form, with_given
from app.grading import preview
from app.grading.tries import judge, open_parts
from app.services import derived, labs, terms
from app.services import work as history
from app.services.drawing import Given, begin_fresh, new_seed
from app.services.people import Role
from app.services.sheets import Sheet
from app.services.terms import Terms
from app.services.use_case import Caller, Tx, reads, writes
from app.services.work import CLASSIC, FRESH, FROM_LAB, PRACTICE, Work

# Each post reads all the tries before it.
MOST_TRIES = 200

Form = Mapping[str, Sequence[str]]


def find_item(caller: Caller, item_id: str) -> Exercise:
    if item_id not in caller.course.items:
        raise NotFoundError(f"There is no exercise “{item_id}” in this course.")
    return caller.course.items[item_id]


async def open_sheet(
    caller: Caller, item_id: str, assignment_id: int | None = None, *, use_classic: bool = False
) -> Sheet:
    """The caller's current variant, drawn now if they have none."""
    if sheet := await _current(caller, item_id, assignment_id, use_classic):
        return sheet
    exercise = find_item(caller, item_id)
    given = await labs.challenge_givens(caller, exercise) if exercise.runs else None
    return await _begin(caller, item_id, assignment_id, use_classic, given)


def _place(
    tx: Tx, item_id: str, assignment_id: int | None, use_classic: bool
) -> tuple[Terms, Work | None, bool]:
    """The terms, the current variant, and whether the classic numbers are meant."""
    if assignment_id is not None:
        agreed, use_classic = terms.for_assignment(tx, assignment_id, item_id), False
    else:
        exercise = find_item(tx, item_id)
        agreed = terms.for_practice(tx, exercise)
        use_classic = use_classic and exercise.has_classic and not exercise.runs
    return agreed, history.latest(tx, item_id, agreed.context, classic=use_classic), use_classic


def _is_outdated(tx: Tx, work: Work) -> bool:
    """A variant that was only looked at costs nothing to move to the exercise's newer revision."""
    current = tx.course.items.get(work.item_id)
    if not work.untouched or current is None or current.revision == work.revision:
        return False
    return tx.sql.first(drafts.select().filter_by(variant_id=work.id)) is None


@reads(Role.STUDENT)
def _current(tx: Tx, item_id: str, assignment_id: int | None, use_classic: bool) -> Sheet | None:
    agreed, work, _ = _place(tx, item_id, assignment_id, use_classic)
    return Sheet(work, agreed) if work and not _is_outdated(tx, work) else None


@writes(Role.STUDENT)
def _begin(
    tx: Tx, item_id: str, assignment_id: int | None, use_classic: bool, given: Given | None
) -> Sheet:
    agreed, work, use_classic = _place(tx, item_id, assignment_id, use_classic)
    if work and not _is_outdated(tx, work):  # Another tab was quicker.
        return Sheet(work, agreed)
    exercise = find_item(tx, item_id)
    variant: Variant | None = None
    origin = FRESH
    if use_classic:
        variant, origin = classic(exercise, new_seed()), CLASSIC
    elif given is not None:
        variant, origin = with_given(exercise, given, new_seed()), FROM_LAB
    elif work:
        with suppress(UserError):  # The new revision may need other givens.
            variant = with_given(exercise, work.variant.given, work.variant.seed)
            origin = work.origin
    if variant is None:
        return Sheet(begin_fresh(tx, exercise, agreed.context), agreed)
    return Sheet(history.begin(tx, exercise, variant, agreed.context, origin), agreed)


@writes(Role.STUDENT)
def draw_another(tx: Tx, item_id: str, provoke: str | None = None) -> None:
    exercise = find_item(tx, item_id)
    terms.for_practice(tx, exercise)
    if exercise.runs:
        raise UserError("A lab challenge has no other numbers.")
    begin_fresh(tx, exercise, PRACTICE, provoke)


@writes(Role.STUDENT)
def begin_from_lab(tx: Tx, item_id: str, given: Given) -> None:
    """The numbers must come from a run, never from the request, or this would solve homework."""
    exercise = find_item(tx, item_id)
    terms.for_practice(tx, exercise)
    history.begin(tx, exercise, with_given(exercise, given, new_seed()), PRACTICE, FROM_LAB)


def own_work(tx: Tx, item_id: str, variant_id: int) -> Work:
    work = history.by_id(tx, variant_id)
    if work is None or work.user_id != tx.user.id or work.item_id != item_id:
        raise NotFoundError("That question is not one of yours. Open the exercise again.")
    return work


def _posted_sheet(tx: Tx, item_id: str, variant_id: int, form: Form) -> Sheet:
    work = own_work(tx, item_id, variant_id)
    typed = read_form(work.exercise, work.variant, form)
    return Sheet(work, terms.for_work(tx, work), typed, superseded=history.is_superseded(tx, work))


# The form as it was filled in, with nothing marked: for coming back from the log-in page.
resume = reads(Role.STUDENT)(_posted_sheet)


@writes(Role.STUDENT)
def submit(tx: Tx, item_id: str, variant_id: int, number: int, form: Form) -> Sheet:
    """Mark the filled parts. `number` is how many submissions the posted form had seen."""
    sheet = _posted_sheet(tx, item_id, variant_id, form)
    work, limit = sheet.work, sheet.terms.attempts
    seen = work.tries[:number]
    if len(seen) < len(work.tries) and work.tries[number].typed == open_parts(
        seen, sheet.typed, limit
    ):
        return sheet  # The same post again gets the same reply.
    if not sheet.takes_answers:
        sheet.notice = f"{_why_closed(sheet)} Nothing was marked, and no attempt was used."
        return sheet
    if len(work.tries) >= MOST_TRIES and not tx.info.simulated:
        sheet.notice = f"One set of numbers takes at most {MOST_TRIES} tries. Nothing was marked."
        return sheet
    # Text for a closed part is not kept, or a regrade would count it.
    typed = open_parts(work.tries, sheet.typed, limit)
    judgement = judge(work.exercise, work.variant, work.tries, typed, limit)
    sheet.uncounted = judgement.unreadable or judgement.repeated
    if judgement.counted:
        derived.submit(tx, work, typed, judgement.counted)
    elif judgement.unreadable:
        sheet.notice = "Nothing was marked yet, and no attempt was used."
    elif judgement.repeated:
        sheet.notice = "You have already tried that, so no attempt was used."
    else:
        sheet.notice = "Fill in at least one part. You can check them one at a time."
    return sheet


def _why_closed(sheet: Sheet) -> str:
    if sheet.superseded:
        return "You have moved on to newer numbers, perhaps in another tab."
    return sheet.terms.refusal or "You have already finished this question."


@writes(Role.STUDENT)
def open_hint(tx: Tx, item_id: str, variant_id: int, seen: int, form: Form) -> Sheet:
    sheet = _posted_sheet(tx, item_id, variant_id, form)
    if sheet.offers_hint and seen >= len(sheet.work.hints_at):
        history.open_hint(tx, sheet.work)
    return sheet


@writes(Role.STUDENT)
def open_solution(tx: Tx, item_id: str, variant_id: int, form: Form) -> Sheet:
    """After this the variant earns nothing more."""
    sheet = _posted_sheet(tx, item_id, variant_id, form)
    if sheet.offers_solution:
        history.open_solution(tx, sheet.work)
    sheet.typed = {}
    return sheet


@reads(Role.STUDENT)
def reading(tx: Tx, item_id: str, variant_id: int, part: str, form: Form) -> str:
    """How a part's text is being read, as Markdown."""
    work = own_work(tx, item_id, variant_id)
    text = read_form(work.exercise, work.variant, form).get(part)
    return preview(work.exercise, part, text) if text else ""
