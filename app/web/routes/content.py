"""Staff's view of the content: broken files, previews and regrades."""

import shlex
from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.errors import NotFoundError, UserError
from app.services import authoring, catching_up, practice, regrading
from app.services.people import Role
from app.web import chores
from app.web.parameters import Id
from app.web.visit import LARGEST_ID, SignedIn, Visit

router = APIRouter(lifespan=chores.running(catching_up.for_ever))


def _exercise_page(visit: Visit, template: str, item_id: str, **context: object) -> Response:
    """It can say how to change the exercise: in the course's own file, or in a new copy."""
    exercise, folder = (
        practice.find_item(visit.caller, item_id),
        visit.caller.tutor.settings.local_content,
    )
    file = folder.resolve() / exercise.unit / exercise.topic / f"{exercise.id}.md"
    return visit.page(
        template,
        200,
        exercise=exercise,
        own_file=file if file.is_file() else None,
        data_folder=shlex.quote(str(folder.parent.resolve())),
        **context,
    )


@router.get("/staff/content")
async def listing(visit: SignedIn) -> Response:
    visit.caller.require(Role.ASSISTANT)
    return visit.page("staff/content/list.html", folder=visit.caller.tutor.settings.local_content)


@router.get("/staff/content/{item_id}")
async def preview(
    visit: SignedIn,
    item_id: str,
    seed: Annotated[int, Query(ge=0, le=LARGEST_ID)] = 1,
    classic: bool = False,
    edition: int | None = None,
) -> Response:
    """The page polls with the `edition` it shows, and is sent again only when a file changes."""
    visit.caller.require(Role.ASSISTANT)
    current = visit.caller.tutor.library.edition
    if edition == current:
        return Response(status_code=204)
    shown, error = None, None
    try:
        shown = authoring.preview(visit.caller, item_id, seed, use_classic=classic)
    except NotFoundError:
        raise
    except UserError as failure:
        error = failure
    return _exercise_page(
        visit,
        "staff/content/preview.html",
        item_id,
        preview=shown,
        error=error,
        seed=seed,
        classic=classic,
        edition=current,
    )


@router.get("/staff/regrades/{item_id}")
async def regrade_preview(visit: SignedIn, item_id: str) -> Response:
    return _exercise_page(
        visit,
        "staff/content/regrade.html",
        item_id,
        outcome=await regrading.preview(visit.caller, item_id),
        past=await regrading.past(visit.caller, item_id),
    )


@router.post("/staff/regrades/{item_id}")
async def regrade(visit: SignedIn, item_id: str) -> Response:
    lower = visit.text("lower") == "yes"
    done = await regrading.apply(visit.caller, item_id, visit.text("revision"), lower=lower)
    fell = f"{len(done.down)} down" if lower else f"{len(done.down)} kept from falling"
    note = f"Regraded: {len(done.up)} up, {fell}, {done.unchanged} unchanged."
    return visit.redirect(f"/staff/regrades/{item_id}", note)


@router.post("/staff/regrades/{item_id}/{regrade_id}/undo")
async def undo(visit: SignedIn, item_id: str, regrade_id: Id) -> Response:
    await regrading.undo(visit.caller, regrade_id)
    return visit.redirect(f"/staff/regrades/{item_id}", "The regrade is undone.")
