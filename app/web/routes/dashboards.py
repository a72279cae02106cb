"""Staff's dashboards."""

from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.errors import NotFoundError, UserError
from app.figures import Figure, bars
from app.services import setup
from app.services.dashboards import (
    behind,
    difficulty,
    evidence,
    live,
    mastery,
    misconceptions,
    overview,
)
from app.services.dashboards import scope as scopes
from app.services.dashboards.scope import Scope
from app.services.lti.grades import unsent_count
from app.services.written import marking
from app.web.parameters import OptionalId
from app.web.visit import SignedIn, Visit, with_query

router = APIRouter()

WEEK, MONTH = 7, 28
LONGEST_CHART_DAYS = 200


async def _scope(visit: Visit, days: int) -> Scope:
    query = visit.request.query_params
    try:
        since, until = (
            date.fromisoformat(query[name]) if query.get(name) else None
            for name in ("since", "until")
        )
    except ValueError:
        raise UserError("Give dates as year, month and day, such as 2027-02-22.") from None
    return await scopes.choose(visit.caller, query.get("section", ""), since, until, days)


@router.get("/staff")
async def class_overview(
    visit: SignedIn, topic: str = "", page: Annotated[int, Query(ge=1, le=10_000)] = 1
) -> Response:
    caller, scope = visit.caller, await _scope(visit, WEEK)
    if steps := await overview.first_steps(caller):
        join_code = await setup.join_code(caller)
        return visit.page("staff/dashboards/first-steps.html", steps=steps, join_code=join_code)
    activity = await overview.activity(caller, scope)
    hardest = await difficulty.hardest_first(caller, scope)
    items, topics = caller.course.exercises, caller.course.topics
    if not topic:
        worked_on = [each for each in hardest if each.item_id in items]
        busiest = max(worked_on, key=lambda each: each.begun, default=None)
        topic = items[busiest.item_id].topic if busiest else next(iter(topics), "")
    if topic not in topics:
        raise NotFoundError(f"There is no topic “{topic}” in this course.")
    return visit.page(
        "staff/dashboards/overview.html",
        scope=scope,
        activity=activity,
        activity_chart=_activity_chart(scope, activity.answers_by_day),
        reteach=await misconceptions.commonest(caller, scope, 3, examples=False),
        concerns=await behind.concerns(caller, scope),
        hardest=hardest[:5],
        topic=topics[topic],
        scores=await overview.best_scores(caller, scope, topics[topic].exercises, page),
        page=page,
        pages=-(-activity.enrolled // overview.STUDENTS_A_PAGE),
        unsent=await unsent_count(caller),
        backlog=await marking.backlog(caller),
    )


def _activity_chart(scope: Scope, answers: dict[date, int]) -> Figure:
    count = min((scope.until - scope.since).days + 1, LONGEST_CHART_DAYS)
    days = [scope.until - timedelta(days=back) for back in reversed(range(count))]
    return bars(
        [f"{day.day} {day:%b}" for day in days],
        [answers.get(day, 0) for day in days],
        title="Answers by day",
        links=[
            with_query("/staff/attempts", section=scope.section, since=day, until=day)
            for day in days
        ],
    )


@router.get("/staff/mistakes")
async def mistakes(visit: SignedIn) -> Response:
    scope = await _scope(visit, MONTH)
    return visit.page(
        "staff/dashboards/mistakes.html",
        scope=scope,
        ranked=await misconceptions.commonest(visit.caller, scope, 15, examples=True),
        unexplained=await misconceptions.commonest_unexplained(visit.caller, scope, 15),
    )


@router.get("/staff/mistakes/{name}")
async def project_mistake(visit: SignedIn, name: str) -> Response:
    scope = await _scope(visit, MONTH)
    found = await misconceptions.one(visit.caller, scope, name)
    return visit.page("staff/dashboards/mistake.html", scope=scope, found=found)


@router.get("/staff/exercises")
async def exercises(visit: SignedIn) -> Response:
    scope = await _scope(visit, MONTH)
    return visit.page(
        "staff/dashboards/exercises.html",
        scope=scope,
        hardest=await difficulty.hardest_first(visit.caller, scope),
        discrimination=await difficulty.discrimination(visit.caller, scope),
    )


@router.get("/staff/behind")
async def falling_behind(visit: SignedIn) -> Response:
    scope = await _scope(visit, WEEK)
    concerns = await behind.concerns(visit.caller, scope)
    return visit.page("staff/dashboards/behind.html", scope=scope, concerns=concerns)


@router.get("/staff/mastery")
async def class_mastery(visit: SignedIn, section: str = "", everyone: bool = False) -> Response:
    found = await mastery.class_standing(visit.caller, section or None)
    spread = bars(
        [f"{tenth * 10}%" for tenth in range(10)],
        found.bands,
        title="Students by readiness",
        x_label="Readiness, from",
        y_label="Students",
    )
    return visit.page(
        "staff/dashboards/mastery.html",
        found=found,
        spread=spread,
        section=section,
        everyone=everyone,
    )


@router.get("/staff/live")
async def room(visit: SignedIn, minutes: Annotated[int, Query(ge=1, le=180)] = 15) -> Response:
    scope = await _scope(visit, 1)
    pulses = await live.pulses(visit.caller, scope, minutes)
    return visit.page("staff/dashboards/live.html", scope=scope, minutes=minutes, pulses=pulses)


@router.get("/staff/attempts")
async def attempts(
    visit: SignedIn, exercise: str = "", slip: str = "", before: OptionalId = None
) -> Response:
    scope = await _scope(visit, WEEK)
    found, students = await evidence.attempts(visit.caller, scope, exercise, slip, before)
    return visit.page(
        "staff/dashboards/attempts.html",
        scope=scope,
        attempts=found,
        students=students,
        exercise=exercise,
        slip=slip,
    )


@router.get("/staff/students/{username}")
async def student(
    visit: SignedIn, username: str, exercise: str = "", before: OptionalId = None
) -> Response:
    dossier = await evidence.student(visit.caller, username, exercise, before)
    return visit.page("staff/dashboards/student.html", dossier=dossier, exercise=exercise)
