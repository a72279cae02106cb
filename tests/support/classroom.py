"""A course and its people, driven through real pages and use cases."""

import re
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property, partial
from typing import ClassVar

from argon2 import PasswordHasher
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from app.db.tables.people import course_info
from app.services import accounts, logins, work
from app.services.library import Library
from app.services.people import HOST, Role
from app.services.tutor import Tutor
from app.services.use_case import caller_for, writes
from app.settings import Settings
from app.web.site import create_site
from app.web.visit import LOGIN_COOKIE, cookie_name
from tests.support import databases

PASSWORD = "correct horse"
START = datetime(2027, 2, 15, 15, 0, tzinfo=UTC)


@cache
def password_hash():
    return PasswordHasher(memory_cost=8, time_cost=1, parallelism=1).hash(PASSWORD)


class Page:
    def __init__(self, response):
        self.response = response
        self.status = response.status_code
        self.path = response.url.path
        self.html = response.text

    @cached_property
    def soup(self):
        return BeautifulSoup(self.html, "html.parser")

    @property
    def text(self):
        return " ".join((self.soup.find("main") or self.soup).get_text(" ").split())

    @property
    def verdicts(self):
        return {tag["data-part"]: tag["data-verdict"] for tag in self.soup.select("[data-verdict]")}

    @property
    def hidden(self):
        """The hidden fields of the first form in the page's content."""
        form = (self.soup.find("main") or self.soup).find("form")
        return {tag["name"]: tag["value"] for tag in form.select("input[type=hidden]")}

    def box(self, name):
        return self.soup.select_one(f"input[name='{name}']").get("value", "")


class Person:
    """One browser."""

    def __init__(self, room, user=None):
        self.room = room
        self.user = user
        self.client = TestClient(room.site)
        self.client.portal = room.portal

    def get(self, path, **options):
        return Page(self.client.get(path, **options))

    def post(self, path, data=None, **options):
        """Post with this browser's CSRF token."""
        form = self.get("/account" if self.user else "/login").html
        token = re.search(r'name="_csrf" value="([^"]+)"', form)[1]
        return Page(self.client.post(path, data={"_csrf": token, **(data or {})}, **options))

    def send(self, page, fields=None, **options):
        """Post the first form of a page that was fetched earlier."""
        form = (page.soup.find("main") or page.soup).find("form")
        path = form.get("action") or page.path
        return Page(self.client.post(path, data=page.hidden | (fields or {}), **options))

    def answer(self, path, **parts):
        return self.send(self.get(path), parts)

    def call(self, use_case, *args, **kwargs):
        return self.room.call(use_case, *args, user=self.user, **kwargs)


class Classroom(ExitStack):
    on_postgres = False
    # By folder, so that a second room on the same one is the same course, as with SQLite.
    _addresses: ClassVar[dict] = {}

    def __init__(self, data, course, **settings):
        super().__init__()
        self.data = data
        self.now = START
        # A test works faster than any student, and backs up when it means to.
        settings = {"rate_limits": False, "backups_kept": 0, "database_url": ""} | settings
        if not (settings["database_url"] or (data / "course.sqlite").exists()):
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.on_postgres:
                if data not in self._addresses:
                    self._addresses[data] = self.enter_context(databases.blank_postgres())
                    self.callback(self._addresses.pop, data)
                    (data / "content").mkdir(exist_ok=True)
                settings["database_url"] = self._addresses[data]
            else:
                (data / "course.sqlite").write_bytes(databases.blank_sqlite())
        self.tutor = Tutor(Settings(data=data, **settings), create=True)
        self.tutor.clock = lambda: self.now
        self.tutor.library = Library(self.tutor.settings.local_content, course)
        self.site = create_site(self.tutor)
        self.portal = self.enter_context(TestClient(self.site)).portal
        self.within(lambda tx: tx.sql.run(course_info.update(), time_zone="America/New_York"))

    def call(self, use_case, *args, user=HOST, **kwargs):
        """Run a use case as someone, by default the command line."""
        caller = self.portal.call(caller_for, self.tutor, user)
        return self.portal.call(partial(use_case, caller, *args, **kwargs))

    def within(self, function, user=HOST):
        """Run a function of `tx` in one transaction."""
        return self.call(writes(Role.VISITOR)(function), user=user)

    def wait(self, **duration):
        self.now += timedelta(**duration)

    def visitor(self):
        return Person(self)

    def person(self, username, role=Role.STUDENT, name=None, **columns):
        """A new account, logged in for longer than any test's clock runs."""

        def make(tx):
            user_id = accounts.create(
                tx,
                username,
                name or username.title(),
                role,
                password_hash=password_hash(),
                **columns,
            )
            tx.now += timedelta(days=3650)
            return accounts.find(tx, user_id), logins.begin(tx, user_id)

        user, token = self.within(make)
        person = Person(self, user)
        cookie = cookie_name(self.tutor.settings, LOGIN_COOKIE)
        person.client.cookies.set(cookie, token, domain="testserver.local")
        return person

    def instructor(self, username="teacher"):
        return self.person(username, Role.INSTRUCTOR)

    def work_on(self, page):
        """The variant behind an exercise page, with its expected answers."""
        return self.within(lambda tx: work.by_id(tx, int(page.hidden["_variant"])))

    def write_content(self, name, text):
        """Add or replace a file of the course's own content, and load it."""
        path = self.tutor.settings.local_content / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        self.tutor.library.refresh()
