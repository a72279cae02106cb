"""CPU time of class lists, the gradebook and exports: python -m benchmarks.roster [SUBMISSIONS]

Everything goes through the pages, in this process. The students and their points are simulated.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

from app.db.tables.assessment import standings
from app.db.tables.work import grades, submissions, variants
from app.exercises import Course, load_course
from app.grading.credit import SetItem
from app.integrations.gradebooks import FORMATS
from app.integrations.spreadsheets import Cell, csv_bytes, xlsx_bytes
from app.paths import CONTENT
from app.services import research, setting_work, work
from app.services.coursework import Assignment, Shown
from app.services.use_case import Caller, Tx
from tests.support.classroom import Classroom, Page, Person
from tests.support.rosters import import_list

LISTED, STUDENTS, ASSIGNMENTS = 10_000, 1_000, 15
EXERCISE = "q-late-update"


def report(name: str, action: Callable[..., object], *arguments: Any, repeats: int = 1) -> None:
    costs = []
    for _ in range(repeats):
        start = time.process_time()
        action(*arguments)
        costs.append(time.process_time() - start)
    print(f"{name:<58}{1000 * sorted(costs)[repeats // 2]:>9.0f} ms", flush=True)


def class_list(size: int, sections: int = 10) -> list[list[Cell]]:
    rows: list[list[Cell]] = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]]
    return rows + [
        [f"Peña {n}, Zoë", str(n), f"{n:08}", f"S{n}", f"RL {n % sections}"] for n in range(size)
    ]


def upload(teacher: Person, data: bytes) -> None:
    """As a browser does, with every piece of the file that the preview carries."""
    token = teacher.get("/account").hidden["_csrf"]
    html = teacher.client.post("/staff/roster", data={"_csrf": token}, files={"file": data}).text
    carried = [piece.partition('"')[0] for piece in html.split('name="carried" value="')[1:]]
    done = teacher.client.post("/staff/roster/import", data={"_csrf": token, "carried": carried})
    assert "Imported" in done.text, Page(done).text


def time_class_lists(folder: Path, course: Course) -> None:
    with Classroom(folder / "csv", course) as room:
        teacher, first = room.instructor(), csv_bytes(class_list(LISTED))
        report(f"Preview and import {LISTED:,} rows of CSV", upload, teacher, first)
        report("  the same again", upload, teacher, first)
        report("  with most in another section", upload, teacher, csv_bytes(class_list(LISTED, 7)))
    with Classroom(folder / "xlsx", course) as room:
        book = xlsx_bytes("Class", class_list(LISTED))
        report(f"Preview and import {LISTED:,} rows of xlsx", upload, room.instructor(), book)


def simulate_points(tx: Tx, user_ids: range) -> None:
    draw, due = random.Random(1), tx.now - timedelta(days=1)
    for number in range(ASSIGNMENTS):
        rules = (0.5, 3, None, Shown.ALWAYS, Shown.ALWAYS, (SetItem(EXERCISE, "Update", 10),))
        homework = Assignment(0, f"Homework {number}", due - timedelta(days=7), due, due, *rules)
        shared = {"assignment_id": setting_work.store(tx, homework), "possible": 10}
        rows = [{"user_id": n, "points": draw.randrange(1001) / 100, **shared} for n in user_ids]
        tx.sql.run_many(standings.insert(), rows)


def simulate_attempts(tx: Tx, ids: range, user_ids: range) -> None:
    exercise = tx.course.exercises[EXERCISE]
    work.keep_revision(tx, exercise)
    marks = {part: {"verdict": "wrong", "diagnosis": ["no-discount"]} for part in exercise.parts}
    shared = {"revision": exercise.revision, "at": tx.now, "created_at": tx.now, "seed": 0}
    shared |= {"item_id": EXERCISE, "context": work.PRACTICE, "origin": work.FRESH, "number": 0}
    shared |= {"given": {}, "answers": {}, "typed": {}, "marks": marks, "score": 0}
    for table in (variants, submissions, grades):
        rows = [
            {"id": n, "variant_id": n, "submission_id": n, "user_id": user_ids[n % len(user_ids)]}
            | shared
            for n in ids
        ]
        tx.sql.run_many(table.insert(), rows)


async def time_attempts(host: Caller) -> None:
    start = last = time.process_time()
    size, turns = 0, []
    async for chunk in research.stream(host, await research.begin(host)):
        size += len(chunk)
        turns.append(time.process_time() - last)
        last = time.process_time()
    print(f"{f'  in all, for {size / 1e6:.0f} MB':<58}{1000 * (last - start):>9.0f} ms")
    typical = sorted(turns)[len(turns) * 99 // 100]
    print(f"{'  between turns for other requests, 99th percentile':<58}{1000 * typical:>9.0f} ms")


def time_gradebook(folder: Path, course: Course, attempts: int) -> None:
    with Classroom(folder / "grades", course) as room:
        teacher, user_ids = room.instructor(), range(2, STUDENTS + 2)
        import_list(teacher, csv_bytes(class_list(STUDENTS)))
        room.within(lambda tx: simulate_points(tx, user_ids))

        def fetch(path: str) -> None:
            teacher.client.get(path).raise_for_status()

        print(f"{STUDENTS:,} students and {ASSIGNMENTS} assignments")
        for path in ("/staff/students", "/staff/gradebook", "/staff/gradebook?q=pena+12"):
            report(f"  {path}", fetch, path, repeats=7)
        for name in FORMATS:
            report(f"  export {name}", fetch, f"/staff/gradebook/export?format={name}", repeats=3)

        for start in range(0, attempts, 20_000):
            ids = range(start + 1, min(start + 20_000, attempts) + 1)
            room.within(lambda tx, ids=ids: simulate_attempts(tx, ids, user_ids))
        print(f"Research export of {attempts:,} submissions of three parts")
        room.call(time_attempts)


def main() -> None:
    course = load_course(CONTENT)
    with tempfile.TemporaryDirectory() as scratch:
        time_class_lists(Path(scratch), course)
        time_gradebook(Path(scratch), course, int(sys.argv[1]) if sys.argv[1:] else 100_000)


if __name__ == "__main__":
    main()
