import io

import pytest
from openpyxl import load_workbook

from app.integrations.gradebooks import FORMATS
from app.services import research
from app.services.people import Role
from tests.support.coursework import add_exercise, assign
from tests.support.rosters import SAMPLES, exported, import_list, points_exported, rows_of


def on_screen(staff, username):
    link = f"/staff/assignments/1/students/{username}"
    return staff.get("/staff/gradebook").soup.select_one(f"a[href='{link}']").text


def workbook(staff):
    reply = staff.client.get("/staff/gradebook/export?format=xlsx")
    return load_workbook(io.BytesIO(reply.content)).active


def give(teacher, username, points):
    form = {"item": "ten", "points": points, "reason": "Marked on paper"}
    assert teacher.post(f"/staff/assignments/1/students/{username}", form).status == 200


def test_a_later_extension_reaches_every_page_and_export(room, teacher, earn):
    ben = room.person("ben")
    room.wait(days=15)
    earn(ben, 8)
    assert (on_screen(teacher, "ben"), points_exported(teacher)["ben"]) == ("4", ["4", "4"])

    room.wait(days=3)
    teacher.post(
        "/staff/assignments/1/extensions", {"username": "ben", "due_at": "2027-03-03T23:59"}
    )
    assert on_screen(teacher, "ben") == "8"
    assert "Total 8 / 10" in ben.get("/assignments/1").text
    assert workbook(teacher)["F2"].value == 8
    for layout in FORMATS.keys() - {"xlsx"}:
        assert "8" in exported(teacher, layout)[-1]


