"""The real `qtutor` command, in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from app.web.visit import LOGIN_COOKIE

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "app"]


def qtutor(*arguments, input=None, env=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=ROOT,
        input=input,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
    )


@dataclass
class Server:
    process: subprocess.Popen
    url: str

    def setup_link(self):
        """Read on to the one-time link, which a course with no instructor prints."""
        return next(line.strip() for line in self.process.stdout if "/setup/" in line)


@contextmanager
def serving(*arguments, env=None, stderr=None):
    """Run `qtutor serve ...` or `qtutor demo ...` on a free loopback port."""
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments), "--port", "0"],
        cwd=ROOT,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
    ) as process:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout)
            url = next(found[0] for found in addresses if found)
            httpx2.get(f"{url}/healthz", timeout=120).raise_for_status()
            yield Server(process, url)
        finally:
            process.terminate()


def client_of(person, url):
    """One of a room's people, at a real server of the same course."""
    cookies = {LOGIN_COOKIE: person.client.cookies[LOGIN_COOKIE]}
    return httpx2.Client(base_url=url, cookies=cookies, timeout=120)
