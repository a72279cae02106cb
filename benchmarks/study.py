"""Server time for a student's own pages after 5,000 submissions, and for a class's mastery.

    python -m benchmarks.study [STUDENTS]

The class is simulated. One student's history is real work through the grader; the class's
mastery rows are copies of 20 such students', since that page reads nothing else.
"""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sqlalchemy import select

from app.db.tables.study import mastery
from app.exercises import load_course
from app.paths import CONTENT
from app.services import accounts, coursework
from app.services.demo import term
from app.services.demo.student import SimulatedStudent, VariantPool
from app.services.people import Role
from app.services.study.simulated import review_cards
from app.services.use_case import Tx
from app.web.visit import LOGIN_COOKIE
from tests.support.classroom import Classroom, Person

SUBMISSIONS = 5000
MODELS = 20
REPEATS = 40
OWN_PAGES = ("/account", "/", "/next", "/progress", "/review", "/mistakes", "/progress/download")


def study(tx: Tx, submissions: int, pool: VariantPool) -> None:
    rng = np.random.default_rng(tx.user.id)
    student = SimulatedStudent(rng, pool)
    student.live_through_term(tx, tx.now - term.LENGTH, submissions, coursework.load_all(tx))
    review_cards(tx, rng)


def enrol(tx: Tx, students: int, pool: VariantPool) -> None:
    ids = [accounts.create(tx, f"s{n}", f"Student {n}", Role.STUDENT) for n in range(students)]
    models = []
    for user_id in ids[:MODELS]:
        study(replace(tx, user=accounts.find(tx, user_id)), 200, pool)
        models.append(tx.sql.all(select(mastery).filter_by(user_id=user_id)))
    for user_id in ids[MODELS:]:
        rows = [row._asdict() | {"user_id": user_id} for row in models[user_id % MODELS]]
        tx.sql.run_many(mastery.insert(), rows)


async def _timed(person: Person, path: str, repeats: int) -> list[float]:
    """Calls the site as a server would, so that no client's time is counted."""
    address, _, query = path.partition("?")
    cookie = f"{LOGIN_COOKIE}={person.client.cookies[LOGIN_COOKIE]}"
    request = {
        "type": "http",
        "method": "GET",
        "path": address,
        "query_string": query.encode(),
        "headers": [(b"cookie", cookie.encode())],
    }

    async def receive() -> dict:
        return {"type": "http.request"}

    async def send(message: dict) -> None:
        assert message.get("status", 200) == 200

    times = []
    for _ in range(repeats):
        start = time.process_time()
        await person.room.site(dict(request), receive, send)
        times.append(time.process_time() - start)
    return times


def milliseconds(person: Person, path: str) -> float:
    repeats = 3 if "download" in path else REPEATS
    return 1000 * statistics.median(person.room.portal.call(_timed, person, path, repeats))


def main(students: int) -> None:
    pool = VariantPool(1000)
    with tempfile.TemporaryDirectory() as data, Classroom(Path(data), load_course(CONTENT)) as room:
        room.within(term.set_assignments)
        new, busy = room.person("new"), room.person("busy")
        room.within(lambda tx: study(tx, SUBMISSIONS, pool), busy.user)
        room.within(lambda tx: enrol(tx, students, pool))
        print(f"{'ms of processor time':24}{'no history':>12}{f'{SUBMISSIONS:,} submissions':>20}")
        for path in OWN_PAGES:
            print(f"{path:24}{milliseconds(new, path):12.1f}{milliseconds(busy, path):20.1f}")
        staff = room.instructor()
        for path in ("/staff/mastery", "/staff/mastery?everyone=1"):
            print(f"{path}, {students:,} students: {milliseconds(staff, path):.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
