"""Where features meet: practice, assignments, papers and regrades, and changes made mid-term."""

from datetime import UTC, datetime

import pytest

from app.db.tables.people import accounts
from app.services import regrading
from tests.support.coursework import FOLDER, add_exercise, assign, assignment_form, points_of

WRITTEN, RUBRIC = "exam-advanced-q", "Explains what causes that weakness"
LATE, CLOSED = datetime(2027, 3, 3, tzinfo=UTC), datetime(2027, 3, 10, tzinfo=UTC)


@pytest.fixture
def teacher(room):
    add_exercise(room, "pair", a="1", b="2")
    return room.instructor()


@pytest.fixture
def ben(room):
    return room.person("ben")


def set_in(assignment_id, item="pair"):
    return f"/exercises/{item}?assignment={assignment_id}"


def extend(teacher, assignment_id, **fields):
    teacher.post(f"/staff/assignments/{assignment_id}/extensions", {"username": "ben", **fields})


def edit(teacher, assignment_id, items):
    teacher.post(f"/staff/assignments/{assignment_id}/edit", assignment_form(items))


def regrade(teacher, item="pair", **fields):
    return teacher.send(teacher.get(f"/staff/regrades/{item}"), fields)


def test_nonsense_in_one_part_does_not_buy_free_guesses_at_another(room, teacher, ben):
    add_exercise(room, "third", a="2 / 3", b="2")
    form = ben.get(set_in(assign(teacher, {"third": 2}), "third"))
    near, far = (ben.send(form, {"a": guess, "b": "?"}).verdicts for guess in ("0.67", "0.51"))
    assert near == far == {"b": "unreadable"}
    assert ben.send(form, {"a": "0.67", "b": "2"}).verdicts == {"a": "unreadable"}


def test_the_data_download_does_not_say_how_far_off_an_answer_was(room, teacher, ben):
    add_exercise(room, "big", value="417")
    ben.answer(set_in(assign(teacher, {"big": 1}), "big"), value="-417")
    copy = ben.get("/progress/download").html
    assert "-417" in copy
    assert "other sign" not in copy


def test_practice_never_draw_the_numbers_of_ones_assignment(room, teacher, ben):
    set_for_ben = room.work_on(ben.get(set_in(assign(teacher, {"pair": 2})))).variant.given
    page = ben.get("/exercises/pair")
    for _ in range(12):
        assert room.work_on(page).variant.given != set_for_ben
        page = ben.send(page, {"_do": "another"})


def test_another_try_has_other_numbers(room, teacher, ben):
    page, drawn = ben.get("/exercises/pair"), []
    for _ in range(8):
        drawn.append(room.work_on(page).variant.given["x"])
        page = ben.send(page, {"_do": "another"})
    assert drawn in ([1, 2] * 4, [2, 1] * 4)


def test_an_assignment_does_not_draw_numbers_already_practised(room, teacher):
    homework = assign(teacher, {"pair": 2})
    for number in range(8):
        student = room.person(f"s{number}")
        pages = student.get("/exercises/pair"), student.get(set_in(homework))
        assert {room.work_on(page).variant.given["x"] for page in pages} == {1, 2}


def test_an_assignment_does_not_draw_the_classic_numbers(room, teacher):
    text = room.tutor.library.course.items["pair"].source.text
    classic = "classic: {given: {x: 1}, answers: {a: 1, b: 2}}\nparts:"
    room.write_content(f"{FOLDER}/pair.md", text.replace("parts:", classic))
    homework = assign(teacher, {"pair": 2})
    pages = [room.person(f"s{number}").get(set_in(homework)) for number in range(8)]
    assert {room.work_on(page).variant.given["x"] for page in pages} == {2}


def test_a_closed_assignment_keeps_back_a_solution_that_an_open_one_shares(room, teacher, ben):
    add_exercise(room, "fact", given=None, value="7")
    first = assign(teacher, {"fact": 1})
    assign(teacher, {"fact": 1}, due_at="2027-04-01T09:00", closes_at="")
    form = ben.answer(set_in(first, "fact"), value="1")
    room.now = CLOSED
    assert "The working" not in ben.send(form, {"_do": "solution"}).text
    room.wait(days=30)
    assert "The working" in ben.send(form, {"_do": "solution"}).text


def test_a_missed_quiz_stays_unseen_for_a_later_sitting(room, teacher, ben):
    quiz = assign(teacher, {"pair": 2}, minutes="20")
    room.now = CLOSED
    page = ben.get(set_in(quiz))
    assert page.path == f"/assignments/{quiz}"
    assert "did not sit" in page.text
    extend(teacher, quiz, days="20")
    ben.post(f"/assignments/{quiz}/start")
    ben.answer(set_in(quiz), a="1", b="2")
    assert points_of(ben, quiz) == 2


def test_a_dropped_student_cannot_use_up_their_sitting(room, teacher, ben):
    quiz = assign(teacher, {"pair": 2}, minutes="20")
    room.within(lambda tx: tx.sql.run(accounts.update().filter_by(username="ben"), dropped=True))
    assert "no longer enrolled" in ben.post(f"/assignments/{quiz}/start").text
    assert "Start the clock" in ben.get(f"/assignments/{quiz}").text


