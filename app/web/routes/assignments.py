"""A student's assignments, timed quizzes and calendar."""

from fastapi import APIRouter, Response

from app.services import assignments
from app.web.parameters import Id
from app.web.visit import Anyone, SignedIn

router = APIRouter()


@router.get("/assignments")
async def listing(visit: SignedIn) -> Response:
    return visit.page(
        "assignments/list.html",
        summaries=await assignments.own_summaries(visit.caller),
        awaited=await assignments.own_unsettled(visit.caller),
        feed=await assignments.feed_token(visit.caller),
    )


@router.post("/assignments/calendar")
async def renew_calendar(visit: SignedIn) -> Response:
    await assignments.renew_feed(visit.caller)
    return visit.redirect("/assignments#calendar")


@router.get("/calendar/{token}.ics")
async def calendar(visit: Anyone, token: str) -> Response:
    feed = await assignments.feed(visit.caller, token, visit.absolute(""))
    return Response(feed, media_type="text/calendar")


@router.get("/assignments/{assignment_id}")
async def one(visit: SignedIn, assignment_id: Id) -> Response:
    report = await assignments.own_report(visit.caller, assignment_id)
    return visit.page("assignments/one.html", report=report)


@router.post("/assignments/{assignment_id}/start")
async def start(visit: SignedIn, assignment_id: Id) -> Response:
    await assignments.start_quiz(visit.caller, assignment_id)
    return visit.redirect(f"/assignments/{assignment_id}")


@router.post("/assignments/{assignment_id}/hand-in")
async def hand_in(visit: SignedIn, assignment_id: Id) -> Response:
    await assignments.hand_in_quiz(visit.caller, assignment_id)
    return visit.redirect(f"/assignments/{assignment_id}", "Handed in.")
