"""Reporting a problem with a question, and answering the report."""

from fastapi import APIRouter, Response

from app.services import flags
from app.services.written import marking
from app.web.parameters import Id
from app.web.visit import SignedIn

router = APIRouter()


@router.post("/attempts/{variant_id}/flag")
async def report(visit: SignedIn, variant_id: Id) -> Response:
    await flags.report(visit.caller, variant_id, visit.text("message"))
    return visit.redirect(f"/attempts/{variant_id}", "Sent. The staff's reply will appear here.")


@router.get("/staff/flags")
async def reported(visit: SignedIn) -> Response:
    found, backlog = await flags.reported(visit.caller), await marking.backlog(visit.caller)
    return visit.page("staff/marking/flags.html", flags=found, backlog=backlog)


@router.post("/staff/flags/{flag_id}")
async def resolve(visit: SignedIn, flag_id: Id) -> Response:
    await flags.resolve(visit.caller, flag_id, visit.text("reply"))
    return visit.redirect("/staff/flags", "Answered.")
