"""Which account a launch opens."""

import pytest

from app.services.people import Role
from tests.support.classroom import PASSWORD
from tests.support.launching import SETTINGS, account_of
from tests.support.lms import CORE, INSTRUCTOR, LEARNER

EMAIL = "ana@example.edu"
BY_ID = {"claims": {f"{CORE}lis": {"person_sourcedid": "00917"}}}


@pytest.fixture
def ana(room):
    return room.person("ana", email=EMAIL, student_id="00917", on_roster=True).user


def answer(page, account):
    return page.browser.send(page, {"account": account})


@pytest.mark.parametrize(
    "click", [{"login": "ANA"}, {"email": "Ana@Example.edu", "claims": {"email_verified": True}}]
)
def test_trusted_evidence_opens_the_listed_account(campus, ana, click):
    assert account_of(campus.launch("u1", **click).browser) == ana


@pytest.mark.parametrize("click", [{"email": EMAIL}, BY_ID])
def test_an_address_or_id_counts_only_where_the_instructor_trusts_it(campus, ana, click):
    page = campus.launch("u1", **click)
    assert "may have an account" in page.text
    answer(page, "this")
    assert account_of(page.browser).username == ""
    answer(page, "new")
    assert account_of(page.browser).id not in (0, ana.id)
    campus.set_up(trusts_details="yes")
    assert account_of(campus.launch("u2", **click).browser) == ana


def test_an_address_said_to_be_unverified_is_never_trusted(campus, ana):
    campus.set_up(trusts_details="yes")
    page = campus.launch("u1", email=EMAIL, claims={"email_verified": False})
    assert account_of(page.browser).username == ""


def test_logging_in_once_proves_whose_the_account_is(campus, ana):
    page = campus.launch("u1", email=EMAIL, page="/labs")
    browser = page.browser
    asked = browser.send(answer(page, "other"), {"username": "ana", "password": PASSWORD})
    assert browser.send(asked).path == "/labs"
    assert account_of(campus.launch("u1").browser) == ana


def test_an_account_with_an_identity_is_not_given_to_a_second_subject(campus, ana):
    campus.launch("u1", login="ana")
    assert account_of(campus.launch("u2", login="ana").browser).id not in (0, ana.id)


def test_a_username_that_someone_chose_for_themselves_proves_nothing(campus):
    campus.room.person("ben")
    assert account_of(campus.launch("u1", login="ben").browser).username == ""


def test_details_never_open_a_staff_account(campus):
    campus.set_up(trusts_details="yes")
    boss = campus.room.person("boss", Role.INSTRUCTOR, email="boss@example.edu", on_roster=True)
    details = {"login": "boss", "email": "boss@example.edu"}
    assert account_of(campus.launch("u1", **details).browser).role == "student"
    assert account_of(campus.launch("u2", roles=[INSTRUCTOR], **details).browser) != boss.user


def test_a_joined_account_gains_no_role_from_the_platform(campus, ana):
    campus.launch("u1", login="ana")
    assert account_of(campus.launch("u1", roles=[INSTRUCTOR]).browser) == ana


def test_an_instructor_joins_their_own_identity_but_not_a_test_students(campus):
    teacher = campus.teacher
    answer(campus.launch("owner", teacher, roles=[INSTRUCTOR]), "this")
    assert account_of(campus.launch("owner", roles=[INSTRUCTOR]).browser) == teacher.user
    other = campus.room.instructor("other")
    campus.launch("test-student", other)
    assert account_of(other).role == "student"


def test_a_name_that_was_kept_back_is_filled_in_later(campus):
    assert account_of(campus.launch("u1").browser).name == "Unnamed"
    assert account_of(campus.launch("u1", name="Ana Peña").browser).name == "Ana Peña"


def member(subject, roles=(LEARNER,), **more):
    return {"user_id": subject, "roles": list(roles), "name": f"Student {subject}", **more}


def sync(campus, **fields):
    return campus.teacher.post(f"{SETTINGS}/members", fields).text


def test_a_sync_follows_every_page_and_a_second_changes_nothing(campus, lms, ana):
    lms.members = [member(f"u{number}") for number in range(4)] + [
        member("left", status="Inactive"),
        member("owner", [INSTRUCTOR]),
        member("last", ext_user_username="ana"),
    ]
    assert "New 4 Matched 1" in campus.teacher.get(f"{SETTINGS}/members").text
    assert lms.requests["members"] == 4
    assert "4 added, 1 matched" in sync(campus)
    assert "0 added, 0 matched, 0 restored, 0 dropped" in sync(campus, drop_all="yes")
    assert account_of(campus.launch("last").browser) == ana
    assert account_of(campus.launch("u3", name="Other").browser).name == "Student u3"


def test_a_likeness_waits_for_the_instructors_word(campus, lms, ana):
    lms.members = [member("u1", email=EMAIL)]
    assert "0 added, 0 matched, 0 restored, 0 dropped and 1 left" in sync(campus)
    assert "1 matched" in sync(
        campus, confirm=campus.teacher.get(f"{SETTINGS}/members").box("confirm")
    )
    assert account_of(campus.launch("u1").browser) == ana


def test_leavers_are_dropped_only_when_ticked_and_can_return(campus, lms, ana):
    ben = campus.launch("u1", login="ben").browser
    assert "0 dropped" in sync(campus)
    assert "1 dropped" in sync(campus, drop=["ben", "ana", "teacher"])
    assert account_of(ben).dropped
    lms.members = [member("u1")]
    assert "1 restored" in sync(campus)
    assert not account_of(ben).dropped


def test_a_list_that_breaks_off_changes_nothing(campus, lms):
    last = campus.launch("u4").browser
    lms.members = [member(f"u{number}") for number in range(5)]
    lms.before = lambda path: "page=3" in path and 503
    assert "503" in sync(campus, drop_all="yes")
    assert not account_of(last).dropped
    assert "Student u0" not in campus.teacher.get("/staff/students").text
