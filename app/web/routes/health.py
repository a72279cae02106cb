from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from app.services.people import VISITOR
from app.services.use_case import caller_for

router = APIRouter()


@router.get("/healthz")
async def health(request: Request) -> Response:
    await caller_for(request.app.state.tutor, VISITOR)
    return PlainTextResponse("ok")
