from app.db.tables.people import course_info
from tests.support.coursework import assign
from tests.support.small_course import answers_to, attempt, fresh_page


def step(person):
    card = person.get("/next").soup.select_one(".step")
    return card["data-why"], card.h2.get_text()


def press(person):
    return person.send(person.get("/next"))


def test_a_new_student_is_shown_where_to_start(ada):
    page = ada.get("/")
    assert "Start here" in page.text and "placement quiz" in page.text
    assert page.soup.select_one(".step .primary")["href"] == "/topics/base"
    assert press(ada).path == "/exercises/base-1"
    for path in ("/review", "/review/cards", "/mistakes", "/progress"):
        assert ada.get(path).soup.select_one(".empty a[href='/next']")


def test_following_the_button_climbs_the_course_then_confirms_it_another_day(room, ada):
    def one_sitting():
        done = []
        while step(ada)[0] != "errand":
            page = press(ada)
            ada.send(page, answers_to(room.work_on(page)))
            room.wait(minutes=2)
            done.append(page.path.removeprefix("/exercises/"))
        return done

    assert one_sitting() == ["base-1", "base-2", "base-3", "base-4", "top-1", "top-2"]
    assert step(ada) == ("errand", "A mock exam")
    room.wait(days=4)
    assert step(ada)[0] == "review"
    assert len(one_sitting()) == 6
    assert "Levels mastered 6 of 6" in ada.get("/progress").text


def test_a_slip_is_tested_at_once_on_new_numbers(room, ada):
    missed = attempt(ada, "base-3", "slip")
    assert step(ada) == ("slip", "base-3")
    assert "Forgets to double" in ada.get("/next").text
    assert room.work_on(press(ada)).id > room.work_on(missed).id


def test_someone_stuck_gets_the_worked_example_then_a_lower_level(ada):
    attempt(ada, "base-3", "wrong")
    attempt(ada, "base-3", "wrong")
    assert step(ada) == ("example", "base-3")
    assert "The working gives" in press(ada).text
    assert step(ada)[0] != "example"
    ada.send(attempt(ada, "base-3", "wrong"), {"_do": "solution"})
    assert step(ada) == ("step-down", "base-2")


def test_giving_up_without_a_try_is_being_stuck_too(room, ada):
    for _ in range(3):
        room.wait(minutes=1)
        ada.send(fresh_page(ada, "base-3"), {"_do": "solution"})
    assert step(ada) == ("step-down", "base-2")


def test_a_weak_prerequisite_comes_before_what_builds_on_it(ada):
    attempt(ada, "top-1")
    assert step(ada) == ("rung", "top-2")
    attempt(ada, "base-2", "wrong")
    attempt(ada, "top-1")
    assert step(ada) == ("prerequisite", "base-1")


def test_a_mistake_that_keeps_returning_is_tested_until_it_clears(room, ada):
    attempt(ada, "base-2", "slip")
    made = room.work_on(attempt(ada, "base-2", "slip"))
    text = ada.get("/mistakes").text
    assert "Forgets to double In 2 questions" in text
    assert f"You answered: {answers_to(made, 'slip')['double']}" in text
    room.wait(days=1)
    assert step(ada) == ("recurring", "base-2")

    attempt(ada, "top-1")
    attempt(ada, "base-2")
    assert "Avoid it 1 more time" in ada.get("/mistakes").text
    attempt(ada, "base-3")
    assert "Forgets to double" in ada.get("/mistakes").soup.select_one("#cleared").get_text()
    attempt(ada, "base-3", "slip")
    assert "In 3 questions" in ada.get("/mistakes").text


def test_an_assignment_comes_first_once_it_is_nearly_due(room, ada):
    assignment = assign(room.instructor(), {"base-4": 1})
    assert step(ada)[0] == "new-topic" and "Homework" in ada.get("/").text
    room.wait(days=13)
    assert step(ada) == ("errand", "Homework")
    ada.answer(f"/exercises/base-4?assignment={assignment}", double="1")
    assert step(ada)[1] != "Homework"


def test_an_assigned_exercise_with_no_numbers_is_not_offered_for_practice(room, ada):
    assign(room.instructor(), {"base-1": 1})
    assert step(ada) == ("new-topic", "base-2")


def test_a_running_quiz_is_the_only_thing_to_do(room, ada):
    attempt(ada, "base-2", "slip")
    quiz = assign(room.instructor(), {"base-2": 1}, minutes="30")
    ada.post(f"/assignments/{quiz}/start")
    assert step(ada) == ("errand", "Homework")
    for path in ("/mistakes", "/progress/download", "/review/cards"):
        assert ada.get(path).path == f"/assignments/{quiz}"


def test_a_hidden_unit_is_never_named(room, ada):
    attempt(ada, "top-1", "slip")
    hidden = {"later": "2027-06-01T00:00:00+00:00"}
    room.within(lambda tx: tx.sql.run(course_info.update(), unit_opens=hidden))
    for path in ("/next", "/review", "/mistakes", "/progress", "/papers", "/review/cards"):
        page = ada.get(path)
        assert page.status == 200 and "Top" not in page.text and "top-1" not in page.html
    assert fresh_page(ada, "top-1").status == 404
