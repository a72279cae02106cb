"""One assignment as staff see it: extensions, and each student's points."""

from fastapi import APIRouter, Response

from app.errors import UserError
from app.services import allowances, setting_work, times
from app.web.parameters import Id
from app.web.visit import SignedIn, Visit

router = APIRouter()


async def _assignment(visit: Visit, assignment_id: int, error: UserError | None = None) -> Response:
    assignment = await setting_work.load(visit.caller, assignment_id)
    extensions, sections = await allowances.granted(visit.caller, assignment_id)
    return visit.page(
        "staff/assignments/one.html",
        422 if error else 200,
        assignment=assignment,
        uptake=await setting_work.item_uptake(visit.caller, assignment),
        extensions=extensions,
        sections=sections,
        error=error,
    )


# The converter keeps /staff/assignments/new from matching.
@router.get("/staff/assignments/{assignment_id:int}")
async def one(visit: SignedIn, assignment_id: Id) -> Response:
    return await _assignment(visit, assignment_id)


@router.post("/staff/assignments/{assignment_id}/extensions")
async def extend(visit: SignedIn, assignment_id: Id) -> Response:
    zone = visit.caller.info.zone
    try:
        wall = visit.wall_time("due_at", "the new due time")
        grant = allowances.Grant(
            visit.text("username"),
            visit.text("section"),
            times.from_wall(wall, zone) if wall else None,
            visit.whole("days", "the days"),
            visit.whole("extra_minutes", "the extra minutes") or 0,
        )
        whom = await allowances.extend(visit.caller, assignment_id, grant)
    except UserError as error:
        return await _assignment(visit, assignment_id, error)
    note = (times.clock_change_note(wall, zone) if wall else None) or ""
    return visit.redirect(
        f"/staff/assignments/{assignment_id}",
        f"Extended for {whom}. It also applies to work already handed in. {note}",
    )


@router.post("/staff/assignments/{assignment_id}/extensions/{extension_id}/withdraw")
async def withdraw(visit: SignedIn, assignment_id: Id, extension_id: Id) -> Response:
    await allowances.withdraw(visit.caller, assignment_id, extension_id)
    return visit.redirect(f"/staff/assignments/{assignment_id}", "The extension is withdrawn.")


async def _student(
    visit: Visit, assignment_id: int, username: str, error: UserError | None = None
) -> Response:
    student, report, variants = await allowances.student_report(
        visit.caller, assignment_id, username
    )
    return visit.page(
        "staff/assignments/student.html",
        422 if error else 200,
        student=student,
        report=report,
        variants=variants,
        error=error,
    )


@router.get("/staff/assignments/{assignment_id}/students/{username}")
async def student(visit: SignedIn, assignment_id: Id, username: str) -> Response:
    return await _student(visit, assignment_id, username)


@router.post("/staff/assignments/{assignment_id}/students/{username}")
async def override(visit: SignedIn, assignment_id: Id, username: str) -> Response:
    try:
        points, reason = visit.number("points", "the points"), visit.text("reason")
        item_id = visit.text("item")
        await allowances.override(visit.caller, assignment_id, username, item_id, points, reason)
    except UserError as error:
        return await _student(visit, assignment_id, username, error)
    return visit.redirect(visit.path, "The mark is changed.")
