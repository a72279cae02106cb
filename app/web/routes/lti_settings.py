"""The instructor's pages for LTI: the platform, its courses, the class list and the grades."""

from fastapi import APIRouter, Response

from app.errors import ForbiddenError, UserError
from app.integrations.lti.platform import Platform
from app.services.lti import columns, grades, members, platforms
from app.web.outside import tool_of
from app.web.parameters import Id
from app.web.visit import SignedIn, Visit

SETTINGS = "/staff/settings/lti"
GRADES = f"{SETTINGS}/grades"

router = APIRouter(prefix=SETTINGS)


async def _page(visit: Visit, error: UserError | None = None) -> Response:
    return visit.page(
        "staff/integrations/lti.html",
        422 if error else 200,
        setup=await platforms.setup(visit.caller),
        public_key=(await platforms.signer(visit.caller)).public_pem,
        tool=tool_of(visit),
        error=error,
    )


@router.get("")
async def show(visit: SignedIn) -> Response:
    return await _page(visit)


@router.post("")
async def save(visit: SignedIn) -> Response:
    names = ("issuer", "client_id", "login_url", "token_url", "keys_url", "token_audience")
    typed = Platform(
        **{name: visit.text(name).strip() for name in names},
        deployments=visit.text("deployments").replace(",", " ").split(),
        trusts_details=bool(visit.text("trusts_details")),
    )
    try:
        await platforms.save(visit.caller, typed)
    except UserError as error:
        return await _page(visit, error)
    return visit.redirect(SETTINGS, "Saved.")


@router.post("/registration")
async def open_registration(visit: SignedIn) -> Response:
    await platforms.open_registration(visit.caller)
    return visit.redirect(SETTINGS, "Here is a new link. No earlier one works.")


@router.post("/off")
async def turn_off(visit: SignedIn) -> Response:
    await platforms.disconnect(visit.caller)
    return visit.redirect(SETTINGS, "LTI is off. Every account and score here is kept.")


@router.post("/courses/{course_id}/link")
async def link(visit: SignedIn, course_id: Id) -> Response:
    await platforms.link(visit.caller, course_id)
    return visit.redirect(SETTINGS, "Linked. Go back to the platform and try the link again.")


@router.post("/courses/{course_id}/unlink")
async def unlink(visit: SignedIn, course_id: Id) -> Response:
    await platforms.unlink(visit.caller, course_id)
    return visit.redirect(SETTINGS, "Launches from that course are refused.")


@router.get("/members")
async def preview_members(visit: SignedIn) -> Response:
    template = "staff/integrations/members.html"
    try:
        return visit.page(template, plan=await members.preview(visit.caller))
    except ForbiddenError:
        raise
    except UserError as error:
        return visit.page(template, 422, plan=None, error=error)


@router.post("/members")
async def sync_members(visit: SignedIn) -> Response:
    confirmed, drop = (
        None if visit.text(f"{name}_all") else set(visit.texts(name))
        for name in ("confirm", "drop")
    )
    summary = await members.sync(visit.caller, confirmed, drop)
    return visit.redirect(SETTINGS, f"Synced the class list: {summary}.")


@router.get("/grades")
async def show_grades(visit: SignedIn) -> Response:
    return visit.page("staff/integrations/grades.html", report=await grades.report(visit.caller))


@router.post("/grades")
async def send_now(visit: SignedIn) -> Response:
    await grades.send_now(visit.caller, everything=bool(visit.text("everything")))
    return visit.redirect(GRADES, "Sending has begun. Reload this page to see how far it is.")


@router.post("/courses/{course_id}/columns/{assignment_id}")
async def add_column(visit: SignedIn, course_id: Id, assignment_id: Id) -> Response:
    await columns.add(visit.caller, course_id, assignment_id)
    return visit.redirect(GRADES, "The assignment has a column. Its scores go out shortly.")


@router.post("/columns/{column_id}/forget")
async def forget_column(visit: SignedIn, column_id: Id) -> Response:
    await columns.forget(visit.caller, column_id)
    return visit.redirect(GRADES, "Forgotten. If the column still exists, it will be found again.")
