"""axe-core on one page of every kind, as found by following links."""

import pytest

from app.services import accounts, logins, setup
from app.services.demo import populate
from app.web.visit import LOGIN_COOKIE
from tests.support.classroom import Person
from tests.support.crawl import one_of_each_kind
from tests.support.servers import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# axe cannot read MathML, so it takes a column headed by a symbol for one with no heading.
RUN = """async tags => {
    await new Promise(requestAnimationFrame);
    const rules = {"empty-table-header": {enabled: false}};
    const found = await axe.run({runOnly: tags, rules, resultTypes: ["violations"]});
    return found.violations.map(each => `${each.id}: ${each.nodes[0].html.slice(0, 150)}`);
}"""
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"
# 320 CSS pixels is also what a desktop window leaves at 400% zoom.
NARROW, WIDE = {"width": 320, "height": 700}, {"width": 1280, "height": 800}

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="Run `npm install --prefix tests`.")


def simulated(room, username):
    def log_in(tx):
        user = accounts.find(tx, username)
        return user, logins.begin(tx, user.id)

    user, token = room.within(log_in)
    person = Person(room, user)
    person.client.cookies.set(LOGIN_COOKIE, token, domain="testserver.local")
    return person


def faults(tab):
    """In the light theme on a wide screen, then in the dark theme on a narrow one."""
    tab.wait_for_function("() => !document.querySelector('.plot-area:empty:not([hidden] *)')")
    tab.evaluate(AXE.read_text(encoding="utf-8"))
    found = []
    for scheme, size in (("light", WIDE), ("dark", NARROW)):
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size(size)
        found += [f"{scheme}, {fault}" for fault in tab.evaluate(RUN, RULES)]
    return found + ["It scrolls sideways."] * (tab.evaluate(OVERFLOW) > 0)


def visit_all(tab, addresses):
    found = []
    for address in addresses:
        tab.goto(address)
        found += [f"{address}: {fault}" for fault in faults(tab)]
    return found


def test_every_kind_of_page_is_accessible_and_no_link_is_dead(room, tab_of):
    room.call(populate, 8, 60, "password", lambda: None)
    seen, found = [], []
    for username, start in (("student002", "/"), ("instructor", "/staff")):
        person, pages = simulated(room, username), []
        for kind, address, reply in one_of_each_kind(
            person.client, start, "/search?q=target", leaving_out=seen
        ):
            seen.append(kind)
            assert reply.status_code == 200, address
            pages += [address] * ("html" in reply.headers["content-type"])
        found += visit_all(tab_of(person), pages)
    assert len(seen) > 40
    assert not found, "\n".join(found)


def test_every_kind_of_answer_is_accessible(room, course, tab_of):
    by_kind = {p.kind: each.id for each in course.exercises.values() for p in each.parts.values()}
    tab = tab_of(room.person("ana"))
    found = visit_all(tab, [f"/exercises/{exercise}" for exercise in sorted(set(by_kind.values()))])
    tab.goto("/exercises/q-late-update?classic=1")
    tab.locator("input[name=target]").fill("9")
    tab.get_by_role("button", name="Check").click()
    tab.locator("[data-verdict=wrong]").wait_for()
    tab.get_by_role("button", name="see the solution").click()
    tab.locator("figure.plot").wait_for()
    found += faults(tab)
    assert not found, "\n".join(found)


def test_a_visitors_pages_are_accessible(room, url, new_tab):
    tab = new_tab(base_url=url)
    assert visit_all(tab, ["/login", f"/setup/{room.call(setup.issue_token)}", "/nowhere"]) == []
