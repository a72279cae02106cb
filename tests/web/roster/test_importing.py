import pytest

from app.services.people import Role
from tests.support.coursework import points_of
from tests.support.rosters import SAMPLES, everyone, import_list, points_exported, preview


def test_importing_twice_and_then_newcomers_doubles_and_drops_nobody(room, teacher):
    thirty = "Name,Username,ID\n" + "".join(f"Student {n},s{n},{n:05}\n" for n in range(30))
    assert "30 added" in import_list(teacher, thirty).text
    first = everyone(room)
    assert "0 added, 0 changed, 30 unchanged" in import_list(teacher, thirty).text
    assert everyone(room) == first

    newcomers = "new1@example.edu\nnew2@example.edu"
    assert "New 2 Missing 30" in preview(teacher, newcomers).text
    import_list(teacher, newcomers)
    assert len(points_exported(teacher)) == 32
    assert everyone(room)["s7"].student_id == "00007"


def test_a_newcomer_with_a_classmates_address_does_not_take_their_account(room, teacher):
    import_list(teacher, "Username,Email\nana,home@example.edu")
    import_list(teacher, "Username,Email\nben,home@example.edu\nana,home@example.edu")
    assert {"ana", "ben"} <= everyone(room).keys()


def test_a_dropped_student_returns_with_her_work(room, teacher, homework, earn):
    ana = room.person("ana", on_roster=True)
    earn(ana, 7)
    form = ana.get(homework)
    assert "1 dropped" in import_list(teacher, "Username\nben", tick="drop").text
    assert "no longer enrolled" in ana.send(form, {"p8": "8"}).text
    assert list(points_exported(teacher)) == ["ben"]

    import_list(teacher, "Username\nANA\nben")
    assert points_exported(teacher)["ana"] == ["7", "7"]
    assert points_of(ana, 1) == 7


def test_the_preview_shows_a_bad_row_and_the_other_names_and_writes_nothing(room, teacher):
    text = "Name;Login\nAna Peña;ana\nJörg Weiß;jw\nZoë Nobody;\n"
    page = preview(teacher, text.encode("cp1252"))
    assert "4 Zoë Nobody has no login or e-mail address" in page.text
    assert "Ana Peña" in page.text
    assert "Jörg Weiß" in page.text
    assert list(everyone(room)) == ["teacher"]


def test_the_encoding_that_was_previewed_is_the_one_imported(room, teacher):
    page = preview(teacher, "Name,Login\nДарья,dasha\n".encode("cp1251"))
    refused = teacher.post("/staff/roster", page.hidden | {"encoding": "utf-8"})
    assert "not text in utf-8" in refused.text
    again = teacher.post("/staff/roster", refused.hidden | {"encoding": "cp1251"})
    teacher.send(again)
    assert everyone(room)["dasha"].name == "Дарья"


def test_a_file_larger_than_a_form_field_survives_the_preview(room, teacher):
    text = "Username,Notes\n" + "".join(f"s{n},{'x' * 4000}\n" for n in range(300))
    page = preview(teacher, text)
    pieces = [tag["value"] for tag in page.soup.select("[name=carried]")]
    assert "300 added" in teacher.send(page, {"carried": pieces}).text


def test_pasted_addresses_do_not_blank_what_is_known(room, teacher):
    import_list(teacher, "Name,Login,Email,Section\nAna Peña,apena,ana@example.edu,A")
    teacher.send(teacher.post("/staff/roster", {"pasted": "ANA@example.edu"}))
    assert list(everyone(room)) == ["teacher", "apena"]
    assert (everyone(room)["apena"].name, everyone(room)["apena"].section) == ("Ana Peña", "A")


def test_an_id_finds_an_earlier_account_only_with_the_same_name(room, teacher):
    import_list(teacher, "Name,Email,ID\nAna Peña,ana@example.edu,1\nBen,ben@example.edu,2")
    note = import_list(teacher, "Name,Login,ID\nAna Pena,apena,1\nCy,cy,2").text
    assert "1 added, 1 changed" in note
    assert set(everyone(room)) == {"teacher", "ana@example.edu", "ben@example.edu", "cy"}


def test_a_self_made_account_with_the_same_username_is_matched_only_when_confirmed(room, teacher):
    room.person("ana", name="Somebody")
    listed = "Name,Username,ID\nAna Peña,ana,00917"
    assert "Rows left out: 1" in import_list(teacher, listed).text
    assert (everyone(room)["ana"].on_roster, everyone(room)["ana"].student_id) == (False, None)
    import_list(teacher, listed, tick="same")
    assert (everyone(room)["ana"].on_roster, everyone(room)["ana"].student_id) == (True, "00917")


@pytest.mark.parametrize(("tick", "usernames"), [("same", {"annie"}), (None, {"annie", "apena"})])
def test_a_likely_match_is_settled_once(room, teacher, tick, usernames):
    room.person("annie", name="ana pena")
    import_list(teacher, "Name,Username\nAna Peña,apena", tick=tick)
    assert "0 added, 0 changed, 1 unchanged" in import_list(teacher, "Username\napena").text
    assert everyone(room).keys() - {"teacher"} == usernames


def test_a_list_never_changes_or_drops_staff(room, teacher):
    room.person("tam", Role.ASSISTANT, on_roster=True)
    before = everyone(room)
    page = preview(teacher, "Name,Username,Email\nMallory,teacher,m@example.edu")
    assert "teacher is on the staff" in page.text
    teacher.send(page, {"drop": "1 2", "same": "2:1"})
    assert everyone(room) == before


def test_a_move_to_another_section_brings_its_extension(room, teacher, earn):
    ana = room.person("ana", on_roster=True, section="A")
    room.person("ben", section="B")
    teacher.post("/staff/assignments/1/extensions", {"section": "B", "days": "5"})
    room.wait(days=16)
    earn(ana, 8)
    assert points_of(ana, 1) == 4
    import_list(teacher, "Username,Section\nana,B")
    assert points_of(ana, 1) == 8


def test_only_instructors_import(room, teacher):
    tam = room.person("tam", Role.ASSISTANT)
    canvas = (SAMPLES / "canvas-gradebook.csv").read_bytes()
    carried = preview(teacher, canvas).hidden["carried"]
    assert preview(tam, canvas).status == 403
    assert tam.post("/staff/roster/import", {"carried": carried}).status == 403
