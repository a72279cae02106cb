"""Placement quizzes and mock exams. A paper is one form, with fields named `<variant>-<part>`."""

import json

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import TypeAdapter, ValidationError

from app.errors import UserError
from app.exercises import markdown_html
from app.services import catalogue, drafting
from app.services.study import papers, scripts
from app.web.parameters import Id
from app.web.visit import SignedIn, Visit

router = APIRouter()

_TOO_LATE = "The time was up, so the answers saved before the end were marked."
_BASES = TypeAdapter(dict[int, dict[str, str]])


async def _setting_page(visit: Visit, template: str, error: str | None = None) -> Response:
    return visit.page(
        template,
        422 if error else 200,
        error=error,
        topics=catalogue.open_topics(visit.caller),
        results=await scripts.own_results(visit.caller),
        written=papers.written_papers(visit.caller),
        limits=papers,
    )


@router.get("/papers")
async def choose(visit: SignedIn) -> Response:
    for paper_id in await papers.ready_to_mark(visit.caller):
        await papers.hand_in(visit.caller, paper_id, {}, {})
    return await _setting_page(visit, "papers/list.html")


@router.post("/papers")
async def start_mock(visit: SignedIn) -> Response:
    try:
        count = visit.whole("questions", "the number of questions")
        minutes = visit.whole("minutes", "the minutes")
        paper_id = await papers.start_mock(visit.caller, visit.texts("topics"), count, minutes)
    except UserError as error:
        return await _setting_page(visit, "papers/list.html", str(error))
    return visit.redirect(f"/papers/{paper_id}")


@router.post("/papers/written")
async def start_written(visit: SignedIn) -> Response:
    try:
        minutes = visit.whole("allowed", "the minutes")
        paper_id = await papers.start_written(visit.caller, visit.text("unit"), minutes)
    except UserError as error:
        return await _setting_page(visit, "papers/list.html", str(error))
    return visit.redirect(f"/papers/{paper_id}")


@router.get("/papers/placement")
async def choose_placement(visit: SignedIn) -> Response:
    return await _setting_page(visit, "papers/placement.html")


@router.post("/papers/placement")
async def start_placement(visit: SignedIn) -> Response:
    try:
        paper_id = await papers.start_placement(visit.caller, visit.texts("topics"))
    except UserError as error:
        return await _setting_page(visit, "papers/placement.html", str(error))
    return visit.redirect(f"/papers/{paper_id}")


@router.get("/papers/{paper_id}")
async def show(visit: SignedIn, paper_id: Id) -> Response:
    script = await scripts.script(visit.caller, paper_id)
    if script.needs_finishing:
        await papers.hand_in(visit.caller, paper_id, {}, {})
        script = await scripts.script(visit.caller, paper_id)
    template = "papers/sitting.html" if script.is_running else "papers/report.html"
    return visit.page(template, script=script)


def _bases(visit: Visit) -> papers.Bases:
    try:
        return _BASES.validate_json(visit.text("_base"))
    except ValidationError:
        return {}


def _forms(visit: Visit) -> papers.Forms:
    """The post lists its questions, since one with nothing ticked sends no field."""
    listed = visit.texts("_questions")[: papers.MOST_QUESTIONS]
    forms: dict[str, dict[str, list[str]]] = {key: {} for key in listed}
    for name, value in visit.form.multi_items():
        key, _, part = name.partition("-")
        if key in forms and isinstance(value, str):
            forms[key].setdefault(part, []).append(value)
    return {int(key): form for key, form in forms.items() if key.isdecimal() and len(key) < 11}


@router.post("/papers/{paper_id}", max_body_size=drafting.LARGEST_POST)
async def post(visit: SignedIn, paper_id: Id) -> Response:
    here = f"/papers/{paper_id}"
    if visit.text("_do") == "hand-in":
        in_time = await papers.hand_in(visit.caller, paper_id, _forms(visit), _bases(visit))
        return visit.redirect(here, None if in_time else _TOO_LATE)
    if await papers.save(visit.caller, paper_id, _forms(visit), _bases(visit)) is None:
        return visit.redirect(here, "This paper was already over, so those changes were not kept.")
    return visit.redirect(here, "Saved.")


@router.post("/papers/{paper_id}/answers", max_body_size=drafting.LARGEST_POST)
async def save_as_typed(visit: SignedIn, paper_id: Id) -> Response:
    """For static/js/autosave.js."""
    try:
        saved = await papers.save(visit.caller, paper_id, _forms(visit), _bases(visit))
    except UserError as error:
        return JSONResponse({"problem": str(error)}, 422)
    questions = saved or {}
    readings = {
        f"{variant_id}-{part}": markdown_html(text) if text else ""
        for variant_id, question in questions.items()
        for part, text in question.readings.items()
    }
    return JSONResponse(
        {
            "over": saved is None,
            "base": json.dumps({variant_id: each.sent for variant_id, each in questions.items()}),
            "elsewhere": any(each.differs for each in questions.values()),
            "readings": readings,
        }
    )
