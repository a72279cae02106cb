"""Exercises done with the keyboard alone. A screen reader speaks what takes the focus."""

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from app.exercises import as_text, fields
from app.web.rendering import templates

FOCUSED = "[...document.querySelectorAll('#sheet .answer :is(input, select)')].indexOf(document.activeElement)"  # noqa: E501


def filled_in(work):
    """The form's inputs, in order, as they look with the right answers in them."""
    exercise, variant = work.exercise, work.variant
    typed = {p: as_text(exercise, variant, p, answer) for p, answer in variant.answers.items()}
    html = "".join(
        templates.get_template(f"answers/{field.kind}.html").render(field=field, mark=None)
        for field in fields(exercise, variant, typed)
    )
    return BeautifulSoup(html, "html.parser").select("input, select")


def tab_to(tab, is_there):
    for _ in range(60):
        tab.keyboard.press("Tab")
        if is_there():
            return
    raise AssertionError(f"Tab never gets there on {tab.url}")


def fill_in(tab, inputs):
    for place, wanted in enumerate(inputs):
        kind, ticked = wanted.get("type", "select"), wanted.has_attr("checked")
        # A group of radio buttons is one stop, and the arrows move within it.
        if kind != "radio" or wanted["value"] == "0":
            tab_to(tab, lambda place=place: tab.evaluate(FOCUSED) == place)
        keys = ["Space"] * ticked
        if kind == "radio" and ticked:
            keys += ["ArrowDown"] * int(wanted["value"])
        elif kind == "select" and (picked := wanted.select_one("[selected]")):
            keys = ["ArrowDown"] * wanted.select("option").index(picked)
        elif kind == "text":
            tab.keyboard.type(wanted["value"])
        for key in keys:
            tab.keyboard.press(key)


def press(tab, button):
    tab_to(tab, lambda: tab.evaluate("document.activeElement.textContent") == button)
    tab.keyboard.press("Enter")


def test_every_kind_of_answer_can_be_given(room, course, tab_of):
    ana = room.person("ana")
    tab = tab_of(ana)
    by_kind = {p.kind: each.id for each in course.exercises.values() for p in each.parts.values()}
    for exercise in sorted(set(by_kind.values())):
        path = f"/exercises/{exercise}"
        inputs = filled_in(room.work_on(ana.get(path)))
        tab.goto(path)
        fill_in(tab, inputs)
        press(tab, "Check")
        expect(tab.locator(":focus")).to_have_text("Solved. Every part is right.")


def test_a_verdict_a_hint_and_a_solution_each_take_the_focus(room, tab_of):
    tab = tab_of(room.person("ana"))
    tab.goto("/exercises/q-late-update?classic=1")
    tab_to(tab, lambda: tab.evaluate(FOCUSED) == 0)
    tab.keyboard.type("9\n")
    expect(tab.locator(":focus")).to_have_attribute("data-verdict", "wrong")
    press(tab, "Hint")
    expect(tab.locator(":focus")).to_have_accessible_name("Hint 1")
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator(":focus")).to_have_accessible_name("Worked solution")
