"""Store a small course as this version writes it: python -m tests.stored.make

Run it for each release that changes the schema. Earlier files stay, and must still open.
"""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from app import __version__
from app.exercises import load_course
from app.paths import CONTENT
from app.services import backups
from tests.support.classroom import Classroom
from tests.support.coursework import add_exercise, assign


def live_through_a_term(room):
    add_exercise(room, "stored", given="x: one_of(3)", double="2 * x", square="x * x")
    teacher = room.instructor()
    ana = room.person("ana", name="Ana Peña", section="A")
    ben = room.person("ben", section="B")
    homework = f"/exercises/stored?assignment={assign(teacher, {'stored': 10})}"
    ana.send(ana.answer(homework, double="5"), {"double": "2 × 3", "square": "9"})
    practice = ana.answer("/exercises/q-late-update?classic=1", target="9", error="9.4")
    ana.send(practice, {"_do": "hint"})
    ana.post(f"/attempts/{practice.hidden['_variant']}/flag", {"message": "Why not 9?"})
    room.now = datetime(2027, 3, 3, tzinfo=UTC)  # Late, for half credit.
    ben.answer(homework, double="6", square="6")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Classroom(Path(folder, "data"), load_course(CONTENT)) as room,
    ):
        live_through_a_term(room)
        backups.write(room.tutor.settings, Path(__file__).with_name(f"course-{__version__}.zip"))
