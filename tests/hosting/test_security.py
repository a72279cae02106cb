import asyncio
import socket
import subprocess

import httpx2
import pytest
from fastapi.testclient import TestClient

from app.db.tables.people import accounts
from app.errors import BusyError, UserError
from app.services import guessing, logins, passwords
from app.services.logins import Source
from app.services.use_case import caller_for
from app.web.addresses import network_of
from tests.support.classroom import PASSWORD, Classroom, Page
from tests.support.servers import serving

HALL = Source("192.0.2.1")


@pytest.fixture
def pauses(monkeypatch):
    """The pauses that were asked for. None is waited out."""
    asked = []

    async def note(seconds):
        asked.append(seconds)

    monkeypatch.setattr(guessing, "sleep", note)
    return asked


def guess(room, times, username="ana"):
    for _ in range(times):
        with pytest.raises(UserError, match="do not match"):
            room.call(logins.log_in, username, "a guess", HALL)


def test_guesses_are_slowed_but_the_right_password_still_works(room, ana, pauses):
    room.person("ben")
    guess(room, 20)
    assert (len(pauses), pauses[:2], pauses[-1]) == (15, [0.25, 0.5], 3)
    pauses.clear()
    room.call(logins.log_in, "ben", PASSWORD, HALL)
    assert pauses == []
    room.call(logins.log_in, "ana", PASSWORD, HALL)
    room.call(logins.log_in, "ana", PASSWORD, HALL)
    assert pauses == [3]


def test_an_unknown_username_is_slowed_in_the_same_way(room, pauses):
    guess(room, 6, "nobody")
    assert pauses == [0.25]


def test_a_flood_of_guesses_keeps_out_neither_a_known_browser_nor_another_address(
    room, ana, monkeypatch
):
    _, proof = room.call(logins.log_in, "ana", PASSWORD, HALL)
    monkeypatch.setattr(guessing, "LONGEST_PAUSE", 0.05)

    async def log_in_during_a_flood():
        caller = await caller_for(room.tutor)
        flood = [
            asyncio.create_task(logins.log_in(caller, "ana", "a guess", HALL)) for _ in range(300)
        ]
        await asyncio.wait(flood[:10])
        for source in (Source(HALL.address, proof), Source("192.0.2.2")):
            await logins.log_in(caller, "ana", PASSWORD, source)
        unanswered = sum(each.cancel() for each in flood)
        await asyncio.gather(*flood, return_exceptions=True)
        return unanswered

    assert room.portal.call(log_in_during_a_flood) > 150


def test_one_ipv6_network_is_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:1::1")


def test_a_hall_logs_in_from_one_address_without_a_pause(room, pauses, monkeypatch):
    names = [room.person(f"student{n}").user.username for n in range(40)]

    async def all_at_once():
        caller = await caller_for(room.tutor)
        return await asyncio.gather(*(logins.log_in(caller, n, PASSWORD, HALL) for n in names))

    assert (len(set(room.portal.call(all_at_once))), pauses) == (40, [])
    monkeypatch.setattr(passwords, "MOST_WAITING", 0)
    with pytest.raises(BusyError):
        room.call(logins.log_in, names[0], PASSWORD, HALL)


def test_a_common_password_is_refused(ana):
    assert "would guess" in ana.post("/account", {"old": PASSWORD, "new": "Football"}).text


def test_an_account_without_a_password_is_not_asked_for_one(room, ana):
    room.within(lambda tx: tx.sql.run(accounts.update(), password_hash=None))
    page = ana.get("/account")
    assert "has no password here" in page.text
    assert not page.soup.select("input[type=password]")


def test_a_body_over_the_limit_is_refused(ana):
    assert ana.post("/account", {"old": "x" * 300_000}).status == 413


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_a_link_ignores_the_host_header(room, host):
    room.tutor.settings.host = host
    teacher = room.instructor()
    teacher.post("/staff/settings/joining", {"joining": "renew"})
    browser = TestClient(room.site, base_url="http://127.0.0.1:8000")
    browser.portal = room.portal
    headers = {"host": "evil.example", "x-forwarded-host": "evil.example"}
    headers["cookie"] = f"qtutor={teacher.client.cookies['qtutor']}"
    html = browser.get("/staff/settings", headers=headers).text
    assert "evil.example" not in html
    assert f"http://{socket.gethostname() if host == '0.0.0.0' else host}:8000/join/" in html


def test_by_default_no_proxy_is_believed_and_the_course_is_private(tmp_path):
    forged = {"x-forwarded-for": "192.0.2.1", "x-forwarded-proto": "https"}
    tmp_path.chmod(0o755)
    with (
        serving("serve", "--data", tmp_path, stderr=subprocess.PIPE) as server,
        httpx2.Client(base_url=server.url, headers=forged, timeout=60) as browser,
    ):
        form = Page(browser.get("/login"))
        assert "Secure" not in form.response.headers["set-cookie"]
        browser.post("/login", data=form.hidden | {"username": "ana", "password": "a guess"})
        assert "came from 127.0.0.1" in server.process.stderr.readline()
        assert [
            path for path in (tmp_path, *tmp_path.iterdir()) if path.stat().st_mode & 0o77
        ] == []


def test_metrics_need_switching_on_and_their_token(room, tmp_path, course):
    assert room.visitor().get("/metrics").status == 404
    with Classroom(tmp_path / "watched", course, metrics_token="sesame") as watched:
        visitor = watched.visitor()
        assert visitor.get("/metrics", headers={"authorization": "Bearer open"}).status == 401
        visitor.get("/join/a-secret-code")
        text = visitor.get("/metrics", headers={"authorization": "Bearer sesame"}).html
    assert 'qtutor_request_seconds_count{method="GET",route="/join/{code}",status="404"' in text
    assert "a-secret-code" not in text
