"""Courses as earlier versions stored them must open whole. `make.py` says what is in each."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from app.services import accounts, backups, derived, work
from app.settings import Settings
from tests.support.classroom import PASSWORD, Classroom
from tests.support.coursework import points_of

STORED = sorted(Path(__file__).parent.glob("course-*.zip"))


def logged_in(room, username):
    person = room.visitor()
    person.post("/login", {"username": username, "password": PASSWORD})
    person.user = room.within(lambda tx: accounts.find(tx, username))
    return person


def test_there_is_a_stored_course():
    assert STORED


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.stem)
def test_a_stored_course_has_its_answers_marks_and_points(file, tmp_path, course):
    backups.restore(Settings(data=tmp_path / "data"), file, lambda rows: None)
    with Classroom(tmp_path / "data", course) as room:
        room.now = datetime(2027, 3, 4, tzinfo=UTC)
        ana, ben, teacher = (logged_in(room, name) for name in ("ana", "ben", "teacher"))
        assert (ana.user.name, ana.user.section) == ("Ana Peña", "A")
        homework, practice, late = room.within(lambda tx: list(work.matching(tx)))
        assert [(attempt.typed["double"], attempt.verdicts) for attempt in homework.tries] == [
            ("5", {"double": "wrong"}),
            ("2 × 3", {"double": "right", "square": "right"}),
        ]
        assert practice.tries[0].verdicts == {"target": "wrong", "error": "carried"}
        assert "no-discount" in practice.tries[0].marks["target"].diagnosis
        assert len(practice.hints_at) == 1
        assert late.tries[0].at == datetime(2027, 3, 3, tzinfo=UTC)
        assert "9.4" in ana.get(f"/attempts/{practice.id}").text
        assert "Why not 9?" in teacher.get("/staff/flags").text

        # Ben has one part of two, late, on an item worth 10.
        assert (points_of(ana, 1), points_of(ben, 1)) == (10, 2.5)
        room.within(derived.rebuild)
        assert (points_of(ana, 1), points_of(ben, 1)) == (10, 2.5)
        ben.answer("/exercises/stored?assignment=1", square="9")
        assert points_of(ben, 1) == 5
