import pytest

from tests.support.coursework import add_exercise, assign


@pytest.fixture
def teacher(room):
    return room.instructor()


@pytest.fixture
def homework(room, teacher):
    """The address of the one exercise, worth 10 points, of assignment 1. Part `pN` is N."""
    add_exercise(room, "ten", **{f"p{n}": str(n) for n in range(10)})
    return f"/exercises/ten?assignment={assign(teacher, {'ten': 10})}"


@pytest.fixture
def earn(homework):
    def answer(student, points):
        """Answer so many parts rightly, or one wrongly for no points."""
        student.answer(homework, **({f"p{n}": str(n) for n in range(points)} or {"p1": "777"}))

    return answer
