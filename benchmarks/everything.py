"""How long every page and every command takes, on simulated courses of several sizes.

    python -m benchmarks.everything [--keep DIR] [--rounds N] [STUDENTSxSUBMISSIONS ...]

A page's time is the median from request to last byte, over loopback, from the real server. Every
lesson and exercise is timed, so that no one of them stands for the rest. A command's time is the
least of the rounds. `--keep` saves the courses, which are slow to simulate.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2

from app.exercises import load_course
from app.paths import CONTENT
from tests.support.classroom import Page
from tests.support.crawl import one_of_each_kind
from tests.support.rosters import SAMPLES
from tests.support.servers import Server, qtutor, serving

PASSWORD = "benchmark-password"
MOST_REPEATS = 50
SECONDS_A_PAGE = 0.5
# Besides the home page: what is reached by a form, and not by a link.
STARTS = ["/healthz", "/next", "/search?q=target+network", "/staff", "/staff/gradebook/export"]
HTMX = {"hx-request": "1"}

Times = dict[str, float]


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


def typical(client: httpx2.Client, address: str, most: int = MOST_REPEATS) -> float:
    """Asked for alone, without the page that it may redirect to."""
    times: list[float] = []
    while sum(times) < 1000 * SECONDS_A_PAGE and len(times) < most:
        times.append(milliseconds(partial(client.get, address, follow_redirects=False)))
    return statistics.median(times)


def spread(name: str, times: Times) -> Times:
    slowest = max(times, key=times.__getitem__)
    print(f"The slowest of {len(times)} for “{name}” is {slowest}", flush=True)
    return {
        f"{name}, median": statistics.median(times.values()),
        f"{name}, slowest": times[slowest],
    }


def time_exercises(student: httpx2.Client, names: Iterable[str], rounds: int) -> Times:
    """On fresh numbers each time, with every box wrong and the first option of every choice."""
    steps: dict[str, dict[str, list[float]]] = {}
    for name in [*names] * rounds:
        path = f"/exercises/{name}"
        page = Page(student.get(path))
        if "_variant" not in page.hidden or not page.soup.select("[value=another]"):
            continue  # It is part of an assignment just now.
        post = partial(student.post, path, headers=HTMX)
        took = {"New numbers": milliseconds(partial(post, data=page.hidden | {"_do": "another"}))}
        took["An exercise"] = milliseconds(partial(student.get, path))
        page, typed = Page(student.get(path)), {}
        for box in page.soup.select(".answer :is(input[type=text], input[value='0'], select)"):
            typed.setdefault(box["name"], []).append("77.25" if box.get("type") == "text" else "0")
        took["A graded answer"] = milliseconds(partial(post, data=page.hidden | typed))
        took["A solution"] = milliseconds(partial(post, data=page.hidden | {"_do": "solution"}))
        for step, each in took.items():
            steps.setdefault(step, {}).setdefault(name, []).append(each)
    found: Times = {}
    for step, times in steps.items():
        found |= spread(step, {name: statistics.median(each) for name, each in times.items()})
    return found


def time_paper(student: httpx2.Client, topics: Iterable[str]) -> Times:
    form = {"_csrf": Page(student.get("/account")).hidden["_csrf"]}
    asked = form | {"topics": list(topics), "questions": 10, "minutes": 60}
    start = time.perf_counter()
    paper = student.post("/papers", data=asked).raise_for_status().url.path
    found = {"A mock exam of ten, set and shown": 1000 * (time.perf_counter() - start)}
    found["A mock exam of ten"] = typical(student, paper)
    student.post(paper, data=form | {"_do": "hand-in"})
    return found | {"A mock exam of ten, its report": typical(student, paper)}


def time_pages(server: Server, rounds: int) -> Times:
    found: Times = {}
    course = load_course(CONTENT)
    for username in ("student002", "instructor"):
        with logged_in(server, username) as client:
            for kind, address, reply in one_of_each_kind(client, "/", *STARTS, leaving_out=found):
                if reply.status_code == 200:
                    found[kind] = typical(client, address)
    with logged_in(server, "student003") as student:
        lessons = {name: typical(student, f"/topics/{name}", 5) for name in course.topics}
        found |= spread("A lesson", lessons) | time_exercises(student, course.exercises, rounds)
        return found | time_paper(student, course.topics)


def time_commands(data: Path, new: Path) -> Times:
    """Those that change a course work on the restored copy."""
    course, copy = ("--data", data), ("--data", new / "restored")
    lines = "".join(
        json.dumps({"exercise": "belief-listens", "seed": n}) + "\n" for n in range(1000)
    )
    commands = {
        "--help": (),
        "content list": (),
        "content functions": (),
        "content check": (),
        "try": ("q-late-update", "--seed", 7, "--answer", "target=3"),
        "try --batch": (),
        "lab gridworld": (),
        "grades export": ("--out", new / "grades.csv", *course),
        "grades attempts": ("--out", new / "attempts.csv", *course),
        "doctor": course,
        "new-term": (new / "next-term", "--days", 364, *course),
        "backup": (new / "backup", *course),
        "restore": (new / "backup", *copy),
        "roster import": (next(SAMPLES.rglob("canvas-gradebook.csv")), *copy),
        "user add": ("newcomer", "--password", PASSWORD, *copy),
        "user reset-password": ("student001", "--password", PASSWORD, *copy),
        "content new": ("my-exercise", *copy),
    }
    found: Times = {}
    for name, arguments in commands.items():
        start = time.perf_counter()
        done = qtutor(*name.split(), *arguments, input=lines)
        found[f"qtutor {name}"] = 1000 * (time.perf_counter() - start)
        assert done.returncode == 0, done.stderr
    start = time.perf_counter()
    with serving("serve", *course):
        return found | {"qtutor serve, until ready": 1000 * (time.perf_counter() - start)}


def measure(folder: Path, size: str, rounds: int) -> Times:
    with serving(*demo(folder, size), env={"QTUTOR_LAB_WARM_UP": "false"}) as server:
        found = time_pages(server, rounds)
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as new:
            for name, took in time_commands(folder / size, Path(new)).items():
                found[name] = min(took, found.get(name, took))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["30x100", "1000x100", "1000x1000"])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        columns = [measure(folder, size, options.rounds) for size in options.sizes]
    print(f"{'Milliseconds':<62}" + "".join(f"{size:>11}" for size in options.sizes))
    for name in dict.fromkeys(name for column in columns for name in column):
        print(
            f"{name:<62}"
            + "".join(f"{column.get(name, float('nan')):>11.1f}" for column in columns)
        )


if __name__ == "__main__":
    main()
