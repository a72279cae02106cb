"""A classroom joined to a platform, and browsers that pass between the two."""

from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from app.services import logins
from app.services.lti import platforms, sending
from app.web.visit import LOGIN_COOKIE
from tests.support.classroom import Page
from tests.support.lms import INSTRUCTOR, Click

SETTINGS = "/staff/settings/lti"


class Campus:
    def __init__(self, room, lms):
        self.room = room
        self.lms = lms
        # The platform keeps real time.
        room.now = datetime.now(UTC)
        self.teacher = room.instructor()
        lms.registration.set_tool_key_set(room.visitor().get("/lti/jwks").response.json())

    def set_up(self, **changes):
        page = self.teacher.post(SETTINGS, self.lms.details | changes)
        assert page.status == 200, page.text

    def link(self, context="rl-2027"):
        self.launch("owner", roles=[INSTRUCTOR], context=context)
        waiting = self.teacher.call(platforms.setup).courses[-1]
        self.teacher.post(f"{SETTINGS}/courses/{waiting.id}/link")
        return waiting.id

    def signed(self, browser, subject, **click):
        """Go as far as the form that the platform has the browser post."""
        away = browser.client.get(self.lms.start(Click(subject, **click)), follow_redirects=False)
        assert away.status_code == 303, away.text
        return self.lms.authenticate(dict(parse_qsl(urlsplit(away.headers["location"]).query)))

    def launch(self, subject, browser=None, **click):
        """The page where it ends, with its `browser`."""
        browser = browser or self.room.visitor()
        return deliver(browser, self.signed(browser, subject, **click))

    def send(self):
        """One round of the sender. Return the scores that the platform took."""
        before = len(self.lms.received)
        self.room.call(sending.send_due)
        return self.lms.received[before:]


def deliver(browser, form, **options):
    page = Page(browser.client.post(form["launch_url"], data=form, **options))
    page.browser = browser
    return page


def account_of(browser):
    """Who the browser is logged in as; the visitor's username is blank."""
    token = browser.client.cookies.get(LOGIN_COOKIE, "")
    return browser.room.portal.call(logins.identify, browser.room.tutor, token).user
