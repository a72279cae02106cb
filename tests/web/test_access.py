"""Every route, as a visitor, a classmate, another section's assistant and the instructor.

A new route fails here until `access-rules.txt` says who may use it.
"""

import io
import re
from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts
from PIL import Image
from sqlalchemy import select

from app.db.tables import metadata
from app.services.people import Role
from app.services.study import papers
from tests.support.classroom import Page
from tests.support.coursework import assign, assignment_form

# Whom each rule lets in, besides Ana, whose work the addresses name.
LETS_IN = {
    "anyone": {"visitor", "classmate", "assistant", "instructor"},
    "with-a-secret": set(),
    "logged-in": {"classmate", "assistant", "instructor"},
    "owner": set(),
    "owner-or-their-staff": {"instructor"},
    "staff": {"assistant", "instructor"},
    "their-staff": {"instructor"},
    "instructor": {"instructor"},
}
PRIVATE = "Quillfeather"


def read_rules():
    rules, refusals = {}, {}
    for line in Path(__file__).with_name("access-rules.txt").read_text().splitlines():
        if heading := re.fullmatch(r"\[(.*)\]", line):
            rule = heading[1]
        elif line and not line.startswith("#"):
            methods, path, *statuses = line.split()
            refusals[path] = {403, 404, *map(int, statuses)}
            rules |= {(method, path): rule for method in methods.split(",")}
    return rules, refusals


RULES, REFUSALS = read_rules()


class Walk:
    """Ana, of section A, with one of everything that an address can name."""

    def __init__(self, room):
        self.room = room
        self.ana = ana = room.person("ana", name=f"Ana {PRIVATE}", section="A")
        self.people = {
            "visitor": room.visitor(),
            "classmate": room.person("ben", section="A"),
            "assistant": room.person("tara", Role.ASSISTANT, assists=["B"]),
            "instructor": (teacher := room.instructor()),
        }
        homework = assign(teacher, {"q-late-update": 1})
        variant = ana.answer("/exercises/q-late-update?classic=1", target="9").hidden["_variant"]
        ana.post(f"/attempts/{variant}/flag", {"message": PRIVATE})
        written = next(item for item in room.tutor.library.course.items.values() if item.written)
        essay = ana.get(f"/exercises/{written.id}").path.rpartition("/")[2]
        Image.new("RGB", (8, 8)).save(photo := io.BytesIO(), "PNG")
        files = {"photo": ("working.png", photo.getvalue())}
        ana.post(f"/answers/{essay}", {"text": PRIVATE, "_do": "hand-in"}, files=files)
        room.person("cy", section="B").answer("/exercises/q-late-update?classic=1", target="9")
        self.form = assignment_form({"q-late-update": 1}) | {
            "_variant": variant,
            "username": "ana",
            "item": "q-late-update",
            "points": "1",
            "reason": "Illness",
            "message": "A message",
            "reply": "A reply",
            "text": "Some text",
            "role": "student",
        }
        self.form["due_at"] = "2027-03-05T12:00"
        assert teacher.post(f"/staff/assignments/{homework}/extensions", self.form).status == 200
        self.names = {
            "username": "ana",
            "item_id": "q-late-update",
            "part": "target",
            "topic_id": "q-learning",
            "unit_id": "q-learning",
            "variant_id": variant,
            "paper_id": ana.call(papers.start_mock, ["q-learning"], 2, 30),
            "name": "no-discount",
        }
        self.essay = essay
        self.tokens = {who: self.token_of(person) for who, person in self.people.items()}

    def token_of(self, person):
        return person.get("/account" if person.user else "/login").hidden["_csrf"]

    def open(self, who, method, route, *, token=True):
        names = dict(self.names)
        if route.startswith(("/answers/", "/staff/marking/")):
            names["variant_id"] = self.essay
        if route.startswith("/labs/"):
            names["name"] = "gridworld"
        if route.startswith("/static/"):
            names["name"] = "qtutor.css"
        path = re.sub(r"\{(\w+).*?\}", lambda found: str(names.get(found[1], 1)), route)
        fields = self.form | ({"_csrf": self.tokens[who]} if token else {})
        sent = (
            {"data": fields} if method == "POST" else {"params": {"_variant": names["variant_id"]}}
        )
        if route.endswith("/merge"):
            sent["params"] = {"other": "cy"}
        if route.startswith("/labs/"):  # A setting that is refused, so that nothing is run.
            sent["params"] = {"episodes": "none"}
        return Page(self.people[who].client.request(method, path, follow_redirects=False, **sent))

    def stored(self):
        def read(tx):
            return [tx.sql.all(select(t).order_by(*t.primary_key)) for t in metadata.sorted_tables]

        return self.room.within(read)


def is_refusal(page, route):
    to_log_in = page.response.headers.get("location", "").startswith("/login")
    return to_log_in or page.status in REFUSALS[route]


@pytest.fixture
def walk(room):
    return Walk(room)


def test_every_route_has_a_stated_rule(room):
    routes = iter_route_contexts(room.site.routes)
    assert {(method, route.path) for route in routes for method in route.methods} == set(RULES)
    assert set(RULES.values()) <= set(LETS_IN)


def test_those_whom_a_rule_keeps_out_are_refused_and_change_nothing(walk):
    before, let_in = walk.stored(), []
    for (method, route), rule in RULES.items():
        for who in walk.people.keys() - LETS_IN[rule]:
            page = walk.open(who, method, route)
            if not is_refusal(page, route) or PRIVATE in page.html:
                let_in.append(f"{who}: {method} {route} gave {page.status}, {page.text[:90]}")
    assert not let_in, "\n".join(let_in)
    assert walk.stored() == before


def test_those_whom_a_rule_lets_in_get_in_and_see_no_more_than_they_should(walk):
    wrong = []
    for (method, route), rule in RULES.items():
        for who in sorted(LETS_IN[rule]):
            page = walk.open(who, method, route)
            shows_ana = PRIVATE in page.html and who != "instructor"
            # A post may name something that is not there, which is no refusal of the person.
            kept_out = is_refusal(page, route) if method == "GET" else page.status == 403
            if kept_out or shows_ana or page.status >= 500:
                wrong.append(f"{who}: {method} {route} gave {page.status}, {page.text[:90]}")
    assert not wrong, "\n".join(wrong)


def test_no_post_is_taken_without_its_token(walk):
    walk.people["owner"] = walk.ana
    before, taken = walk.stored(), []
    for (method, route), rule in RULES.items():
        # A platform's posts come from its own site, and are checked by state and nonce.
        if method == "POST" and not route.startswith("/lti/"):
            page = walk.open(
                "owner" if "owner" in rule else "instructor", method, route, token=False
            )
            if page.status not in (204, 403):
                taken.append(f"{route} gave {page.status}")
    assert not taken, "\n".join(taken)
    assert walk.stored() == before
