"""How long every part of every lab takes, at its default and at its limits.

    python -m benchmarks.labs [--defaults] [LAB ...]

Times are by the clock, with numba's and Python's caches warm. The command's include starting
Python and loading numba; the page's include drawing, and run from the request to the finished HTML.
The aim is that each default takes under 2 seconds. Where a limit binds a product, "long" raises the
largest counts first and "wide" the smallest.
"""

import argparse
import bisect
import json
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from app.errors import UserError
from app.labs import Lab, LabSettings, all_labs, find_lab
from tests.support.servers import qtutor, serving

PASSWORD = "benchmark-password"
# Raising these would not add work; every other whole-number setting is raised.
STAY_LOW = ("train_every", "warmup", "bug")


def parts(lab: Lab) -> list[LabSettings]:
    usual = lab.settings.read({})
    for control in usual.controls():
        if control.name == usual.selector:
            return [usual.switched(option) for option in control.options]
    return [usual]


def is_allowed(settings: LabSettings, name: str, value: int) -> bool:
    try:
        settings.changed(**{name: value})
    except UserError:
        return False
    return True


def pushed(settings: LabSettings, name: str, limit: float) -> LabSettings:
    """Move one setting as near to a limit as the others allow."""
    now = getattr(settings, name)
    step = 1 if limit >= now else -1
    values = range(now, int(limit) + step, step)
    refused = bisect.bisect(values, False, key=lambda value: not is_allowed(settings, name, value))
    return settings.changed(**{name: values[refused - 1]})


def at_limits(settings: LabSettings, *, longest_first: bool) -> LabSettings:
    """Raise every count in turn. Some limits bind a product, so the order gives two extremes."""
    counts = [(each.name, each.setting) for each in settings.controls() if each.kind == "whole"]
    for name, setting in counts:
        settings = pushed(settings, name, setting.low)
    counts.sort(key=lambda count: count[1].high, reverse=longest_first)
    # Twice over, since raising one can make room for another.
    for name, setting in counts * 2:
        if name not in STAY_LOW:
            settings = pushed(settings, name, setting.high)
    return settings


def cases(lab: Lab, with_limits: bool) -> Iterator[tuple[str, LabSettings]]:
    for default in parts(lab):
        yield "default", default
        if with_limits:
            long, wide = (at_limits(default, longest_first=first) for first in (True, False))
            if long != wide:
                yield from [("long", long), ("wide", wide)]
            elif long != default:
                yield "limits", long


def time_command(lab: Lab, settings: LabSettings) -> list[str]:
    options = [f"--set={name}={value}" for name, value in settings.changes().items()]
    start = time.perf_counter()
    done = qtutor("lab", lab.name, "--json", *options)
    elapsed = time.perf_counter() - start
    learning = "refused" if done.returncode else f"{json.loads(done.stdout)['seconds']:.2f}"
    return [learning, f"{elapsed:.2f}"]


def time_page(client: httpx2.Client, lab: Lab, settings: LabSettings, seed: int) -> list[str]:
    address = httpx2.URL(lab.url(settings, seed))
    start = time.perf_counter()
    page = client.get(address)
    while 'data-state="waiting"' in page.text:
        page = client.get(address.copy_add_param("waiting", 1))
    elapsed = time.perf_counter() - start
    size = f"{len(page.content) / 1000:,.0f}" if page.is_success else "refused"
    return [f"{elapsed:.2f}", size]


@contextmanager
def student() -> Iterator[httpx2.Client]:
    """Serve a demonstration with one worker, and log in to it."""
    demo = ("demo", "--students", 1, "--submissions", 0, "--password", PASSWORD)
    with (
        serving(*demo, env={"QTUTOR_LAB_WORKERS": "1", "QTUTOR_LAB_WARM_UP": "false"}) as server,
        httpx2.Client(base_url=server.url, timeout=60) as client,
    ):
        token = re.search(r'name="_csrf" value="([^"]+)"', client.get("/login").text)[1]
        client.post("/login", data={"username": "student001", "password": PASSWORD, "_csrf": token})
        client.get("/labs").raise_for_status()
        yield client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labs", nargs="*", metavar="LAB", help="all of them, if none is named")
    parser.add_argument("--defaults", action="store_true", help="leave out the slow limits")
    asked = parser.parse_args()
    labs = [find_lab(name) for name in asked.labs] or all_labs().values()

    print("| Lab | Part | Settings | Learning (s) | Command (s) | Page (s) | Page (kB) |")
    print("|---|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as bytecode, student() as client:
        # An installed copy has its bytecode, even where this environment would write none.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=bytecode)
        for lab in labs:
            for name, settings in cases(lab, with_limits=not asked.defaults):
                if name == "default":
                    # Another seed compiles the kernels, without caching the run to be timed.
                    time_page(client, lab, settings, seed=1)
                    time_command(lab, settings)
                times = time_command(lab, settings) + time_page(client, lab, settings, seed=0)
                print("|", " | ".join([lab.name, settings.selected, name, *times]), "|", flush=True)


if __name__ == "__main__":
    main()
