"""Staff marking written answers."""

from fastapi import APIRouter, Response

from app.errors import ForbiddenError, NotFoundError, UserError
from app.services.written import marking
from app.web.parameters import Id
from app.web.visit import SignedIn, Visit, with_query

router = APIRouter()


@router.get("/staff/marking")
async def queue(visit: SignedIn, practice: bool = False) -> Response:
    found = await marking.queue(visit.caller, for_credit=not practice)
    return visit.page(
        "staff/marking/queue.html", queue=found, practice=practice, backlog=found.backlog
    )


@router.post("/staff/marking/collect")
async def collect(visit: SignedIn) -> Response:
    collected = await marking.collect_drafts(visit.caller)
    return visit.redirect("/staff/marking", f"Drafts added to the queue: {collected}.")


async def _desk(visit: Visit, variant_id: int, error: str | None = None) -> Response:
    return visit.page(
        "staff/marking/desk.html",
        422 if error else 200,
        desk=await marking.desk(visit.caller, variant_id),
        longest_comment=marking.LONGEST_COMMENT,
        error=error,
    )


@router.get("/staff/marking/{variant_id}")
async def desk(visit: SignedIn, variant_id: Id) -> Response:
    return await _desk(visit, variant_id)


@router.post("/staff/marking/{variant_id}")
async def give(visit: SignedIn, variant_id: Id) -> Response:
    seen, ticked = visit.whole("_grade", "the form's grade"), visit.texts("point")
    try:
        marks = await marking.give(visit.caller, variant_id, seen, ticked, visit.text("comment"))
    except (NotFoundError, ForbiddenError):
        raise
    except UserError as error:
        return await _desk(visit, variant_id, str(error))
    done = await marking.desk(visit.caller, variant_id)
    note = f"{done.answer.student.name} has {marks} of {done.answer.out_of}."
    if done.next_id:
        return visit.redirect(f"/staff/marking/{done.next_id}", f"{note} Here is the next answer.")
    return visit.redirect(with_query("/staff/marking", practice=not done.answer.assignment), note)
