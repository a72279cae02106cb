"""When something under the server fails, the student is told, keeps their answer and can go on."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from app.db import database, engine
from app.db.tables.people import course_info
from app.services import labs, logins, practice, rates
from app.web import headers
from app.web.routes import labs as lab_routes
from tests.support import databases
from tests.support.classroom import PASSWORD, Classroom, Page

# The right target is 8.
CLASSIC = "/exercises/q-late-update?classic=1"
HTMX = {"headers": {"hx-request": "true"}}


def assert_refused_for_now(page, words, status=503):
    assert page.status == status
    assert int(page.response.headers["retry-after"]) > 0
    assert words in page.text


def assert_can_be_sent_again(room, person, refusal):
    assert person.send(refusal).verdicts == {"target": "right"}
    assert len(room.work_on(refusal).tries) == 1


@pytest.mark.sqlite_only
def test_a_full_disk(room, ana):
    form = ana.get(CLASSIC)

    def fill(tx):
        tx.sql.driver.execute("PRAGMA max_page_count = 1")  # It stops at the present size.

    room.within(fill)
    long_answer = {"target": "8" + " " * 150, "error": "8.4" + " " * 150}
    for number in range(200):
        refusal = ana.send(form, long_answer | {"new_q": str(1000 + number)})
        if refusal.status != 200:
            break
    assert_refused_for_now(refusal, "disk is full")
    assert len(room.work_on(form).tries) == number
    # The limit went with the connection that met it, which stands for space being freed.
    assert ana.send(refusal).verdicts == {"target": "right", "error": "right", "new_q": "wrong"}
    assert len(room.work_on(form).tries) == number + 1


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(engine, "LOCK_WAIT_SECONDS", 1)


def test_a_database_locked_by_another_program(impatient, room, ana):
    form, courses = ana.get(CLASSIC), room.tutor.database.engine
    with courses.connect() as other:
        other.exec_driver_sql(engine.BEGIN_WRITING[courses.name])
        refusal = ana.send(form, {"target": "8"})
        assert ana.get(CLASSIC).status == 200
    assert_refused_for_now(refusal, "database is busy")
    assert_can_be_sent_again(room, ana, refusal)


def test_postgresql_going_away_and_coming_back(tmp_path, course, postgres):
    name = postgres.rpartition("/")[2]
    with Classroom(tmp_path / "data", course, database_url=postgres) as room:
        ana = room.person("ana")
        form = ana.get(CLASSIC)
        databases.on_server(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        databases.on_server(
            f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        refusal = ana.send(form, {"target": "8"})
        assert_refused_for_now(refusal, "cannot be reached")
        assert ana.get("/healthz").status == 503
        databases.on_server(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert_can_be_sent_again(room, ana, refusal)


@pytest.mark.sqlite_only
def test_a_lab_worker_that_dies(room, ana, monkeypatch):
    monkeypatch.setattr(lab_routes, "PAGE_PATIENCE", 300)
    worker = room.tutor.part(labs._pool).workers[0]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ana.get, "/labs/gridworld?alpha=0&episodes=1000&runs=1000")
        while not (worker.pid or waiting.done()):
            time.sleep(0.01)
        os.kill(worker.pid, signal.SIGKILL)
        assert_refused_for_now(waiting.result(), "broke off")
    assert ana.get("/labs/gridworld?world=corridor&episodes=5").soup.select("[data-result]")


def test_too_many_writes_waiting(room, ana, monkeypatch):
    form = ana.get(CLASSIC)
    with monkeypatch.context() as patch:
        patch.setattr(database, "MOST_WAITING", 0)
        refusal = ana.send(form, {"target": "8"})
        in_place = ana.send(form, {"target": "8"}, **HTMX)
    assert_refused_for_now(in_place, "very busy")
    assert in_place.response.headers["hx-retarget"] == "#toast"
    assert_can_be_sent_again(room, ana, refusal)


def test_too_many_requests_under_way(ana, monkeypatch):
    monkeypatch.setattr(headers, "MOST_UNDER_WAY", 1)
    assert [ana.get("/healthz").status for _ in range(3)] == [200] * 3
    monkeypatch.setattr(headers, "MOST_UNDER_WAY", 0)
    assert_refused_for_now(ana.get(CLASSIC), "very busy")


def test_a_bug_gives_a_calm_page_that_says_nothing_of_the_code(room, ana, monkeypatch):
    form = ana.get(CLASSIC)
    ana.client = TestClient(room.site, cookies=ana.client.cookies, raise_server_exceptions=False)
    ana.client.portal = room.portal
    with monkeypatch.context() as patch:
        patch.setattr(practice, "judge", lambda *_: {}["an inner secret"])
        page = ana.send(form, {"target": "8"})
    assert (page.status, page.soup.h1.text) == (500, "Something went wrong")
    assert "inner secret" not in page.html
    assert "content-security-policy" in page.response.headers
    assert_can_be_sent_again(room, ana, page)


def test_a_stale_form_is_refused_and_comes_back_filled_in(room, ana):
    form = ana.get(CLASSIC)
    ana.post("/account", {"old": PASSWORD, "new": "a new secret"})
    back = ana.send(form, {"target": "8"})
    assert (back.status, back.box("target"), back.verdicts) == (403, "8", {})
    assert ana.send(back, {"target": "8"}).verdicts == {"target": "right"}


def test_prose_sent_after_a_login_has_ended_is_shown_for_copying(room, ana):
    variant = ana.get(CLASSIC).hidden
    room.within(lambda tx: logins.end_all(tx, ana.user.id))
    prose = "I think that the <b>target</b> should be discounted twice, because of the following."
    fields = {"_csrf": variant["_csrf"], "message": prose}
    page = Page(ana.client.post(f"/attempts/{variant['_variant']}/flag", data=fields))
    assert (page.status, page.soup.textarea.text) == (403, prose)


def test_a_password_is_never_put_into_an_error_page(ana):
    form = ana.get("/account")
    page = ana.send(form, {"_csrf": "stale", "old": PASSWORD, "new": "secret " * 20})
    assert page.status == 403
    assert "secret" not in page.html


@pytest.mark.parametrize("name", ["a\0b", "9" * 30])
def test_what_a_database_cannot_store_is_refused_calmly(room, name):
    assert room.visitor().post("/login", {"username": name, "password": "x"}).status == 422


class TestRates:
    @pytest.fixture
    def seconds(self, room, monkeypatch):
        room.tutor.settings.rate_limits = True
        clock = [0.0]
        monkeypatch.setattr(rates, "monotonic", lambda: clock[0])
        monkeypatch.setattr(rates, "NEW_NUMBERS", rates.Rate(2, 0.5, "Too many numbers."))
        return clock

    def draw(self, person):
        return person.answer("/exercises/q-late-update", _do="another")

    def test_one_student_is_slowed_and_nobody_else(self, room, ana, seconds):
        assert [self.draw(ana).status for _ in range(2)] == [200, 200]
        refusal = self.draw(ana)
        assert (refusal.status, refusal.response.headers["retry-after"]) == (429, "2")
        assert self.draw(room.person("ben")).status == 200
        seconds[0] += 2
        assert [self.draw(ana).status for _ in range(2)] == [200, 429]

    def test_an_answer_over_the_rate_is_kept(self, room, ana, seconds, monkeypatch):
        monkeypatch.setattr(rates, "REQUESTS", rates.Rate(1, 1, "Too many requests."))
        refusal = ana.answer(CLASSIC, target="8")
        assert_refused_for_now(refusal, "Too many requests", 429)
        seconds[0] += 1
        assert_can_be_sent_again(room, ana, refusal)

    def test_a_simulated_course_has_no_limit(self, room, ana, seconds):
        room.within(lambda tx: tx.sql.run(course_info.update(), simulated=True))
        assert [self.draw(ana).status for _ in range(3)] == [200] * 3
