"""The list of people, and one person's account."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response

from app.errors import ForbiddenError, UserError
from app.services import accounts
from app.services.people import Role
from app.services.roster import directory, editing, links, mailing, merging
from app.services.roster.directory import Group, Search
from app.services.roster.links import Link
from app.services.use_case import reads
from app.web.visit import SignedIn, Visit

router = APIRouter()


async def _search(
    q: Annotated[str, Query(max_length=200)] = "",
    section: str = "",
    page: Annotated[int, Query(ge=1)] = 1,
) -> Search:
    return Search(q, section, page)


Searched = Annotated[Search, Depends(_search)]


def _address(username: str) -> str:
    return f"/staff/people/{quote(username)}"


def _details(visit: Visit) -> editing.Details:
    names = ("username", "name", "email", "student_id", "section", "role")
    typed = {name: visit.text(name) for name in names}
    return editing.Details(
        **typed, assists=visit.texts("assists"), on_roster="on_roster" in visit.form
    )


@router.get("/staff/students")
async def people(visit: SignedIn, search: Searched, group: Group = Group.ENROLLED) -> Response:
    found, sizes = await directory.listing(visit.caller, search, group)
    return visit.page(
        "staff/people/list.html",
        found=found,
        sizes=sizes,
        search=search,
        group=group,
        awaited=await links.awaited(visit.caller),
    )


async def _new(visit: Visit, role: str, error: UserError | None = None) -> Response:
    sections = await reads(Role.INSTRUCTOR)(accounts.sections)(visit.caller)
    status = 422 if error else 200
    return visit.page("staff/people/new.html", status, role=role, sections=sections, error=error)


@router.get("/staff/people")
async def new_form(visit: SignedIn, role: Role = Role.STUDENT) -> Response:
    return await _new(visit, role)


@router.post("/staff/people")
async def add(visit: SignedIn) -> Response:
    try:
        username = await editing.add(visit.caller, _details(visit))
    except UserError as error:
        return await _new(visit, visit.text("role"), error)
    return visit.redirect(_address(username), "Added. They need an invitation link to get in.")


async def _person(
    visit: Visit, username: str, error: UserError | None = None, link: Link | None = None
) -> Response:
    if isinstance(error, ForbiddenError):
        raise error
    return visit.page(
        "staff/people/one.html",
        422 if error else 200,
        profile=await directory.profile(visit.caller, username),
        sends_mail=await mailing.is_set_up(visit.caller),
        link=link,
        error=error,
    )


@router.get("/staff/people/{username}")
async def person(visit: SignedIn, username: str) -> Response:
    return await _person(visit, username)


@router.post("/staff/people/{username}")
async def change(visit: SignedIn, username: str) -> Response:
    details = _details(visit)
    try:
        now_called = await editing.change(visit.caller, username, details)
    except UserError as error:
        return await _person(visit, username, error)
    stepped_down = username.lower() == visit.caller.user.username and details.role == Role.STUDENT
    return visit.redirect("/" if stepped_down else _address(now_called), "Saved.")


@router.post("/staff/people/{username}/drop")
async def drop(visit: SignedIn, username: str) -> Response:
    try:
        await editing.drop(visit.caller, username)
    except UserError as error:
        return await _person(visit, username, error)
    is_own = username.lower() == visit.caller.user.username
    return visit.redirect("/" if is_own else _address(username), "Dropped. All work is kept.")


@router.post("/staff/people/{username}/restore")
async def restore(visit: SignedIn, username: str) -> Response:
    await editing.restore(visit.caller, username)
    return visit.redirect(_address(username), "Restored, with all their work.")


@router.post("/staff/people/{username}/link")
async def make_link(visit: SignedIn, username: str) -> Response:
    return await _person(visit, username, link=await links.make(visit.caller, username))


@router.post("/staff/people/{username}/mail")
async def send_link(visit: SignedIn, username: str) -> Response:
    try:
        address = await mailing.send_link(visit.caller, username, visit.absolute(""))
    except UserError as error:
        return await _person(visit, username, error)
    return visit.redirect(_address(username), f"A link was sent to {address}.")


@router.get("/staff/people/{username}/merge")
async def merge_preview(visit: SignedIn, username: str, other: str) -> Response:
    try:
        kept, removed = await merging.preview(visit.caller, username, other)
    except UserError as error:
        return await _person(visit, username, error)
    return visit.page("staff/people/merge.html", kept=kept, removed=removed)


@router.post("/staff/people/{username}/merge")
async def merge(visit: SignedIn, username: str) -> Response:
    try:
        await merging.merge(visit.caller, username, visit.text("other"))
    except UserError as error:
        return await _person(visit, username, error)
    return visit.redirect(_address(username), "Merged. Tell the student which username to use.")


@router.post("/staff/people/{username}/erase")
async def erase(visit: SignedIn, username: str) -> Response:
    try:
        await editing.erase(visit.caller, username, visit.text("confirm"))
    except UserError as error:
        return await _person(visit, username, error)
    return visit.redirect("/staff/students", "The student and all their work are erased.")
