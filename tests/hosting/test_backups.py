import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from app.db.tables import metadata
from app.errors import UserError
from app.services import backups, doctor, setting_work
from app.settings import Settings
from tests.support.classroom import PASSWORD, START, Classroom
from tests.support.coursework import add_exercise, assign
from tests.support.servers import qtutor

CLASSIC = "/exercises/q-late-update?classic=1"


def everything_in(room):
    def read(tx):
        return {
            name: tx.sql.all(select(table).order_by(*table.primary_key))
            for name, table in metadata.tables.items()
        }

    return room.within(read)


@pytest.fixture
def term(room, ana):
    """A course with its own content, some work, and an assignment that was deleted."""
    teacher = room.instructor()
    add_exercise(room, "local", answer="x + 1")
    kept, deleted = (assign(teacher, {"q-late-update": 4}) for _ in range(2))
    teacher.call(setting_work.delete, deleted)
    ana.send(ana.answer(CLASSIC, target="9"), {"target": "8", "error": "8,4"})
    ana.answer(f"/exercises/q-late-update?assignment={kept}", target="1000")
    return room


def restored(file, folder, course, database_url=""):
    backups.restore(Settings(data=folder, database_url=database_url), file, lambda rows: None)
    return Classroom(folder, course, database_url=database_url)


def assert_carries_on(copy, original):
    assert everything_in(copy) == everything_in(original)
    ana = copy.visitor()
    ana.post("/login", {"username": "ana", "password": PASSWORD})
    assert ana.get("/exercises/local").soup.h1.text == "Local"
    assert ana.answer(CLASSIC, new_q="0.44").verdicts["new_q"] == "right"
    assert assign(copy.instructor("another"), {"local": 1}) == 3


def test_the_commands_restore_every_row_and_file(term, tmp_path, course):
    file, folder = tmp_path / "course.zip", tmp_path / "restored"
    assert qtutor("backup", file, "--data", term.data).returncode == 0
    to_sqlite = {"QTUTOR_DATABASE_URL": ""}
    assert qtutor("restore", file, "--data", folder, env=to_sqlite).returncode == 0
    assert (file.stat().st_mode & 0o777, folder.stat().st_mode & 0o777) == (0o600, 0o700)
    with Classroom(folder, course) as copy:
        assert_carries_on(copy, term)


def test_a_backup_restores_into_postgresql(term, tmp_path, course, postgres):
    backups.write(term.tutor.settings, tmp_path / "course.zip")
    with restored(tmp_path / "course.zip", tmp_path / "restored", course, postgres) as copy:
        assert_carries_on(copy, term)


@pytest.mark.sqlite_only
def test_one_command_moves_a_course_to_postgresql_but_never_over_another(term, course, postgres):
    command, env = ("move-to-postgres", "--data", term.data), {"QTUTOR_DATABASE_URL": postgres}
    with pytest.raises(UserError, match="move-to-postgres"):
        Classroom(term.data, course, database_url=postgres)
    assert qtutor(*command, env=env).returncode == 0
    with Classroom(term.data, course, database_url=postgres) as moved:
        assert_carries_on(moved, term)
        before = everything_in(moved)
        assert "holds a course already" in qtutor(*command, env=env).stderr
        assert everything_in(moved) == before


def test_a_backup_made_while_students_answer_is_of_one_moment(room, ana, tmp_path, course):
    form, files = ana.get(CLASSIC), [tmp_path / f"{n}.zip" for n in range(3)]
    ana.send(form, {"target": "99"})
    with ThreadPoolExecutor(1) as pool:
        last = [pool.submit(backups.write, room.tutor.settings, file) for file in files][-1]
        value = 100
        while not last.done():
            ana.send(form, {"target": str(value := value + 1)})
    for file in files:
        with restored(file, file.with_suffix(""), course) as copy:
            rows = everything_in(copy)
        assert len(rows["submission"]) == len(rows["grade"]) == rows["progress"][0].submissions


def test_nothing_is_overwritten_and_only_a_whole_backup_is_taken(room, tmp_path, course):
    settings, good = room.tutor.settings, tmp_path / "good.zip"
    backups.write(settings, good)
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-200])
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("course.sqlite", "Not a database at all." * 100)
    for name, words in [("cut.zip", "not a whole backup"), ("other.zip", "not a database")]:
        with pytest.raises(UserError, match=words):
            restored(tmp_path / name, tmp_path / "new", course)
        assert list((tmp_path / "new").iterdir()) == []
    with pytest.raises(UserError, match="is not empty"):
        restored(good, tmp_path, course)
    (tmp_path / "thesis.tex").write_text("Years of work.")
    with pytest.raises(UserError, match="is not a backup"):
        backups.write(settings, tmp_path / "thesis.tex")
    with pytest.raises(UserError, match="missing is not a folder that qtutor can write in"):
        backups.write(settings, tmp_path / "missing" / "course.zip")


def test_one_backup_a_day_is_made_and_the_oldest_go(room):
    settings = room.tutor.settings.model_copy(update={"backups_kept": 2})
    for hours in (0, 1, 24, 48, 49):
        backups.keep_daily(settings, START + timedelta(hours=hours))
    names = sorted(path.name for path in settings.backups.iterdir())
    assert names == ["daily-2027-02-16.zip", "daily-2027-02-17.zip"]


def test_a_server_backs_up_unasked(tmp_path, course, monkeypatch):
    monkeypatch.setattr(backups, "SECONDS_BETWEEN_LOOKS", (0.05, 0.05))
    with Classroom(tmp_path / "data", course, backups_kept=1) as room:
        for _ in range(1200):
            if backups.last_daily(room.tutor.settings):
                break
            time.sleep(0.05)
    assert len(backups.kept(room.tutor.settings, backups.DAILY)) == 1


def test_the_doctor_passes_a_sound_installation_and_names_what_is_wrong(room, monkeypatch):
    monkeypatch.setattr(doctor, "LEAST_FREE_BYTES", 0)
    sound = {"public_url": "https://example.edu", "trusted_proxies": "::1", "backups_kept": 1}
    settings = room.tutor.settings.model_copy(update=sound)
    backups.keep_daily(settings, START)
    assert {finding.result for finding in doctor.examine(settings)} == {"ok"}

    room.data.chmod(0o755)
    room.write_content("q-learning/q-learning/broken.md", "---\ntitle: No parts\n---\n")
    run = qtutor("doctor", "--json", "--data", room.data, env={"QTUTOR_PUBLIC_ULR": "x"})
    results = {finding["check"]: finding["result"] for finding in json.loads(run.stdout)}
    assert run.returncode == 1
    assert [results[check] for check in ("settings", "address", "folder")] == ["warning"] * 3
    assert (results["database"], results["content"]) == ("ok", "failed")
