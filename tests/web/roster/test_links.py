import email
import email.policy
import re
import socket

import pytest
from aiosmtpd.controller import Controller
from sqlalchemy import select

from app.db.tables.integrations import identities
from app.db.tables.roster import password_links
from app.services.people import Role
from app.services.roster import mailing
from tests.support.classroom import PASSWORD
from tests.support.rosters import everyone, import_list, rows_of

INVITATIONS, MAIL = "/staff/roster/invitations", "/staff/settings/mail"
CLASS = """Name,Username,Email,Section
Ana Peña,ana,ana@example.edu,A
Ben,ben,ben@example.edu,B
Cy,cy,,B
"""


def path_in(text):
    return re.search(r"/welcome/[\w-]+", text)[0]


def link_for(staff, username):
    return path_in(staff.post(f"/staff/people/{username}/link").html)


def downloaded(staff, **fields):
    rows = rows_of(staff.post(INVITATIONS, fields).response.content)
    return {row[1]: path_in(row[3]) for row in rows[1:]}


def works(room, path):
    return room.visitor().get(path).status == 200


class Postbox:
    def __init__(self):
        self.letters, self.unknown, self.room_for = {}, set(), 100

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if len(self.letters) >= self.room_for:
            return "451 Too much mail"
        letter = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.letters[envelope.rcpt_tos[0]] = letter.get_content()
        return "250 OK"


@pytest.fixture
def postbox(teacher):
    """A mail server on loopback, which the course is set to use."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    box = Postbox()
    box.form = {"host": "127.0.0.1", "port": port, "security": "none", "sender": "rl@example.edu"}
    controller = Controller(box, hostname="127.0.0.1", port=port, server_hostname="localhost")
    controller.start()
    assert "Saved" in teacher.post(MAIL, box.form).text
    yield box
    controller.stop()


def test_an_invitation_is_stored_hashed_and_works_once(room, teacher):
    import_list(teacher, CLASS)
    path = downloaded(teacher)["ana"]
    assert path.rpartition("/")[2] not in repr(
        room.within(lambda tx: tx.sql.all(select(password_links)))
    )
    ana = room.visitor()
    assert "from 8" in ana.answer(path, password="short").text
    ana.answer(path, password="my own password")
    assert "Ana Peña" in ana.get("/account").text
    assert room.visitor().post(path, {"password": "somebody else's"}).status == 404
    assert (
        room.visitor().post("/login", {"username": "ana", "password": "my own password"}).path
        == "/"
    )


def test_invitations_are_replaced_only_on_request_and_run_out(room, teacher):
    import_list(teacher, CLASS)
    first = downloaded(teacher)
    import_list(teacher, "di@example.edu")
    assert list(downloaded(teacher)) == ["di@example.edu"]
    assert works(room, first["ana"])
    second = downloaded(teacher, again="on")
    room.wait(days=13)
    assert (works(room, first["ana"]), works(room, second["ana"])) == (False, True)
    room.wait(days=1)
    assert not works(room, second["ana"])


def test_those_who_sign_on_elsewhere_are_not_invited(room, teacher):
    import_list(teacher, CLASS)
    ben = {"issuer": "https://example.edu", "subject": "b", "user_id": everyone(room)["ben"].id}
    room.within(lambda tx: tx.sql.insert(identities, **ben))
    assert list(downloaded(teacher)) == ["ana", "cy"]


def test_a_reset_ends_other_logins(room, teacher):
    ana = room.person("ana")
    room.visitor().answer(link_for(teacher, "ana"), password="a new password")
    assert ana.get("/account").path == "/login"


def test_a_link_ends_with_a_change_of_password_or_role(room, teacher):
    ana, tam = room.person("ana"), room.person("tam", Role.ASSISTANT)
    path = link_for(tam, "ana")
    ana.post("/account", {"old": PASSWORD, "new": "remembered it"})
    assert not works(room, path)
    path = link_for(tam, "ana")
    teacher.post("/staff/people/ana", {"username": "ana", "name": "Ana", "role": "instructor"})
    assert not works(room, path)


def test_an_assistant_gets_links_for_their_own_students_alone(room, teacher, postbox):
    import_list(teacher, CLASS)
    tam = room.person("tam", Role.ASSISTANT, assists=["A"])
    room.person("uma", Role.ASSISTANT, section="A", email="uma@example.edu")
    assert list(downloaded(tam)) == ["ana"]
    for username in ("ben", "uma", "teacher"):
        for way in ("link", "mail"):
            assert tam.post(f"/staff/people/{username}/{way}").status == 404
    assert room.person("di").post("/staff/people/di/link").status == 403
    assert tam.post(MAIL, postbox.form).status == 403
    assert postbox.letters == {}


def test_invitations_are_mailed_and_a_refused_address_stays_to_be_invited(room, teacher, postbox):
    import_list(teacher, CLASS)
    postbox.unknown.add("ben@example.edu")
    page = teacher.post(INVITATIONS, {"by": "mail"})
    assert "1 invitation sent. The mail server refused ben@example.edu" in page.text
    assert "Dear Ana Peña" in postbox.letters["ana@example.edu"]
    assert works(room, path_in(postbox.letters["ana@example.edu"]))
    assert list(downloaded(teacher)) == ["ben", "cy"]


def test_sending_carries_on_after_the_server_fails_part_way(room, teacher, postbox):
    import_list(teacher, CLASS)
    postbox.room_for = 1
    page = teacher.post(INVITATIONS, {"by": "mail"})
    assert "Too much mail" in page.text
    assert "Still to send: 1" in page.text
    postbox.room_for = 2
    assert "1 invitation sent" in teacher.post(INVITATIONS, {"by": "mail", "again": "on"}).text
    assert [works(room, path_in(letter)) for letter in postbox.letters.values()] == [True, True]


def test_nothing_is_sent_in_the_clear_when_encryption_was_chosen(teacher, postbox):
    teacher.post(MAIL, postbox.form | {"security": "starttls"})
    assert (
        "STARTTLS extension not supported"
        in teacher.post(f"{MAIL}/trial", {"to": "me@example.edu"}).text
    )
    assert postbox.letters == {}


def test_the_mail_password_is_never_shown_nor_sent_elsewhere(teacher, postbox):
    form = postbox.form | {"security": "tls", "smtp_username": "rl"}
    assert "hunter22" not in teacher.post(MAIL, form | {"smtp_password": "hunter22"}).html
    assert teacher.post(MAIL, form).status == 200
    assert "Give the password" in teacher.post(MAIL, form | {"host": "localhost"}).text
    assert "never sent unencrypted" in teacher.post(MAIL, form | {"security": "none"}).text
    teacher.post(f"{MAIL}/off")
    assert not teacher.call(mailing.is_set_up)


def test_a_forgotten_password_is_mailed_once_and_the_reply_tells_nothing(room, postbox):
    room.person("ana", email="ana@example.edu")
    replies = [room.visitor().post("/forgotten", {"who": who}).text for who in ("ANA", "nobody")]
    assert replies[0] == replies[1]
    path = path_in(postbox.letters.pop("ana@example.edu"))
    room.visitor().post("/forgotten", {"who": "ana@example.edu"})
    assert postbox.letters == {}
    assert works(room, path)
    room.wait(days=2)
    assert not works(room, path)
