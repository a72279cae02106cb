import random

from sqlalchemy import select

from app.db.tables.study import mastery
from app.db.tables.work import variants
from app.db.tables.written import photos
from app.exercises import with_given
from app.services import derived, work
from app.services.people import Role
from tests.support.small_course import answers_to, attempt, fresh_page


def level(person, topic, number):
    row = person.get("/progress").soup.select_one(f"[data-topic={topic}] [data-level='{number}']")
    return row["data-stage"], row.dd.get_text()


def stored(room):
    return room.within(lambda tx: sorted(tx.sql.all(select(mastery))))


def test_two_unaided_successes_on_different_days_are_mastery(room, ada):
    assert level(ada, "base", 2) == ("new", "Not tried yet.")
    attempt(ada, "base-2")
    attempt(ada, "base-2")
    stage, why = level(ada, "base", 2)
    assert stage == "shown" and "another day" in why
    room.wait(days=1)
    attempt(ada, "base-2")
    assert level(ada, "base", 2)[0] == "mastered"
    assert "Levels mastered 1 of 6 Exercises solved 1 of 6" in ada.get("/progress").text


def test_days_are_the_courses_not_greenwichs(room, ada):
    attempt(ada, "base-2")
    room.wait(hours=11)  # 02:00 the next day in UTC, but 21:00 in New York.
    attempt(ada, "base-2")
    assert level(ada, "base", 2)[0] == "shown"


def test_checking_one_part_at_a_time_is_still_a_first_try(room, ada):
    page = fresh_page(ada, "base-2")
    right = answers_to(room.work_on(page))
    ada.send(page, {"double": right["double"]})
    assert level(ada, "base", 2)[0] == "new"
    ada.send(fresh_page(ada, "base-2"), right)
    assert level(ada, "base", 2)[0] == "shown"


def test_a_success_after_a_hint_or_a_miss_is_not_evidence(room, ada):
    page = ada.send(fresh_page(ada, "base-2"), {"_do": "hint"})
    ada.send(page, answers_to(room.work_on(page)))
    stage, why = level(ada, "base", 2)
    assert stage == "learning" and "after a hint" in why

    page = attempt(ada, "base-3", "wrong")
    assert "Solved" in ada.send(page, answers_to(room.work_on(page))).text
    assert level(ada, "base", 3)[0] == "learning"


def test_numbers_that_were_not_drawn_afresh_are_not_evidence(room, ada):
    exercise = room.tutor.library.course.exercises["base-2"]
    for origin, x in ((work.FROM_LAB, 5), (work.FRESH, 5)):
        variant = with_given(exercise, {"x": x})
        room.within(
            lambda tx, v=variant, o=origin: work.begin(tx, exercise, v, "practice", o), ada.user
        )
        room.wait(days=1)
        assert "Solved" in ada.answer("/exercises/base-2", double="10", more="11").text
    assert level(ada, "base", 2)[0] == "learning"


def test_an_exercise_with_no_numbers_counts_only_after_days_away(room, ada):
    attempt(ada, "base-1")
    room.wait(days=1)
    attempt(ada, "base-1")
    assert level(ada, "base", 1)[0] == "shown"
    room.wait(days=3)
    attempt(ada, "base-1")
    assert level(ada, "base", 1)[0] == "mastered"


def test_copying_a_solution_into_the_same_question_is_not_evidence(ada):
    ada.send(fresh_page(ada, "base-1"), {"_do": "solution"})
    attempt(ada, "base-1")
    assert level(ada, "base", 1)[0] == "learning"


def test_rebuilding_from_the_history_gives_the_same_records(room, ada):
    rng = random.Random(7)
    for _ in range(45):
        item_id = rng.choice(["base-1", "base-2", "base-3", "top-1"])
        page = fresh_page(ada, item_id)
        for _ in range(rng.randint(1, 3)):
            typed = answers_to(room.work_on(page), rng.choice(["right", "right", "slip", "wrong"]))
            some = dict(list(typed.items())[:1])
            page = ada.send(
                page, rng.choice([typed, typed, some, {"_do": "hint"}, {"_do": "solution"}])
            )
        room.wait(hours=rng.choice([0.1, 0.1, 30]))
    before = stored(room)
    room.within(derived.rebuild)
    assert len(before) == 2 and stored(room) == before


def test_erasing_work_takes_its_evidence_with_it(room, ada):
    attempt(ada, "base-2")
    attempt(ada, "base-3")
    room.within(lambda tx: derived.erase(tx, variants.c.item_id == "base-2"))
    assert [level(ada, "base", n)[0] for n in (2, 3)] == ["new", "shown"]
    room.within(lambda tx: derived.erase(tx, variants.c.item_id == "base-3"))
    assert stored(room) == []


def test_staff_see_the_mastery_of_their_own_sections(room):
    ada, bob = room.person("ada", section="A"), room.person("bob", section="B")
    attempt(ada, "base-2")
    attempt(bob, "base-2", "wrong")
    room.wait(days=1)
    attempt(ada, "base-2")

    page = room.instructor().get("/staff/mastery")
    bars = [bar["aria-label"] for bar in page.soup.select("[data-topic=base] [role=img]")]
    assert bars[1] == "1 mastered, 0 shown, 1 learning, 0 not tried"
    assert bars[2] == "0 mastered, 0 shown, 0 learning, 2 not tried"
    assert "Bob 0 0 1 0% Ada 1 0 0 17%" in page.text

    page = room.person("tess", Role.ASSISTANT, assists=["B"]).get("/staff/mastery?section=A")
    assert "No students" in page.text
    assert ada.get("/staff/mastery").status == 403


def test_the_download_has_ones_own_work_and_no_secrets(room, ada):
    attempt(room.person("bob"), "base-3")
    typed = answers_to(room.work_on(attempt(ada, "base-2", "slip")), "slip")
    solved = room.work_on(attempt(ada, "top-1"))
    room.within(
        lambda tx: tx.sql.run(photos.insert(), variant_id=solved.id, jpeg=b"abc", at=tx.now)
    )
    ada.post("/assignments/calendar")
    page = ada.get("/progress/download")
    tables = page.response.json()["tables"]
    assert [row["username"] for row in tables["account"]] == ["ada"]
    assert [row["typed"] for row in tables["submission"]] == [typed, answers_to(solved)]
    assert [row["given"] for row in tables["variant"]] == [None, solved.variant.given]
    assert tables["photo"][0]["jpeg"] == "YWJj"
    assert tables["grade"][0]["marks"]["double"]["diagnosis"] == ["not-doubled"]
    for kept_back in ("base-3", "argon2", '"answers"', '"seed"', "token"):
        assert kept_back not in page.html
