"""Uploading a class list: a preview, then the import."""

import base64
import binascii

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from app.errors import UserError
from app.integrations.spreadsheets import LARGEST_FILE, MEGABYTE, MOST_ROWS
from app.services.people import Role
from app.services.roster import importing
from app.web.visit import SignedIn, Visit

router = APIRouter()

# The preview's form carries the file, so that nothing is stored before it is confirmed.
LARGEST_BODY = 2 * LARGEST_FILE
# A form's field may hold a megabyte at most.
_PIECE = MEGABYTE // 2


def _form(visit: Visit, error: UserError | None = None) -> Response:
    visit.caller.require(Role.INSTRUCTOR)
    limits = {"megabytes": LARGEST_FILE // MEGABYTE, "most_rows": MOST_ROWS}
    return visit.page("staff/people/upload.html", 422 if error else 200, error=error, **limits)


def _carried(visit: Visit) -> bytes:
    try:
        return base64.urlsafe_b64decode("".join(visit.texts("carried")))
    except (binascii.Error, ValueError):
        raise UserError("The class list did not arrive whole. Upload it again.") from None


async def _sent(visit: Visit) -> tuple[bytes, str]:
    """The list, and its encoding where that is known or was chosen."""
    upload, pasted = visit.form.get("file"), visit.text("pasted").strip()
    if isinstance(upload, UploadFile) and upload.filename:
        if pasted:
            raise UserError("Either choose a file or paste a list, not both.")
        return await upload.read(), ""
    return (pasted.encode(), "utf-8") if pasted else (_carried(visit), visit.text("encoding"))


@router.get("/staff/roster")
async def upload_form(visit: SignedIn) -> Response:
    return _form(visit)


@router.post("/staff/roster", max_body_size=LARGEST_BODY)
async def preview(visit: SignedIn) -> Response:
    visit.caller.require(Role.INSTRUCTOR)
    class_list, plan, failure = None, None, None
    try:
        data, encoding = await _sent(visit)
    except UserError as error:
        return _form(visit, error)
    try:
        class_list = await importing.read_upload(visit.caller, data, encoding)
        plan = await importing.preview(visit.caller, class_list)
    except UserError as error:
        if "carried" not in visit.form:
            return _form(visit, error)
        failure = error
    packed = base64.urlsafe_b64encode(data).decode()
    return visit.page(
        "staff/people/preview.html",
        422 if failure else 200,
        error=failure,
        plan=plan,
        unread=class_list.unread if class_list else [],
        encoding=encoding,
        carried=[packed[start : start + _PIECE] for start in range(0, len(packed), _PIECE)],
    )


@router.post("/staff/roster/import", max_body_size=LARGEST_BODY)
async def confirm(visit: SignedIn) -> Response:
    class_list = await importing.read_upload(visit.caller, _carried(visit), visit.text("previewed"))
    ticked = " ".join(visit.texts("drop")).split()
    drop = {int(each) for each in ticked if each.isdecimal() and len(each) < 12}
    outcome = await importing.apply(visit.caller, class_list, set(visit.texts("same")), drop)
    note = f"Imported: {outcome}."
    if skipped := len(outcome.plan.problems):
        note += f" Rows left out: {skipped:,}."
    return visit.redirect("/staff/students", note)
