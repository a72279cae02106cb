"""The course map, and what to do next."""

from fastapi import APIRouter, Response

from app.services import record
from app.services.study import planning
from app.web.visit import SignedIn

router = APIRouter()


@router.get("/")
async def course_map(visit: SignedIn) -> Response:
    return visit.page(
        "course/map.html",
        plan=await planning.plan(visit.caller),
        scores=await record.own_scores(visit.caller),
    )


@router.get("/next")
async def what_next(visit: SignedIn) -> Response:
    return visit.page("study/next.html", plan=await planning.plan(visit.caller))


@router.post("/next")
async def take_up(visit: SignedIn) -> Response:
    item_id = visit.text("exercise")
    if visit.text("example"):
        await planning.open_example(visit.caller, item_id)
    else:
        await planning.take_up(visit.caller, item_id, visit.text("mistake") or None)
    return visit.redirect(f"/exercises/{item_id}")
