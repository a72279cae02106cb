import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(room, tab_of):
    return tab_of(room.person("ana"), viewport={"width": 1400, "height": 900})


def click_cell(page, row, column, columns):
    board = page.locator(".board canvas").nth(1)
    size = board.bounding_box()["width"] / columns
    board.click(position={"x": (column + 0.5) * size, "y": (row + 0.5) * size})


def test_a_student_watches_changes_drives_and_is_questioned(page):
    caption, sums = page.locator("[data-caption]"), page.locator(".sums").first
    path = page.locator("[data-result=greedy_path_length]")

    page.goto("/labs/gridworld")
    expect(caption).to_have_text("After 500 episodes")
    expect(path).to_have_text("13")

    page.locator("#grid").press("Home")
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("Episode 1, step 1")
    expect(sums).to_contain_text(re.compile(r"0 \+ 0.5 × \(−1(00)?\) = −(0.5|50)"))
    expect(page).to_have_url(re.compile("#frame=1$"))
    page.keyboard.press("PageDown")
    expect(caption).to_have_text("Episode 2, at the start")
    page.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text("step")
    page.get_by_role("button", name="Pause").click()

    page.locator("#set-epsilon-slider").fill("0")
    expect(page.locator("[data-result=mean_return]")).to_have_text("−13")
    expect(page).to_have_url(re.compile(r"\?epsilon=0"))

    page.get_by_label("Paint").check()
    click_cell(page, 2, 5, columns=12)
    expect(path).to_have_text("15")
    page.reload()
    expect(path).to_have_text("15")
    page.get_by_label("Paint").check()
    click_cell(page, 3, 11, columns=12)
    expect(page.locator(".notice.bad")).to_contain_text("no goal")

    page.get_by_role("link", name="Corridor").click()
    expect(path).to_have_text("5")
    page.wait_for_load_state()
    page.get_by_label("Drive").check()
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("Episode 2, step 4")
    expect(sums).to_contain_text("0 + 0.5 × 4.5 = 2.25")

    page.get_by_role("button", name="Step back").click()
    page.get_by_role("button", name="Ask me").click()
    page.locator("[name=new_q]").fill("2.25")
    page.keyboard.press("Enter")
    expect(page.locator("[data-part=new_q]")).to_have_attribute("data-verdict", "right")

    page.goto("/labs/gridworld?world=corridor")
    page.get_by_text("Run my rule").click()
    page.locator("#rule").fill("2*q + 1")
    page.keyboard.press("Enter")
    expect(page.locator(".notice.warn")).to_contain_text("diverged")
    expect(page.locator(".agent h2:visible")).to_have_text(["Q-learning", "Your rule"])
