import pytest
from sqlalchemy import select

from app.db.tables import metadata
from app.db.tables.work import submissions
from app.services import derived
from app.services.people import Role
from tests.support.classroom import PASSWORD
from tests.support.coursework import points_of
from tests.support.rosters import everyone, import_list, points_exported

PRACTICE = "/exercises/q-late-update?classic=1"


def edit(staff, who, **fields):
    form = {"username": who, "name": who.title(), "role": "student", **fields}
    return staff.post(f"/staff/people/{who}", form)


def merge(staff, kept, other):
    return staff.send(staff.get(f"/staff/people/{kept}/merge?other={other}"))


def contents(room, tables):
    def read(tx):
        return {
            table.name: tx.sql.all(select(table).order_by(*table.primary_key)) for table in tables
        }

    return room.within(read)


def summaries(room):
    """What the derived tables say, without totals that have fallen to nothing."""
    tables = [table for summary in derived._SUMMARIES for table in summary.TABLES]
    return {
        name: [row for row in rows if getattr(row, "submissions", 1)]
        for name, rows in contents(room, tables).items()
    }


def assert_summaries_are_as_rebuilt(room):
    kept = summaries(room)
    room.within(derived.rebuild)
    assert kept == summaries(room)


def names(page):
    return [cell.text for cell in page.soup.select("tbody th")]


def test_the_list_is_searched_filtered_and_paged(teacher):
    rows = "".join(f"Student {n:03},s{n},{'AB'[n % 2]}\n" for n in range(150))
    import_list(teacher, f"Name,Username,Section\n{rows}Inés Álvarez,ia,A")
    first = teacher.get("/staff/students")
    second = teacher.get("/staff/students" + first.soup.select_one("[rel=next]")["href"])
    assert (len(names(first)), len(names(second)), names(second)[-1]) == (100, 51, "Student 149")
    assert names(teacher.get("/staff/students?q=alvarez+INES")) == ["Inés Álvarez"]
    assert len(names(teacher.get("/staff/students?section=B&page=9"))) == 75


def test_an_assistant_sees_only_their_sections_and_changes_no_account(room, teacher):
    for username, section, dropped in [("ana", "A", False), ("ben", "B", False), ("cy", "B", True)]:
        room.person(username, section=section, dropped=dropped)
    tam = room.person("tam")
    edit(teacher, "tam", role="assistant", assists=["A"])
    before = everyone(room)
    assert names(tam.get("/staff/students")) == ["Ana"]
    assert names(tam.get("/staff/students?group=dropped")) == []
    assert tam.get("/staff/students?group=staff").status == 403
    assert [tam.get(f"/staff/people/{who}").status for who in ("ana", "ben")] == [200, 404]
    assert edit(tam, "tam", role="instructor").status == 403
    for action in ("", "/ana/drop", "/ana/restore", "/ana/erase", "/ana/merge"):
        assert tam.post(f"/staff/people{action}", {"confirm": "ana", "other": "ben"}).status == 403
    assert everyone(room) == before


def test_the_last_instructor_cannot_be_removed(room, teacher):
    assert "needs an instructor" in edit(teacher, "teacher", role="assistant").text
    assert "needs an instructor" in teacher.post("/staff/people/teacher/drop").text
    assert (
        "Only a student" in teacher.post("/staff/people/teacher/erase", {"confirm": "teacher"}).text
    )
    teacher.post("/staff/people", {"username": "ito", "name": "Dr Ito", "role": "instructor"})
    assert edit(teacher, "teacher").path == "/"
    assert teacher.get("/staff/students").status == 403


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"username": "TEACHER"}, "taken"),
        ({"email": "ana@"}, "not an e-mail"),
        ({"role": "visitor"}, "Choose a role"),
    ],
)
def test_a_refused_change_keeps_what_was_typed(room, teacher, fields, reason):
    room.person("ana")
    page = edit(teacher, "ana", name="Ana Peña", **fields)
    assert reason in page.text
    assert (page.status, page.box("name"), everyone(room)["ana"].name) == (422, "Ana Peña", "Ana")


def test_a_renamed_student_is_still_found_by_the_class_list(room, teacher):
    import_list(teacher, "Username\nana")
    edit(teacher, "ana", username="annie", on_roster="on")
    assert "0 added, 0 changed, 1 unchanged" in import_list(teacher, "Username\nana").text


@pytest.mark.parametrize("change", [{"section": "B"}, {"role": "assistant"}])
def test_totals_follow_a_change_of_section_or_role(room, teacher, change):
    room.person("ana", section="A").answer(PRACTICE, target="8.1")
    edit(teacher, "ana", **change)
    assert "A" not in [row.section for row in summaries(room)["daily_item"]]
    assert_summaries_are_as_rebuilt(room)


