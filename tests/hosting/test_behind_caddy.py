"""The shipped Caddy file for a sub-path, with real TLS. test_manual.py uses the other."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.caddy import ON_LOOPBACK_ONLY, browser_of, free_port
from tests.support.classroom import PASSWORD, Page
from tests.support.servers import ROOT, serving


@contextmanager
def caddy(site, upstream, folder):
    text = (ROOT / "deploy/sub-path.Caddyfile").read_text().replace("127.0.0.1:8000", upstream)
    text = text.replace("example.edu {", f"{site} {{")
    (folder / "Caddyfile").write_text(ON_LOOPBACK_ONLY + text)
    env = os.environ | dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with subprocess.Popen(["caddy", "run"], cwd=folder, env=env) as process:
        try:
            yield browser_of(site, folder)
        finally:
            process.kill()


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed.")
def test_a_course_is_set_up_and_used_over_https(tmp_path):
    site, root = f"https://127.0.0.1:{free_port()}", "/rl"
    env = {
        "QTUTOR_PUBLIC_URL": site + root,
        "QTUTOR_TRUSTED_PROXIES": "127.0.0.1",
        "QTUTOR_LOG_FORMAT": "json",
        "QTUTOR_LOG_REQUESTS": "true",
    }
    with (
        (tmp_path / "log").open("w") as log,
        serving("serve", "--data", tmp_path / "data", env=env, stderr=log) as server,
        caddy(site, server.url.removeprefix("http://"), tmp_path) as browser,
    ):

        def send(page, **fields):
            address = page.soup.main.form.get("action") or page.path
            forged = {"x-forwarded-for": "192.0.2.1"}
            return Page(browser.post(address, data=page.hidden | fields, headers=forged))

        link = server.setup_link()
        assert link.startswith(f"{site}{root}/setup/")
        login = Page(browser.get(root))
        assert login.path == f"{root}/login"
        assert "max-age=31536000" in login.response.headers["strict-transport-security"]
        send(login, username="nobody", password="a wrong guess")

        who = {"name": "Ito", "username": "ito", "password": PASSWORD}
        assert send(Page(browser.get(link)), title="RL", time_zone="UTC", **who).status == 200
        [cookie] = browser.cookies.jar
        assert (cookie.name, cookie.secure, cookie.path) == ("__Secure-qtutor", True, root)
        assert f"{site}{root}/join/" in browser.get(f"{root}/staff/settings").text

        exercise = Page(browser.get(f"{root}/exercises/q-late-update?classic=1"))
        assert send(exercise, target="8").verdicts == {"target": "right"}
        for tag in exercise.soup.select("link[href], script[src], a.brand"):
            reply = browser.get(tag.get("href") or tag["src"])
            assert (reply.status_code, "content-security-policy" in reply.headers) == (200, True)

    logged = (tmp_path / "log").read_text()
    lines = [json.loads(line) for line in logged.splitlines()]
    assert any(line.get("route") == "/setup/{token}" and line["status"] == 303 for line in lines)
    assert "came from 127.0.0.9" in logged
    for secret in (link.rpartition("/")[2], cookie.value, PASSWORD, "a wrong guess", "192.0.2.1"):
        assert secret not in logged
