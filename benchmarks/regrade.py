"""A regrade of a much-answered exercise, while a student goes on answering another.

python -m benchmarks.regrade [--keep DIR] [STUDENTSxSUBMISSIONS]
"""

import argparse
import sqlite3
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from app.paths import CONTENT
from benchmarks.everything import demo, logged_in, milliseconds
from tests.support.classroom import Page
from tests.support.servers import serving

FILE = Path("q-learning/q-learning/q-late-update.md")
REGRADE = f"/staff/regrades/{FILE.stem}"
ANSWERS = (
    "SELECT count(*) FROM submission JOIN variant ON variant.id = variant_id WHERE item_id = ?"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", default="1000x1000")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        with (
            serving(*demo(folder, options.size), env={"QTUTOR_LAB_WARM_UP": "false"}) as server,
            logged_in(server, "instructor") as teacher,
            logged_in(server, "student004") as student,
        ):
            data = folder / options.size
            with closing(sqlite3.connect(f"file:{data / 'course.sqlite'}?mode=ro", uri=True)) as db:
                print(f"{db.execute(ANSWERS, [FILE.stem]).fetchone()[0]:,} answers")
            changed = data / "content" / FILE
            changed.parent.mkdir(parents=True, exist_ok=True)
            # A different key, so that nearly every mark changes: the slowest case.
            source = (CONTENT / FILE).read_text(encoding="utf-8")
            changed.write_text(
                source.replace("answer: td_target(", "answer: 1 + td_target("), "utf-8"
            )
            time.sleep(4)
            try:
                measure(teacher, student)
            finally:
                changed.unlink()


def measure(teacher, student) -> None:
    def report(name, action):
        waits, path = [], "/exercises/q-first-update"
        hidden = Page(student.get(path)).hidden
        with ThreadPoolExecutor() as pool:
            took = pool.submit(milliseconds, action)
            while not took.done():
                typed = hidden | {"target": str(time.time())}
                waits.append(milliseconds(partial(student.post, path, data=typed)))
                student.post(path, data=hidden | {"_do": "another"}, follow_redirects=False)
                hidden = Page(student.get(path)).hidden
                time.sleep(0.1)
        print(
            f"{name:<10}{took.result() / 1000:6.2f} s; the student waited "
            f"{statistics.median(waits):.0f} ms, and at most {max(waits):.0f}"
        )

    report("Preview", partial(teacher.get, REGRADE))
    form = Page(teacher.get(REGRADE)).hidden | {"lower": "yes"}
    report("Regrade", partial(teacher.post, REGRADE, data=form, follow_redirects=False))
    undo = Page(teacher.get(REGRADE)).soup.select_one("form[action$=undo]")["action"]
    report("Undo", partial(teacher.post, undo, data=form, follow_redirects=False))


if __name__ == "__main__":
    main()
