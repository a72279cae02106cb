"""For the programs that watch a server."""

import hmac

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from app.services.people import VISITOR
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
    sent = request.headers.get("authorization", "").encode()
    if not hmac.compare_digest(sent, f"Bearer {tutor.settings.metrics_token}".encode()):
        return PlainTextResponse("Send the metrics token.", 401, {"www-authenticate": "Bearer"})
    return Response(tutor.part(Metrics).as_text(), media_type="text/plain; version=0.0.4")
