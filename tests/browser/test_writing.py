from playwright.sync_api import expect

from tests.support.coursework import assign, points_of

QUESTION = "exam-advanced-q"


def test_typing_is_kept_through_a_dropped_connection_and_an_expired_log_in(room, tab_of):
    ada = room.person("ada")
    tab = tab_of(ada)
    tab.goto(f"/exercises/{QUESTION}")
    box = tab.get_by_label("Your answer")
    box.fill("First $x^2$")
    expect(tab.locator("#preview msup")).to_be_visible()

    # The server gets this, but its reply is lost. That must not pass for another tab's work.
    tab.route("**/draft", lambda route: (route.fetch(), route.abort()))
    box.fill("Typed off")
    expect(tab.locator("#saving")).to_contain_text("No connection")
    box.fill("Typed offline")
    tab.unroute("**/draft")
    tab.reload()
    expect(tab.locator("#saving")).to_have_text("Saved")
    expect(box).to_have_value("Typed offline")

    cookies = tab.context.cookies()
    tab.context.clear_cookies()
    box.fill("Typed logged out")
    expect(tab.locator("#saving")).to_contain_text("log-in has run out")
    tab.context.add_cookies(cookies)
    tab.reload()
    expect(tab.locator("#saving")).to_have_text("Saved")
    assert "Typed logged out" in ada.get(f"/exercises/{QUESTION}").text

    ada.answer(f"/exercises/{QUESTION}", text="From the phone")
    box.fill("Final")
    tab.get_by_role("button", name="Hand in").click()
    expect(box).to_have_value("From the phone\n\nFinal")
    expect(tab.locator("#elsewhere")).to_be_visible()
    tab.get_by_role("button", name="Hand in").click()
    expect(tab.get_by_role("heading", name="Mark it yourself")).to_be_visible()
    tab.wait_for_load_state()
    assert tab.evaluate("localStorage.length") == 0


def test_staff_mark_one_answer_after_another_by_keyboard(room, tab_of):
    teacher, students = room.instructor(), [room.person("ada"), room.person("bob")]
    homework = assign(teacher, {QUESTION: 7})
    for student in students:
        page = student.get(f"/exercises/{QUESTION}?assignment={homework}")
        student.send(page, {"text": "An answer.", "_do": "hand-in"})
    tab = tab_of(teacher)
    tab.goto("/staff/marking")
    tab.get_by_role("link", name="Start marking").press("Enter")
    expect(tab.get_by_role("checkbox").first).to_be_focused()
    tab.wait_for_load_state()
    tab.keyboard.type("13cSee 2 as well")
    expect(tab.get_by_label("Comment")).to_have_value("See 2 as well")
    tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("heading", name="Bob")).to_be_visible()
    expect(tab.get_by_role("checkbox").first).to_be_focused()
    tab.wait_for_load_state()
    tab.keyboard.type("a7\n")
    expect(tab.get_by_text("Nothing is waiting")).to_be_visible()
    assert [points_of(student, homework) for student in students] == [2, 6]


def test_a_term_opens_by_keyboard_with_no_script(room, tab_of):
    tab = tab_of(room.person("ada"), java_script_enabled=False)
    tab.goto("/topics/advanced-q")
    tab.get_by_role("button", name="target network").first.press("Enter")
    expect(tab.locator(":popover-open")).to_contain_text("The problems of deep Q-learning")
    tab.keyboard.press("Escape")
    expect(tab.locator(":popover-open")).to_have_count(0)


def test_two_tabs_that_are_closed_with_no_connection_both_keep_their_text(room, tab_of):
    first = tab_of(room.person("ada"))
    browser = first.context
    browser.route("**/draft", lambda route: route.abort())
    tabs = {"From one": first, "From two": browser.new_page()}
    for tab in tabs.values():
        tab.goto(f"/exercises/{QUESTION}")
    for text, tab in tabs.items():
        tab.get_by_label("Your answer").fill(text)
        expect(tab.locator("#saving")).to_contain_text("No connection")
    for tab in tabs.values():
        tab.close()

    browser.unroute("**/draft")
    tab = browser.new_page()
    # Nor does typing before the script has loaded cost either of them.
    held = []
    tab.route("**/writing.js", lambda route: held.append(route), times=1)
    tab.goto(f"/exercises/{QUESTION}", wait_until="commit")
    box = tab.get_by_label("Your answer")
    box.fill("Early")
    held[0].continue_()
    expect(box).to_have_value("Early\n\nFrom one\n\nFrom two")
    assert tab.evaluate("localStorage.length") == 0
