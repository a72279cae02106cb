import pytest
from sqlalchemy import select

from app.db.tables.people import accounts
from app.db.tables.totals import daily_items, daily_slips, daily_students, slips
from app.db.tables.work import progress, variants
from app.services import derived
from app.services.demo import populate
from app.services.people import Role
from tests.support.coursework import add_exercise, assign
from tests.support.rosters import import_list

# The target is 8. Discounting the reward too gives 8.1.
CLASSIC = "/exercises/q-late-update?classic=1"


@pytest.fixture
def teacher(room):
    """Section A: two discount the reward. Section B: one flips the error, two negate the target."""
    answers = [
        ("A", {"target": "8.1"}),
        ("A", {"target": "8.1", "error": "8.5"}),
        ("A", {"target": "8", "error": "8.4", "new_q": "0.44"}),
        ("B", {"error": "-8.4"}),
        ("B", {"target": "-8"}),
        ("B", {"target": "-8.0"}),
    ]
    for number, (section, typed) in enumerate(answers):
        room.person(f"s{number}", section=section).answer(CLASSIC, **typed)
    return room.instructor()


def ranking(page):
    return [" ".join(line.text.split()) for line in page.soup.select("section.card p.small.muted")]


def test_mistakes_are_ranked_with_an_example_and_unexplained_answers_are_grouped(teacher):
    page = teacher.get("/staff/mistakes")
    assert ranking(page) == [
        "discounts-reward · 2 times, in 1 exercise",
        "error-sign-flipped · 1 time, in 1 exercise",
    ]
    assert "Answered 8.1" in page.text
    assert "target the answer with the other sign 2" in page.text


def test_filters_and_an_assistants_sections_narrow_what_is_counted(room, teacher):
    only_b = ["error-sign-flipped · 1 time, in 1 exercise"]
    assistant = room.person("tia", Role.ASSISTANT, assists=["B"])
    assert ranking(teacher.get("/staff/mistakes?section=B")) == only_b
    assert ranking(assistant.get("/staff/mistakes")) == only_b
    assert ranking(teacher.get("/staff/mistakes?until=2027-02-14")) == []
    for path in ("/staff?section=A", "/staff/students/s0", "/staff/mistakes/discounts-reward"):
        assert assistant.get(path).status == 404
    assert "S0" not in assistant.get("/staff/attempts").text + assistant.get("/staff").html


def test_a_projected_example_names_nobody_and_leads_to_its_attempts(teacher):
    page = teacher.get("/staff/mistakes/discounts-reward")
    assert "Someone answered 8.1" in page.text
    assert "S0" not in page.text
    behind = teacher.get(page.soup.find("a", string="The attempts (with names)")["href"])
    assert [link.text for link in behind.soup.select("tbody td a")] == ["S1", "S0"]


def test_the_overview_has_the_hardest_exercise_and_a_heat_map(teacher):
    page = teacher.get("/staff")
    assert "1 of 6 at first try" in page.text
    assert [cell.text for cell in page.soup.select(".heat td a")] == [
        "0",
        "17",
        "100",
        "0",
        "0",
        "0",
    ]


def test_staff_are_not_counted_even_when_viewing_as_a_student(teacher):
    teacher.post("/view-as-student")
    assert teacher.get("/staff").status == 403
    teacher.answer(CLASSIC, target="8.1")
    assert "1 of 6 at first try" in teacher.post("/view-as-staff").text


def test_the_live_view_counts_students_and_forgets_old_answers(room, teacher):
    assert "1 of 6 solved 2 students" in teacher.get("/staff/live").text
    room.wait(minutes=16)
    assert "No answer in the last 15 minutes" in teacher.get("/staff/live").text


def test_falling_behind_comes_with_its_reasons(room):
    add_exercise(room, "one", value="1")
    teacher, ana, ben = room.instructor(), room.person("ana"), room.person("ben")
    homework = assign(teacher, {"one": 4})
    ben.answer(f"/exercises/one?assignment={homework}", value="2")
    room.person("cy")
    room.wait(days=14)
    ana.answer(f"/exercises/one?assignment={homework}", value="1")
    room.wait(days=1)
    listed = [item.get_text(" ") for item in teacher.get("/staff/behind").soup.select(".ranked li")]
    assert listed == [
        "Ben No answer for 15 days. Scored 0 of 4 on “Homework”.",
        "Cy Has never answered anything. Did not start “Homework”.",
    ]


def test_an_exercise_that_the_strong_miss_and_the_weak_pass_is_flagged(room):
    for name in ("fair", "also", "odd"):
        add_exercise(room, name, value="1")
    for number in range(20):
        student, strong = room.person(f"s{number}"), number < 10
        for name in ("fair", "also", "odd"):
            student.answer(f"/exercises/{name}", value="1" if strong != (name == "odd") else "5")
    text = room.instructor().get("/staff/exercises").text
    assert "Fair 20 50% 1.0 +1.00" in text
    assert "Odd Check its wording 20 50% 1.0 -1.00" in text


def summaries(tx):
    tables = (progress, daily_items, daily_students, daily_slips, slips)
    rows = [row for table in tables for row in tx.sql.all(select(table))]
    return sorted(repr(row) for row in rows if row._mapping.get("submissions") != 0)


def test_summaries_kept_in_step_equal_those_rebuilt_from_the_history(room):
    room.call(populate, 4, 60, "password", lambda: None)
    regraded = room.instructor().get("/staff/regrades/q-first-update").text
    assert "nothing to mark again" in regraded
    assert "by instructor Undo" in regraded

    def move_one_and_erase_anothers_work(tx):
        with derived.regrouping(tx, [2]):
            tx.sql.run(accounts.update().filter_by(id=2), section="Z")
        derived.erase(tx, variants.c.user_id == 3)

    room.within(move_one_and_erase_anothers_work)
    kept = room.within(summaries)
    room.within(derived.rebuild)
    assert len(kept) > 200
    assert room.within(summaries) == kept


def test_until_somebody_answers_the_overview_says_what_is_left_to_set_up(room):
    teacher = room.instructor()
    assert teacher.get("/staff").soup.select_one("main .primary").text == "Upload a class list"
    import_list(teacher, "ana@example.edu")
    assert teacher.get("/staff").soup.select_one("main .primary").text == "Invite them"
    room.person("ben").answer(CLASSIC, target="8")
    assert "Students who answered 1 of 2" in teacher.get("/staff").text
