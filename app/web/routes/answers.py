"""A written answer's page: writing it, then reading its outline and marks."""

import asyncio

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import UploadFile

from app.errors import ForbiddenError, NotFoundError, UserError
from app.exercises.prose import prose_html
from app.services import drafting, practice
from app.services.study import papers
from app.services.written import answers, photos
from app.web.parameters import Id
from app.web.visit import SignedIn, Unchecked, Visit

router = APIRouter()

# Well above the photo's own limit, so that the text sent with too large a photo is still saved.
LARGEST_POST = 3 * photos.LARGEST_MB * 1_000_000

_MERGED = (
    "This draft was also changed in another tab or on another device. "
    "The new paragraphs of both are kept, so read it through. It is not handed in yet."
)


async def _page(visit: Visit, variant_id: int, error: str | None = None) -> Response:
    answer = await answers.view(visit.caller, variant_id)
    return visit.page(
        "written/write.html" if answer.terms else "written/read.html",
        422 if error else 200,
        answer=answer,
        error=error,
        largest_mb=photos.LARGEST_MB,
        merged=_MERGED,
    )


def _draft(visit: Visit) -> tuple[str, str | None]:
    return visit.text("text"), visit.text("_base") if "_base" in visit.form else None


@router.get("/answers/{variant_id}")
async def show(visit: SignedIn, variant_id: Id) -> Response:
    return await _page(visit, variant_id)


@router.post("/answers/{variant_id}", max_body_size=LARGEST_POST)
async def post(visit: Unchecked, variant_id: Id) -> Response:
    if not (visit.is_logged_in and visit.has_csrf_token):
        return visit.page("written/unsent.html", 403, variant_id=variant_id)
    caller, action, upload = visit.caller, visit.text("_do"), visit.form.get("photo")
    photo = await upload.read() if isinstance(upload, UploadFile) and upload.filename else None
    try:
        if photo is not None or action != "hand-in":
            # The text is saved first, so that a refused photo costs nothing.
            saved = await answers.save_draft(caller, variant_id, *_draft(visit))
            is_merged = saved.text != saved.sent
        if action == "remove-photo":
            await answers.set_photo(caller, variant_id, None)
        elif photo is not None:
            jpeg = await asyncio.to_thread(photos.as_jpeg, photo)
            await answers.set_photo(caller, variant_id, jpeg)
        if action == "hand-in":
            is_merged = not await answers.hand_in(caller, variant_id, *_draft(visit))
    except (NotFoundError, ForbiddenError):
        raise
    except UserError as error:
        return await _page(visit, variant_id, str(error))
    note = "Handed in." if action == "hand-in" else "Your draft is saved. It is not handed in yet."
    return visit.redirect(f"/answers/{variant_id}", _MERGED if is_merged else note)


@router.post("/answers/{variant_id}/draft", max_body_size=drafting.LARGEST_POST)
async def draft(visit: SignedIn, variant_id: Id) -> Response:
    """For static/js/autosave.js."""
    try:
        saved = await answers.save_draft(visit.caller, variant_id, *_draft(visit))
    except UserError as error:
        return JSONResponse({"problem": str(error)}, 422)
    preview = await asyncio.to_thread(prose_html, saved.text)
    return JSONResponse({"base": saved.sent, "text": saved.text, "preview": preview})


@router.get("/answers/{variant_id}/photo")
async def photo(visit: SignedIn, variant_id: Id) -> Response:
    return Response(await answers.photo(visit.caller, variant_id), media_type="image/jpeg")


@router.post("/answers/{variant_id}/self-mark")
async def self_mark(visit: SignedIn, variant_id: Id) -> Response:
    work = await answers.mark_own(visit.caller, variant_id, visit.texts("point"))
    # A paper's report leads on to the next answer to mark.
    paper_id = papers.paper_of(work.context)
    onward = f"/papers/{paper_id}" if paper_id else f"/answers/{variant_id}"
    return visit.redirect(onward, "Your own marks are saved.")


@router.post("/answers/{variant_id}/again")
async def again(visit: SignedIn, variant_id: Id) -> Response:
    item_id = (await answers.view(visit.caller, variant_id)).work.item_id
    # An answer that is already under way is carried on with, so that its draft is not left behind.
    if (await practice.open_sheet(visit.caller, item_id)).finished:
        await practice.draw_another(visit.caller, item_id)
    return visit.redirect(f"/exercises/{item_id}")
