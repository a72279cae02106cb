"""The kernel cache, tried on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import app

KERNEL = """
from app.labs.compiled import kernel
from app.rl.td import td_target

@kernel
def target():
    return td_target(1.0, 0.5, 10.0)

print(target(), len(target.stats.cache_hits))
"""


def python(code, folder=None, **variables):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, cwd=folder, env=environment | variables, text=True)


def test_a_kernel_is_cached_until_a_rule_changes_even_if_the_package_is_read_only(tmp_path):
    package = tmp_path / "app"
    shutil.copytree(app.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "labs/probe.py").write_text(KERNEL)
    # A file in the folder's place blocks writing, as permissions would not for root.
    (package / "labs/__pycache__").touch()

    def run():
        home = str(tmp_path / "home")
        return python("import app.labs.probe", tmp_path, HOME=home, XDG_CACHE_HOME=home).split()

    assert [run(), run()] == [["6.0", "0"], ["6.0", "1"]]
    rules = package / "rl/td.py"
    source = rules.read_text(encoding="utf-8")
    rules.write_text(source.replace("reward + gamma", "reward - gamma"), encoding="utf-8")
    assert run() == ["-4.0", "0"]


def test_the_web_process_loads_no_compiler():
    code = (
        "import sys, app.web.routes.labs, app.labs\n"
        "[lab.settings.read({}) for lab in app.labs.all_labs().values()]\n"
        "print({'numba', 'scipy'} & set(sys.modules))"
    )
    assert python(code, Path(app.__path__[0]).parent).strip() == "set()"
