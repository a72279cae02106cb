import pytest

from app.services import setup
from tests.support.classroom import PASSWORD

FIRST = {
    "title": "RL 101",
    "time_zone": "Europe/London",
    "name": "Dr Ito",
    "username": "Ito",
    "password": PASSWORD,
}
ANA = {"name": "Ana Peña", "username": "ANA", "password": PASSWORD}


def join_path(room):
    return f"/join/{room.call(setup.join_code)}"


def test_the_setup_link_makes_one_instructor_and_then_stops_working(room):
    path = f"/setup/{room.call(setup.issue_token)}"
    first, second = room.visitor(), room.visitor()
    late_form = second.get(path)

    assert first.send(first.get(path), FIRST).path == "/staff"
    assert "RL 101" in first.get("/").text
    assert second.send(late_form, FIRST | {"username": "other"}).status == 404
    assert room.call(setup.issue_token) is None


def test_only_the_newest_setup_link_works(room):
    old, new = room.call(setup.issue_token), room.call(setup.issue_token)
    assert [room.visitor().get(f"/setup/{token}").status for token in (old, new)] == [404, 200]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"time_zone": "Mars/Olympus"}, "time zone"),
        ({"password": "short"}, "from 8 to"),
        ({"username": "a/b"}, "A username has"),
    ],
)
def test_a_refused_setup_keeps_the_form_and_the_link(room, change, message):
    visitor, path = room.visitor(), f"/setup/{room.call(setup.issue_token)}"
    refused = visitor.send(visitor.get(path), FIRST | change)
    assert message in refused.text
    assert refused.box("title") == "RL 101"
    assert visitor.send(refused, FIRST).path == "/staff"


def test_a_student_joins_by_link_and_logs_in_with_any_letter_case(room):
    room.instructor().post("/staff/settings/joining", {"joining": "renew"})
    ana = room.visitor()
    assert ana.send(ana.get(join_path(room)), ANA).path == "/"

    elsewhere = room.visitor()
    home = elsewhere.send(elsewhere.get("/login"), {"username": " Ana ", "password": PASSWORD})
    assert "Ana Peña" in home.html
    assert elsewhere.get("/staff/settings").status == 403


@pytest.mark.parametrize("change", ["renew", "close"])
def test_an_old_join_link_stops_working(room, change):
    teacher, ana = room.instructor(), room.visitor()
    teacher.post("/staff/settings/joining", {"joining": "renew"})
    form = ana.get(join_path(room))
    teacher.post("/staff/settings/joining", {"joining": change})
    assert ana.send(form, ANA).status == 404


def test_a_wrong_password_and_an_unknown_name_get_the_same_answer(room):
    room.person("ana")
    replies = [
        room.visitor().post("/login", {"username": name, "password": "not the one"})
        for name in ("ana", "nobody")
    ]
    assert replies[0].text == replies[1].text
    assert "do not match" in replies[0].text


def test_logging_in_replaces_the_cookie_with_one_that_scripts_cannot_read(room):
    room.person("ana")
    visitor = room.visitor()
    form = visitor.get("/login")
    before = visitor.client.cookies["qtutor"]
    reply = visitor.send(form, {"username": "ana", "password": PASSWORD}, follow_redirects=False)
    cookie = reply.response.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert before not in cookie


@pytest.mark.parametrize("target", ["https://elsewhere.invalid", "//elsewhere.invalid", "/\\x"])
def test_logging_in_never_leads_off_the_site(room, target):
    room.person("ana")
    fields = {"username": "ana", "password": PASSWORD, "next": target}
    reply = room.visitor().post("/login", fields, follow_redirects=False)
    assert reply.response.headers["location"] == "/"


def test_a_post_without_its_token_changes_nothing(room):
    ana = room.person("ana")
    assert ana.client.post("/logout").status_code == 403
    assert ana.get("/account").path == "/account"


def test_logging_out_ends_the_login_on_the_server(room):
    ana = room.person("ana")
    cookie = ana.client.cookies["qtutor"]
    ana.post("/logout")
    assert room.visitor().get("/", headers={"cookie": f"qtutor={cookie}"}).path == "/login"


def test_changing_a_password_ends_the_other_logins(room):
    ana, laptop = room.person("ana"), room.visitor()
    laptop.post("/login", {"username": "ana", "password": PASSWORD})
    assert "not your current" in ana.post("/account", {"old": "guess", "new": "a new secret"}).text
    assert laptop.get("/").path == "/"

    ana.post("/account", {"old": PASSWORD, "new": "a new secret"})
    assert (ana.get("/").path, laptop.get("/").path) == ("/", "/login")


def test_a_name_that_looks_like_markup_stays_text(room):
    page = room.person("ana", name="<b>Ana</b>").get("/account")
    assert page.soup.h1.string == "<b>Ana</b>"
