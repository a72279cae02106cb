from playwright.sync_api import expect


def test_logging_out_asks_and_then_leaves_no_unsent_text_in_the_browser(room, tab_of):
    tab = tab_of(room.person("ada"))
    tab.route("**/draft", lambda route: route.abort())
    tab.goto("/exercises/exam-advanced-q")
    tab.get_by_label("Your answer").fill("Typed offline")
    tab.goto("/account")
    tab.evaluate("localStorage.setItem('theme', 'of another site on this host')")

    tab.once("dialog", lambda dialog: dialog.dismiss())
    tab.get_by_role("button", name="Log out").click()
    assert "Typed offline" in tab.evaluate("Object.values(localStorage).join()")

    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Log out").click()
    expect(tab.get_by_text("You are logged out.")).to_be_visible()
    assert tab.evaluate("Object.keys(localStorage)") == ["theme"]
