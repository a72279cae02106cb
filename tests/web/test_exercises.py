from concurrent.futures import ThreadPoolExecutor

import pytest

from app.services import logins, practice
from tests.support.classroom import PASSWORD, Classroom
from tests.support.coursework import add_exercise, assign

# Q = -0.4, r = -1, best next 10, α = 0.1, γ = 0.9: target 8, error 8.4, new value 0.44.
CLASSIC = "/exercises/q-late-update?classic=1"
FRESH = "/exercises/q-late-update"
HTMX = {"headers": {"hx-request": "true"}}


@pytest.fixture
def ana(room):
    return room.person("ana")


def tries(room, page):
    return len(room.work_on(page).tries)


def test_parts_can_be_checked_one_at_a_time(ana):
    first = ana.answer(CLASSIC, target="8")
    assert first.verdicts == {"target": "right"}
    done = ana.send(first, {"error": "8,4", "new_q": "11/25"})
    assert done.verdicts == {"target": "right", "error": "right", "new_q": "right"}
    assert "Worked solution" in done.text


def test_a_slip_is_named_and_the_steps_after_it_are_carried(room, ana):
    page = ana.send(ana.answer(CLASSIC, target="8.1"), {"error": "8.5", "new_q": "0.45"})
    assert page.verdicts == {"target": "wrong", "error": "carried", "new_q": "carried"}
    assert page.soup.select_one("[data-part=target] a")["href"].startswith("/topics/")
    assert room.work_on(page).score == pytest.approx(1 / 3)


def test_an_htmx_post_gets_the_form_alone_with_its_hidden_fields(ana):
    reply = ana.send(ana.get(CLASSIC), {"target": "9"}, **HTMX)
    assert (reply.status, reply.soup.html, reply.verdicts) == (200, None, {"target": "wrong"})
    assert ana.send(reply, {"target": "8"}, **HTMX).verdicts == {"target": "right"}


def test_no_answer_is_in_a_page_before_it_is_earned(ana):
    opened = ana.get(CLASSIC)
    wrong = ana.send(opened, {"target": "9", "new_q": "3"})
    hinted = ana.send(wrong, {"_do": "hint"})
    past = ana.get(f"/attempts/{opened.hidden['_variant']}")
    for page in (opened, wrong, hinted, past):
        assert "0.44" not in page.html
        assert "8.4" not in page.html
    assert "0.44" in ana.send(hinted, {"_do": "solution"}).html


def test_a_variant_earns_nothing_once_its_solution_is_shown(room, ana):
    form = ana.get(CLASSIC)
    ana.send(form, {"_do": "solution"})
    assert "Nothing was marked" in ana.send(form, {"target": "8"}).text
    assert tries(room, form) == 0


def test_asking_for_a_hint_keeps_what_was_typed_and_marks_nothing(room, ana):
    form = ana.get(CLASSIC)
    for _ in range(2):
        page = ana.send(form, {"_do": "hint", "target": "7"})
    assert (page.box("target"), page.verdicts) == ("7", {})
    assert len(room.work_on(page).hints_at) == 1


@pytest.mark.parametrize("typed", ["0.67", "1 1/2", "9^9^9^9"])
def test_unreadable_text_stays_in_its_box_and_nothing_is_marked(room, ana, typed):
    add_exercise(room, "thirds", share="2 / 3", other="5")
    page = ana.answer("/exercises/thirds", share=typed, other="4")
    assert page.verdicts == {"share": "unreadable"}
    assert (page.box("share"), page.box("other"), tries(room, page)) == (typed, "4", 0)


def test_the_reading_of_an_answer_is_shown_without_marking_it(room, ana):
    form = ana.get(CLASSIC)
    path = "/exercises/q-late-update/reading/target"
    assert "0.75" in ana.client.post(path, data=form.hidden | {"target": "3/4"}).text
    assert tries(room, form) == 0


def test_a_form_posted_twice_at_once_counts_once_and_both_replies_agree(room, ana):
    form = ana.get(CLASSIC)
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: ana.send(form, {"target": "9"}), range(4)))
    assert len({reply.html for reply in replies}) == 1
    assert tries(room, form) == 1


def test_the_same_value_spelt_another_way_uses_no_attempt(room, ana):
    page = ana.send(ana.answer(CLASSIC, new_q="0.5"), {"new_q": "1/2"})
    assert "already tried" in page.text
    assert tries(room, page) == 1


def test_a_repeated_value_is_carried_once_its_working_is_shown(ana):
    alone = ana.answer(CLASSIC, error="3.4")
    page = ana.send(alone, {"target": "3", "error": "3.4"})
    assert page.verdicts == {"target": "wrong", "error": "carried"}


def test_an_old_tab_marks_nothing_and_says_why(room, ana):
    old_tab = ana.get(FRESH)
    newer = ana.send(old_tab, {"_do": "another"})
    reply = ana.send(old_tab, {"target": "1"})
    assert "newer numbers" in reply.text
    assert (tries(room, old_tab), tries(room, newer)) == (0, 0)


