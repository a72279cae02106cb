"""The course map, and what to do next."""

from fastapi import APIRouter, Response

from app.services import record
from app.web.visit import SignedIn

router = APIRouter()


@router.get("/")
async def course_map(visit: SignedIn) -> Response:
    return visit.page(
        "course/map.html",
        scores=await record.own_scores(visit.caller),
    )
