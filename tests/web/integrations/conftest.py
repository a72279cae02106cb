from functools import cache

import pytest

from app.integrations import signing
from app.services.lti import platforms, sending
from tests.support.launching import Campus
from tests.support.lms import Lms

# Making a key, and reading one, take longer than most of these tests.
one_key = cache(signing.new_secret_key)
one_signer = cache(lambda: signing.Signer(one_key()))


@pytest.fixture(autouse=True)
def _one_key(monkeypatch):
    monkeypatch.setattr(signing, "new_secret_key", one_key)
    monkeypatch.setattr(platforms, "Signer", lambda key: one_signer())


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
