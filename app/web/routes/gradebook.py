"""The gradebook and its exports, and the set-up for the next term."""

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from app.errors import UserError
from app.integrations.gradebooks import FORMATS
from app.services import gradebook, new_term, research
from app.services.people import Role
from app.web.routes.people import Searched
from app.web.visit import SignedIn, Visit

router = APIRouter()


@router.get("/staff/gradebook")
async def show(visit: SignedIn, search: Searched) -> Response:
    view = await gradebook.view(visit.caller, search)
    return visit.page("staff/gradebook.html", view=view, search=search, formats=FORMATS)


@router.get("/staff/gradebook/export")
async def export(
    visit: SignedIn, format: str = "csv", section: str = "", unmarked_as_zero: bool = False
) -> Response:
    file = await gradebook.export(visit.caller, format, section, unmarked_as_zero)
    return visit.download(file.body, file.filename, file.media_type)


@router.post("/staff/gradebook/attempts")
async def export_attempts(visit: SignedIn) -> Response:
    rows = research.stream(visit.caller, await research.begin(visit.caller))
    headers = {"content-disposition": "attachment; filename=attempts.csv"}
    return StreamingResponse(rows, headers=headers, media_type="text/csv")


def _new_term_form(visit: Visit, error: UserError | None = None) -> Response:
    visit.caller.require(Role.INSTRUCTOR)
    return visit.page("staff/new-term.html", 422 if error else 200, error=error)


@router.get("/staff/settings/new-term")
async def new_term_form(visit: SignedIn) -> Response:
    return _new_term_form(visit)


@router.post("/staff/settings/new-term")
async def start_new_term(visit: SignedIn) -> Response:
    try:
        days = visit.whole("days", "the days") or 0
        archive = await new_term.download(visit.caller, visit.text("title"), days)
    except UserError as error:
        return _new_term_form(visit, error)
    return visit.download(archive, "new-term.zip", "application/zip")
