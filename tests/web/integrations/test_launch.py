import asyncio
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from sqlalchemy import select

from app.db.tables.integrations import handshakes as handshake_rows
from app.services.admission import handshakes
from app.services.lti import platforms
from tests.support.classroom import Page
from tests.support.coursework import add_exercise, assign
from tests.support.launching import SETTINGS, account_of, deliver
from tests.support.lms import ASSISTANT, CORE, INSTRUCTOR, LEARNER, MEMBERSHIP, Click, key_pair

TEACHES_ELSEWHERE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"


def assert_refused(page, words):
    assert page.status in (403, 404, 422)
    assert words in page.text
    assert account_of(page.browser).username == ""
    assert "frame-ancestors" not in page.response.headers["content-security-policy"]


def test_before_set_up_the_public_key_is_served_and_launches_are_not(room):
    (key,) = room.visitor().get("/lti/jwks").response.json()["keys"]
    assert set(key) == {"kty", "n", "e", "kid", "use", "alg"}
    assert "not set up for LTI" in room.visitor().get("/lti/login?iss=x&login_hint=y").text
    assert "not set up for LTI" in room.visitor().post("/lti/launch").text


def test_a_student_lands_in_the_assignment_logged_in(campus):
    add_exercise(campus.room, "one", value="1")
    path = f"/assignments/{assign(campus.teacher, {'one': 12}, opens_at='2020-01-01T09:00')}"
    page = campus.launch("u1", name="Ana Peña", page=path)
    assert (page.path, page.status) == (path, 200)
    assert account_of(page.browser).name == "Ana Peña"
    assert account_of(campus.launch("u1").browser) == account_of(page.browser)
    assert not [name for name in page.browser.client.cookies if "state" in name]


def test_the_login_may_be_posted_and_asks_the_platform_as_the_specification_says(campus, lms):
    given = dict(parse_qsl(urlsplit(lms.start(Click("u1"))).query))
    away = campus.room.visitor().client.post("/lti/login", data=given, follow_redirects=False)
    asked = dict(parse_qsl(urlsplit(away.headers["location"]).query))
    assert asked.pop("state") != asked.pop("nonce")
    assert asked == {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": "tool-17",
        "redirect_uri": "http://testserver:80/lti/launch",
        "login_hint": "u1",
        "lti_message_hint": given["lti_message_hint"],
    }


@pytest.mark.parametrize(
    ("click", "path"),
    [
        ({"claims": {f"{CORE}target_link_uri": "http://testserver:80/labs"}}, "/labs"),
        ({"claims": {f"{CORE}target_link_uri": "https://elsewhere.example/labs"}}, "/"),
        ({"page": "//elsewhere.example"}, "/"),
        ({"claims": {f"{CORE}custom": []}}, "/"),
    ],
)
def test_a_link_leads_only_to_this_site(campus, click, path):
    url = campus.launch("u1", **click).response.url
    assert (url.host, url.path) == ("testserver", path)


def test_roles_are_those_of_the_course(campus):
    cases = [
        ([LEARNER, TEACHES_ELSEWHERE], "student"),
        ([INSTRUCTOR, ASSISTANT], "assistant"),
        ([INSTRUCTOR], "instructor"),
        (["Instructor"], "instructor"),
    ]
    for number, (roles, role) in enumerate(cases):
        assert account_of(campus.launch(f"u{number}", roles=roles).browser).role == role
    for roles in ([], [TEACHES_ELSEWHERE], [f"{MEMBERSHIP}#Mentor"]):
        assert_refused(campus.launch("other", roles=roles), "does not list you")


def test_an_assistant_who_becomes_a_student_there_is_one_here(campus):
    campus.launch("u1", roles=[ASSISTANT])
    assert account_of(campus.launch("u1").browser).role == "student"


