from itertools import combinations

import pytest

from app.db.tables.people import course_info
from app.exercises import Topic, draw
from app.grading import mark
from app.services.reference import prerequisites
from tests.support.coursework import add_exercise

LESSON = """---
title: Sample
order: 99
glossary: {widget: A thing., widget factory: Makes things., MAP: An acronym.}
---
A [widget](/) and $widget$ and `widget`. A widget factory makes Widgets, a widget and a map.

## A widget again {#again}

One widget, two widgets, one MAP.
"""


@pytest.fixture
def ada(room):
    return room.person("ada")


def links(page, selector):
    return [link["href"] for link in page.soup.select(selector)]


def test_a_term_explains_itself_at_its_first_use_in_each_section(room, ada):
    room.write_content("q-learning/sample/_lesson.md", LESSON)
    page = ada.get("/topics/sample")
    buttons = page.soup.select("button.term")
    assert [button.text for button in buttons] == ["widget factory", "Widgets", "widget", "MAP"]
    assert "A thing." in page.soup.find(id=buttons[1]["popovertarget"], popover=True).text
    assert links(page, ".turn a") == ["/topics/q-learning", "/topics/fitted-q"]


def test_the_glossary_is_alphabetical_with_greek_spelled_out(ada):
    terms = [term.text for term in ada.get("/glossary").soup.select(".terms dt")]
    order = [terms.index(term) for term in ("DQN", "episode", "ε-greedy", "expert", "γ")]
    assert order == sorted(order)


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("what is the deadly triad?", "/topics/deep-q-problems#triad"),
        ("overestimating", "/topics/advanced-q#bias"),
        ("label DQN loop", "/exercises/dqn-loop"),
    ],
)
def test_search_finds_the_place(ada, query, address):
    assert address in links(ada.get("/search", params={"q": query}), ".hits li:nth-child(-n+3) a")


def test_search_reads_a_question_but_not_its_answer_hint_or_solution(room, ada):
    add_exercise(room, "sample", body="A zebra waits.", value="73519")
    assert links(ada.get("/search?q=zebras"), ".hits a") == ["/exercises/sample"]
    for secret in ("73519", "zebra nudge", "zebra working"):
        assert not links(ada.get("/search", params={"q": secret}), ".hits a")


def test_an_excerpt_keeps_its_maths_and_marks_the_words(room, ada):
    room.write_content("q-learning/sample/_lesson.md", LESSON + "\nA **zebra** is <b> $x^2$.")
    excerpt = ada.get("/search?q=zebra").soup.select_one(".hits p")
    assert (excerpt.mark.text, excerpt.msup.text, excerpt.b) == ("zebra", "x2", None)


def test_odd_searches_are_harmless(ada):
    assert [ada.get("/search", params={"q": q}).status for q in ("", "(*", "x" * 201)] == [
        200,
        200,
        422,
    ]
    assert not ada.get("/search", params={"q": '"><b>max'}).soup.select("main b")


def test_a_hidden_unit_is_nowhere_to_be_found(room, ada):
    room.within(
        lambda tx: tx.sql.run(
            course_info.update(), unit_opens={"deep-rl": "2027-06-01T00:00:00+00:00"}
        )
    )
    for path in ("/glossary", "/search?q=dagger", "/map", "/topics/q-learning"):
        assert not links(ada.get(path), "a[href='/topics/imitation'], .hits a, [rel=next]")
    assert [ada.get(f"/units/deep-rl{end}").status for end in ("", "/revision")] == [404, 404]


def test_coverage_is_ticked_from_the_students_own_work(room, ada):
    def cell(person):
        return person.get("/units/deep-rl").soup.select_one("[data-topic=imitation] .tag").text

    source = (
        "---\ntitle: Sum\nlevel: 3\ngiven: {x: 'between(1, 999)'}\nparts: {y: {answer: x}}\n---\n"
    )
    for name in ("one", "two", "three"):
        room.write_content(f"deep-rl/imitation/{name}.md", source + "Copy <<x>>.")
        page = ada.get(f"/exercises/{name}")
        ada.send(page, {"y": str(room.work_on(page).variant.given["x"])})
    assert (cell(ada), cell(room.person("bob"))) == ("✓ Covered", "Not yet")


def test_the_past_paper_has_its_35_marks_and_the_sheet_its_facts_and_hooks(ada):
    marks = [each.text for each in ada.get("/units/deep-rl").soup.select(".past .eyebrow")]
    assert marks == ["Q1 · 14 marks", "Q2 · 7 marks", "Q3 · 7 marks", "Q4 · 7 marks"]
    sheet = ada.get("/units/deep-rl/revision").soup
    counts = [
        len(sheet.select(each))
        for each in (".essentials li", ".essentials dt", "section > :is(math, .math)")
    ]
    assert counts == [10, 5, 8]
    assert {ada.get(f"/units/foundations{end}").status for end in ("", "/revision")} == {200}


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("triad,moving,correlated,maximum", "right"),
        ("maximum,correlated,triad,moving", "right"),
        ("triad,moving,correlated,maximum,table", "wrong"),
        ("triad,guarantee,correlated,maximum", "wrong"),
    ],
)
def test_a_plan_takes_any_order_where_order_is_free(course, typed, verdict):
    plan = course.exercises["plan-fitted-q"]
    assert mark(plan, draw(plan, 1), {"problems": typed})["problems"].verdict == verdict


def topics(**builds_on):
    return {name: Topic(name, name, builds_on=list(parents)) for name, parents in builds_on.items()}


def test_the_map_leaves_out_implied_arrows_and_survives_a_circle():
    assert prerequisites.nearest(topics(a="", b="a", c="abz")) == {"a": [], "b": ["a"], "c": ["b"]}
    assert len(prerequisites.picture(list(topics(a="b", b="a", c="ab").values())).arrows) == 2


def test_the_map_puts_each_topic_below_what_it_builds_on_and_clear_of_the_others():
    drawn = prerequisites.picture(list(topics(a="", b="a", c="b", d="", e="cd", f="a").values()))
    boxes = {box.topic.id: box for box in drawn.boxes}
    assert all(boxes[up].y < box.y for box in drawn.boxes for up in box.topic.builds_on)
    for one, other in combinations(drawn.boxes, 2):
        assert one.y != other.y or abs(one.x - other.x) > prerequisites.BOX_WIDTH


def test_the_revision_tab_leads_to_the_first_units_sheet(room):
    assert room.person("ada").get("/revision").path == "/units/foundations/revision"
