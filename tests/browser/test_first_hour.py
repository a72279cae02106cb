"""From the set-up link to the dashboard, against the real command."""

import re

from playwright.sync_api import expect

from tests.support.servers import serving


def fill(page, **fields):
    for name, value in fields.items():
        page.locator(f"input[name={name}]").fill(value)


def test_an_instructor_sets_up_and_sees_a_students_mistake(tmp_path, new_tab):
    with serving("serve", "--data", tmp_path / "course") as server:
        teacher = new_tab(base_url=server.url, timezone_id="Europe/Paris")
        teacher.goto(server.setup_link())
        expect(teacher.get_by_label("Time zone")).to_have_value("Europe/Paris")
        fill(teacher, title="RL 101", name="Dr Ito", username="ito", password="long enough")
        teacher.get_by_role("button", name="Create the course").click()

        ana = new_tab(base_url=server.url)
        elsewhere = []
        ana.on("request", lambda request: elsewhere.append(request.url))
        ana.goto(teacher.get_by_label("Join link").input_value())
        fill(ana, name="Ana Peña", username="ana", password="long enough")
        ana.keyboard.press("Enter")
        ana.locator("h3").get_by_role("link", name="Q-learning", exact=True).click()
        expect(ana.locator("article math").first).to_be_visible()

        ana.goto("/exercises/q-late-update?classic=1")
        ana.locator("input[name=target]").press_sequentially("0.9*(10-1)")
        expect(ana.locator("#reading-target")).to_contain_text("8.1")
        ana.keyboard.press("Enter")
        expect(ana.locator("[data-part=target]")).to_have_attribute("data-verdict", "wrong")
        expect(ana.locator("[data-part=target]")).to_be_focused()
        fill(ana, target="8", error="8.4", new_q="0.44")
        ana.keyboard.press("Enter")
        expect(ana.locator("[data-verdict=right]")).to_have_count(3)
        expect(ana.locator("figure.plot .main-svg").first).to_be_visible()

        ana.goto("/labs/gridworld")
        scrubber = ana.locator("[data-scrubber]").first
        start = scrubber.input_value()
        ana.get_by_role("button", name="Play").first.click()
        expect(scrubber).not_to_have_value(start)
        assert [url for url in elsewhere if not url.startswith((server.url, "data:"))] == []

        teacher.goto("/staff")
        expect(
            teacher.get_by_role("link", name=re.compile("discount also shrinks"))
        ).to_be_visible()
        teacher.locator(".heat").get_by_role("link", name="100").click()
        teacher.get_by_role("link", name="One update, late in training").click()
        expect(teacher.locator("[data-verdict=wrong]")).to_have_count(1)


def test_an_exercise_can_be_done_without_javascript(room, tab_of):
    ana = tab_of(room.person("ana"), java_script_enabled=False)
    ana.goto("/exercises/q-late-update?classic=1")
    fill(ana, target="9")
    ana.get_by_role("button", name="Hint").click()
    ana.get_by_role("button", name="Check").click()
    expect(ana.locator("[data-part=target]")).to_have_attribute("data-verdict", "wrong")
    ana.get_by_role("button", name="see the solution").click()
    expect(ana.get_by_role("region", name="Worked solution")).to_contain_text("0.44")
