"""A lecture hall for the load benchmark: a real server, and lean browsers on loopback."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import httptools
import psutil
from fastapi import FastAPI, Response

from app.db.engine import driver

PASSWORD = "qtutor-demo"
_HIDDEN = re.compile(rb'<input type="hidden" name="(\w+)" value="([^"]*)"')

bare = FastAPI()


@bare.get("/healthz")
async def nothing() -> Response:
    return Response(b"ok")


@dataclass
class Reply:
    status: int
    body: bytes
    seconds: float

    @property
    def hidden(self) -> dict[str, str]:
        return {name.decode(): value.decode() for name, value in _HIDDEN.findall(self.body)}


class Browser(asyncio.Protocol):
    """One connection, kept alive, that remembers the log-in cookie."""

    def __init__(self, port: int, username: str = "") -> None:
        self.port, self.username, self.cookie = port, username, b"none=1"
        self.transport: Any = None
        self.form: dict[str, str] = {}

    async def request(self, path: str, form: dict[str, str] | None = None, **extra: str) -> Reply:
        loop, began = asyncio.get_running_loop(), time.perf_counter()
        if self.transport is None:
            await loop.create_connection(lambda: self, "127.0.0.1", self.port)
        body = urlencode(form or {})
        headers = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in extra.items())
        if form:
            headers += "content-type: application/x-www-form-urlencoded\r\n"
            headers += f"content-length: {len(body)}\r\n"
        self.body, self.done = b"", loop.create_future()
        self.transport.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nhost: 127.0.0.1\r\n"
            f"cookie: {self.cookie.decode()}\r\n{headers}\r\n{body}".encode()
        )
        return Reply(await self.done, self.body, time.perf_counter() - began)

    async def log_in(self) -> Reply:
        form = (await self.request("/login")).hidden
        credentials = {"username": self.username, "password": PASSWORD}
        return await self.request("/login", form | credentials)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.transport = None
        if not self.done.done():
            self.done.set_result(0)

    def data_received(self, data: bytes) -> None:
        self.parser.feed_data(data)

    def on_header(self, name: bytes, value: bytes) -> None:
        if name == b"set-cookie" and value.startswith(b"qtutor="):
            self.cookie = value.partition(b";")[0]

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self.done.set_result(self.parser.get_status_code())


@dataclass
class Server:
    process: psutil.Process
    port: int
    data: Path

    @property
    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def query(self, sql: str, *values: Any) -> list[Any]:
        address = f"{(self.data / 'course.sqlite').as_uri()}?mode=ro"
        with closing(driver.connect(address, uri=True)) as connection:
            return connection.execute(sql, values).fetchall()

    def answers(self, browsers: list[Browser]) -> list[dict[str, Any]]:
        """What each browser's open form should be filled in with."""
        ids = [int(each.form["_variant"]) for each in browsers]
        chosen = "SELECT id, answers FROM variant WHERE id IN (SELECT value FROM json_each(?))"
        stored = dict(self.query(chosen, json.dumps(ids)))
        return [json.loads(stored[each]) for each in ids]


@contextmanager
def started(data: Path, *arguments: Any) -> Iterator[Server]:
    """Run `python -m ARGUMENTS` on a free port, which it must print."""
    command = [sys.executable, "-m", *map(str, arguments), "--port", "0"]
    env = os.environ | {"QTUTOR_DATABASE_URL": "", "QTUTOR_LAB_WARM_UP": "false"}
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        try:
            printed = (re.search(r"http://127\.0\.0\.1:(\d+)", line) for line in process.stdout)
            port = next(int(found[1]) for found in printed if found)
            yield Server(psutil.Process(process.pid), port, data)
        finally:
            process.terminate()
            sys.stderr.writelines(
                line for line in process.stdout if not line.startswith(("INFO", "Log in"))
            )