def test_a_practice_draft_comes_back_when_its_question_is_assigned_meanwhile(teacher, ben):
    form = ben.get(f"/exercises/{WRITTEN}")
    assign(teacher, {WRITTEN: 7})
    page = ben.send(form, {"text": "An hour of writing", "_do": "hand-in"})
    assert "An hour of writing" in page.text
    assert RUBRIC not in page.text


def test_a_written_paper_keeps_an_answer_whose_question_is_assigned_meanwhile(room, teacher, ben):
    paper = ben.post("/papers/written", {"unit": "deep-rl", "allowed": "60"})
    names = [box["name"] for box in paper.soup.select("main textarea")]
    assign(teacher, {WRITTEN: 7})
    fields = dict.fromkeys(names, "Prose") | {"_questions": [n.split("-")[0] for n in names]}
    assert RUBRIC not in ben.post(paper.path, fields | {"_do": "hand-in"}).text
    room.now = CLOSED
    assert "4 answers still to mark" in ben.get(paper.path).text


def test_extra_minutes_and_a_later_deadline_do_not_cancel_each_other(teacher, ben):
    quiz = assign(teacher, {"pair": 2}, minutes="20")
    extend(teacher, quiz, days="2")
    extend(teacher, quiz, extra_minutes="10")
    assert "3 Mar 2027" in ben.get(f"/assignments/{quiz}").text
    extend(teacher, quiz, days="3")
    assert "30 minutes" in ben.get(f"/assignments/{quiz}").text


def test_points_set_by_staff_keep_their_share_when_an_item_is_reweighted(teacher, ben):
    homework = assign(teacher, {"pair": 10})
    mark = {"item": "pair", "points": "7.5", "reason": "On paper"}
    teacher.post(f"/staff/assignments/{homework}/students/ben", mark)
    edit(teacher, homework, {"pair": 2})
    assert points_of(ben, homework) == 1.5


def test_deleting_an_assignment_never_takes_a_students_work_with_it(teacher, ben):
    edited, drafted = assign(teacher, {"pair": 2}), assign(teacher, {WRITTEN: 7})
    ben.answer(set_in(edited), a="1")
    edit(teacher, edited, {WRITTEN: 7})
    ben.send(ben.get(set_in(drafted, WRITTEN)), {"text": "A start", "_do": "save"})
    for each in (edited, drafted):
        assert teacher.post(f"/staff/assignments/{each}/delete").status == 422


def test_a_regrade_gives_nothing_for_an_answer_past_the_limit(room, teacher, ben):
    homework = assign(teacher, {"pair": 2}, attempts="1")
    old_tab = ben.get(set_in(homework))
    ben.send(old_tab, {"a": "9"})
    ben.send(old_tab, {"a": "1", "b": "2"})
    add_exercise(room, "pair", body="Reworded.", a="1", b="2")
    regrade(teacher)
    assert points_of(ben, homework) == 1


def test_a_regrade_counts_lateness_in_who_would_lose(room, teacher, ben):
    homework = assign(teacher, {"pair": 4})
    ben.answer(set_in(homework), a="1")
    room.now = LATE
    ben.answer(set_in(homework), b="5")
    add_exercise(room, "pair", a="4", b="5")
    assert "is lower 1 score" in teacher.get("/staff/regrades/pair").text
    regrade(teacher)
    assert points_of(ben, homework) == 2
    regrade(teacher, lower="yes")
    assert points_of(ben, homework) == 1


def test_every_page_shows_a_try_that_a_regrade_left_without_marks(room, teacher, ben):
    ben.answer("/exercises/pair", a="4")
    variant = ben.answer("/exercises/pair", a="1").hidden["_variant"]
    add_exercise(room, "pair", a="4", b="2")
    regrade(teacher)
    for path in ("/attempts", f"/attempts/{variant}", "/exercises/pair", "/mistakes", "/"):
        assert ben.get(path).status == 200
    for path in ("students/ben", "attempts", "live", "mistakes"):
        assert teacher.get(f"/staff/{path}").status == 200


def test_undoing_a_regrade_keeps_a_mark_that_staff_gave_since(room, teacher, ben):
    homework = assign(teacher, {WRITTEN: 7})
    form = ben.get(set_in(homework, WRITTEN))
    item = room.tutor.library.course.items[WRITTEN]
    room.write_content(f"{item.unit}/{item.topic}/{WRITTEN}.md", item.source.text + "\nMore.\n")
    teacher.call(regrading.apply, WRITTEN, room.tutor.library.course.items[WRITTEN].revision)
    answer = ben.send(form, {"text": "Mine", "_do": "hand-in"})
    teacher.post(answer.path.replace("/answers", "/staff/marking"), {"point": ["0", "1"]})
    teacher.post(f"/staff/regrades/{WRITTEN}/1/undo")
    assert points_of(ben, homework) == 2
