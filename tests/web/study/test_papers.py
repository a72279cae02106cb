import pytest

from app.services import work
from tests.support.coursework import assign
from tests.support.small_course import answers_to


def start(person, **fields):
    return person.post(
        "/papers", {"topics": ["base", "top"], "questions": 6, "minutes": 30} | fields
    )


def questions(person, page):
    ids = [int(tag["data-question"]) for tag in page.soup.select("[data-question]")]
    works = person.room.within(lambda tx: [work.by_id(tx, each) for each in ids])
    return {each.item_id: each for each in works}


def filled(person, page, how):
    """The form's fields, with the questions named in `how` answered that way."""
    asked = questions(person, page)
    fields = {"_questions": [str(asked[item_id].id) for item_id in how]}
    for item_id, way in how.items():
        typed = answers_to(asked[item_id], way)
        fields |= {f"{asked[item_id].id}-{part}": text for part, text in typed.items()}
    return fields


def test_nothing_is_marked_until_the_end_and_answers_survive_a_reload(room, ada):
    page = start(ada)
    fields = filled(ada, page, {"base-2": "slip"})
    ada.send(page, fields)
    again = ada.get(page.path)
    name = f"{questions(ada, page)['base-2'].id}-double"
    assert again.box(name) == fields[name]
    assert again.verdicts == {} and "nudge" not in again.html and "working gives" not in again.html
    assert "Nothing to put right" in ada.get("/mistakes").text
    variant_id = questions(ada, page)["base-2"].id
    assert "working gives" not in ada.get(f"/attempts/{variant_id}").html
    assert ada.post("/exercises/base-2", {"_variant": variant_id, "_do": "hint"}).status == 403


def test_the_report_gives_marks_by_topic_and_what_to_revise(ada):
    page = start(ada)
    how = {"base-1": "right", "base-2": "slip", "top-1": "right", "top-2": "right"}
    handing_in = filled(ada, page, how) | {"_do": "hand-in"}
    ada.send(page, handing_in)
    report = ada.send(page, handing_in)
    # The slip earns nothing, and the part that follows from it half a mark.
    assert "Marks 5.5 of 11" in report.text
    assert "Base 1.5 / 7 Revise" in report.text and "Top 4 / 4 ✓ Secure" in report.text
    assert "Forgets to double" in report.soup.select_one("#revise").get_text()
    solutions = [ada.get(each["hx-get"]) for each in report.soup.select("details[hx-get]")]
    assert sum("The working gives" in each.text for each in solutions) == 5
    assert "5.5 / 11" in ada.get("/papers").text
    assert "you gave 4 answers" in ada.get("/progress").text


def test_the_server_keeps_the_clock(room, ada):
    page = start(ada)
    room.wait(minutes=29)
    ada.send(page, filled(ada, page, {"top-1": "right"}))
    room.wait(minutes=1)
    late = filled(ada, page, {"top-2": "right"})
    assert ada.post(f"{page.path}/answers", late).response.json()["over"]
    assert "Time ran out" in ada.get("/next").text
    room.wait(days=1)
    report = ada.send(page, late | {"_do": "hand-in"})
    assert "time was up" in report.text and "Marks 2 of 11 Time taken 30 minutes" in report.text


def test_saving_one_question_leaves_the_others_alone(ada):
    page = start(ada)
    ada.post(f"{page.path}/answers", filled(ada, page, {"top-1": "right"}))
    ada.post(f"{page.path}/answers", filled(ada, page, {"top-2": "right"}))
    assert "Marks 4 of 11" in ada.post(page.path, {"_do": "hand-in"}).text


def test_an_unreadable_part_costs_only_its_own_mark(ada):
    page = start(ada)
    name = f"{questions(ada, page)['top-1'].id}-more"
    fields = filled(ada, page, {"top-1": "right"}) | {name: "<b>lots"}
    reading = ada.post(f"{page.path}/answers", fields).response.json()["readings"][name]
    assert reading and "<b>" not in reading
    report = ada.post(page.path, {"_do": "hand-in"})
    assert "Marks 1 of 11" in report.text and report.verdicts[name] == "unreadable"


def test_one_paper_runs_at_a_time_and_only_for_its_student(room, ada):
    page = start(ada)
    assert start(ada).path == page.path
    bob = room.person("bob")
    assert bob.get(page.path).status == 404
    assert bob.post(page.path, {"_do": "hand-in"}).status == 404
    bob.post(f"{start(bob).path}/answers", filled(ada, page, {"top-1": "right"}))
    assert "Marks 0 of 11" in ada.post(page.path, {"_do": "hand-in"}).text


def test_a_paper_never_reveals_an_assigned_exercise_with_no_numbers(room, ada):
    page = start(ada)
    ada.send(page, filled(ada, page, {"base-1": "right"}))
    assign(room.instructor(), {"base-1": 1})
    report = ada.post(page.path, {"_do": "hand-in"})
    assert "Marks 0 of 11" in report.text and "Four pairs" not in report.html
    assert "Not counted yet: 1 mark" in report.text
    assert "Four pairs" not in ada.get(f"/attempts/{questions(ada, page)['base-1'].id}").text
    assert "base-1" not in questions(ada, start(ada))


def test_a_question_assigned_during_a_paper_is_marked_once_the_assignment_closes(room, ada):
    page = start(ada)
    assign(room.instructor(), {"base-1": 1})
    page = ada.get(page.path)
    ada.send(page, filled(ada, page, {"base-1": "right", "top-1": "right"}) | {"_do": "hand-in"})
    assert "Marks 2 of 11" in ada.get(page.path).text
    room.wait(days=60)
    assert "3 / 11" in ada.get("/papers").text
    assert "Marks 3 of 11 Time taken 0 minutes" in ada.get(page.path).text


def test_the_report_also_marks_what_was_held_back(room, ada):
    page = start(ada)
    ada.send(page, filled(ada, page, {"base-1": "right"}))
    assign(room.instructor(), {"base-1": 1})
    ada.post(page.path, {"_do": "hand-in"})
    room.wait(days=60)
    for _ in range(2):
        assert "Marks 1 of 11" in ada.get(page.path).text


def test_a_tab_that_is_out_of_date_changes_only_what_was_typed_in_it(ada):
    stale = start(ada)
    right = filled(ada, stale, {"top-1": "right", "top-2": "right"})
    last = list(right)[-1]
    ada.send(stale, right | {last: "-1"})
    blank = dict.fromkeys(right, "") | {"_questions": right["_questions"]}
    report = ada.send(stale, blank | {last: right[last], "_do": "hand-in"})
    assert "Marks 4 of 11" in report.text


def test_a_placement_quiz_skips_what_is_known(ada):
    page = ada.post("/papers/placement", {"topics": ["base", "top"]})
    ada.send(page, filled(ada, page, {"base-3": "right", "top-2": "wrong"}) | {"_do": "hand-in"})
    assert ada.get("/next").soup.select_one(".step h2").get_text() == "base-4"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"topics": ["none"]}, "Tick at least one"),
        ({"questions": 21}, "1 to 20 questions"),
        ({"minutes": ""}, "5 to 240 minutes"),
        ({"minutes": "soon"}, "as a number"),
    ],
)
def test_a_paper_that_cannot_be_set_says_why(ada, fields, message):
    page = start(ada, **fields)
    assert page.status == 422 and message in page.text
