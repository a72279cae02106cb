import pytest

from app.services.lti import sending
from tests.support.launching import Campus
from tests.support.lms import Lms


@pytest.fixture(autouse=True)
def _rounds_only_when_asked(monkeypatch):
    monkeypatch.setattr(sending, "EVERY_SECONDS", 3600)


@pytest.fixture
def lms():
    with Lms("http://testserver:80") as platform:
        yield platform


@pytest.fixture
def apart(room, lms):
    """Before anything is set up."""
    return Campus(room, lms)


@pytest.fixture
def campus(apart):
    apart.set_up()
    apart.course_id = apart.link()
    return apart
