"""The programs of a Debian server that need root or systemd, for tests/support/machine.py.

python stand_ins.py PROGRAM ARGUMENTS... Everything happens under the folder in $MACHINE. A use
that is not known here fails, so that a new command in the manual cannot pass untried.
"""

import os
import shlex
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import psutil

MACHINE = Path(os.environ["MACHINE"])
STATE = MACHINE / "stand-ins"


def settings_in(file):
    """The NAME=VALUE lines of a unit, or of an environment file."""
    lines = (line for line in file.read_text().splitlines() if not line.startswith("#"))
    pairs = (line.split("=", 1) for line in lines if "=" in line)
    return {name: value.strip("\"'") for name, value in pairs}


def require(kind, name):
    assert (STATE / f"{name}.{kind}").exists(), f"There is no {kind} {name}."


def spawn(name, command, env, **options):
    assert not (STATE / f"{name}.pid").exists(), f"{name} is running already."
    with (STATE / f"{name}.log").open("a") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = subprocess.Popen(command, env=os.environ | env, cwd="/", **streams, **options)
    (STATE / f"{name}.pid").write_text(str(process.pid))


def start(name):
    unit = settings_in(MACHINE / f"etc/systemd/system/{name}.service")
    require("user", unit["User"])
    state = MACHINE / "var/lib" / unit["StateDirectory"]
    state.mkdir(int(unit["StateDirectoryMode"], 8), exist_ok=True)
    (MACHINE / "var/cache" / unit["CacheDirectory"]).mkdir(exist_ok=True)
    env = dict([unit["Environment"].split("=")]) | settings_in(Path(unit["EnvironmentFile"]))
    spawn(name, shlex.split(unit["ExecStart"]), env, umask=int(unit["UMask"], 8))


def stop(name):
    file = STATE / f"{name}.pid"
    try:
        process = psutil.Process(int(file.read_text()))
        process.terminate()
        # In a container, an orphan may never be collected.
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
    except psutil.NoSuchProcess:
        pass
    file.unlink()


def pip_install(constraints, source):
    """This checkout stands for what would be installed. .ci/installed runs the real pip."""
    folder, _, extra = source.removesuffix("]").partition("[")
    project = tomllib.loads(Path(folder, "pyproject.toml").read_text("utf-8"))["project"]
    assert Path(constraints).is_file()
    assert not extra or extra in project["optional-dependencies"]
    (MACHINE / "opt/qtutor/bin/qtutor").unlink(missing_ok=True)
    (MACHINE / "opt/qtutor/bin/qtutor").symlink_to(STATE / "qtutor")


match sys.argv[1:]:
    case ["apt-get", "update"]:
        pass
    case ["apt-get", "install", "-y", *packages]:
        for package in packages:
            (STATE / f"{package}.package").touch()
    case ["python3", "-m", "venv", folder]:
        require("package", "python3-venv")
        Path(folder, "bin").mkdir(parents=True)
        Path(folder, "bin/pip").symlink_to(STATE / "pip")
    case ["pip", "install", "--constraint", constraints, source]:
        pip_install(constraints, source)
    case ["useradd", "--system", "--home-dir", _, name]:
        (STATE / f"{name}.user").touch()
    case ["runuser", "-u", name, "--", *command]:
        require(*(("package", "postgresql") if name == "postgres" else ("user", name)))
        os.execvp(command[0], command)
    case ["systemctl", "start", name] | ["systemctl", "enable", "--now", name]:
        start(name)
    case ["systemctl", "stop", name]:
        stop(name)
    case ["systemctl", "reload", "caddy"]:
        require("package", "caddy")
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(STATE))
        spawn("caddy", ["caddy", "run", "--config", STATE / "Caddyfile"], homes)
    case ["journalctl", "-u", name]:
        print((STATE / f"{name}.log").read_text(), end="")
    case unknown:
        sys.exit(f"There is no stand-in for: {shlex.join(unknown)}")
