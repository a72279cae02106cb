"""A Debian server in a folder, on which the hosting manual's commands can be run by anyone.

Paths in the commands and in deploy/ are moved into the folder, and ports to free ones. PATH holds
only the programs named here, so a command cannot reach the real apt-get or systemctl.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from tests.support.caddy import ON_LOOPBACK_ONLY, free_port
from tests.support.servers import COMMAND, ROOT

NEEDED = ("bash", "caddy", "chmod", "cp", "curl", "grep", "install", "mv", "sed", "tail")
FOR_POSTGRES = ("createdb", "createuser")
STOOD_IN = ("apt-get", "journalctl", "python3", "runuser", "systemctl", "useradd")
DEBIANS_OWN = ("etc/caddy", "etc/systemd/system", "usr/local/bin", "var/cache", "var/lib")
ABSOLUTE_PATH = re.compile(r"(?<![\w/:.$])/(?=\w)(?!bin/sh$|dev/null\b|setup/)", re.MULTILINE)


def _script(file, *command):
    file.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    file.chmod(0o755)


class Machine(AbstractContextManager):
    def __init__(self, folder):
        self.folder = folder
        self.state = folder / "stand-ins"
        self.source = folder / "source"
        self.name = f"127.0.0.1:{free_port()}"
        port = free_port()
        self.changes = {
            "name=rl.example.edu": f"name={self.name}",
            "127.0.0.1:8000": f"127.0.0.1:{port}",
            "qtutor serve": f"qtutor serve --port {port}",
            "-o qtutor -g qtutor": f"-o {os.getuid()} -g {os.getgid()}",
        }
        self.env = {
            "MACHINE": str(folder),
            "HOME": str(folder),
            "PATH": f"{folder}/usr/local/bin:{folder}/usr/bin",
            "PYTHONPATH": str(ROOT),
            "QTUTOR_LAB_WARM_UP": "false",
        }
        for name in (*DEBIANS_OWN, "usr/bin", "stand-ins", "source/deploy"):
            (folder / name).mkdir(parents=True)
        self._install_programs()
        self._copy_source()

    def _install_programs(self):
        programs, stand_in = self.folder / "usr/bin", Path(__file__).with_name("stand_ins.py")
        for name in filter(shutil.which, NEEDED + FOR_POSTGRES):
            _script(programs / name, shutil.which(name))
        for file in (*(programs / name for name in STOOD_IN), self.state / "pip"):
            _script(file, sys.executable, "-P", stand_in, file.name)
        _script(self.state / "qtutor", *COMMAND)
        shipped = self.folder / "etc/caddy/Caddyfile"
        (self.state / "Caddyfile").write_text(f"{ON_LOOPBACK_ONLY}import {shipped}\n")

    def _copy_source(self):
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.source)
        for name in ("Caddyfile", "qtutor", "qtutor.env", "qtutor.service"):
            text = (ROOT / "deploy" / name).read_text()
            (self.source / "deploy" / name).write_text(self.moved_here(text))

    def moved_here(self, text):
        for old, new in self.changes.items():
            text = text.replace(old, new)
        return ABSOLUTE_PATH.sub(f"{self.folder}/", text)

    def run(self, commands):
        """Return what they print. Every one must succeed."""
        bash = [self.folder / "usr/bin/bash", "-e", "-o", "pipefail", "-c"]
        done = subprocess.run(
            [*bash, self.moved_here(commands)],
            cwd=self.source,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        logs = "".join(file.read_text() for file in self.state.glob("*.log"))
        assert done.returncode == 0, done.stdout + done.stderr + logs
        return done.stdout

    def __exit__(self, *_):
        for file in list(self.state.glob("*.pid")):
            self.run(f"systemctl stop {file.stem}")
