from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from app.services import derived, setting_work
from app.services.people import Role
from tests.support.coursework import add_exercise, assign, assignment_form, points_of

FOUR_OF_FIVE = {"a": "1", "b": "2", "c": "3", "d": "4", "e": "0"}


@pytest.fixture
def teacher(room):
    add_exercise(room, "five", a="1", b="2", c="3", d="4", e="5")
    return room.instructor()


@pytest.fixture
def ben(room):
    return room.person("ben", section="A")


def at(*when):
    return datetime(2027, *when, tzinfo=UTC)


def five(assignment_id):
    return f"/exercises/five?assignment={assignment_id}"


def extend(staff, assignment_id, **fields):
    return staff.post(f"/staff/assignments/{assignment_id}/extensions", fields)


def test_a_deadline_keeps_its_wall_time_through_saving_and_a_clock_change(room, teacher, ben):
    homework = assign(teacher, {"five": 10}, due_at="2027-02-22T23:59")
    room.now = at(3, 20)
    edit = f"/staff/assignments/{homework}/edit"
    teacher.post(edit, assignment_form({"five": 10}, due_at=teacher.get(edit).box("due_at")))
    assert teacher.call(setting_work.load, homework).due_at == at(2, 23, 4, 59)
    for person, path in [
        (ben, "/assignments"),
        (ben, five(homework)),
        (teacher, "/staff/assignments"),
    ]:
        assert "22 Feb 2027, 23:59 EST" in person.get(path).text


def test_a_deadline_in_the_skipped_hour_moves_forward_and_the_instructor_is_told(teacher):
    form = assignment_form({"five": 10}, due_at="2027-03-14T02:30", closes_at="")
    page = teacher.post("/staff/assignments/new", form)
    assert "02:30 does not exist" in page.text
    assert "03:30 EDT" in page.text
    assert teacher.call(setting_work.load, 1).due_at == at(3, 14, 7, 30)


def test_a_deadline_in_the_repeated_hour_is_the_later_one(room, teacher, ben):
    homework = assign(teacher, {"five": 10}, due_at="2027-11-07T01:30", closes_at="")
    assert teacher.call(setting_work.load, homework).due_at == at(11, 7, 6, 30)
    room.now = at(11, 7, 5, 45)
    ben.answer(five(homework), **FOUR_OF_FIVE)
    assert points_of(ben, homework) == 8


def test_an_extension_in_days_keeps_the_wall_time_across_a_clock_change(teacher, ben):
    homework = assign(teacher, {"five": 10}, due_at="2027-11-03T18:00", closes_at="")
    extend(teacher, homework, username="ben", days="7")
    assert "10 Nov 2027, 18:00 EST" in ben.get(f"/assignments/{homework}").text


@pytest.mark.parametrize("whom", [{"username": "BEN"}, {"section": "A"}])
def test_an_extension_applies_to_late_work_already_handed_in(room, teacher, ben, whom):
    homework = assign(teacher, {"five": 10})
    room.now = at(3, 2, 17)
    ben.answer(five(homework), **FOUR_OF_FIVE)
    assert points_of(ben, homework) == 4

    room.now = at(3, 5)
    extend(teacher, homework, due_at="2027-03-03T23:59", **whom)
    assert points_of(ben, homework) == 8
    teacher.post(f"/staff/assignments/{homework}/extensions/1/withdraw")
    assert points_of(ben, homework) == 4


def test_an_extension_never_falls_before_the_class_deadline(teacher, ben):
    homework = assign(teacher, {"five": 10})
    extend(teacher, homework, username="ben", due_at="2027-03-03T23:59")
    moved = assignment_form({"five": 10}, due_at="2027-03-04T23:59")
    teacher.post(f"/staff/assignments/{homework}/edit", moved)
    assert "Due Thu 4 Mar 2027, 23:59 EST" in ben.get(f"/assignments/{homework}").text


def test_only_what_is_added_late_is_reduced(room, teacher, ben):
    homework = assign(teacher, {"five": 10})
    ben.answer(five(homework), **FOUR_OF_FIVE)
    room.now = at(3, 2, 17)
    ben.answer(five(homework), e="5")
    assert points_of(ben, homework) == 9
    room.within(derived.rebuild)
    assert points_of(ben, homework) == 9


