from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from app.db.tables.study import mastery
from app.services import catching_up, derived, regrading
from tests.support.coursework import add_exercise, assign, points_of

REGRADE = "/staff/regrades/update"


@pytest.fixture
def term(room):
    """18 typed the true 0.44, 8 the faulty key 0.54 and 4 neither. The key is fixed later."""
    add_exercise(room, "update", value="0.54")
    teacher = room.instructor()
    homework = assign(teacher, {"update": 10})
    students = [room.person(f"s{number}") for number in range(30)]
    for student, typed in zip(students, ["0.44"] * 18 + ["0.54"] * 8 + ["3"] * 4, strict=True):
        student.answer(f"/exercises/update?assignment={homework}", value=typed)
    room.now = datetime(2027, 3, 20, tzinfo=UTC)
    add_exercise(room, "update", value="0.44")
    return teacher, lambda: [points_of(students[index], homework) for index in (0, 18, 29)]


def test_a_preview_changes_nothing(term):
    teacher, points = term
    assert "Would rise 18 Would fall 8 Unchanged 4" in teacher.get(REGRADE).text
    assert points() == [0, 10, 0]


def test_scores_fall_only_if_the_instructor_agrees_and_answers_keep_their_times(term):
    teacher, points = term
    teacher.send(teacher.get(REGRADE))
    assert points() == [10, 10, 0]
    teacher.send(teacher.get(REGRADE), {"lower": "yes"})
    assert points() == [10, 0, 0]


def test_a_second_regrade_changes_nothing_and_one_undo_restores_every_score(term):
    teacher, points = term
    form = teacher.get(REGRADE)
    teacher.send(form, {"lower": "yes"})
    assert "0 up, 0 down, 0 unchanged" in teacher.send(form, {"lower": "yes"}).text
    (regrade,) = teacher.call(regrading.past, "update")
    teacher.post(f"{REGRADE}/{regrade.id}/undo")
    assert points() == [0, 10, 0]


def test_a_regrade_is_refused_if_the_file_changed_since_the_preview(room, term):
    teacher, points = term
    form = teacher.get(REGRADE)
    add_exercise(room, "update", value="3")
    assert "changed again" in teacher.send(form).text
    assert points() == [0, 10, 0]


def test_later_answers_are_marked_by_the_corrected_key(room):
    add_exercise(room, "update", value="0.54")
    ana, teacher = room.person("ana"), room.instructor()
    form = ana.answer("/exercises/update", value="3")
    add_exercise(room, "update", value="0.44")
    teacher.send(teacher.get(REGRADE))
    assert ana.send(form, {"value": "0.44"}).verdicts == {"value": "right"}


def test_answers_that_do_not_fit_the_new_revision_are_left_alone(room):
    add_exercise(room, "update", value="0.54")
    room.person("ana").answer("/exercises/update", value="0.54")
    add_exercise(room, "update", given="y: one_of(1, 2)", value="y")
    assert "1 attempt cannot be marked again" in room.instructor().get(REGRADE).text


def test_mastery_that_a_regrade_left_for_later_catches_up_with_the_history(room, term, monkeypatch):
    def records(tx):
        return tx.sql.all(select(mastery).order_by(mastery.c.user_id))

    teacher, _ = term
    before = room.within(records)
    monkeypatch.setattr(catching_up, "MOMENT_SECONDS", 0)
    teacher.send(teacher.get(REGRADE), {"lower": "yes"})
    monkeypatch.setattr(catching_up, "MOMENT_SECONDS", 60)
    room.call(catching_up.for_a_moment)
    caught_up = room.within(records)
    room.within(derived.rebuild)
    assert before != caught_up == room.within(records)