def test_dropping_and_restoring_keep_the_work_and_are_logged(room, teacher, earn):
    earn(room.person("ana"), 7)
    teacher.post("/staff/people/ana/drop")
    assert points_exported(teacher) == {}
    teacher.post("/staff/people/ana/restore")
    assert points_exported(teacher) == {"ana": ["7", "7"]}
    assert (
        "Ana : Dropped from the course. Mon 15 Feb 2027, 10:00 EST , by teacher"
        in teacher.get("/staff/audit").text
    )


def test_erasing_leaves_no_trace_in_any_table_and_spares_the_others(room, teacher, earn):
    ben = room.person("ben")
    earn(ben, 5)
    zed = room.person("zebedee", Role.ASSISTANT, email="zebedee@example.edu")
    zed.post("/staff/people/ben/link")
    edit(teacher, "zebedee", email="zebedee@example.edu", student_id="00424299")
    earn(zed, 7)
    zed.answer(PRACTICE, target="424299")
    teacher.post("/staff/assignments/1/extensions", {"username": "zebedee", "days": "2"})
    teacher.post("/staff/people/zebedee/link")

    assert (
        "Nothing was erased" in teacher.post("/staff/people/zebedee/erase", {"confirm": "z"}).text
    )
    teacher.post("/staff/people/zebedee/erase", {"confirm": "zebedee"})
    left = contents(room, metadata.sorted_tables)
    assert "zebedee" not in repr(left).lower()
    assert "424299" not in repr(left)
    assert zed.user.id not in {getattr(row, "user_id", 0) for rows in left.values() for row in rows}
    assert zed.get("/account").path == "/login"
    assert points_exported(teacher) == {"ben": ["5", "5"]}
    assert_summaries_are_as_rebuilt(room)


@pytest.mark.parametrize(("kept_points", "other_points"), [(3, 7), (7, 3), (None, 7), (7, None)])
def test_merging_loses_no_work_and_the_better_score_stands(
    room, teacher, homework, earn, kept_points, other_points
):
    ana, annie = room.person("ana", section="A"), room.person("annie", section="B")
    for student, points in [(ana, kept_points), (annie, other_points)]:
        student.get(homework)
        if points:
            earn(student, points)
        student.answer(PRACTICE, target="8.1")
    answers = contents(room, [submissions])

    assert "Merged" in merge(teacher, "ana", "annie").text
    assert contents(room, [submissions]) == answers
    assert points_exported(teacher) == {"ana": ["7", "7"]}
    assert annie.get("/account").path == "/login"
    assert_summaries_are_as_rebuilt(room)
    ana.answer(homework, p9="9")
    assert points_of(ana, 1) == 8


def test_in_a_merge_late_work_is_weighed_at_its_credit(room, teacher, earn):
    ana, annie = room.person("ana"), room.person("annie")
    earn(annie, 6)
    room.wait(days=16)
    earn(ana, 10)
    merge(teacher, "ana", "annie")
    assert points_of(ana, 1) == 6


@pytest.mark.parametrize(("set_by_staff", "expected"), [(2, 6), (9, 9)])
def test_in_a_merge_points_set_by_staff_stand_if_better(
    room, teacher, earn, set_by_staff, expected
):
    ana, _ = room.person("ana"), room.person("annie")
    earn(ana, 6)
    mark = {"item": "ten", "points": set_by_staff, "reason": "Oral"}
    teacher.post("/staff/assignments/1/students/annie", mark)
    merge(teacher, "ana", "annie")
    assert points_of(ana, 1) == expected


@pytest.mark.parametrize(("kept", "other"), [("apena", "annie"), ("annie", "apena")])
def test_a_merged_account_has_the_lists_details_and_the_students_password(
    room, teacher, kept, other
):
    listed = "Name,Username,ID,Section\nAna Peña,apena,00917,A"
    import_list(teacher, listed)
    room.person("annie")
    merge(teacher, kept, other)
    assert (everyone(room)[kept].name, everyone(room)[kept].student_id) == ("Ana Peña", "00917")
    assert room.visitor().post("/login", {"username": kept, "password": PASSWORD}).path == "/"
    assert "0 added, 0 changed, 1 unchanged" in import_list(teacher, listed).text


@pytest.mark.parametrize("other", ["ana", "teacher", "nobody"])
def test_a_merge_needs_two_students(room, teacher, other):
    room.person("ana")
    assert teacher.post("/staff/people/ana/merge", {"other": other}).status in (404, 422)
    assert list(everyone(room)) == ["teacher", "ana"]
