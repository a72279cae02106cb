import threading
import time
from datetime import timedelta

import pytest

from app.services import setting_work, work
from app.services.lti import grades, queue, sending
from app.services.written import answers, marking, rubrics
from tests.support.classroom import Classroom
from tests.support.coursework import add_exercise, assign
from tests.support.launching import SETTINGS

GRADES = f"{SETTINGS}/grades"
POINTS = {"one": 1, "five": 5, "three": 3, "rest": 3}


class Homework:
    """Worth 12, and due tomorrow. The answer to every exercise is 2."""

    def __init__(self, campus):
        self.campus = campus
        for name in POINTS:
            add_exercise(campus.room, name, value="2")
        self.times = {
            name: f"{campus.room.now + timedelta(days=days):%Y-%m-%dT%H:%M}"
            for name, days in (("opens_at", -2), ("due_at", 1), ("closes_at", 9))
        }
        self.id = assign(campus.teacher, POINTS, **self.times)
        self.column = campus.lms.add_column()

    def student(self, login):
        page = f"/assignments/{self.id}"
        return self.campus.launch(login, login=login, page=page, column=self.column).browser

    def answer(self, student, *items, typed="2"):
        for item in items:
            page = student.answer(f"/exercises/{item}?assignment={self.id}", value=typed)
            assert page.verdicts

    def override(self, login, item, points):
        fields = {"item": item, "points": points, "reason": "Agreed"}
        self.campus.teacher.post(f"/staff/assignments/{self.id}/students/{login}", fields)

    def shown(self, login):
        return self.campus.lms.shown(self.column, login)


@pytest.fixture
def homework(campus):
    return Homework(campus)


def scores_fail(status):
    return lambda path: "/scores" in path and status


def test_points_go_as_points_a_zero_is_graded_and_no_work_sends_nothing(campus, lms, homework):
    ana, ben, _ = map(homework.student, ("ana", "ben", "cy"))
    homework.answer(ana, "one")
    homework.answer(ben, "one", typed="7")
    assert [score["gradingProgress"] for score in campus.send()] == ["FullyGraded"] * 2
    assert (homework.shown("ana"), homework.shown("ben")) == ((1, 12), (0, 12))
    assert (lms.assertion["sub"], lms.assertion["aud"]) == ("tool-17", f"{lms.url}/token")
    assert "Sent 2 Waiting 0 Failed 0" in campus.teacher.get(GRADES).text


def test_an_outage_is_shown_and_retries_survive_a_restart(campus, lms, homework, course):
    ana = homework.student("ana")
    homework.answer(ana, "one", "five")
    campus.room.wait(seconds=-30)
    lms.before = scores_fail(503)
    campus.send()
    homework.answer(ana, "three")
    text = campus.teacher.get(GRADES).text
    assert "9 of 12" in text
    assert "503 Service Unavailable" in text
    assert campus.teacher.call(grades.unsent_count) == 1
    lms.before = lambda path: None
    settings = {"database_url": campus.room.tutor.settings.database_url}
    with Classroom(campus.room.data, course, **settings) as restarted:
        restarted.now = campus.room.now + timedelta(seconds=30)
        restarted.call(sending.send_due)
    assert [score["scoreGiven"] for score in lms.received] == [9]
    assert campus.teacher.call(grades.unsent_count) == 0


def test_each_wait_is_twice_the_last(campus, lms, homework):
    homework.answer(homework.student("ana"), "one")
    lms.before = scores_fail(500)
    tries = []
    for _ in range(8):
        campus.send()
        tries.append(lms.requests["scores"])
        campus.room.wait(seconds=30)
    assert tries == [1, 2, 2, 3, 3, 3, 3, 4]


def test_a_second_round_sends_nothing_and_a_regrade_only_what_changed(campus, homework):
    for login, typed in (("ana", "2"), ("ben", "4"), ("cy", "7")):
        homework.answer(homework.student(login), "five", typed=typed)
    assert len(campus.send()) == 3
    assert campus.send() == []
    add_exercise(campus.room, "five", value="4")
    campus.teacher.send(campus.teacher.get("/staff/regrades/five"))
    assert [(score["userId"], score["scoreGiven"]) for score in campus.send()] == [("ben", 5)]


def test_an_override_is_sent_and_its_removal_clears_the_cell(campus, homework):
    homework.student("ana")
    homework.override("ana", "five", "4.5")
    campus.send()
    assert homework.shown("ana") == (4.5, 12)
    homework.override("ana", "five", "")
    campus.send()
    assert homework.shown("ana") is None
    assert campus.send() == []


def test_an_extension_and_a_void_item_are_sent_with_the_time_of_the_work(campus, homework):
    ben = homework.student("ben")
    campus.room.wait(days=2)
    answered = campus.room.now
    homework.answer(ben, "five")
    # Back to the platform's own time, or it would call our token premature.
    campus.room.wait(days=-2)
    campus.send()
    assert homework.shown("ben") == (2.5, 12)
    extension = {"username": "ben", "days": "3"}
    campus.teacher.post(f"/staff/assignments/{homework.id}/extensions", extension)
    (score,) = campus.send()
    assert homework.shown("ben") == (5, 12)
    assert score["submission"]["submittedAt"] == answered.isoformat(timespec="milliseconds")
    campus.teacher.call(setting_work.set_void, homework.id, "rest", void=True)
    campus.send()
    assert homework.shown("ben") == (5, 9)


def test_a_score_whose_reply_was_lost_is_put_right_when_the_old_one_returns(campus, lms, homework):
    homework.answer(homework.student("ana"), "five")
    campus.send()
    homework.override("ana", "five", "1")
    lms.after = scores_fail(504)
    campus.send()
    assert homework.shown("ana") == (1, 12)
    lms.after = lambda path: None
    homework.override("ana", "five", "")
    campus.room.wait(seconds=30)
    campus.send()
    assert homework.shown("ana") == (5, 12)


