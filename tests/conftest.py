"""Fixtures that every part of the suite may use."""

import os

import pytest
from hypothesis import settings

from app.exercises import load_course
from app.paths import CONTENT
from tests.support.classroom import Classroom

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A developer's own course must never be touched by a test.
for name in ("QTUTOR_DATA", "QTUTOR_DATABASE_URL", "QTUTOR_PUBLIC_URL"):
    os.environ.pop(name, None)
os.environ["QTUTOR_LAB_WARM_UP"] = "false"


@pytest.fixture(scope="session")
def course():
    """The built-in course."""
    return load_course(CONTENT)


@pytest.fixture
def room(tmp_path, course):
    """A new course in New York, served in this process, with a clock that the test sets."""
    with Classroom(tmp_path / "data", course) as classroom:
        yield classroom


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("QTUTOR_TESTS_MAY_NOT_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, where nothing may be: {report.longrepr[-1]}"
    return report
