from playwright.sync_api import expect

from app.db import database

CLASSIC = "/exercises/q-late-update?classic=1"


def test_the_page_keeps_an_answer_and_sends_it_again_when_the_server_is_busy(
    room, tab_of, monkeypatch
):
    page = tab_of(room.person("ana"))
    page.goto(CLASSIC)
    with monkeypatch.context() as patch:
        patch.setattr(database, "MOST_WAITING", 0)
        page.fill("[name=target]", "8")
        page.press("[name=target]", "Enter")
        expect(page.locator("#toast")).to_contain_text("being sent again")
        expect(page.locator("[name=target]")).to_have_value("8")
    expect(page.locator("[data-part=target]")).to_have_attribute("data-verdict", "right")
    expect(page.locator("#toast")).to_be_empty()


def test_an_answer_whose_reply_was_lost_is_sent_again_and_counts_once(room, tab_of):
    ana = room.person("ana")
    page = tab_of(ana)
    page.goto(CLASSIC)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/exercises/q-late-update", lose_the_reply, times=1)
    page.fill("[name=target]", "9")
    page.press("[name=target]", "Enter")
    expect(page.locator("[data-part=target]")).to_have_attribute("data-verdict", "wrong")
    assert len(room.work_on(ana.get(CLASSIC)).tries) == 1