def test_zero_and_never_begun_differ_and_ids_keep_their_zeros(room, teacher, earn):
    earn(room.person("ana", student_id="00917"), 0)
    room.person("ben")
    room.person("cy")
    give(teacher, "cy", "7.5")
    assert exported(teacher) == [
        [
            "Name",
            "Username",
            "Email",
            "Student ID",
            "Section",
            "Homework (out of 10)",
            "Total (out of 10)",
        ],
        ["Ana", "ana", "", "00917", "", "0", "0"],
        ["Ben", "ben", "", "", "", "", ""],
        ["Cy", "cy", "", "", "", "7.5", "7.5"],
    ]
    assert [on_screen(teacher, name) for name in ("ana", "ben", "cy")] == ["0", "", "7.5"]
    assert "Mean 3.75" in teacher.get("/staff/gradebook").text
    sheet = workbook(teacher)
    assert [sheet[cell].value for cell in ("D2", "F2", "F3", "F4")] == ["00917", 0, None, 7.5]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_text_that_looks_like_a_formula_stays_text(room, teacher, earn, name):
    earn(room.person("ana", name=name), 7)
    assert exported(teacher)[1] == [f"'{name}", "ana", "", "", "", "7", "7"]
    assert exported(teacher, "canvas")[2][0] == f"'{name}"
    cell = workbook(teacher)["A2"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == (name, "s", True)


@pytest.mark.parametrize(
    ("sample", "username", "header", "row"),
    [
        (
            "canvas-gradebook.csv",
            "ialvarez",
            "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1",
            "Inés María Álvarez Quirós,7101,00412873,IAlvarez,RL 101-A,7.5",
        ),
        (
            "moodle-grades.csv",
            "zoe.vanderweyl@example.edu",
            "Email address,ID number,Username,Name,Homework 1",
            "zoe.vanderweyl@example.edu,0031877,zoe.vanderweyl@example.edu,Zoë van der Weyl,7.5",
        ),
        (
            "blackboard-grades.xls",
            "sbrandvold",
            '"Username","Student ID","Homework 1 [Total Pts: 10] |481207"',
            '"SBrandvold","000058","7.5"',
        ),
        (
            "brightspace-grades.csv",
            "maelle.thibodeau",
            "OrgDefinedId,Username,Homework 1 Points Grade,End-of-Line Indicator",
            "#00240917,#Maelle.Thibodeau,7.5,#",
        ),
    ],
)
def test_each_system_gets_back_the_ids_that_it_exported(
    room, teacher, sample, username, header, row
):
    add_exercise(room, "ten", a="1")
    assign(teacher, {"ten": 10}, title="Homework 1")
    import_list(teacher, (SAMPLES / sample).read_bytes())
    import_list(teacher, f"Username\n{username.upper()}")
    room.person("stranger")
    give(teacher, username, "7.5")
    system = sample.partition("-")[0]
    lines = teacher.get(f"/staff/gradebook/export?format={system}").html.splitlines()
    assert lines[0] == header
    assert row in lines
    assert "stranger" not in "".join(lines)
    assert "leave out 1 student" in teacher.get("/staff/gradebook").text


def test_canvas_gets_maximums_and_titles_that_it_will_not_ignore_or_confuse(teacher, homework):
    assign(teacher, {"ten": 2.5}, due_at="2027-02-20T09:00")
    assign(teacher, {"ten": 4}, title="Final Score")
    assign(teacher, {"ten": 4}, title="Not yet open", opens_at="2027-02-28T09:00")
    header, maximums = exported(teacher, "canvas")
    assert header[5:] == ["Homework #2", "Homework", "Final-Score"]
    assert maximums == ["Points Possible", "", "", "", "", "2.5", "10", "4"]


def test_an_assistant_gets_only_their_sections(room, teacher, homework):
    ana = room.person("ana", section="A")
    room.person("ben", section="B")
    tam = room.person("tam", Role.ASSISTANT, assists=["A"])
    assert list(points_exported(tam)) == ["ana"]
    assert "Ben" not in tam.get("/staff/gradebook").text
    assert tam.get("/staff/gradebook/export?section=B").status == 404
    assert tam.post("/staff/gradebook/attempts").status == 403
    assert ana.get("/staff/gradebook").status == ana.get("/staff/gradebook/export").status == 403


def test_the_research_export_has_every_marked_part_and_nothing_personal(
    room, teacher, homework, monkeypatch
):
    monkeypatch.setattr(research, "CHUNK", 2)
    ana, ben = room.person("anastasia", section="Tuesday"), room.person("benedict")
    teacher.answer(homework, p1="1")
    ana.answer(homework, p1="4242424242")
    room.wait(seconds=90)
    ana.answer(homework, p1="1", p2="2")
    ben.answer(homework, p1="1")

    page = teacher.post("/staff/gradebook/attempts")
    header, *rows = rows_of(page.response.content)
    found = [dict(zip(header, row, strict=True)) for row in rows]
    shown = ("try", "seconds", "part", "verdict", "score")
    assert [tuple(row[name] for name in shown) for row in found] == [
        ("1", "0", "p1", "wrong", "0"),
        ("2", "90", "p1", "right", "0.2"),
        ("2", "90", "p2", "right", "0.2"),
        ("1", "0", "p1", "right", "0.1"),
    ]
    codes = [row["student"] for row in found]
    assert codes[0] == codes[2] != codes[3]
    for personal in ("anastasia", "tuesday", "4242424242", "2027-"):
        assert personal not in page.html.lower()
    assert codes[0] not in teacher.post("/staff/gradebook/attempts").html


def test_an_extension_finds_its_student_by_name_or_id_but_never_guesses(room, teacher, homework):
    import_list(teacher, "Username,Name,ID\nwn1,Wei Ng,01\nwn2,Wei Ng,02\nzm,Zoë Müller,03")

    def extend(typed):
        return teacher.post("/staff/assignments/1/extensions", {"username": typed, "days": "1"})

    assert "wn1 (Wei Ng), wn2 (Wei Ng)" in extend("Wei Ng").text
    assert extend("Zoe").status == 422
    extend("zoe muller")
    links = extend("02").soup.select("[aria-label=Extensions] th a")
    assert [link["href"].rpartition("/")[2] for link in links] == ["zm", "wn2"]
