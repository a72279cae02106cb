"""A real server, ended by a signal while students are answering."""

import itertools
import os
import random
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

import httpx2
import pytest
from sqlalchemy import func, select

from app.db.copy import damage_in
from app.db.tables.work import grades, progress, submissions
from app.web.visit import LOGIN_COOKIE
from tests.support.classroom import Page
from tests.support.servers import ROOT, client_of

PATH = "/exercises/q-late-update"
KILLS = 10


@pytest.fixture
def start(room):
    """Gives a server's address and process id. The block must end it."""
    command = [sys.executable, "-m", "tests.support.restarting"]
    env = os.environ | {"QTUTOR_DATA": str(room.data), "QTUTOR_RATE_LIMITS": "false"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=env, **pipes) as parent:

        @contextmanager
        def one():
            # With no other connection open, the next server has to recover the file itself.
            room.tutor.database.disconnect()
            print(file=parent.stdin, flush=True)
            port, pid = map(int, parent.stdout.readline().split())
            try:
                yield port, pid
            except BaseException:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                raise
            assert int(parent.stdout.readline()) in (-signal.SIGKILL, 0)

        yield one


def test_every_answer_that_got_a_verdict_outlives_a_kill_and_is_there_once(room, start):
    people = [room.person(f"student{n}") for n in range(4)]
    clients = [client_of(person, "") for person in people]
    values, marked, pause = itertools.count(1000), [], random.Random(0)
    # A post that got no reply is sent again to the next server, as the page would send it.
    forms = [person.get(PATH).hidden | {"target": str(next(values))} for person in people]

    def keep_answering(port, client, form):
        with suppress(httpx2.TransportError):
            while True:
                url = f"http://127.0.0.1:{port}{PATH}"
                reply = Page(client.post(url, data=form, headers={"hx-request": "true"}))
                assert reply.verdicts == {"target": "wrong"}
                marked.append(form["target"])
                form.update(reply.hidden, target=str(next(values)))

    for _ in range(KILLS):
        with ThreadPoolExecutor(4) as pool, start() as (port, pid):
            enough = len(marked) + 8
            work = [pool.submit(keep_answering, port, *p) for p in zip(clients, forms, strict=True)]
            while len(marked) < enough and not any(each.done() for each in work):
                time.sleep(0.005)
            time.sleep(pause.uniform(0, 0.02))
            os.kill(pid, signal.SIGKILL)
            for each in work:
                each.result()

    typed = room.within(lambda tx: tx.sql.all(select(submissions.c.typed)))
    stored = [row.typed["target"] for row in typed]
    assert len(marked) >= 8 * KILLS
    assert len(stored) == len(set(stored))
    assert set(marked) <= set(stored) <= {*marked, *(form["target"] for form in forms)}
    for count in (select(func.count(grades.c.id)), select(func.sum(progress.c.submissions))):
        assert room.within(lambda tx, count=count: tx.sql.scalar(count)) == len(stored)
    if not room.on_postgres:
        assert damage_in(room.tutor.database.engine) is None


def test_sigterm_lets_an_answer_under_way_be_marked(room, ana, start):
    form = ana.get(f"{PATH}?classic=1")
    body = urlencode(form.hidden | {"target": "8"})
    head = (
        f"POST {PATH} HTTP/1.1\r\nhost: here\r\ncontent-length: {len(body)}\r\n"
        "content-type: application/x-www-form-urlencoded\r\nexpect: 100-continue\r\n"
        f"cookie: {LOGIN_COOKIE}={ana.client.cookies[LOGIN_COOKIE]}\r\n\r\n"
    )
    with start() as (port, pid), socket.create_connection(("127.0.0.1", port), 120) as connection:
        connection.sendall(head.encode())
        assert b"100 Continue" in connection.recv(100)
        os.kill(pid, signal.SIGTERM)
        with pytest.raises(ConnectionError):
            for _ in range(1000):
                socket.create_connection(("127.0.0.1", port)).close()
                time.sleep(0.05)
        connection.sendall(body.encode())
        with connection.makefile("rb") as reply:
            assert b'data-verdict="right"' in reply.read()
    assert len(room.work_on(form).tries) == 1