def test_a_bad_token_is_refused_with_its_reason(campus):
    cases = [
        ({"claims": {"iss": "https://other.example"}}, "issuer is “https://other.example”"),
        ({"claims": {"aud": "tool-18"}}, "audience is “tool-18”"),
        ({"claims": {"aud": ["tool-17", "x"], "azp": "x"}}, "Check the client ID"),
        ({"claims": {f"{CORE}deployment_id": "other"}}, "deployment “other”"),
        ({"lasts": -120}, "has expired"),
        ({"claims": {f"{CORE}version": "1.1"}}, "“version”"),
        ({"claims": {f"{CORE}message_type": "LtiStartProctoring"}}, "“message_type”"),
        ({"claims": {f"{CORE}context": None}}, "“context”"),
        ({"claims": {"sub": ""}}, "sub"),
    ]
    for click, reason in cases:
        assert_refused(campus.launch("u1", **click), reason)


def test_a_token_not_signed_by_the_platform_is_refused(campus):
    browser = campus.room.visitor()
    form = campus.signed(browser, "u1")
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    for token, reason in [
        (jwt.encode(claims, key_pair("second")[0], "RS256", header), "matches none of the keys"),
        (jwt.encode(claims, "s" * 32, "HS256", header), "RS256"),
        (jwt.encode(claims, None, "none", header), "RS256"),
        ("a.b.c", "not a JWT"),
        ("é", "not a JWT"),
    ]:
        assert_refused(deliver(browser, form | {"id_token": token}), reason)


def test_a_launch_works_once(campus):
    first, second = campus.room.visitor(), campus.room.visitor()
    form = campus.signed(first, "u1")
    assert deliver(first, form).status == 200
    assert_refused(deliver(second, form), "used already")
    fresh = campus.signed(second, "u2")
    assert_refused(deliver(second, fresh | {"id_token": form["id_token"]}), "may be a replay")


def test_a_launch_must_end_in_the_browser_that_began_it_and_soon(campus):
    began, other = campus.room.visitor(), campus.room.visitor()
    page = deliver(other, campus.signed(began, "u1"))
    assert_refused(page, "did not keep the cookie")
    assert page.soup.select_one("a[target=_blank]")["href"].startswith("/lti/login?iss=")
    form = campus.signed(began, "u1", lasts=7200)
    campus.room.wait(minutes=31)
    assert_refused(deliver(began, form), "30 minutes old")


def test_an_abandoned_launch_is_forgotten_though_no_other_follows(campus, monkeypatch):
    room, browser = campus.room, campus.room.visitor()
    deliver(room.visitor(), campus.signed(browser, "u1"))
    monkeypatch.setattr(handshakes, "SWEEP_SECONDS", 0.01)

    async def sweep_for_a_moment(caller):
        task = asyncio.create_task(handshakes.sweep_for_ever(caller.tutor))
        await asyncio.sleep(0.3)
        task.cancel()

    for minutes, is_kept in ((29, True), (2, False)):
        room.wait(minutes=minutes)
        room.call(sweep_for_a_moment)
        assert bool(room.within(lambda tx: tx.sql.all(select(handshake_rows)))) is is_kept


def test_over_https_a_handshakes_cookie_cannot_be_planted_by_a_plain_page(campus):
    campus.room.tutor.settings.public_url = "https://testserver"
    browser = campus.room.visitor()
    form = campus.signed(browser, "u1", page="/labs")
    form["launch_url"] = "https://testserver/lti/launch"
    [cookie] = browser.client.cookies.jar
    assert cookie.name.startswith("__Secure-")
    browser.client.cookies = {cookie.name.removeprefix("__Secure-"): cookie.value}
    refused = deliver(browser, form)
    assert "did not keep the cookie" in refused.text
    browser.client.cookies.jar.set_cookie(cookie)
    assert browser.get(refused.response.url).path == "/labs"


def test_two_tabs_can_launch_at_once(campus):
    browser = campus.room.visitor()
    forms = [campus.signed(browser, "u1", page=page) for page in ("/labs", "/assignments")]
    assert [deliver(browser, form).path for form in forms] == ["/labs", "/assignments"]


