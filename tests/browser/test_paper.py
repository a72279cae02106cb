import pytest
from playwright.sync_api import expect

from tests.support.small_course import small_course


@pytest.fixture
def course():
    return small_course()


def test_answers_survive_a_lost_connection_and_a_reload(room, tab_of):
    page = tab_of(room.person("ada"))
    page.on("dialog", lambda dialog: dialog.accept())
    # The first answer is typed before the script that saves it has loaded.
    held = []
    page.route("**/paper.js", lambda route: held.append(route), times=1)
    page.goto("/papers")
    page.get_by_role("button", name="Start the paper").click()
    legs = page.locator("[name$='-legs']")
    legs.fill("7")
    held[0].continue_()
    expect(page.locator("#saving")).to_have_text("Saved")

    page.route("**/answers", lambda route: route.abort())
    legs.fill("16/2")
    expect(page.locator("#saving")).to_contain_text("No connection")
    page.reload()
    expect(legs).to_have_value("16/2")

    page.unroute("**/answers")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert page.evaluate("localStorage.length") == 0
    page.reload()
    expect(legs).to_have_value("16/2")

    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("#total")).to_have_text("1 of 11")
    page.get_by_text("Worked solution").last.click()
    expect(page.locator("details[open]")).to_contain_text("The working gives")


def test_the_report_appears_by_itself_when_time_is_up(room, tab_of):
    ada = room.person("ada")
    paper = ada.post("/papers", {"topics": ["base"], "questions": 1, "minutes": 5})
    room.wait(minutes=4, seconds=59)
    page = tab_of(ada)
    page.goto(paper.path)
    room.wait(seconds=1)
    expect(page.locator("#total")).to_have_text("0 of 2")