def test_what_was_typed_survives_an_expired_login(room, ana):
    form = ana.get(CLASSIC)
    room.within(lambda tx: logins.end_all(tx, ana.user.id))
    login = ana.send(form, {"new_q": "0.44"})
    back = ana.send(login, {"username": "ana", "password": PASSWORD})
    assert (back.hidden["_variant"], back.box("new_q")) == (form.hidden["_variant"], "0.44")
    assert tries(room, back) == 0
    assert ana.send(back, {"new_q": "0.44"}).verdicts == {"new_q": "right"}


def test_numbers_and_attempts_survive_a_restart(room, course, ana):
    before = ana.answer(FRESH, target="1000")
    with Classroom(room.data, course) as restarted:
        elsewhere = restarted.visitor()
        elsewhere.post("/login", {"username": "ana", "password": PASSWORD})
        after = elsewhere.get(FRESH)
    assert after.soup.select_one(".question") == before.soup.select_one(".question")
    assert (after.box("target"), after.verdicts) == ("1000", {"target": "wrong"})


def test_each_student_draws_their_own_numbers(room):
    pages = [room.person(f"student{n}").get(FRESH) for n in range(5)]
    assert len({page.soup.select_one(".question").text for page in pages}) > 1


def test_an_answer_is_marked_against_the_question_that_was_seen(room, ana):
    add_exercise(room, "sum", given="x: one_of(3)", total="x + 1")
    seen = ana.get("/exercises/sum")
    add_exercise(room, "sum", given="x: one_of(3)\n  y: one_of(5)", body="New.", total="x + y")
    assert ana.send(seen, {"total": "4"}).verdicts == {"total": "right"}
    assert "A question." in ana.get(f"/attempts/{seen.hidden['_variant']}").text


def test_an_untouched_variant_takes_up_a_correction_and_keeps_its_numbers(room, ana):
    add_exercise(room, "sum", given="x: between(1, 9999)", total="x + 2")
    x = room.work_on(ana.get("/exercises/sum")).variant.given["x"]
    add_exercise(room, "sum", given="x: between(1, 9999)", total="x + 1")
    assert ana.answer("/exercises/sum", total=str(x + 1)).verdicts == {"total": "right"}


def test_a_student_can_neither_read_nor_answer_anothers_work(room, ana):
    theirs, ben = ana.answer(CLASSIC, target="9"), room.person("ben")
    variant = theirs.hidden["_variant"]
    assert ben.get(f"/attempts/{variant}").status == 404
    assert ben.get(f"{FRESH}/resume?_variant={variant}").status == 404
    assert ben.post(FRESH, {"_variant": variant, "target": "8"}).status == 404
    assert room.instructor().get(f"/attempts/{variant}").verdicts == {"target": "wrong"}


def test_a_hidden_unit_is_closed_to_students_until_its_time(room, ana):
    teacher = room.instructor()
    fields = {
        "title": "RL",
        "time_zone": "America/New_York",
        "opens-q-learning": "2027-02-16T09:00",
    }
    teacher.post("/staff/settings", fields)
    assert [ana.get(path).status for path in (FRESH, "/topics/q-learning")] == [404, 404]
    assert teacher.get(FRESH).status == 200
    room.wait(days=1)
    assert ana.get(FRESH).status == 200


def test_every_exercise_and_lesson_has_a_page(course, ana):
    paths = [f"/exercises/{id}" for id in course.exercises] + [
        f"/topics/{id}" for id in course.topics
    ]
    assert {
        path: status for path in paths if (status := ana.client.get(path).status_code) != 200
    } == {}


def test_tries_at_one_variant_have_a_ceiling(room, ana, monkeypatch):
    monkeypatch.setattr(practice, "MOST_TRIES", 2)
    form = ana.get(CLASSIC)
    replies = [ana.send(form, {"target": guess}) for guess in ("1", "2", "3")]
    assert "at most 2 tries" in replies[-1].text
    assert tries(room, form) == 2


def test_an_exercise_page_is_light_and_leaves_plotly_until_a_figure_shows(ana):
    page = ana.get(FRESH)
    assets = [tag.get("src") or tag["href"] for tag in page.soup.select("[src], link[href]")]
    sizes = [len(ana.client.get(path).content) for path in assets]
    assert len(page.html) + sum(sizes) < 150_000
    assert "plotly" not in page.html


def test_an_assignment_leads_from_one_question_to_the_next_that_counts(room, ana):
    for name in ("first", "dropped", "last"):
        add_exercise(room, name, value="1")
    teacher = room.instructor()
    homework = assign(teacher, {"first": 1, "dropped": 2, "last": 2})
    teacher.post(f"/staff/assignments/{homework}/void", {"item": "dropped", "void": "yes"})

    done = ana.answer(f"/exercises/first?assignment={homework}", value="1")
    assert "Question 1 of 3 · 1 point ·" in done.text
    onward = done.soup.find("a", string="Next question")["href"]
    assert onward == f"/exercises/last?assignment={homework}"
    assert "Back to the assignment" in ana.answer(onward, value="1").text


def test_the_key_formula_is_folded_away_where_it_is_the_answer(ana):
    assert ana.get("/exercises/q-write-the-rule").soup.select("aside details > h2")
    assert ana.get(FRESH).soup.select("aside > h2")
