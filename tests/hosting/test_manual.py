"""The shell blocks of docs/hosting.md, taken from the page and run on a server in a folder."""

import os
import re
import secrets
import shutil
import sys
from datetime import UTC, datetime

import pytest
from sqlalchemy import make_url

from app.services import backups
from app.settings import Settings
from tests.support import databases
from tests.support.caddy import browser_of
from tests.support.classroom import PASSWORD, Page
from tests.support.machine import FOR_POSTGRES, NEEDED, Machine
from tests.support.servers import ROOT

SECTIONS = re.split(r"^##+ ", (ROOT / "docs/hosting.md").read_text("utf-8"), flags=re.MULTILINE)
FOUND = [
    (section.partition("\n")[0], block)
    for section in SECTIONS
    for block in re.findall(r"^```\w*\n(.*?)^```$", section, re.MULTILINE | re.DOTALL)
]
BLOCKS = dict(FOUND)
RUN_HERE = ["Installing on Debian", "Upgrading", "Restoring", "Moving to PostgreSQL"]
NOT_RUN = ["With Docker"]
RUN_BY_CI = "Testing on PostgreSQL"


def send(browser, page, **fields):
    address = page.soup.main.form.get("action") or page.path
    return Page(browser.post(address, data=page.hidden | fields))


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    if sys.platform != "linux" or not all(map(shutil.which, NEEDED)):
        pytest.skip("This needs Linux, Caddy and curl.")
    with Machine(tmp_path_factory.mktemp("machine")) as machine:
        machine.link = machine.run(BLOCKS["Installing on Debian"]).split()[-1]
        yield machine


@pytest.fixture(scope="module")
def browser(machine):
    """The instructor's, having followed the link that installing printed."""
    assert machine.link.startswith(f"https://{machine.name}/setup/")
    browser = browser_of(f"https://{machine.name}", machine.state)
    who = {"name": "Ito", "username": "ito", "password": PASSWORD}
    send(browser, Page(browser.get(machine.link)), title="RL", time_zone="UTC", **who)
    return browser


def answer(browser, **parts):
    return send(browser, Page(browser.get("/exercises/q-late-update?classic=1")), **parts).verdicts


def title_of(browser):
    # Caddy holds each request for 15 s, and a busy machine can take longer to start qtutor.
    replies = (browser.get("/staff/settings") for _ in range(8))
    return Page(next(reply for reply in replies if reply.status_code != 502)).box("title")


def rename(browser, title):
    token = Page(browser.get("/account")).hidden
    browser.post("/staff/settings", data=token | {"title": title, "time_zone": "UTC"})
    assert title_of(browser) == title


def test_every_block_is_accounted_for():
    assert sorted(heading for heading, _ in FOUND) == sorted([*RUN_HERE, *NOT_RUN, RUN_BY_CI])
    for line in BLOCKS[RUN_BY_CI].splitlines():
        assert line.partition("#")[0].strip() in (ROOT / ".ci/run").read_text()


def test_installing_serves_a_private_course_over_https(machine, browser):
    assert answer(browser, target="8") == {"target": "right"}
    [cookie] = browser.cookies.jar
    assert (cookie.name, cookie.secure, cookie.path) == ("__Secure-qtutor", True, "/")
    for private in ("etc/qtutor.env", "var/lib/qtutor", "var/lib/qtutor/course.sqlite"):
        assert (machine.folder / private).stat().st_mode & 0o77 == 0


def test_upgrading_keeps_the_course_and_ends_with_the_doctor(machine, browser):
    rename(browser, "Before the upgrade")
    # As systemd reads it, a value may be quoted, and the last line need not end.
    file = machine.folder / "etc/qtutor.env"
    shipped = file.read_text()
    file.write_text(f'{shipped}QTUTOR_BACKUPS_KEPT="0"')
    try:
        printed = machine.run(BLOCKS["Upgrading"])
    finally:
        file.write_text(shipped)
    assert f"Links are made from https://{machine.name}." in printed
    assert "Daily backups are off" in printed
    assert title_of(browser) == "Before the upgrade"


def test_restoring_goes_back_to_the_days_backup(machine, browser):
    rename(browser, "As backed up")
    settings = Settings(data=machine.folder / "var/lib/qtutor")
    backups.keep_daily(settings, datetime(2027, 3, 1, tzinfo=UTC))
    rename(browser, "Changed since")
    machine.run(BLOCKS["Restoring"])
    assert title_of(browser) == "As backed up"


@pytest.fixture
def own_database(machine):
    """The manual's role and database, under a name of their own on the tests' server."""
    if databases.VARIABLE not in os.environ or not all(map(shutil.which, FOR_POSTGRES)):
        pytest.skip(f"This needs createdb, and a PostgreSQL server in {databases.VARIABLE}.")
    url, name = make_url(os.environ[databases.VARIABLE]), f"qtutor_test_{secrets.token_hex(6)}"
    given = url.translate_connect_args(username="user") | dict(url.query)
    machine.env |= {key: value for key, value in os.environ.items() if key.startswith("PG")}
    machine.env |= {f"PG{key.upper()}": str(value) for key, value in given.items()}
    machine.changes |= {
        "createuser qtutor": f"createuser {name}",
        "--owner qtutor": f"--owner {name}",
        "template0 qtutor": f"template0 {name}",
        # With that role's rights alone, as the service's user would have.
        "postgresql:///qtutor": f"postgresql:///{name}?options=-crole%3D{name}",
    }
    yield name
    databases.on_server(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    databases.on_server(f"DROP ROLE IF EXISTS {name}")


def test_after_moving_to_postgresql_the_sqlite_file_is_not_needed(machine, browser, own_database):
    rename(browser, "Before the move")
    machine.run(BLOCKS["Moving to PostgreSQL"])
    assert title_of(browser) == "Before the move"
    rename(browser, "After the move")
    assert answer(browser, new_q="0.44")["new_q"] == "right"
    for file in (machine.folder / "var/lib/qtutor").glob("course.sqlite*"):
        assert b"After the move" not in file.read_bytes()
