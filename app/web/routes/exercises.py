"""The exercise page. Its one form posts answers, and asks for hints, solutions and new numbers.

The form's own fields start with an underscore, so that they cannot clash with a part's name.
"""

from urllib.parse import urlencode

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from app.errors import ForbiddenError, UserError
from app.services import practice, rates
from app.services.sheets import Sheet
from app.web.parameters import OptionalId
from app.web.visit import LoginNeededError, SignedIn, Unchecked, Visit

router = APIRouter()


def _parts_of(posted: FormData) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for name, value in posted.multi_items():
        if isinstance(value, str) and not name.startswith("_"):
            parts.setdefault(name, []).append(value)
    return parts


def _variant_id(visit: Visit) -> int:
    if not (variant_id := visit.whole("_variant", "the form's variant")):
        raise UserError("This form is incomplete. Open the exercise again.")
    return variant_id


def _reply(visit: Visit, sheet: Sheet, did: str | None = None) -> Response:
    if sheet.work.exercise.written:
        return visit.redirect(f"/answers/{sheet.work.id}")
    template = "exercise/sheet.html" if visit.is_htmx and did else "exercise/page.html"
    return visit.page(template, sheet=sheet, did=did)


@router.get("/exercises/{item_id}")
async def show(
    visit: SignedIn, item_id: str, classic: bool = False, assignment: OptionalId = None
) -> Response:
    sheet = await practice.open_sheet(visit.caller, item_id, assignment, use_classic=classic)
    return _reply(visit, sheet)


@router.post("/exercises/{item_id}")
async def post(visit: Unchecked, item_id: str) -> Response:
    caller, variant_id, parts = visit.caller, _variant_id(visit), _parts_of(visit.form)
    if not (visit.is_logged_in and visit.has_csrf_token):
        # The log-in ran out, or was renewed in another tab. What was typed comes back, unmarked.
        typed = urlencode({"_variant": variant_id, **parts}, doseq=True)
        if not visit.is_logged_in:
            raise LoginNeededError(f"/exercises/{item_id}/resume?{typed}")
        if visit.is_htmx and visit.text("_csrf"):
            return visit.redirect(f"/exercises/{item_id}/resume?{typed}")
        if visit.is_htmx or not visit.text("_csrf"):
            raise ForbiddenError("This form is out of date. Reload its page and send it again.")
        return await _handed_back(visit, item_id, status=403)
    action, _, mistake = (visit.text("_do") or "check").partition(":")
    if action == "another":
        rates.spend(caller, rates.NEW_NUMBERS)
        await practice.draw_another(caller, item_id, mistake or None)
        return visit.redirect(f"/exercises/{item_id}")
    if action == "hint":
        seen = visit.whole("_hints", "the hints seen") or 0
        sheet = await practice.open_hint(caller, item_id, variant_id, seen, parts)
    elif action == "solution":
        sheet = await practice.open_solution(caller, item_id, variant_id, parts)
    else:
        number = visit.whole("_number", "the form's number") or 0
        sheet = await practice.submit(caller, item_id, variant_id, number, parts)
    return _reply(visit, sheet, action)


@router.get("/exercises/{item_id}/resume")
async def resume(visit: SignedIn, item_id: str) -> Response:
    visit.form = FormData([*visit.request.query_params.multi_items()])
    return await _handed_back(visit, item_id)


async def _handed_back(visit: Visit, item_id: str, status: int = 200) -> Response:
    sheet = await practice.resume(visit.caller, item_id, _variant_id(visit), _parts_of(visit.form))
    sheet.notice = "Here is what you typed. It has not been marked yet, and no attempt was used."
    return visit.page("exercise/page.html", status, sheet=sheet, did=None)


@router.post("/exercises/{item_id}/reading/{part}")
async def reading(visit: Unchecked, item_id: str, part: str) -> Response:
    if not (visit.is_logged_in and visit.has_csrf_token):
        return Response(status_code=204)  # Leaving for the log-in page would lose the typing.
    parts = _parts_of(visit.form)
    text = await practice.reading(visit.caller, item_id, _variant_id(visit), part, parts)
    return visit.page("exercise/reading.html", text=text)
