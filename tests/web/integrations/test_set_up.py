import pytest

from app.services.lti import platforms
from app.services.people import Role
from tests.support.classroom import PASSWORD
from tests.support.launching import SETTINGS

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def registration_page(apart, token="leave-to-register"):
    link = apart.teacher.post(f"{SETTINGS}/registration").soup.select_one("#registration")["value"]
    query = {"openid_configuration": f"{apart.lms.url}/configuration", "registration_token": token}
    return apart.room.visitor().get(link, params=query)


@pytest.mark.parametrize(
    ("product", "deployments", "audience", "placements"),
    [
        ("moodle", ["deployment-1"], "audience.example", None),
        ("canvas", [], "", ["assignment_selection", "link_selection"]),
    ],
)
def test_a_platform_registers_itself_once(apart, lms, product, deployments, audience, placements):
    lms.product = product
    form, admin = registration_page(apart), apart.room.visitor()
    assert "not by itself" in admin.get(form.path).text
    assert lms.registered is None
    assert "Registered" in admin.send(form).text
    assert lms.registered["jwks_uri"] == "http://testserver:80/lti/jwks"
    assert lms.registered["token_endpoint_auth_method"] == "private_key_jwt"
    assert lms.registered[TOOL]["messages"][0].get("placements") == placements
    platform = apart.teacher.call(platforms.current)
    assert (platform.deployments, platform.token_audience) == (deployments, audience)
    assert admin.send(form).status == 404
    apart.link()
    assert apart.teacher.call(platforms.current).deployments == ["deployment-1"]
    assert apart.launch("u1").status == 200


def test_a_failed_registration_says_why_and_a_stale_link_calls_nobody(apart, lms):
    form, admin = registration_page(apart, "stale"), apart.room.visitor()
    assert "invalid_token" in admin.send(form).text
    apart.room.wait(days=15)
    assert admin.send(form).status == 404
    assert lms.requests["configuration"] == 1


@pytest.mark.parametrize(
    "typed",
    [
        {"keys_url": "http://lms.example/keys"},
        {"login_url": "javascript:alert(1)"},
        {"token_url": "https://lms.example:port/"},
        {"client_id": " "},
        {"issuer": "x" * 300},
    ],
)
def test_bad_details_are_refused_and_stay_in_the_form(room, lms, typed):
    page = room.instructor().post(SETTINGS, lms.details | typed)
    assert page.status == 422
    assert {name: page.box(name) for name in typed} == typed


def test_only_instructors_reach_the_settings(campus, lms):
    assistant = campus.room.person("tam", Role.ASSISTANT)
    for path in ("", "/members", "/grades"):
        assert assistant.get(SETTINGS + path).status == 403
    for path in ("", "/members", "/grades", "/off", "/registration", "/courses/1/link"):
        assert assistant.post(SETTINGS + path, lms.details).status == 403


def test_turning_lti_off_keeps_accounts_and_passwords(campus):
    campus.teacher.post(f"{SETTINGS}/off")
    assert campus.room.visitor().get("/lti/login?iss=x&login_hint=y").status == 404
    page = campus.room.visitor().post("/login", {"username": "teacher", "password": PASSWORD})
    assert page.path != "/login"
