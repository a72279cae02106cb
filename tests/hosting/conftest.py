import pytest


@pytest.fixture
def ana(room):
    return room.person("ana")
