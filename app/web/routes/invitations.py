"""Inviting a class, following a link to choose a password, and the mail server's settings."""

from fastapi import APIRouter, BackgroundTasks, Response

from app.errors import NotFoundError, UserError
from app.integrations.mail import Security, Server
from app.services.roster import links, mailing
from app.services.roster.mailing import Round
from app.web.failures import status_of
from app.web.visit import Anyone, SignedIn, Visit

router = APIRouter()


async def _invitations(
    visit: Visit, error: UserError | None = None, sending: Round | None = None
) -> Response:
    return visit.page(
        "staff/people/invitations.html",
        422 if error else 200,
        awaited=await links.awaited(visit.caller),
        sends_mail=await mailing.is_set_up(visit.caller),
        days=links.INVITATION_LASTS.days,
        sending=sending,
        error=error,
    )


@router.get("/staff/roster/invitations")
async def invitations(visit: SignedIn) -> Response:
    return await _invitations(visit)


@router.post("/staff/roster/invitations")
async def invite(visit: SignedIn) -> Response:
    site, again = visit.absolute(""), "again" in visit.form
    try:
        if visit.text("by") == "mail":
            sending = await mailing.send_invitations(visit.caller, site, again=again)
            return await _invitations(visit, sending.failure, sending)
        file = await links.invitations_file(visit.caller, site, again=again)
    except UserError as error:
        return await _invitations(visit, error)
    return visit.download(file, "invitations.csv", "text/csv")


@router.get("/welcome/{token}")
async def password_form(visit: Anyone, token: str) -> Response:
    return visit.page("accounts/welcome.html", holder=await links.holder_of(visit.caller, token))


@router.post("/welcome/{token}")
async def choose_password(visit: Anyone, token: str) -> Response:
    holder = await links.holder_of(visit.caller, token)
    try:
        login = await links.use(visit.caller, token, visit.text("password"))
    except NotFoundError:
        raise
    except UserError as error:
        return visit.page("accounts/welcome.html", status_of(error), holder=holder, error=error)
    return visit.logged_in(login, "/", f"Your password is set. Your username is {holder.username}")


@router.get("/forgotten")
async def forgotten_form(visit: Anyone) -> Response:
    return visit.page("accounts/forgotten.html", sends_mail=await mailing.is_set_up(visit.caller))


@router.post("/forgotten")
async def ask_for_link(visit: Anyone, afterwards: BackgroundTasks) -> Response:
    afterwards.add_task(mailing.send_forgotten, visit.caller, visit.text("who"), visit.absolute(""))
    note = (
        "If that account has an e-mail address, a link is on its way. "
        "If none arrives, ask your instructor."
    )
    return visit.redirect("/login", note)


async def _mail_page(visit: Visit, error: UserError | None = None) -> Response:
    server = await mailing.settings(visit.caller)
    return visit.page("staff/people/mail.html", 422 if error else 200, server=server, error=error)


@router.get("/staff/settings/mail")
async def mail_settings(visit: SignedIn) -> Response:
    return await _mail_page(visit)


@router.post("/staff/settings/mail")
async def set_up_mail(visit: SignedIn) -> Response:
    try:
        if visit.text("security") not in list(Security):
            raise UserError("Choose the connection's encryption from the list.")
        server = Server(
            visit.text("host").strip(),
            visit.whole("port", "the port") or 0,
            Security(visit.text("security")),
            visit.text("sender").strip(),
            visit.text("smtp_username").strip(),
            visit.text("smtp_password"),
        )
        await mailing.set_up(visit.caller, server)
    except UserError as error:
        return await _mail_page(visit, error)
    return visit.redirect(visit.path, "Saved. Send yourself a trial to check it.")


@router.post("/staff/settings/mail/trial")
async def send_trial(visit: SignedIn) -> Response:
    try:
        await mailing.send_trial(visit.caller, visit.text("to").strip())
    except UserError as error:
        return await _mail_page(visit, error)
    return visit.redirect("/staff/settings/mail", "The mail server took the trial message.")


@router.post("/staff/settings/mail/off")
async def turn_mail_off(visit: SignedIn) -> Response:
    await mailing.turn_off(visit.caller)
    return visit.redirect("/staff/settings/mail", "Mail is off, and its settings are deleted.")
