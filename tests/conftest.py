"""Fixtures that every part of the suite may use."""

import os

import pytest
from hypothesis import settings

from app.exercises import load_course
from app.paths import CONTENT
from tests.support import databases
from tests.support.classroom import Classroom

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A developer's own course must never be touched by a test.
for name in list(os.environ):
    if name.startswith("QTUTOR_") and not name.startswith("QTUTOR_TESTS_"):
        del os.environ[name]
os.environ["QTUTOR_LAB_WARM_UP"] = "false"


def pytest_addoption(parser):
    about = f"Run only the tests that use `room`, on the server named in {databases.VARIABLE}."
    parser.addoption("--postgres", action="store_true", help=about)
    parser.addoption("--benchmarks", action="store_true", help="Run each benchmark, briefly.")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: left out of a run with --postgres")
    config.addinivalue_line("markers", "benchmark: run with --benchmarks, and only then")
    config.add_cleanup(databases.leftovers.close)
    Classroom.on_postgres = config.getoption("postgres")


def pytest_collection_modifyitems(config, items):
    wanted = config.getoption("benchmarks")
    items[:] = [item for item in items if bool(item.get_closest_marker("benchmark")) == wanted]
    if config.getoption("postgres"):
        items[:] = [
            item
            for item in items
            if "room" in item.fixturenames and not item.get_closest_marker("sqlite_only")
        ]


@pytest.fixture(scope="session")
def course():
    """The built-in course."""
    return load_course(CONTENT)


@pytest.fixture
def room(tmp_path, course, monkeypatch):
    """A new course in New York, served in this process, with a clock that the test sets."""
    with Classroom(tmp_path / "data", course) as classroom:
        # So that commands find the same course.
        monkeypatch.setenv("QTUTOR_DATABASE_URL", classroom.tutor.settings.database_url)
        yield classroom


@pytest.fixture
def postgres():
    """The address of an empty PostgreSQL database."""
    with databases.new_postgres() as address:
        yield address


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("QTUTOR_TESTS_MAY_NOT_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, where nothing may be: {report.longrepr[-1]}"
    return report
