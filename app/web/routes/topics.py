"""Lessons."""

from fastapi import APIRouter, Response

from app.services import catalogue, record
from app.web.visit import SignedIn

router = APIRouter()


@router.get("/topics/{topic_id}")
async def lesson(visit: SignedIn, topic_id: str) -> Response:
    topic = catalogue.topic(visit.caller, topic_id)
    return visit.page(
        "course/topic.html", topic=topic, scores=await record.own_scores(visit.caller)
    )