def test_one_process_holds_a_score_and_if_it_stalls_a_newer_one_wins(campus, homework):
    ana, room = homework.student("ana"), campus.room
    homework.answer(ana, "one")
    ((column_id, subjects),) = room.call(queue.due).items()
    _, (stalled,) = room.call(queue.claim, column_id, subjects)
    assert room.call(queue.claim, column_id, subjects)[1] == []
    homework.answer(ana, "five")
    assert campus.send() == []
    room.now += queue.LEASE
    _, (newer,) = room.call(queue.claim, column_id, subjects)
    assert (newer.points, newer.stamp > stalled.stamp) == (6, True)
    room.call(queue.settle, column_id, {stalled: None})
    assert "Sent 0 Waiting 1" in campus.teacher.get(GRADES).text


def test_a_dead_platform_is_not_asked_for_every_score(campus, lms, homework):
    for number in range(12):
        homework.student(f"s{number}")
        homework.override(f"s{number}", "one", "1")
    lms.before = scores_fail(503)
    campus.send()
    assert lms.requests["scores"] < sending.OUTAGE + sending.AT_ONCE
    assert "Failed 12" in campus.teacher.get(GRADES).text


def test_one_refused_student_holds_up_nobody(campus, lms, homework):
    for login in ("ana", "ben"):
        homework.answer(homework.student(login), "one")
    lms.ungradable.add("ana")
    assert [score["userId"] for score in campus.send()] == ["ben"]
    assert "403 Forbidden" in campus.teacher.get(GRADES).text


def test_a_withdrawn_access_token_is_replaced(campus, lms, homework):
    homework.answer(homework.student("ana"), "one")
    lms.before = lambda path: "/scores" in path and lms.requests["scores"] == 1 and 401
    assert len(campus.send()) == 1


def test_answers_are_marked_while_the_platform_hangs(campus, lms, homework):
    ana = homework.student("ana")
    homework.answer(ana, "one")
    asked, released = threading.Event(), threading.Event()

    def hang(path):
        asked.set()
        released.wait(60)

    lms.before = hang
    campus.teacher.post(GRADES)
    assert asked.wait(60)
    homework.answer(ana, "five")
    assert lms.received == []
    released.set()
    campus.send()
    assert homework.shown("ana") == (6, 12)


def test_a_platform_that_never_answers_is_given_up_on(campus, lms, homework, monkeypatch):
    homework.answer(homework.student("ana"), "one")
    monkeypatch.setattr("app.integrations.remote.PATIENCE_SECONDS", 0.05)
    lms.before = lambda path: time.sleep(0.5) or 503
    campus.send()
    assert "did not answer within" in campus.teacher.get(GRADES).text


def test_a_column_is_found_or_made_without_anyone_following_its_link(campus, lms, homework):
    homework.answer(campus.launch("ana").browser, "one")
    homework.answer(campus.room.person("stranger"), "one")
    assert campus.send() == []
    text = campus.teacher.get(GRADES).text
    assert "No column yet" in text
    assert "Nothing can be sent for 1 student" in text
    for _ in range(2):
        campus.teacher.post(f"{SETTINGS}/courses/{campus.course_id}/columns/{homework.id}")
    assert [column.get("scoreMaximum") for column in lms.columns.values()] == [None, 12]
    campus.send()
    assert lms.shown("c2", "ana") == (1, 12)
    (line,) = campus.teacher.call(grades.report).courses[0][1]
    campus.teacher.post(f"{SETTINGS}/columns/{line.column_id}/forget")
    campus.room.wait(seconds=2)
    campus.teacher.post(GRADES)
    campus.send()
    assert len(lms.received) == 2


def test_scores_go_only_to_a_students_own_course(campus, lms, homework):
    campus.link("evening")
    evening = lms.add_column()
    page = f"/assignments/{homework.id}"
    ben = campus.launch("ben", context="evening", page=page, column=evening).browser
    for student in (homework.student("ana"), ben):
        homework.answer(student, "one")
    campus.send()
    assert set(lms.cells) == {(homework.column, "ana"), (evening, "ben")}


def test_every_score_can_be_sent_again(campus, lms, homework):
    homework.answer(homework.student("ana"), "one")
    campus.send()
    campus.teacher.post(GRADES, {"everything": "yes"})
    campus.send()
    assert [score["scoreGiven"] for score in lms.received] == [1, 1]


@pytest.mark.parametrize("voided", [False, True])
def test_a_score_waits_until_its_written_answer_is_marked_or_void(campus, homework, voided):
    homework.id = assign(campus.teacher, {"exam-imitation": 7, "one": 1}, **homework.times)
    ana = homework.student("ana")
    page = ana.get(f"/exercises/exam-imitation?assignment={homework.id}")
    variant_id = int(page.path.rpartition("/")[2])

    def hand_in(tx):
        theirs = work.by_id(tx, variant_id)
        answers.submit(tx, theirs, {rubrics.part_of(theirs.exercise): "Copy the expert."})

    campus.room.within(hand_in)
    assert campus.send() == []
    assert "A written answer awaits marking" in campus.teacher.get(GRADES).text
    if voided:
        form = {"item": "exam-imitation", "void": "yes"}
        campus.teacher.post(f"/staff/assignments/{homework.id}/void", form)
    else:
        campus.teacher.call(marking.give, variant_id, None, ["0", "1"], "")
    campus.send()
    assert homework.shown("ana") == ((0, 1) if voided else (2, 8))
