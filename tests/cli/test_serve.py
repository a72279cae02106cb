import socket

import httpx2
import pytest

from tests.support.classroom import Page
from tests.support.servers import qtutor, serving


def log_in(server, username, password):
    client = httpx2.Client(base_url=server.url, follow_redirects=True, timeout=60)
    fields = Page(client.get("/login")).hidden | {"username": username, "password": password}
    return client, Page(client.post("/login", data=fields))


@pytest.mark.parametrize("workers", [1, 2])
def test_accounts_made_by_command_can_log_in(tmp_path, workers):
    data = ("--data", tmp_path / "course")
    qtutor("user", "add", "Ito", "--role", "instructor", "--password", "first secret", *data)
    qtutor("user", "reset-password", "ITO", *data, input="second secret\nsecond secret\n")
    with serving("serve", *data, "--workers", workers) as server:
        assert log_in(server, "ito", "first secret")[1].path == "/login"
        assert log_in(server, "ito", "second secret")[0].get("/staff/settings").status_code == 200


def test_a_busy_port_and_a_missing_course_get_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = qtutor("serve", "--data", tmp_path, "--port", taken.getsockname()[1])
    missing = qtutor("user", "add", "ana", "--password", "long enough", "--data", tmp_path)
    for failed, remedy in [(busy, "--port"), (missing, "--data")]:
        assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
        assert remedy in failed.stderr


def test_the_demo_is_marked_as_simulated_and_carries_on(tmp_path):
    options = ("--data", tmp_path, "--submissions", 20, "--password", "pw")
    with serving("demo", "--students", 2, *options) as server:
        client, home = log_in(server, "student002", "pw")
        assert "simulated" in home.html
        before = Page(client.get("/attempts")).text
    with serving("demo", "--students", 3, *options) as server:
        assert Page(log_in(server, "student002", "pw")[0].get("/attempts")).text == before
        assert "Solved" in log_in(server, "student003", "pw")[0].get("/attempts").text


def test_the_demo_never_touches_a_real_course(room):
    before = sorted(room.data.iterdir())
    refused = qtutor("demo", "--port", 0, env={"QTUTOR_DATA": str(room.data)})
    assert refused.returncode == 1
    assert "real course" in refused.stderr
    assert sorted(room.data.iterdir()) == before