def test_a_refusal_does_not_end_a_log_in_whose_cookie_was_held_back(campus):
    reply = campus.room.visitor().client.post("/lti/launch", data={"error": "login_required"})
    assert "login_required" in Page(reply).text
    assert "set-cookie" not in reply.headers


def test_a_login_from_another_issuer_or_client_names_both(campus, lms):
    browser = campus.room.visitor()
    assert "“x” as its issuer" in browser.get("/lti/login?iss=x&login_hint=1").text
    page = browser.get(f"/lti/login?iss={lms.url}&client_id=9&login_hint=1")
    assert "“9” as its client ID, but “tool-17”" in page.text
    assert "needs “iss”" in browser.get("/lti/login").text


def test_the_platform_can_change_its_key(campus, lms):
    campus.launch("u1")
    assert lms.requests["keys"] == 1
    lms.use_key("second")
    assert campus.launch("u1").status == 200
    lms.use_key("first")
    old = campus.signed(browser := campus.room.visitor(), "u1")
    lms.use_key("second")
    for _ in range(3):
        assert_refused(deliver(browser, old), "matches none of the keys")
    assert lms.requests["keys"] == 3


def test_keys_that_cannot_be_fetched_are_named(campus, lms):
    campus.set_up(keys_url=f"{lms.url}/nothing")
    assert_refused(campus.launch("u1"), "answered 404")


def test_another_course_does_not_enter_until_an_instructor_here_links_it(campus):
    assert_refused(campus.launch("u1", context="history"), "is not linked")
    assert len(campus.teacher.call(platforms.setup).courses) == 1
    for choosing in (False, True):
        click = {"name": "Dr Ito", "roles": [INSTRUCTOR], "choosing": choosing}
        assert_refused(campus.launch("u2", context="history", **click), "is not linked")
    # They have no account here, so nothing could ever erase their name.
    assert "Ito" not in str(campus.teacher.call(platforms.setup).courses)
    assert "Course history Not linked" in campus.teacher.get(SETTINGS).text
    history = campus.link("history")
    assert campus.launch("u1", context="history").status == 200
    campus.teacher.post(f"{SETTINGS}/courses/{history}/unlink")
    assert_refused(campus.launch("u1", context="history"), "is not linked")


def test_staff_choose_links_without_cookies_and_are_not_logged_in_by_it(campus, lms):
    add_exercise(campus.room, "one", value="1")
    homework = f"/assignments/{assign(campus.teacher, {'one': 12})}"
    form = campus.signed(campus.room.visitor(), "u1", roles=[INSTRUCTOR], choosing=True)
    picker = deliver(browser := campus.room.visitor(), form)
    assert "Choose what" in browser.send(picker).text
    assert "no longer in the course" in browser.send(picker, {"pages": "/staff"}).text
    sent = browser.send(picker, {"pages": [homework, "/topics/q-learning", "/labs/gridworld"]})
    assert sent.soup.form["action"] == f"{lms.url}/chosen"
    items = lms.config.validate_deeplinking_resp(sent.hidden)
    assert [item["custom"]["qtutor_page"] for item in items] == [
        homework,
        "/topics/q-learning",
        "/labs/gridworld",
    ]
    assert [item.get("lineItem", {}).get("scoreMaximum") for item in items] == [12, None, None]
    claims = jwt.decode(sent.hidden["JWT"], options={"verify_signature": False})
    assert (claims["iss"], claims["aud"]) == ("tool-17", lms.url)
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
    cancelled = browser.send(picker, {"pages": homework, "cancel": "yes"})
    assert lms.config.validate_deeplinking_resp(cancelled.hidden) == []
    assert browser.get(picker.path.replace("/lti/choose", "/arrive")).status == 403


def test_a_student_cannot_choose_links(campus):
    assert_refused(campus.launch("u1", choosing=True), "Only the course's staff")
