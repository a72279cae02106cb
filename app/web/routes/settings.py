"""The course's title, times and join link, and the audit log."""

from fastapi import APIRouter, Response

from app.errors import UserError
from app.services import audit, setup, times
from app.services.people import Role
from app.web.parameters import OptionalId
from app.web.visit import SignedIn, Visit

router = APIRouter()


async def _page(visit: Visit, error: UserError | None = None) -> Response:
    visit.caller.require(Role.INSTRUCTOR)
    return visit.page(
        "staff/settings.html",
        422 if error else 200,
        error=error,
        zones=setup.time_zones(),
        join_code=await setup.join_code(visit.caller),
    )


@router.get("/staff/settings")
async def show(visit: SignedIn) -> Response:
    return await _page(visit)


@router.post("/staff/settings")
async def save(visit: SignedIn) -> Response:
    try:
        exam = visit.wall_time("exam_date", "the exam's date")
        opens = {
            unit.id: times.from_wall(wall, visit.caller.info.zone)
            for unit in visit.caller.course.units.values()
            if (wall := visit.wall_time(f"opens-{unit.id}", f"when {unit.title} opens"))
        }
        title, zone = visit.text("title"), visit.text("time_zone")
        await setup.update_course(visit.caller, title, zone, exam.date() if exam else None, opens)
    except UserError as error:
        return await _page(visit, error)
    return visit.redirect("/staff/settings", "Saved.")


@router.post("/staff/settings/joining")
async def set_joining(visit: SignedIn) -> Response:
    is_open = visit.text("joining") == "renew"
    await setup.set_joining(visit.caller, is_open=is_open)
    note = "Here is a new link. No earlier one works." if is_open else "The join link is closed."
    return visit.redirect("/staff/settings", note)


@router.get("/staff/audit")
async def audit_log(visit: SignedIn, before: OptionalId = None) -> Response:
    entries = await audit.entries(visit.caller, before)
    older = entries[-1].id if len(entries) == audit.PAGE else None
    return visit.page("staff/audit.html", entries=entries, older=older)
