"""A launch, a class list and the return of 1,000 scores: python -m benchmarks.lti

The platform is the tests' own, on loopback. Its threads share this process, so the CPU column
leaves them out: it is the event loop's thread alone, which is what answers compete for.
The students and their points are simulated.
"""

import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from app.db.tables.assessment import standings
from app.db.tables.integrations import lti_members
from app.exercises import load_course
from app.paths import CONTENT
from app.services.lti import members, sending
from app.services.use_case import Tx, caller_for
from tests.support.classroom import Classroom
from tests.support.coursework import assign
from tests.support.launching import SETTINGS, Campus, deliver
from tests.support.lms import LEARNER, Lms

STUDENTS, ASSIGNMENTS, REPEATS = 1000, 12, 30
EXERCISE = "q-late-update"
PLATFORM_SECONDS = 0.05


def report(room: Classroom, name: str, action: Callable[[], object], repeats: int = 1) -> float:
    walls, cpus = [], []
    for _ in range(repeats):
        cpu, wall = room.portal.call(time.thread_time), time.perf_counter()
        action()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (room.portal.call(time.thread_time) - cpu))
    print(
        f"{name:<60}{statistics.median(walls):>10.1f}{statistics.median(cpus):>10.1f}", flush=True
    )
    return statistics.median(walls)


def time_launches(campus: Campus) -> None:
    def launch(subject: str) -> None:
        browser = campus.room.visitor()
        arrival = deliver(browser, campus.signed(browser, subject), follow_redirects=False)
        entered = browser.client.get(arrival.response.headers["location"], follow_redirects=False)
        assert entered.headers["location"] == "/"

    newcomers = (f"new{number}" for number in range(REPEATS))
    report(campus.room, "A first launch, three requests", lambda: launch(next(newcomers)), REPEATS)
    report(campus.room, "A later launch", lambda: launch("s1"), REPEATS)


def set_scores(campus: Campus) -> None:
    """An assignment with a column, and a score on it for every student."""
    campus.room.now = datetime.now(UTC)
    key = assign(campus.teacher, {EXERCISE: 10})
    campus.launch("s0", page=f"/assignments/{key}", column=campus.lms.add_column())

    def score(tx: Tx) -> None:
        users = [row.user_id for row in tx.sql.all(lti_members.select())][:STUDENTS]
        rows = [
            {"assignment_id": key, "user_id": u, "points": u % 11, "possible": 10} for u in users
        ]
        tx.sql.run_many(standings.insert(), rows)

    campus.room.within(score)


def time_scores(campus: Campus) -> None:
    room, lms = campus.room, campus.lms
    set_scores(campus)
    report(room, f"Return {STUDENTS:,} scores", campus.send)
    assert len(lms.received) == STUDENTS

    ana, path = room.person("ana"), f"/exercises/{EXERCISE}"
    form, typed = ana.get(path), iter(range(1000, 2000))

    def answer() -> None:
        ana.client.post(path, data=form.hidden | {"target": str(next(typed))})

    answer()
    quiet = report(room, "An answer, with nothing to send", answer, REPEATS)
    set_scores(campus)
    released = threading.Event()
    lms.before = lambda _: not released.wait(60)
    under_way = room.portal.start_task_soon(
        sending.send_due, room.portal.call(caller_for, room.tutor)
    )
    hanging = report(room, "  while the platform hangs", answer, REPEATS)
    lms.before = lambda _: time.sleep(PLATFORM_SECONDS)
    released.set()
    busy = report(room, f"  while scores go out, at {PLATFORM_SECONDS} s each", answer, REPEATS)
    print(f"  ratios of wall time: {hanging / quiet:.2f} and {busy / quiet:.2f}")
    lms.before = lambda path: "/scores" in path and 503
    under_way.result()

    for _ in range(ASSIGNMENTS - 2):
        set_scores(campus)
    report(room, f"Find the platform down, with {(ASSIGNMENTS - 2) * STUDENTS:,} due", campus.send)
    report(room, f"A round with nothing due, {ASSIGNMENTS} columns", campus.send, 5)
    report(room, "The grades page", lambda: campus.teacher.client.get(f"{SETTINGS}/grades"), 5)


def main() -> None:
    sending.EVERY_SECONDS = 3600
    with (
        tempfile.TemporaryDirectory() as folder,
        Classroom(Path(folder), load_course(CONTENT)) as room,
        Lms("http://testserver:80") as lms,
    ):
        campus = Campus(room, lms)
        campus.set_up()
        campus.link()
        lms.page_size = 50
        lms.members = [
            {"user_id": f"s{number}", "name": f"Student {number}", "roles": [LEARNER]}
            for number in range(STUDENTS)
        ]
        print(f"{'':<60}{'wall ms':>10}{'CPU ms':>10}")
        report(room, f"Sync {STUDENTS:,} new students", lambda: room.call(members.sync, (), ()))
        time_launches(campus)
        time_scores(campus)


if __name__ == "__main__":
    main()
