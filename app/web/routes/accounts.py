"""Setting up, joining, and logging in and out."""

from fastapi import APIRouter, Response

from app.errors import NotFoundError, UserError
from app.services import accounts, logins, setup
from app.services.admission import sign_on
from app.web.failures import status_of
from app.web.visit import KNOWN_COOKIE, LOGIN_COOKIE, YEAR, Anyone, SignedIn, Visit, local_path

router = APIRouter()


@router.get("/login")
async def login_form(visit: Anyone, next: str = "/") -> Response:
    if visit.is_logged_in:
        return visit.redirect(local_path(next))
    return await _login_page(visit, next)


async def _login_page(visit: Visit, destination: str, error: UserError | None = None) -> Response:
    return visit.page(
        "accounts/login.html",
        status_of(error) if error else 200,
        error=error,
        next=destination,
        is_set_up=await setup.is_done(visit.caller),
        sign_on=await sign_on.label(visit.caller),
    )


@router.post("/login")
async def log_in(visit: Anyone) -> Response:
    destination, username, password = map(visit.text, ("next", "username", "password"))
    try:
        token, proof = await logins.log_in(visit.caller, username, password, visit.source)
    except UserError as error:
        return await _login_page(visit, destination, error)
    if visit.is_logged_in:
        await logins.log_out(visit.caller, visit.token)
    response = visit.logged_in(token, destination)
    visit.set_cookie(response, KNOWN_COOKIE, proof, YEAR)
    return response


@router.post("/logout")
async def log_out(visit: SignedIn) -> Response:
    await logins.log_out(visit.caller, visit.token)
    response = visit.redirect("/login", "You are logged out.")
    visit.set_cookie(response, LOGIN_COOKIE, "", seconds=0)
    return response


@router.post("/view-as-student")
async def view_as_student(visit: SignedIn) -> Response:
    await logins.view_as(visit.caller, visit.token, student=True)
    return visit.redirect("/")


@router.post("/view-as-staff")
async def view_as_staff(visit: SignedIn) -> Response:
    await logins.view_as(visit.caller, visit.token, student=False)
    return visit.redirect("/staff")


@router.get("/setup/{token}")
async def setup_form(visit: Anyone, token: str) -> Response:
    await setup.check_token(visit.caller, token)
    return visit.page("accounts/setup.html", zones=setup.time_zones())


@router.post("/setup/{token}")
async def set_up(visit: Anyone, token: str) -> Response:
    names = ("title", "time_zone", "name", "username", "password")
    try:
        login = await setup.finish(visit.caller, token, setup.FirstSetup(*map(visit.text, names)))
    except NotFoundError:
        raise
    except UserError as error:
        return visit.page("accounts/setup.html", 422, error=error, zones=setup.time_zones())
    return visit.logged_in(login, "/staff", "Your course is ready.")


@router.get("/join/{code}")
async def join_form(visit: Anyone, code: str) -> Response:
    await accounts.check_join_code(visit.caller, code)
    if visit.is_logged_in:
        return visit.redirect("/", "You are already in this course. Log out to make a new account.")
    return visit.page("accounts/join.html")


@router.post("/join/{code}")
async def join(visit: Anyone, code: str) -> Response:
    username, name, password = map(visit.text, ("username", "name", "password"))
    try:
        token = await accounts.join(visit.caller, code, username, name, password)
    except UserError as error:
        return visit.page("accounts/join.html", status_of(error), error=error)
    return visit.logged_in(token)


@router.get("/account")
async def account(visit: SignedIn) -> Response:
    return visit.page("accounts/account.html", has_password=await logins.has_password(visit.caller))


@router.post("/account")
async def change_password(visit: SignedIn) -> Response:
    try:
        token = await logins.change_password(visit.caller, visit.text("old"), visit.text("new"))
    except UserError as error:
        return visit.page("accounts/account.html", status_of(error), error=error, has_password=True)
    return visit.logged_in(token, "/account", "Password changed. Your other log-ins have ended.")
