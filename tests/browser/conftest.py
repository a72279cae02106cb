"""Real Chromium, against a course served by this process."""

import os
import shutil

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from app.web.server import address_of, listen
from app.web.visit import LOGIN_COOKIE

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    # The shell draws no window of its own, which saves a third of these tests' time.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("No Chromium was found. Install it, or give its path in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def url(room):
    """The address at which `room` is served."""
    listener = listen("127.0.0.1", 0)
    config = uvicorn.Config(room.site, lifespan="off", log_level="warning", ws="none")
    server = uvicorn.Server(config)
    address = address_of(listener)
    serving = room.portal.start_task_soon(server.serve, [listener])
    yield address
    server.should_exit = server.force_exit = True
    serving.result()


@pytest.fixture
def new_tab(chromium):
    """Makes pages, each with its own cookies. A script error or blocked load fails the test."""
    contexts, faults = [], []

    def open_tab(**options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def tab_of(url, new_tab):
    """Makes a page logged in as one of the room's people. Paths are relative to the site."""

    def open_tab(person, **options):
        page = new_tab(base_url=url, **options)
        token = person.client.cookies[LOGIN_COOKIE]
        page.context.add_cookies([{"name": LOGIN_COOKIE, "value": token, "url": url}])
        return page

    return open_tab
