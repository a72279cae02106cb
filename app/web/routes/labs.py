"""The labs: a list of them, and each one's page, download and cancel button."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import parse_qsl

from fastapi import APIRouter, FastAPI, Response

from app.errors import UserError
from app.labs import all_labs, find_lab
from app.services import lab_questions, labs
from app.services.labs import Experiment, Status
from app.web.failures import status_of
from app.web.visit import SignedIn, Visit

# How long a reply waits for its run. The page's script would rather show progress.
PAGE_PATIENCE, SCRIPT_PATIENCE = 2.5, 0.4
ABOUT_THE_PAGE = ("seed", "projector", "waiting", "cancelled")


@asynccontextmanager
async def _lifespan(site: FastAPI) -> AsyncIterator[None]:
    labs.start(site.state.tutor)
    try:
        yield
    finally:
        labs.stop(site.state.tutor)


router = APIRouter(lifespan=_lifespan)


def experiment_in(name: str, query: str) -> Experiment:
    # The last of a repeated name counts, so a ticked box overrides the hidden "false" before it.
    given = dict(parse_qsl(query))
    settings = {key: value for key, value in given.items() if key not in ABOUT_THE_PAGE}
    return Experiment.read(name, settings, given.get("seed", ""))


@router.get("/labs")
async def list_labs(visit: SignedIn) -> Response:
    return visit.page("labs/index.html", labs=all_labs().values())


@router.get("/labs/{name}")
async def show_lab(visit: SignedIn, name: str) -> Response:
    lab, asked = find_lab(name), visit.request.query_params
    experiment, status, error = None, Status(), None
    try:
        experiment = experiment_in(name, visit.request.url.query)
        status = await _status(visit, experiment)
    except UserError as refusal:
        error = refusal
    return visit.page(
        f"labs/{name}.html",
        status_of(error) if error else 200,
        lab=lab,
        experiment=experiment or _nearest(visit, name),
        typed={} if experiment else asked,
        status=status,
        run=status.output,
        error=error and str(error),
        projector="projector" in asked,
        challenges=await labs.challenges_of(visit.caller, lab),
    )


async def _status(visit: Visit, experiment: Experiment) -> Status:
    asked = visit.request.query_params
    if "cancelled" in asked:
        return Status(cancelled=True)
    patience = SCRIPT_PATIENCE if "x-lab-script" in visit.request.headers else PAGE_PATIENCE
    return await labs.watch(visit.caller, experiment, patience, again="waiting" in asked)


def _nearest(visit: Visit, name: str) -> Experiment:
    """Return settings whose form has room for what was typed, though that was refused."""
    selector = find_lab(name).settings.selector
    with suppress(UserError):
        if selector:
            return Experiment.read(name, {selector: visit.request.query_params.get(selector)})
    return Experiment.read(name, {})


@router.get("/labs/{name}/results.csv")
async def download(visit: SignedIn, name: str) -> Response:
    text = await labs.as_csv(visit.caller, experiment_in(name, visit.request.url.query))
    # The mark tells a spreadsheet that the Greek letters are UTF-8.
    return visit.download(text.encode("utf-8-sig"), f"{name}.csv", "text/csv")


@router.post("/labs/{name}/cancel")
async def cancel(visit: SignedIn, name: str) -> Response:
    experiment = experiment_in(name, visit.request.url.query)
    labs.cancel(visit.caller)
    return visit.redirect(f"/labs/{name}?cancelled=1&{experiment.query}".removesuffix("&"))


@router.post("/labs/gridworld/question")
async def ask_about_frame(visit: SignedIn) -> Response:
    experiment = experiment_in("gridworld", visit.request.url.query)
    at = visit.whole("at", "the place in the run") or 0
    return visit.redirect(f"/exercises/{await lab_questions.ask(visit.caller, experiment, at)}")
