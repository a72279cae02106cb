"""Launches inside a frame. To a browser, localhost and 127.0.0.1 are different sites."""

import pytest
from playwright.sync_api import expect

from tests.support.launching import Campus
from tests.support.lms import INSTRUCTOR, Click, Lms


@pytest.fixture
def campus(room, url):
    with Lms(url, host="localhost") as lms:
        campus = Campus(room, lms)
        campus.set_up()
        yield campus


def frame_for(page, lms, click):
    lms.clicks.append(click)
    page.goto(f"{lms.url}/course")
    return page.frame_locator("iframe")


def test_from_a_first_link_to_a_students_launch_in_another_sites_frame(campus, tab_of, new_tab):
    """By keyboard: a click can miss a frame that another process has only just drawn."""
    lms, teacher = campus.lms, tab_of(campus.teacher)
    choosing = Click("owner", [INSTRUCTOR], choosing=True)
    with teacher.expect_popup() as opened:
        frame_for(teacher, lms, choosing).get_by_role("link", name="Open the LTI settings").press(
            "Enter"
        )
    opened.value.get_by_role("button", name="Link", exact=True).click()
    expect(opened.value.get_by_text("✓ Linked")).to_be_visible()

    frame = frame_for(teacher, lms, choosing)
    frame.locator("input[value='/topics/q-learning']").press("Space")
    frame.get_by_role("button", name="Add to the course").press("Enter")
    expect(frame.get_by_role("heading", name="Added")).to_be_visible()

    student = new_tab()
    click = Click("u1", name="Ana Peña", page=lms.chosen[0]["custom"]["qtutor_page"])
    with student.expect_popup() as opened:
        frame_for(student, lms, click).get_by_role("link", name="Open in a new tab").press("Enter")
    expect(opened.value.locator(".who")).to_contain_text("Ana Peña")
    assert opened.value.url == f"{lms.tool_url}/topics/q-learning"
