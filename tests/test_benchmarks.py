"""Each benchmark that the manual names still runs. Nothing here looks at a time."""

import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support.servers import ROOT

# Arguments that keep it short, and words of the last row that it prints.
BRIEFLY = {
    "everything": ("--rounds 1 5x10", "qtutor serve, until ready"),
    "gridworld_page": ("", "slippery 30×30"),
    "load": ("--students 30 --rounds 1 --soak 2", "memory at the end"),
    "labs": ("--defaults fitted-q", "fitted-q"),
    "lti": ("", "The grades page"),
    "marking": ("", "Render its labels"),
    "next_policy": ("1", "two thirds"),
    "regrade": ("5x100", "Undo"),
    "roster": ("100", "between turns"),
    "study": ("20", "everyone=1"),
}
AGAINST_PEERS = {"dqn": ("", "0.001"), "gridworld": ("", "a million episodes")}
# The peers take gigabytes, so they are not installed for the tests.
RUNNABLE = BRIEFLY | (AGAINST_PEERS if find_spec("jax") and find_spec("stable_baselines3") else {})


def test_every_benchmark_in_the_manual_is_listed_here():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert set(re.findall(r"-m benchmarks\.(\w+)", manual)) == {*BRIEFLY, *AGAINST_PEERS}


@pytest.mark.benchmark
@pytest.mark.parametrize("name", RUNNABLE)
def test_a_benchmark_runs_to_its_end(name):
    arguments, last_row = RUNNABLE[name]
    command = [sys.executable, "-m", f"benchmarks.{name}", *arguments.split()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    assert last_row in done.stdout
