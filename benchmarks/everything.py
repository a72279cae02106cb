"""How long every page and every command takes, on simulated courses of several sizes.

    python -m benchmarks.everything [--keep DIR] [STUDENTSxSUBMISSIONS ...]

A page's time is the median from request to last byte, over loopback, from the real server.
A command's is the least of three. `--keep` saves the courses, which are slow to simulate.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2

from tests.support.classroom import Page
from tests.support.crawl import one_of_each_kind
from tests.support.servers import ROOT, Server, qtutor, serving

PASSWORD = "benchmark-password"
SECONDS_A_PAGE = 0.5
# Where the crawl starts, besides the home page.
STARTS = ["/search?q=target+network", "/staff"]


def demo(folder: Path, size: str) -> tuple[str | Path, ...]:
    students, submissions = size.split("x")
    return (
        *("demo", "--data", folder / size, "--password", PASSWORD),
        *("--students", students, "--submissions", submissions),
    )


@contextmanager
def logged_in(server: Server, username: str) -> Iterator[httpx2.Client]:
    with httpx2.Client(base_url=server.url, follow_redirects=True, timeout=600) as client:
        form = Page(client.get("/login")).hidden
        client.post("/login", data=form | {"username": username, "password": PASSWORD})
        yield client


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def typical(action: Callable[[], object]) -> float:
    times = [milliseconds(action)]
    while sum(times) < 1000 * SECONDS_A_PAGE and len(times) < 50:
        times.append(milliseconds(action))
    return statistics.median(times)


def graded_answer(student: httpx2.Client) -> float:
    """Three parts, all wrong, on fresh numbers each time."""
    path, times = "/exercises/q-late-update", []
    for _ in range(50):
        hidden = Page(student.get(path)).hidden
        typed = hidden | {"target": "101.5", "error": "77.25", "new_q": "33.5"}
        times.append(
            milliseconds(partial(student.post, path, data=typed, headers={"hx-request": "1"}))
        )
        student.post(path, data=hidden | {"_do": "another"})
    return statistics.median(times)


def time_pages(server: Server) -> dict[str, float]:
    found: dict[str, float] = {}
    for username in ("student002", "instructor"):
        with logged_in(server, username) as client:
            starts = ["/healthz", "/", *STARTS]
            for kind, address, reply in one_of_each_kind(client, *starts, leaving_out=list(found)):
                if reply.status_code == 200:
                    # Asked for alone, without the page that it may redirect to.
                    found[kind] = typical(partial(client.get, address, follow_redirects=False))
    with logged_in(server, "student003") as student:
        found["POST /exercises/{item_id}"] = graded_answer(student)
    return found


def time_commands(data: Path, scratch: Path) -> dict[str, float]:
    roster = next((ROOT / "tests").rglob("canvas-gradebook.csv"))
    course = ("--data", data)
    commands: dict[str, Callable[[Path], tuple[object, ...]]] = {
        "--help": lambda _: ("--help",),
        "content list": lambda _: ("content", "list"),
        "content check": lambda _: ("content", "check"),
        "try": lambda _: ("try", "q-late-update", "--seed", 7, "--answer", "target=3"),
        "lab gridworld": lambda _: ("lab", "gridworld"),
        "roster import --dry-run": lambda _: ("roster", "import", roster, "--dry-run"),
        "grades export": lambda new: ("grades", "export", "--out", new / "grades.csv", *course),
        "user reset-password": lambda _: (
            *("user", "reset-password", "student001", "--password", PASSWORD, *course),
        ),
        "doctor": lambda _: ("doctor", *course),
        "backup": lambda new: ("backup", new / "backup", *course),
        "restore": lambda new: ("restore", new / "backup", "--data", new / "restored"),
    }
    found: dict[str, float] = {}
    for _ in range(3):
        with tempfile.TemporaryDirectory(dir=scratch) as new:
            for name, arguments in commands.items():
                took = milliseconds(lambda: qtutor(*arguments(Path(new))).check_returncode())  # noqa: B023
                found[f"qtutor {name}"] = min(took, found.get(f"qtutor {name}", took))
        start = time.perf_counter()
        with serving("serve", *course):
            ready = 1000 * (time.perf_counter() - start)
        found["qtutor serve, until ready"] = min(
            ready, found.get("qtutor serve, until ready", ready)
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["30x100", "1000x100", "1000x1000"])
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    columns = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for size in options.sizes:
            with serving(*demo(folder, size), env={"QTUTOR_LAB_WARM_UP": "false"}) as server:
                pages = time_pages(server)
            columns.append(pages | time_commands(folder / size, Path(scratch)))
    print(f"{'Milliseconds':<62}" + "".join(f"{size:>11}" for size in options.sizes))
    for name in dict.fromkeys(name for column in columns for name in column):
        print(
            f"{name:<62}"
            + "".join(f"{column.get(name, float('nan')):>11.1f}" for column in columns)
        )


if __name__ == "__main__":
    main()
