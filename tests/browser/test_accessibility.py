"""axe-core on one page of every kind."""

import re

import pytest

from app.paths import TEMPLATES
from app.services import accounts, logins
from app.services.demo import populate
from app.web import visit
from app.web.visit import LOGIN_COOKIE
from tests.support import detours
from tests.support.classroom import Classroom, Person
from tests.support.crawl import one_of_each_kind
from tests.support.servers import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# axe cannot read MathML, so it takes a column headed by a symbol for one with no heading.
RUN = """async tags => {
    await new Promise(requestAnimationFrame);
    const found = await axe.run({runOnly: tags, resultTypes: ["violations"], elementRef: true});
    return found.violations.flatMap(({id, nodes}) => nodes
        .filter(node => !(id === "empty-table-header" && node.element.querySelector("math")))
        .slice(0, 1).map(node => `${id}: ${node.html.slice(0, 150)}`));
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


def show_all(tab, pages):
    """Pages that were already fetched. Their scripts are held back, as some would leave at once."""
    found = []
    tab.route("**/js/lti.js", lambda route: route.fulfill(content_type="text/javascript"))
    for page in pages:
        tab.route(
            "/shown",
            lambda route, _, page=page: route.fulfill(body=page.html, content_type="text/html"),
            times=1,
        )
        found += [f"{page.path}, {fault}" for fault in visit_all(tab, ["/shown"])]
    return found


@pytest.fixture
def unseen(monkeypatch):
    """The templates of whole pages that have not been rendered yet."""
    sources = {
        p.relative_to(TEMPLATES).as_posix(): p.read_text("utf-8") for p in TEMPLATES.rglob("*.html")
    }
    parents = {name: re.findall(r'{% extends "(.+?)"', source) for name, source in sources.items()}
    left = {name for name in parents if parents[name]}.difference(*parents.values())
    render = visit.render

    def noting(template, *args):
        left.discard(template)
        return render(template, *args)

    monkeypatch.setattr(visit, "render", noting)
    return left


def test_every_kind_of_page_is_accessible_and_no_link_is_dead(room, course, tab_of, unseen):
    with Classroom(room.data.with_name("new"), course) as new:
        fetched = list(detours.of_a_new_course(new))
    room.call(populate, 8, 60, "password", lambda: None)
    student, teacher = simulated(room, "student002"), simulated(room, "instructor")
    seen, found = [], []
    for person, start in ((student, "/"), (teacher, "/staff")):
        pages = []
        for kind, address, reply in one_of_each_kind(
            person.client, start, "/search?q=target", leaving_out=seen
        ):
            seen.append(kind)
            assert reply.status_code == 200, address
            pages += [address] * ("html" in reply.headers["content-type"])
        found += visit_all(tab_of(person), pages)
    fetched += [*detours.of_a_student(room.person("cy")), *detours.of_enrolment(teacher)]
    found += show_all(tab_of(teacher), [*fetched, *detours.of_a_platform(room)])
    assert not found, "\n".join(found)
    assert unseen == set()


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
