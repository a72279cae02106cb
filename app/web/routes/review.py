"""What is due again: solved exercises and revision cards."""

from fastapi import APIRouter, Response

from app.errors import UserError
from app.figures import bars
from app.services import catalogue
from app.services.study import cards, learners, planning
from app.web.visit import SignedIn, Visit, with_query

router = APIRouter()


async def _overview(visit: Visit, error: str | None = None) -> Response:
    schedule = await planning.schedule(visit.caller)
    forecast = bars(
        [str(day.day) for day in schedule.days],
        schedule.forecast,
        names=["Exercises", "Cards"],
        title="Reviews due each day",
        x_label="Day of the month",
        stacked=True,
        printed=False,
    )
    status = 422 if error else 200
    return visit.page(
        "study/review.html", status, schedule=schedule, forecast=forecast, error=error
    )


@router.get("/review")
async def overview(visit: SignedIn) -> Response:
    return await _overview(visit)


@router.post("/review/exam")
async def set_exam_day(visit: SignedIn) -> Response:
    try:
        await learners.set_exam_day(visit.caller, visit.text("day"))
    except UserError as error:
        return await _overview(visit, str(error))
    return visit.redirect("/review", "Saved. Your reviews are planned around that.")


@router.get("/review/cards")
async def next_card(visit: SignedIn, topic: str = "") -> Response:
    turn = await cards.next_card(visit.caller, topic or None)
    topics = catalogue.open_topics(visit.caller)
    return visit.page("study/cards.html", turn=turn, only=topic, topics=topics)


@router.post("/review/cards")
async def rate(visit: SignedIn) -> Response:
    posted = (visit.text(name) for name in ("topic", "card", "rating", "stamp"))
    await cards.rate(visit.caller, *posted)
    return visit.redirect(with_query("/review/cards", topic=visit.text("only")))