def test_never_starting_is_not_a_score_of_zero(teacher, ben):
    homework = assign(teacher, {"five": 10})
    ben.get(five(homework))
    assert points_of(ben, homework) is None
    ben.answer(five(homework), a="9")
    assert points_of(ben, homework) == 0


def test_attempts_are_counted_by_part(teacher, ben):
    homework = assign(teacher, {"five": 10})
    form = ben.get(five(homework))
    for guess in ("7", "8", "9"):
        ben.send(form, {"a": guess})
    page = ben.send(form, {"a": "1", "b": "2"})
    assert page.verdicts == {"a": "wrong", "b": "right"}
    assert points_of(ben, homework) == 2


def test_nothing_shows_before_opening_and_nothing_counts_after_closing(room, teacher, ben):
    homework = assign(teacher, {"five": 10}, opens_at="2027-02-20T09:00")
    assert ben.get(five(homework)).status == 404
    assert "Homework" not in ben.get("/assignments").text
    room.now = at(3, 9, 4, 58)
    form = ben.get(five(homework))
    room.wait(minutes=2)
    assert "has closed" in ben.send(form, FOUR_OF_FIVE).text
    assert points_of(ben, homework) is None


def test_hints_and_solutions_wait_for_their_time(room, teacher, ben):
    homework = assign(teacher, {"five": 10}, hints="never")
    form = ben.get(five(homework))
    assert "A nudge" not in ben.send(form, {"_do": "hint"}).text
    assert "The working" not in ben.send(form, {"_do": "solution"}).text
    assert "The working" not in ben.send(form, FOUR_OF_FIVE | {"e": "5"}).text
    assert "The working" not in ben.get(f"/attempts/{form.hidden['_variant']}").text
    room.now = at(3, 10)
    assert "The working" in ben.get(five(homework)).text


def test_practising_an_exercise_with_no_numbers_is_the_assignment(room, teacher, ben):
    add_exercise(room, "fact", given=None, value="7")
    practice_form = ben.get("/exercises/fact")
    homework = assign(teacher, {"fact": 3})
    assert "The working" not in ben.send(practice_form, {"_do": "solution"}).text
    ben.answer("/exercises/fact", value="7")
    assert points_of(ben, homework) == 3


def test_a_quiz_runs_on_the_servers_clock_and_pauses_practice(room, teacher, ben):
    quiz = assign(teacher, {"five": 10}, minutes="20")
    page, practised = f"/assignments/{quiz}", ben.answer("/exercises/five", a="1")
    assert ben.get(five(quiz)).path == page
    assert "Five" not in ben.get(page).text

    ben.post(f"{page}/start")
    form = ben.get(five(quiz))
    assert ben.get("/exercises/five").path == page
    assert ben.send(practised, {"_do": "solution"}).path == page
    assert ben.get(f"/attempts/{practised.hidden['_variant']}").path == page

    room.wait(minutes=19)
    ben.post(f"{page}/start")
    ben.send(form, {"a": "1"})
    room.wait(minutes=2)
    assert "quiz is over" in ben.send(form, {"b": "2"}).text
    assert ben.get("/exercises/five").path == "/exercises/five"

    extend(teacher, quiz, username="ben", extra_minutes="10")
    ben.send(form, {"b": "2"})
    ben.post(f"{page}/hand-in")
    ben.send(form, {"c": "3"})
    assert points_of(ben, quiz) == 4


def test_an_override_needs_a_reason_and_is_shown_and_audited(teacher, ben):
    homework = assign(teacher, {"five": 10})
    path, fields = f"/staff/assignments/{homework}/students/ben", {"item": "five", "points": "7.5"}
    assert teacher.post(path, fields).status == 422
    assert teacher.post(path, fields | {"points": "11", "reason": "Generous"}).status == 422
    teacher.post(path, fields | {"reason": "Marked on paper"})
    assert points_of(ben, homework) == 7.5
    assert "Marked on paper" in ben.get(f"/assignments/{homework}").text
    assert "Ben : Set “Five” in “Homework” to 7.5 of 10" in teacher.get("/staff/audit").text
    teacher.post(path, {"item": "five", "points": "", "reason": "Wrong student"})
    assert points_of(ben, homework) is None


