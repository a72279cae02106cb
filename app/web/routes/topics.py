"""Lessons, units, and the ways of getting round them."""

from fastapi import APIRouter, Response

from app.services import catalogue, record
from app.services.reference import glossary, prerequisites, search, units
from app.services.written import answers, rubrics
from app.web.visit import SignedIn

router = APIRouter()


@router.get("/topics/{topic_id}")
async def lesson(visit: SignedIn, topic_id: str) -> Response:
    topic = catalogue.topic(visit.caller, topic_id)
    topics = tuple(catalogue.open_topics(visit.caller))
    place = topics.index(topic)
    return visit.page(
        "course/topic.html",
        topic=topic,
        lesson=glossary.lesson(topic, topics),
        builds_on=[each for each in topics if each.id in topic.builds_on],
        before=topics[:place][-1:],
        after=topics[place + 1 :][:1],
        scores=await record.own_scores(visit.caller),
    )


@router.get("/units/{unit_id}")
async def unit(visit: SignedIn, unit_id: str) -> Response:
    found = units.find(visit.caller, unit_id)
    return visit.page(
        "reference/unit.html",
        unit=found,
        progress=await units.own_progress(visit.caller, found),
        covered_at=units.COVERED_AT,
        written=await answers.own_latest(visit.caller),
        out_of=rubrics.out_of,
    )


@router.get("/units/{unit_id}/revision")
async def revision_sheet(visit: SignedIn, unit_id: str) -> Response:
    found = units.find(visit.caller, unit_id)
    return visit.page("reference/revision.html", unit=found, units=units.opened(visit.caller))


@router.get("/revision")
async def first_revision_sheet(visit: SignedIn) -> Response:
    for unit in units.opened(visit.caller):
        return visit.redirect(f"/units/{unit.id}/revision")
    return visit.redirect("/review", "Revision sheets appear as the course’s units open.")


@router.get("/glossary")
async def all_terms(visit: SignedIn) -> Response:
    entries = glossary.entries(catalogue.open_topics(visit.caller))
    return visit.page("reference/glossary.html", entries=entries)


@router.get("/search")
async def find(visit: SignedIn, q: str = "") -> Response:
    hits = await search.search(visit.caller, q)
    return visit.page(
        "reference/search.html", query=q, hits=hits, most=search.SHOWN, longest=search.LONGEST_QUERY
    )


@router.get("/map")
async def what_builds_on_what(visit: SignedIn) -> Response:
    topics = catalogue.open_topics(visit.caller)
    return visit.page(
        "reference/map.html",
        topics=topics,
        picture=prerequisites.picture(topics),
        box_width=prerequisites.BOX_WIDTH,
        box_height=prerequisites.BOX_HEIGHT,
    )
