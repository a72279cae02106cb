"""For the programs that watch a server."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from app.services.people import VISITOR
from app.services.tokens import same
from app.services.tutor import Tutor
from app.services.use_case import caller_for
from app.web.monitoring import Metrics

router = APIRouter()


@router.get("/healthz")
async def health(request: Request) -> Response:
    await caller_for(request.app.state.tutor, VISITOR)
    return PlainTextResponse("ok")


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    tutor: Tutor = request.app.state.tutor
    if not tutor.settings.metrics_token:
        raise HTTPException(404)
    if not same(request.headers.get("authorization", ""), f"Bearer {tutor.settings.metrics_token}"):
        return PlainTextResponse("Send the metrics token.", 401, {"www-authenticate": "Bearer"})
    return Response(tutor.part(Metrics).as_text(), media_type="text/plain; version=0.0.4")
