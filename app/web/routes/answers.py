"""A written answer's page: writing it, then reading its outline and marks."""

import asyncio

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from app.errors import ForbiddenError, NotFoundError, UserError
from app.exercises.prose import prose_html
from app.services import practice
from app.services.written import answers, photos
from app.web.parameters import Id
from app.web.visit import SignedIn, Unchecked, Visit

router = APIRouter()

# Well above the photo's own limit, so that the text sent with too large a photo is still saved.
LARGEST_POST = 3 * photos.LARGEST_MB * 1_000_000


async def _page(visit: Visit, variant_id: int, error: str | None = None) -> Response:
    answer = await answers.view(visit.caller, variant_id)
    return visit.page(
        "written/write.html" if answer.terms else "written/read.html",
        422 if error else 200,
        answer=answer,
        error=error,
        largest_mb=photos.LARGEST_MB,
    )


@router.get("/answers/{variant_id}")
async def show(visit: SignedIn, variant_id: Id) -> Response:
    return await _page(visit, variant_id)


@router.post("/answers/{variant_id}", max_body_size=LARGEST_POST)
async def post(visit: Unchecked, variant_id: Id) -> Response:
    if not (visit.is_logged_in and visit.has_csrf_token):
        return visit.page("written/unsent.html", 403, variant_id=variant_id)
    caller, text, action = visit.caller, visit.text("text"), visit.text("_do")
    upload = visit.form.get("photo")
    try:
        if action == "remove-photo":
            await answers.set_photo(caller, variant_id, text, None)
        elif isinstance(upload, UploadFile) and upload.filename:
            await answers.attach_photo(caller, variant_id, text, await upload.read())
        elif action != "hand-in":
            await answers.save_draft(caller, variant_id, text)
        if action == "hand-in":
            await answers.hand_in(caller, variant_id, text)
    except (NotFoundError, ForbiddenError):
        raise
    except UserError as error:
        return await _page(visit, variant_id, str(error))
    note = "Handed in." if action == "hand-in" else "Your draft is saved. It is not handed in yet."
    return visit.redirect(f"/answers/{variant_id}", note)


@router.post("/answers/{variant_id}/draft")
async def draft(visit: Unchecked, variant_id: Id) -> Response:
    """For the page's script: the preview once the draft is saved, or else why it was not."""
    if not (visit.is_logged_in and visit.has_csrf_token):
        return Response("Your log-in has run out. Reload the page.", 403, media_type="text/plain")
    try:
        await answers.save_draft(visit.caller, variant_id, visit.text("text"))
    except UserError as error:
        return Response(str(error), 422, media_type="text/plain")
    preview = await asyncio.to_thread(prose_html, visit.text("text"))
    return Response(preview, media_type="text/html")


@router.get("/answers/{variant_id}/photo")
async def photo(visit: SignedIn, variant_id: Id) -> Response:
    return Response(await answers.photo(visit.caller, variant_id), media_type="image/jpeg")


@router.post("/answers/{variant_id}/self-mark")
async def self_mark(visit: SignedIn, variant_id: Id) -> Response:
    await answers.mark_own(visit.caller, variant_id, visit.texts("point"))
    return visit.redirect(f"/answers/{variant_id}", "Your own marks are saved.")


@router.post("/answers/{variant_id}/again")
async def again(visit: SignedIn, variant_id: Id) -> Response:
    item_id = (await answers.view(visit.caller, variant_id)).work.item_id
    # An answer that is already under way is carried on with, so that its draft is not left behind.
    if (await practice.open_sheet(visit.caller, item_id)).finished:
        await practice.draw_another(visit.caller, item_id)
    return visit.redirect(f"/exercises/{item_id}")
