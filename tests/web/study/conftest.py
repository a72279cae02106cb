import pytest

from tests.support.small_course import small_course


@pytest.fixture
def course():
    return small_course()


@pytest.fixture
def ada(room):
    return room.person("ada")
