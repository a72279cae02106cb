"""A student's own mastery, mistakes and data."""

from fastapi import APIRouter, Response

from app.figures import bars
from app.services.study import mistakes, own_data, standing
from app.web.visit import SignedIn

router = APIRouter()


@router.get("/progress")
async def own_progress(visit: SignedIn) -> Response:
    found = await standing.own_standing(visit.caller)
    activity = bars(
        [str(ago or "Now") for ago in reversed(range(len(found.activity)))],
        list(found.activity.values()),
        title="Answers each week",
        x_label="Weeks ago",
    )
    return visit.page("study/progress.html", standing=found, activity=activity)


@router.get("/progress/download")
async def download(visit: SignedIn) -> Response:
    name = f"qtutor-{visit.caller.user.username}.json"
    return visit.download(await own_data.own_data(visit.caller), name, "application/json")


@router.get("/mistakes")
async def own_mistakes(visit: SignedIn, first: str = "") -> Response:
    found = await mistakes.own_mistakes(visit.caller, first)
    return visit.page("study/mistakes.html", mistakes=found)
