"""The real server under load, over loopback: python -m benchmarks.load [--soak 600]"""

import argparse
import asyncio
import itertools
import random
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.hall import Browser, Reply, Server, started

EXERCISE = "/exercises/q-late-update"
AT_ONCE = 128
TRIES = 3
BURST_SECONDS = 5
SOAK_RATE = 200

random.seed(0)


def report(name: str, value: str) -> None:
    print(f"{name:<58} {value}", flush=True)


def latencies(replies: Sequence[Reply], expected: int = 200) -> str:
    times = sorted(1000 * reply.seconds for reply in replies)
    errors = sum(reply.status != expected for reply in replies)
    median, p99 = times[len(times) // 2], times[int(0.99 * len(times))]
    return f"median {median:,.0f} ms, p99 {p99:,.0f} ms, {errors} errors in {len(times):,}"


async def each(items: Sequence[Any], action: Callable[[Any], Awaitable[Any]]) -> list[Any]:
    """Act on every item, AT_ONCE at a time."""
    waiting, results = iter(items), []

    async def work() -> None:
        for item in waiting:
            results.append(await action(item))

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    return results


async def open_exercise(student: Browser, path: str) -> Reply:
    reply = await student.request(path)
    student.form = reply.hidden
    return reply


async def draw_again(student: Browser) -> Reply:
    await student.request(EXERCISE, student.form | {"_do": "another"})
    return await open_exercise(student, EXERCISE)


async def submit(student: Browser, answers: dict[str, Any], *, right: bool) -> Reply:
    """A wrong answer matches no named mistake, so every one of them is tried against it."""
    typed = {p: f"{a if right else a + random.uniform(20, 90):.6g}" for p, a in answers.items()}
    reply = await student.request(EXERCISE, student.form | typed, hx_request="true")
    if f'name="_number" value="{int(student.form["_number"]) + 1}"'.encode() in reply.body:
        student.form = reply.hidden
    elif reply.status == 200:
        reply.status = 0  # It was not marked.
    return reply


async def practise(
    student: Browser, pause: float, is_over: Callable[[], bool], replies: list[Reply]
) -> None:
    """Answer every `pause` seconds on average, with new numbers after every few answers."""
    for tried in itertools.count():
        await asyncio.sleep(random.uniform(0, 2 * pause))
        if is_over():
            return
        if tried % TRIES == 0:
            await draw_again(student)
        reply = await submit(student, {"target": 0, "error": 0}, right=False)
        replies.append(Reply(reply.status, b"", reply.seconds))


async def bare_rate(server: Server, requests: int) -> float:
    async def fetch(browser: Browser) -> None:
        for _ in range(requests // AT_ONCE):
            await browser.request("/healthz")

    began, cpu = time.perf_counter(), server.cpu_seconds
    await each([Browser(server.port) for _ in range(AT_ONCE)], fetch)
    rate, cost = requests / (time.perf_counter() - began), (server.cpu_seconds - cpu) / requests
    report("A bare FastAPI route", f"{rate:,.0f} a second, {1000 * cost:.3f} ms of CPU each")
    return rate


async def hall_logs_in(server: Server, students: list[Browser]) -> None:
    early, late = students[:20], students[20:]
    await each(early, Browser.log_in)
    await each(early, lambda student: open_exercise(student, EXERCISE))
    began = time.perf_counter()
    worked: list[Reply] = []
    arriving = asyncio.gather(*(student.log_in() for student in late))

    working = asyncio.gather(*(practise(one, 0.5, arriving.done, worked) for one in early))
    refused = sum(reply.status != 303 for reply in await arriving)
    took = time.perf_counter() - began
    await working
    report(f"{len(late):,} log in at once from one address", f"{took:.1f} s, {refused} refused")
    report("  answers from those already working", latencies(worked))


async def throughput(server: Server, students: list[Browser], rounds: int) -> float:
    """Each student answers wrongly twice and then rightly. Drawing new numbers is timed apart."""
    await each(students, lambda student: open_exercise(student, EXERCISE))
    replies: list[Reply] = []
    seconds = cpu = drawing = 0.0

    async def solve(pair: tuple[Browser, dict[str, Any]]) -> None:
        for left in reversed(range(TRIES)):
            replies.append(await submit(*pair, right=not left))

    for _ in range(rounds):
        began = time.perf_counter()
        await each(students, draw_again)
        drawing += time.perf_counter() - began
        pairs = list(zip(students, server.answers(students), strict=True))
        began, cpu_before = time.perf_counter(), server.cpu_seconds
        await each(pairs, solve)
        seconds += time.perf_counter() - began
        cpu += server.cpu_seconds - cpu_before
    rate, cost = len(replies) / seconds, 1000 * cpu / len(replies)
    report("Graded submissions", f"{rate:,.0f} a second, {cost:.3f} ms of CPU each")
    report(f"  with {AT_ONCE} under way at once", latencies(replies))
    report("New numbers drawn, and their page", f"{rounds * len(students) / drawing:,.0f} a second")
    return rate


async def set_homework(server: Server, teacher: Browser) -> int:
    """An assignment of its own, since simulated students have begun those of the demonstration."""
    item, address = EXERCISE.rpartition("/")[2], "/staff/assignments/new"
    due = (datetime.now(UTC) + timedelta(days=1)).strftime("%Y-%m-%dT%H:%M")
    form = {"title": "Deadline", "opens_at": "2020-01-01T09:00", "due_at": due, "closes_at": due}
    form |= {"late_credit": "50", "attempts": "3", "hints": "always", "solutions": "after-closing"}
    form |= {"items": item, f"points-{item}": "5"}
    await teacher.request(address, (await teacher.request(address)).hidden | form)
    return server.query("SELECT id FROM assignment WHERE title = 'Deadline'")[0][0]


async def bystanders(server: Server, teacher: Browser, some: list[Browser], busy: Any) -> None:
    """Until `busy` is done, a dashboard refreshes and some students run one lab after another."""
    pages: list[Reply] = []
    runs: list[Reply] = []

    async def watch() -> None:
        while not busy.done():
            pages.append(await teacher.request(("/staff", "/staff/mistakes")[len(pages) % 2]))
            await asyncio.sleep(1)

    async def experiment(student: Browser) -> None:
        tab = Browser(server.port)
        tab.cookie = student.cookie
        while not busy.done():
            runs.append(await tab.request(f"/labs/gridworld?seed={random.randrange(10**6)}"))
            await asyncio.sleep(1)

    await asyncio.gather(watch(), *map(experiment, some))
    report("  the dashboard meanwhile", latencies(pages))
    report("  lab runs meanwhile", latencies(runs))


async def deadline(server: Server, teacher: Browser, students: list[Browser]) -> None:
    address = f"{EXERCISE}?assignment={await set_homework(server, teacher)}"
    await each(students, lambda student: open_exercise(student, address))

    async def hand_in(student: Browser, answers: dict[str, Any]) -> Reply:
        await asyncio.sleep(random.uniform(0, BURST_SECONDS))
        return await submit(student, answers, right=random.random() < 0.5)

    [(before,)] = server.query("SELECT count(*) FROM submission")
    burst = asyncio.gather(*map(hand_in, students, server.answers(students)))
    others = asyncio.create_task(bystanders(server, teacher, students[:4], burst))
    replies = await burst
    [(after,)] = server.query("SELECT count(*) FROM submission")
    report(f"{len(students):,} hand in homework within {BURST_SECONDS} s", latencies(replies))
    report("  marked but not stored", str(sum(r.status == 200 for r in replies) - (after - before)))
    await others


async def soak(server: Server, teacher: Browser, students: list[Browser], seconds: int) -> None:
    ends, pause = time.perf_counter() + seconds, len(students) / SOAK_RATE
    replies: list[Reply] = []

    def is_over() -> bool:
        return time.perf_counter() > ends

    working = asyncio.gather(*(practise(one, pause, is_over, replies) for one in students))
    others = asyncio.create_task(bystanders(server, teacher, students[:2], working))
    sizes = []
    for _ in range(10):
        await asyncio.sleep(seconds / 10)
        sizes.append(f"{server.megabytes:.0f}")
    await working
    report(f"A soak of {seconds} s, at about {SOAK_RATE} answers a second", latencies(replies))
    report("  the web process's memory at each tenth, in MB", " ".join(sizes))
    await others


async def measure(data: Path, options: argparse.Namespace) -> None:
    uvicorn = ("uvicorn", "benchmarks.hall:bare", "--no-access-log", "--no-server-header")
    with started(data, *uvicorn) as server:
        bare = await bare_rate(server, AT_ONCE * 100 * options.rounds)
    sizes = ("--students", options.students, "--submissions", options.submissions)
    demo = ("app", "demo", "--data", data, *sizes)
    with started(data, *demo):
        pass  # Simulating the class leaves memory behind that serving it would not.
    with started(data, *demo) as server:
        teacher = Browser(server.port, "instructor")
        students = [Browser(server.port, f"student{n + 1:03}") for n in range(options.students)]
        await teacher.log_in()
        await teacher.request("/labs/gridworld/results.csv")  # Waits for the lab to be compiled.
        for page in ("/labs/gridworld", "/staff", "/staff/mistakes"):
            await teacher.request(page)  # A template is compiled at its first use.
        await hall_logs_in(server, students)
        await deadline(server, teacher, students)
        rate = await throughput(server, students, options.rounds)
        report("Submissions against the bare route", f"1/{bare / rate:.1f}")
        if options.soak:
            await soak(server, teacher, students, options.soak)
        report("The web process's memory at the end", f"{server.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--submissions", type=int, default=20, help="past ones, for each student")
    parser.add_argument("--rounds", type=int, default=4, help="of three answers from everyone")
    parser.add_argument("--soak", type=int, default=60, help="seconds")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="qtutor-load-") as folder:
        uvloop.run(measure(Path(folder), options))


if __name__ == "__main__":
    main()
