"""A launch, from the platform's first request to a ticket for the browser."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import bindparam, select

from app.db.sql import AnyRow
from app.db.tables.integrations import lti_courses
from app.errors import ForbiddenError, UserError
from app.integrations import openid
from app.integrations.lti import messages
from app.integrations.lti.messages import Launch
from app.integrations.lti.platform import Platform, Tool
from app.integrations.signing import Expected
from app.services.admission import handshakes
from app.services.admission.arrivals import Arrival
from app.services.admission.handshakes import Begun
from app.services.lti import columns, links, platforms
from app.services.people import Role
from app.services.use_case import Caller, Tx, writes

MOST_WAITING_COURSES = 20

_COURSE = select(lti_courses).where(
    lti_courses.c.deployment == bindparam("deployment"),
    lti_courses.c.context == bindparam("context"),
)


@dataclass(frozen=True)
class Accepted:
    ticket: str
    is_for_choosing: bool


@dataclass(frozen=True)
class Unlinked:
    title: str
    context: str
    by_staff: bool


async def check(caller: Caller, initiation: Mapping[str, str]) -> Platform:
    platform = await platforms.current(caller)
    messages.check_initiation(platform, initiation)
    return platform


async def begin(caller: Caller, tool: Tool, initiation: Mapping[str, str]) -> tuple[str, Begun]:
    """Return the platform's address, to which the browser goes."""
    platform = await check(caller, initiation)
    begun = await handshakes.begin(caller, initiation)
    return messages.authentication_url(platform, tool, initiation, begun.state, begun.nonce), begun


async def receive(caller: Caller, tool: Tool, reply: Mapping[str, str]) -> Accepted | Unlinked:
    platform = await platforms.current(caller)
    openid.check_not_refused(reply, by="The platform")
    if not reply["id_token"]:
        raise UserError(
            "This address takes a launch of LTI 1.3, and no “id_token” came. Follow a link in "
            "your course, or check that the tool is not set up as LTI 1.1."
        )
    handshake = await handshakes.unanswered(caller, reply["state"], "login_hint")
    expected = Expected(platform.issuer, platform.client_id, handshake.nonce, platform.keys_url)
    verifier = caller.tutor.part(handshakes.verifier)
    claims = await verifier.claims(reply["id_token"], expected, caller.tutor.clock())
    launch = messages.read_launch(claims, platform)
    if not (role := messages.course_role(launch.roles)):
        raise ForbiddenError(
            "The platform does not list you as a student, assistant or instructor of its course. "
            "Ask to be enrolled there as one of those."
        )
    return await _accept(caller, handshake.state, platform, tool, launch, Role(role))


@writes(Role.VISITOR)
def _accept(
    tx: Tx, state: str, platform: Platform, tool: Tool, launch: Launch, role: Role
) -> Accepted | Unlinked:
    is_staff = role is not Role.STUDENT
    course = tx.sql.first(_COURSE, deployment=launch.deployment, context=launch.context.id)
    if not (course and course.linked):
        handshakes.answer(tx, state, None)
        if is_staff and not course:
            _put_forward(tx, launch)
        return Unlinked(_details(launch)["title"], launch.context.id, is_staff)
    _update(tx, course, launch)
    if launch.choosing:
        if not is_staff:
            raise ForbiddenError("Only the course's staff can add links to it.")
        asked = links.Asked(deployment=launch.deployment, choosing=launch.choosing)
        return Accepted(handshakes.answer(tx, state, asked), is_for_choosing=True)
    page = launch.page(tool)
    if launch.column_url:
        columns.adopt(tx, course.id, {launch.column_url: page})
    person = launch.person(platform)
    arrival = Arrival(person=person, destination=page, role=role, course_id=course.id)
    return Accepted(handshakes.answer(tx, state, arrival), is_for_choosing=False)


def _details(launch: Launch) -> dict[str, str]:
    """Not every launch names every service, so what it leaves out is left as it was."""
    details = {
        "title": launch.context.title or launch.context.label or launch.context.id,
        "members_url": launch.roster.context_memberships_url,
        "columns_url": launch.columns_url,
    }
    return {column: value for column, value in details.items() if value}


def _update(tx: Tx, course: AnyRow, launch: Launch) -> None:
    details = _details(launch)
    if any(getattr(course, column) != value for column, value in details.items()):
        tx.sql.run(lti_courses.update().filter_by(id=course.id).values(details))


def _put_forward(tx: Tx, launch: Launch) -> None:
    """A tool is often open to every course of a platform, so an instructor here must choose."""
    place = {"deployment": launch.deployment, "context": launch.context.id}
    tx.sql.insert(lti_courses, **place, **_details(launch))
    waiting = select(lti_courses.c.id).where(~lti_courses.c.linked)
    oldest = waiting.order_by(lti_courses.c.id.desc()).offset(MOST_WAITING_COURSES)
    tx.sql.run(lti_courses.delete().where(lti_courses.c.id.in_(oldest)))
