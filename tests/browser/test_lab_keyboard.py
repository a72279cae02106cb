"""The labs with no pointer, and with reduced motion asked for."""

from playwright.sync_api import expect


def tab_to(page, selector, key="Tab"):
    for _ in range(100):
        page.keyboard.press(key)
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"{key} never reaches {selector}")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_the_gridworld_is_read_painted_and_driven_by_keyboard(room, tab_of):
    page = tab_of(room.person("ana"), reduced_motion="reduce")
    news, caption = page.locator("#lab-news"), page.locator("[data-caption]")
    start = page.locator(".frame-numbers tbody tr", has_text="(start)").locator("td")
    page.goto("/labs/gridworld?map=S.G/...&runs=1&episodes=200&gamma=0.5&epsilon=1")
    expect(caption).to_have_text("After 200 episodes")

    # The goal is two moves right of the start, so going right is worth γ and staying put γ².
    tab_to(page, ".frame-numbers summary")
    press(page, "Enter")
    expect(start).to_contain_text(["0.25", "0.5", "0.125", "0.25", "right"])
    press(page, "Home")
    expect(start).to_have_text(["0", "0", "0", "0", "any", "0", "0.5"])

    tab_to(page, "[name=mode]", "Shift+Tab")
    press(page, "ArrowLeft")
    tab_to(page, ".board")
    press(page, "ArrowRight")
    expect(news).to_have_text("Floor at row 1, column 2.")
    press(page, "Space")
    expect(news).to_contain_text("Greedy path, in moves, Q-learning: 4.")

    tab_to(page, "[name=mode]", "Shift+Tab")
    press(page, "ArrowLeft")
    tab_to(page, ".board")
    press(page, "ArrowDown ArrowRight ArrowRight ArrowUp")
    story = page.locator("[data-slot=story][aria-live=polite]").first
    expect(story).to_have_text("From row 2, column 3 it goes up, reaches the goal and earns 1.")
    # With no glide, the new value's mark is at once half way from the old one to the target.
    assert page.locator("[data-slot=new]").first.get_attribute("transform") == "translate(160)"

    tab_to(page, "#tool-bug summary")
    press(page, "Enter Tab Enter")
    expect(page.locator("#lab-top")).to_be_focused()
    tab_to(page, "#guess")
    press(page, "ArrowDown Tab Enter")
    expect(news).to_contain_text("Not that one")
    expect(page.locator("#guess-button")).to_be_focused()
