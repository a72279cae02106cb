"""Past attempts, as they were asked."""

from fastapi import APIRouter, Response

from app.services import attempts, record
from app.web.parameters import Id, OptionalId
from app.web.visit import SignedIn

router = APIRouter()


@router.get("/attempts")
async def own(visit: SignedIn, exercise: str | None = None, before: OptionalId = None) -> Response:
    found = await record.own_attempts(visit.caller, exercise, before)
    return visit.page("attempts/list.html", attempts=found, exercise=exercise)


@router.get("/attempts/{variant_id}")
async def one(visit: SignedIn, variant_id: Id) -> Response:
    return visit.page("attempts/one.html", past=await attempts.attempt(visit.caller, variant_id))
