import io
import zipfile
from datetime import UTC, date, datetime

import pytest

from app.db.tables.integrations import identities
from app.integrations.mail import Security, Server
from app.services import backups, new_term, setting_work
from app.services.people import Role
from app.services.roster import mailing
from app.settings import Settings
from tests.support.classroom import PASSWORD, Classroom
from tests.support.rosters import everyone

NEW_TERM = "/staff/settings/new-term"


@pytest.mark.sqlite_only
def test_a_new_term_has_the_set_up_at_the_same_wall_times_and_no_students(
    room, course, tmp_path, teacher, earn
):
    earn(room.person("zebedee"), 7)
    room.person("tam", Role.ASSISTANT)
    room.instructor("ito")
    settings = {"title": "RL", "time_zone": "America/New_York", "exam_date": "2027-05-10"}
    teacher.post("/staff/settings", settings | {"opens-deep-rl": "2027-03-01T09:00"})

    reply = teacher.post(NEW_TERM, {"title": "RL, autumn", "days": "210"}).response
    (tmp_path / "autumn.zip").write_bytes(reply.content)
    backups.restore(Settings(data=tmp_path / "autumn"), tmp_path / "autumn.zip", print)
    with Classroom(tmp_path / "autumn", course) as autumn:
        # 23:59 on 1 March in winter time becomes 23:59 on 27 September in summer time.
        assert autumn.call(setting_work.load, 1).due_at == datetime(2027, 9, 28, 3, 59, tzinfo=UTC)
        info = autumn.within(lambda tx: tx.info)
        assert (info.title, info.exam_date) == ("RL, autumn", date(2027, 12, 6))
        assert info.unit_opens == {"deep-rl": "2027-09-27T13:00:00+00:00"}
        assert "ten" in autumn.tutor.library.course.items
        passwords = {name: bool(row.password_hash) for name, row in everyone(autumn).items()}
        assert passwords == {"teacher": True, "ito": False}
        login = {"username": "teacher", "password": PASSWORD}
        assert autumn.visitor().post("/login", login).path == "/"
    assert "zebedee" in everyone(room)


@pytest.mark.sqlite_only
def test_other_systems_secrets_are_copied_by_command_and_never_downloaded(room, tmp_path, teacher):
    server = Server("127.0.0.1", 465, Security.TLS, "rl@example.edu", "rl", "mail-secret")
    room.call(mailing.set_up, server)
    for subject, person in [("staff-subject", teacher), ("student-subject", room.person("ana"))]:
        row = {"issuer": "https://example.edu", "subject": subject, "user_id": person.user.id}
        room.within(lambda tx, row=row: tx.sql.insert(identities, **row))

    room.call(new_term.write_into, tmp_path / "next", "", 7)
    by_command = (tmp_path / "next" / "course.sqlite").read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(teacher.call(new_term.download, "", 7)))
    texts = (b"mail-secret", b"staff-subject", b"student-subject")
    assert [text in by_command for text in texts] == [True, True, False]
    assert not any(text in archive.read("course.sqlite") for text in texts)


def test_a_new_term_is_for_instructors_and_within_ten_years(room, teacher):
    assert room.person("tam", Role.ASSISTANT).post(NEW_TERM, {"days": "7"}).status == 403
    assert "0 to 3650 days" in teacher.post(NEW_TERM, {"days": "999999"}).text
