"""Which columns of the platform's gradebooks take which assignment's scores."""

from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, select

from app.db.sql import AnyRow
from app.db.tables.assessment import assignments
from app.db.tables.integrations import lti_columns, lti_courses
from app.errors import NotFoundError, UserError
from app.integrations.lti.messages import Link
from app.integrations.lti.services import Connection
from app.services import audit, coursework
from app.services.coursework import Assignment
from app.services.lti import platforms
from app.services.people import Role
from app.services.use_case import Caller, Tx, reads, writes

# A column's resource ID is its assignment's page behind this.
_OURS = "qtutor:"

_ASSIGNMENTS = select(assignments.c.id)
_BY_URL = select(lti_columns).where(lti_columns.c.url == bindparam("url"))


def _page_of(assignment_id: int) -> str:
    return f"/assignments/{assignment_id}"


def link_to(assignment: Assignment) -> Link:
    page = _page_of(assignment.id)
    return Link(page, assignment.title, assignment.possible, _OURS + page)


def adopt(tx: Tx, course_id: int, pages: Mapping[str, str], *, only_new: bool = False) -> None:
    """`pages` maps a column's address to the page that its link leads to."""
    by_page = {_page_of(key): key for (key,) in tx.sql.all(_ASSIGNMENTS)}
    for url, page in pages.items():
        wanted = by_page.get(page)
        if held := tx.sql.first(_BY_URL, url=url):
            if only_new or (held.course_id, held.assignment_id) == (course_id, wanted):
                continue
            tx.sql.run(lti_columns.delete().filter_by(id=held.id))
        if wanted:
            tx.sql.insert(lti_columns, course_id=course_id, assignment_id=wanted, url=url)


@writes(Role.INSTRUCTOR)
def _adopt_listed(tx: Tx, course_id: int, pages: Mapping[str, str]) -> None:
    """What a launch said stands, since a link can be pointed elsewhere and keep its column."""
    if any(course.id == course_id for course in platforms.linked_courses(tx)):
        adopt(tx, course_id, pages, only_new=True)


@reads(Role.INSTRUCTOR)
def courses_lacking(tx: Tx) -> Sequence[AnyRow]:
    """The linked courses that list their columns, and have none known for some assignment."""
    known = select(lti_columns.c.assignment_id).where(lti_columns.c.course_id == lti_courses.c.id)
    lacking = _ASSIGNMENTS.where(assignments.c.id.not_in(known.correlate(lti_courses)))
    listing = lti_courses.c.linked & lti_courses.c.columns_url.is_not(None)
    return tx.sql.all(select(lti_courses).where(listing, lacking.exists()))


async def discover(caller: Caller, connection: Connection, course: AnyRow) -> set[str]:
    """Find columns made for links that nobody has followed yet, and return their pages."""
    pages = {
        column.url: column.resource_id.removeprefix(_OURS)
        for column in await connection.columns(course.columns_url)
        if column.resource_id and column.resource_id.startswith(_OURS)
    }
    await _adopt_listed(caller, course.id, pages)
    return set(pages.values())


@reads(Role.INSTRUCTOR)
def _wanted(tx: Tx, course_id: int, assignment_id: int) -> tuple[AnyRow, Link]:
    course = next((each for each in platforms.linked_courses(tx) if each.id == course_id), None)
    if not course or not course.columns_url:
        raise UserError("That course does not let this site add columns. Add a link there instead.")
    link = link_to(coursework.load(tx, assignment_id))
    if not link.points:
        raise UserError(f"“{link.title}” is worth no points, so it needs no column.")
    return course, link


async def add(caller: Caller, course_id: int, assignment_id: int) -> None:
    course, link = await _wanted(caller, course_id, assignment_id)
    async with platforms.connect(caller) as connection:
        if link.page not in await discover(caller, connection, course):
            column = await connection.add_column(course.columns_url, link)
            await _adopt_listed(caller, course.id, {column.url: link.page})


@writes(Role.INSTRUCTOR)
def forget(tx: Tx, column_id: int) -> None:
    """For a column deleted on the platform. One that still exists is found again."""
    title = tx.sql.scalar(
        select(assignments.c.title).join(lti_columns).where(lti_columns.c.id == column_id)
    )
    if title is None:
        raise NotFoundError("That column has been forgotten already.")
    tx.sql.run(lti_columns.delete().filter_by(id=column_id))
    audit.record(tx, f"Forgot the platform's column for “{title}”.")
