"""OpenID Connect, against npm's oidc-provider."""

import json
import shutil
import subprocess
from datetime import UTC, datetime

import httpx2
import pytest

from app.integrations import openid
from app.services.people import Role
from tests.support.classroom import PASSWORD, Page
from tests.support.launching import account_of
from tests.support.servers import ROOT

SETTINGS = "/staff/settings/sign-on"
CALLBACK = "http://testserver:80/sign-on/callback"
ANA = {"name": "Ana Peña", "email": "ana@example.edu", "email_verified": True}


@pytest.fixture(scope="module")
def issuer():
    if not (shutil.which("node") and (ROOT / "tests/node_modules/oidc-provider").exists()):
        pytest.skip("This needs Node.js, and `npm install --prefix tests`.")
    command = ["node", ROOT / "tests/support/provider.mjs", CALLBACK]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield next(line.split()[1] for line in process.stdout if line.startswith("serving "))


class University:
    def __init__(self, room, issuer):
        self.room = room
        self.issuer = issuer
        room.now = datetime.now(UTC)
        self.teacher = room.instructor()

    def set_up(self, **changes):
        details = {"label": "Example ID", "issuer": self.issuer, "client_id": "qtutor"}
        return self.teacher.post(
            SETTINGS, details | {"client_secret": "a secret+with/signs"} | changes
        )

    def authorised(self, browser, subject, claims):
        """Go through the provider's pages, as far as the address that leads back."""
        away = browser.client.get("/sign-on?next=/labs", follow_redirects=False)
        with httpx2.Client(base_url=self.issuer) as there:
            there.get("/people", params={"sub": subject, "claims": json.dumps(claims)})
            reply = there.get(away.headers["location"])
            while "/sign-on/callback" not in reply.headers.get("location", ""):
                if reply.is_redirect:
                    reply = there.get(reply.headers["location"])
                else:
                    fields = Page(reply).hidden | {"login": subject, "password": "any"}
                    reply = there.post(reply.url, data=fields)
        return reply.headers["location"]

    def log_in(self, subject, claims, browser=None):
        browser = browser or self.room.visitor()
        page = browser.get(self.authorised(browser, subject, claims))
        return page, account_of(browser)


@pytest.fixture
def university(room, issuer):
    return University(room, issuer)


def test_it_is_off_until_set_up_and_passwords_keep_working(room, university):
    assert "Log in with" not in room.visitor().get("/login").text
    assert room.visitor().get("/sign-on").status == 404
    assert "a secret" not in university.set_up().html
    link = room.visitor().get("/login?next=/labs").soup.select_one(".ways a")
    assert (link.text, link["href"]) == ("Log in with Example ID", "/sign-on?next=/labs")
    browser = room.visitor()
    browser.post("/login", {"username": "teacher", "password": PASSWORD})
    assert account_of(browser) == university.teacher.user
    university.teacher.post(f"{SETTINGS}/off")
    assert room.visitor().get("/sign-on").status == 404


@pytest.mark.parametrize("client", [{}, {"client_id": "public", "client_secret": ""}])
def test_a_newcomer_gets_a_student_account_that_goes_by_subject(university, client):
    university.set_up(**client)
    page, user = university.log_in("s1", ANA)
    assert (page.path, user.name, user.role) == ("/labs", "Ana Peña", "student")
    assert university.log_in("s1", ANA | {"email": "new@example.edu"})[1] == user
    assert university.log_in("s2", ANA)[1].id not in (0, user.id)


def test_the_secret_is_posted_to_a_provider_that_takes_it_no_other_way(university, monkeypatch):
    read = openid.read_discovery
    only = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    monkeypatch.setattr(openid, "read_discovery", lambda found, issuer: read(found | only, issuer))
    university.set_up(client_id="posting")
    assert university.log_in("s1", ANA)[1].name == "Ana Peña"


def test_only_a_verified_address_opens_a_listed_account(room, university):
    ana = room.person("apena", email="ana@example.edu", on_roster=True).user
    university.set_up(roster_only="yes")
    for verified in ({"email_verified": False}, {}):
        page, user = university.log_in("s1", {"email": "ana@example.edu", **verified})
        assert (user.username, "Start a new account" in page.text) == ("", False)
    page, user = university.log_in("s3", ANA | {"email": "eve@example.edu"})
    assert (user.username, "not on this course's class list" in page.text) == ("", True)
    assert university.log_in("s2", ANA)[1] == ana


def test_a_login_claim_counts_only_once_it_is_named(room, university):
    ana = room.person("apena", on_roster=True).user
    university.set_up(roster_only="yes")
    assert university.log_in("s1", {"preferred_username": "apena"})[1].username == ""
    university.set_up(roster_only="yes", login_claim="preferred_username", client_secret="")
    assert university.log_in("s1", {"preferred_username": "apena"})[1] == ana


def test_a_domain_must_match_whole_and_be_verified(university):
    university.set_up(domains="@Example.edu")
    for claims in (
        ANA | {"email": "ana@notexample.edu"},
        ANA | {"email": "ana@example.edu.example"},
        ANA | {"email_verified": False},
    ):
        page, user = university.log_in("s1", claims)
        assert (page.status, user.username) == (403, "")
    assert university.log_in("s1", ANA)[1].username == "ana@example.edu"


def test_a_staff_account_is_joined_only_by_logging_in_to_it(room, university):
    boss = room.person("boss", Role.INSTRUCTOR, email="ana@example.edu", on_roster=True)
    university.set_up()
    assert university.log_in("s1", ANA)[1].username == ""
    boss.send(university.log_in("s1", ANA, boss)[0])
    assert university.log_in("s1", ANA)[1] == boss.user


def test_a_reply_works_once_and_only_in_the_browser_that_asked(room, university):
    university.set_up()
    browser = room.visitor()
    back = university.authorised(browser, "s1", ANA)
    assert "another browser" in room.visitor().get(back).text
    assert "not from the issuer" in browser.get(f"{back}&iss=https://other.example").text
    assert "did not log you in (access_denied)" in browser.get(f"{back}&error=access_denied").text
    assert browser.get(back).path == "/labs"
    assert "used already" in browser.get(back).text


def test_mistakes_in_the_set_up_are_explained(room, university, issuer):
    assert "answered 404" in university.set_up(issuer=f"{issuer}/realm").text
    assert "starts with https://" in university.set_up(issuer="example.edu").text
    assert "not a mail domain" in university.set_up(domains="example").text
    assert university.set_up(issuer=f"{issuer}/.well-known/openid-configuration").status == 200
    university.set_up(client_secret="wrong")
    assert "invalid_client" in university.log_in("s1", ANA)[0].text
    assert room.person("tam", Role.ASSISTANT).post(SETTINGS).status == 403
