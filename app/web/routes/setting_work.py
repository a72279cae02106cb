"""Staff's list of assignments, and the form that sets one."""

from datetime import datetime

from fastapi import APIRouter, Response

from app.errors import UserError
from app.grading.credit import SetItem
from app.services import setting_work, times
from app.services.coursework import Assignment, Shown
from app.services.people import Role
from app.web.parameters import Id
from app.web.visit import SignedIn, Visit

router = APIRouter()

_TIMES = {"opens_at": "the opening time", "due_at": "the due time", "closes_at": "the closing time"}


@router.get("/staff/assignments")
async def listing(visit: SignedIn) -> Response:
    return visit.page("staff/assignments/list.html", uptake=await setting_work.uptake(visit.caller))


def _form(visit: Visit, assignment: Assignment | None, error: UserError | None = None) -> Response:
    visit.caller.require(Role.INSTRUCTOR)
    status = 422 if error else 200
    return visit.page("staff/assignments/form.html", status, assignment=assignment, error=error)


@router.get("/staff/assignments/new")
async def new_form(visit: SignedIn) -> Response:
    return _form(visit, None)


@router.get("/staff/assignments/{assignment_id}/edit")
async def edit_form(visit: SignedIn, assignment_id: Id) -> Response:
    return _form(visit, await setting_work.load(visit.caller, assignment_id))


@router.post("/staff/assignments/new")
async def create(visit: SignedIn) -> Response:
    return await _save(visit, None)


@router.post("/staff/assignments/{assignment_id}/edit")
async def edit(visit: SignedIn, assignment_id: Id) -> Response:
    return await _save(visit, await setting_work.load(visit.caller, assignment_id))


async def _save(visit: Visit, old: Assignment | None) -> Response:
    zone = visit.caller.info.zone
    try:
        walls = {
            name: wall for name, what in _TIMES.items() if (wall := visit.wall_time(name, what))
        }
        moments = {name: times.from_wall(wall, zone) for name, wall in walls.items()}
        assignment_id = await setting_work.save(visit.caller, _draft(visit, old, moments))
    except UserError as error:
        return _form(visit, old, error)
    notes = filter(None, (times.clock_change_note(wall, zone) for wall in set(walls.values())))
    return visit.redirect(f"/staff/assignments/{assignment_id}", " ".join(["Saved.", *notes]))


def _draft(visit: Visit, old: Assignment | None, moments: dict[str, datetime]) -> Assignment:
    if "due_at" not in moments:
        raise UserError("Give the due time.")
    # An item that has left the course stays in an assignment that already has it.
    titles = {item.id: item.title for item in old.items} if old else {}
    titles |= {item.id: item.title for item in visit.caller.course.items.values()}
    items = []
    for item_id in dict.fromkeys(visit.texts("items")):
        if item_id not in titles:
            raise UserError(f"There is no exercise “{item_id}” in this course.")
        points = visit.number(f"points-{item_id}", f"the points for “{titles[item_id]}”")
        items.append(SetItem(item_id, titles[item_id], 1 if points is None else points))
    if not {visit.text("hints"), visit.text("solutions")} <= set(Shown):
        raise UserError("Choose when hints and solutions show.")
    return Assignment(
        id=old.id if old else 0,
        title=visit.text("title"),
        opens_at=moments.get("opens_at") or visit.caller.tutor.clock(),
        due_at=moments["due_at"],
        closes_at=moments.get("closes_at") or moments["due_at"],
        late_credit=(visit.number("late_credit", "the late credit") or 0) / 100,
        attempts=visit.whole("attempts", "the attempts"),
        minutes=visit.whole("minutes", "the time limit"),
        hints=Shown(visit.text("hints")),
        solutions=Shown(visit.text("solutions")),
        items=tuple(items),
    )


@router.post("/staff/assignments/{assignment_id}/void")
async def set_void(visit: SignedIn, assignment_id: Id) -> Response:
    void = visit.text("void") == "yes"
    await setting_work.set_void(visit.caller, assignment_id, visit.text("item"), void=void)
    note = "Voided: it now counts for nobody." if void else "It counts again."
    return visit.redirect(f"/staff/assignments/{assignment_id}", note)


@router.post("/staff/assignments/{assignment_id}/delete")
async def delete(visit: SignedIn, assignment_id: Id) -> Response:
    await setting_work.delete(visit.caller, assignment_id)
    return visit.redirect("/staff/assignments", "Deleted.")