def test_a_void_exercise_leaves_both_the_score_and_the_total(room, teacher, ben):
    add_exercise(room, "one", value="1")
    homework = assign(teacher, {"five": 10, "one": 2})
    ben.answer(five(homework), **FOUR_OF_FIVE)
    ben.answer(f"/exercises/one?assignment={homework}", value="1")
    teacher.post(f"/staff/assignments/{homework}/void", {"item": "five", "void": "yes"})
    assert points_of(ben, homework) == 2
    assert "Total 2 / 2" in ben.get(f"/assignments/{homework}").text


def test_an_assistant_grants_nothing_outside_their_sections(room, teacher, ben):
    homework = assign(teacher, {"five": 10})
    assistant = room.person("tia", Role.ASSISTANT, assists=["B"])
    for whom in ({"username": "ben"}, {"section": "A"}):
        assert "among those you can see" in extend(assistant, homework, days="1", **whom).text
    assert assistant.get(f"/staff/assignments/{homework}/students/ben").status == 404


def test_an_assignment_with_work_on_it_cannot_be_deleted(teacher, ben):
    used, unused = assign(teacher, {"five": 10}), assign(teacher, {"five": 10})
    ben.answer(five(used), a="1")
    teacher.answer(five(unused), a="1")
    assert teacher.post(f"/staff/assignments/{used}/delete").status == 422
    assert teacher.post(f"/staff/assignments/{unused}/delete").status == 200
    assert [each.assignment.id for each in teacher.call(setting_work.uptake)] == [used]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"due_at": "next week"}, "as a date and a time"),
        ({"due_at": "2027-01-01T00:00"}, "due after it opens"),
        ({"closes_at": "2027-02-20T00:00"}, "cannot close before"),
        ({"late_credit": "150"}, "from 0 to 100"),
        ({"attempts": "2.5"}, "whole number"),
        ({"points-five": "nan"}, "as a number"),
        ({"items": []}, "at least one"),
    ],
)
def test_a_bad_assignment_is_explained_and_its_form_kept(teacher, change, message):
    page = teacher.post("/staff/assignments/new", assignment_form({"five": 10}) | change)
    assert message in page.text
    assert (page.status, page.box("title")) == (422, "Homework")


def test_the_calendar_feed_has_the_students_own_deadline(room, teacher, ben):
    homework = assign(teacher, {"five": 10}, title="Sums, part 1; easy")
    extend(teacher, homework, username="ben", days="2")
    address = ben.post("/assignments/calendar").soup.select_one("#feed")["value"]
    path = address[address.index("/calendar/") :]
    (event,) = Calendar.from_ical(room.visitor().client.get(path).content).walk("VEVENT")
    assert (event["summary"], event.start) == ("Due: Sums, part 1; easy", at(3, 4, 4, 59))
    ben.post("/assignments/calendar")
    assert room.visitor().get(path).status == 404


def test_a_reported_problem_leads_staff_to_the_exact_variant(teacher, ben):
    attempt = f"/attempts/{ben.answer('/exercises/five', a='9').hidden['_variant']}"
    ben.post(f"{attempt}/flag", {"message": "Surely 9?"})
    assert teacher.get("/staff/flags").soup.select_one(".card a")["href"] == attempt
    teacher.post("/staff/flags/1", {"reply": "Look again."})
    assert "Look again." in ben.get(attempt).text


def test_staff_see_each_questions_mean_without_unmarked_answers(room, teacher, ben):
    homework = assign(teacher, {"five": 10, "exam-imitation": 7})
    ben.answer(five(homework), **FOUR_OF_FIVE)
    room.person("cy", section="B").answer(five(homework), a="1")
    room.person("idle")
    desk = ben.get(f"/exercises/exam-imitation?assignment={homework}")
    ben.send(desk, {"text": "Copy the expert.", "_do": "hand-in"})

    def rows(staff):
        table = staff.get(f"/staff/assignments/{homework}").soup.table
        return [[cell.text for cell in row.select("td.number")] for row in table.select("tbody tr")]

    assert rows(teacher) == [["10", "5", "2 students"], ["7", "–", "1 student"]]
    assistant = room.person("ta", Role.ASSISTANT, assists=["B"])
    assert rows(assistant) == [["10", "2", "1 student"], ["7", "–", "Nobody"]]
