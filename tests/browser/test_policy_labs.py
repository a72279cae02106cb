import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(room, tab_of):
    return tab_of(room.person("ana"), viewport={"width": 360, "height": 800})


def test_a_student_plays_tiger(page):
    # Low draws put the tiger on the left, and make every sound true.
    page.add_init_script("Math.random = () => 0.25")
    page.goto("/labs/pomdp")
    belief, advice, score = (page.locator(f"[data-show={n}]") for n in ("left", "advice", "score"))
    expect(belief).to_have_text("50.0%")

    page.get_by_role("button", name="Listen").click()
    expect(belief).to_have_text("85.0%")
    expect(advice).to_have_text("Listen")
    page.get_by_role("button", name="Listen").click()
    expect(belief).to_have_text("97.0%")
    expect(advice).to_have_text("Open right")

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("tiger-game [role=status]")).to_contain_text("Your total is 8.")
    page.get_by_role("button", name="Next round").click()
    expect(belief).to_have_text("50.0%")
    page.get_by_role("button", name="Open left").click()
    expect(score).to_have_text("−92")


def test_every_film_draws_its_first_and_last_frames_with_their_numbers_on_a_phone(page):
    for address in (
        "deadly-triad",
        "dqn?steps=20",
        "fitted-q?iterations=3",
        "imitation?runs=1&horizon=20",
        "policy-gradient?runs=1&episodes=1",
        "policy-gradient?part=gaussian&runs=1&updates=1",
        "options",
        "options?part=learn&runs=1&episodes=20",
        "pomdp?part=localise",
        "pomdp?part=tmaze&runs=1&episodes=1",
    ):
        page.goto(f"/labs/{address}")
        expect(page.locator("[data-film]").first).to_be_visible()
        for film in page.locator("[data-film]").all():
            caption = film.locator("[data-caption]")
            expect(caption).not_to_be_empty()
            film.locator(".frame-numbers summary").press("Enter")
            film.press("Home")
            first = caption.inner_text()
            film.press("End")
            expect(caption).not_to_have_text(first)
            numbers = film.locator(".frame-numbers")
            expect(numbers.locator("caption").first).to_contain_text(caption.inner_text())
            expect(numbers.locator("td").first).not_to_be_empty()
            expect(film.locator(".stage svg").first).to_be_visible()
            drawing = film.inner_html()
            assert "NaN" not in drawing and "undefined" not in drawing
        assert page.evaluate("document.documentElement.scrollWidth") == 360
