"""Two servers on one database keep the rules that one does."""

from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest
from sqlalchemy import func, select

from app.db.tables.people import accounts, course_info
from app.services import setup
from app.web.routes import labs as lab_routes
from tests.support.classroom import PASSWORD, Classroom
from tests.support.coursework import assign
from tests.support.servers import client_of, qtutor, serving


@pytest.fixture
def other(room, course):
    """A second server, with its own event loop, writer and connections."""
    with Classroom(room.data, course, database_url=room.tutor.settings.database_url) as second:
        yield second


def accounts_in(tx):
    return tx.sql.scalar(select(func.count(accounts.c.id)))


def at(room, person):
    twin = room.visitor()
    twin.client.cookies = person.client.cookies
    return twin


def at_once(browsers, action, times=12):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(action, cycle(browsers), range(times)))


def test_a_double_post_counts_once(room, other, ana):
    form = ana.get("/exercises/q-late-update")
    replies = at_once([ana, at(other, ana)], lambda tab, _: tab.send(form, {"target": "1000"}))
    assert [reply.verdicts for reply in replies] == [{"target": "wrong"}] * 12
    assert len(room.work_on(form).tries) == 1


def test_no_more_attempts_are_had_by_racing(room, other, ana):
    homework = assign(room.instructor(), {"q-late-update": 1})
    path, tabs = f"/exercises/q-late-update?assignment={homework}", [ana, at(other, ana)]
    forms = at_once(tabs, lambda tab, _: tab.get(path))
    assert len({form.hidden["_variant"] for form in forms}) == 1
    at_once(tabs, lambda tab, n: tab.send(forms[0], {"target": str(1000 + n)}))
    assert len(room.work_on(forms[0]).tries) == 3


def test_a_single_use_link_is_used_once(room, other):
    link = f"/setup/{room.call(setup.issue_token)}"
    form = (browser := room.visitor()).get(link)
    fields = {"title": "RL", "time_zone": "UTC", "name": "Ito", "password": PASSWORD}
    tabs = [at(server, browser) for server in (room, other) * 3]
    at_once(tabs, lambda tab, n: tab.send(form, fields | {"username": f"ito{n}"}), times=6)
    assert room.within(accounts_in) == 1


@pytest.mark.sqlite_only
def test_a_lab_run_can_be_followed_on_a_server_that_did_not_start_it(other, ana, monkeypatch):
    monkeypatch.setattr(lab_routes, "PAGE_PATIENCE", 0)
    elsewhere, lab = at(other, ana), "/labs/gridworld?world=corridor&episodes=5"
    elsewhere.get(f"{lab}&seed=1")
    monkeypatch.setattr(lab_routes, "PAGE_PATIENCE", 300)
    assert elsewhere.get(f"{lab}&seed=2&waiting=1").soup.select("[data-result]")


def test_real_workers_keep_the_limit_on_attempts(room, ana):
    far = {
        "opens_at": "2020-01-01T09:00",
        "due_at": "2090-01-01T09:00",
        "closes_at": "2090-01-02T09:00",
    }
    homework = assign(room.instructor(), {"q-late-update": 1}, **far)
    form = ana.get(f"/exercises/q-late-update?assignment={homework}")

    def post(client, number):
        answer = form.hidden | {"target": str(1000 + number)}
        return client.post("/exercises/q-late-update", data=answer).status_code

    with serving("serve", "--data", room.data, "--workers", 2) as server:
        assert at_once([client_of(ana, server.url) for _ in range(12)], post) == [200] * 12
    assert len(room.work_on(form).tries) == 3


def test_the_demo_takes_an_empty_postgresql_database_but_not_a_real_one(tmp_path, course, postgres):
    small = ("demo", "--students", 1, "--submissions", 5)
    with serving(*small, env={"QTUTOR_DATABASE_URL": postgres}):
        pass
    with Classroom(tmp_path / "data", course, database_url=postgres) as room:
        assert room.within(accounts_in) == 2
        room.within(lambda tx: tx.sql.run(course_info.update(), simulated=False))
        refused = qtutor(*small, "--students", 2, env={"QTUTOR_DATABASE_URL": postgres})
        assert "holds a real course" in refused.stderr
        assert room.within(accounts_in) == 2
