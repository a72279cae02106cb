import pytest

from tests.support.small_course import attempt


def due(person):
    return [tag.get_text() for tag in person.get("/review").soup.select("#due strong")]


def test_a_solved_exercise_comes_back_with_new_numbers(room, ada):
    solved = room.work_on(attempt(ada, "base-2"))
    attempt(ada, "base-3", "wrong")
    assert due(ada) == []
    room.wait(days=2)
    assert due(ada) == ["base-2"]
    assert "1 exercise to review" in ada.get("/").text
    assert room.work_on(ada.send(ada.get("/review"))).variant.given != solved.variant.given
    attempt(ada, "base-2")
    room.wait(days=6)
    assert due(ada) == []


def test_an_exam_date_brings_a_review_forward(room, ada):
    for gap in (2, 11, 0):
        attempt(ada, "base-2")
        room.wait(days=gap)
    room.wait(days=14)  # 14 March, with the next review more than a month off.
    assert due(ada) == []
    page = ada.post("/review/exam", {"day": "2027-03-15"})
    assert "It is tomorrow" in page.text and "Brought forward" in page.text
    ada.post("/review/exam", {"day": ""})
    assert due(ada) == []


@pytest.mark.parametrize("day", ["soon", "2027-02-14", "9999-12-31"])
def test_a_bad_exam_date_is_refused_and_kept_in_its_box(ada, day):
    page = ada.post("/review/exam", {"day": day})
    assert page.status == 422 and page.box("day") == day


def test_a_forgotten_card_comes_round_again_and_the_rest_another_day(room, ada):
    attempt(ada, "base-2")
    page = ada.get("/review/cards")
    assert "First of Base?" in page.text
    page = ada.send(page, {"rating": "again"})
    assert "Second of Base?" in page.text
    page = ada.send(page, {"rating": "easy"})
    assert "First of Base?" in page.text
    assert "No cards are left" in ada.send(page, {"rating": "good"}).text
    room.wait(days=2)
    assert "1 card to review" in ada.get("/").text


def test_a_repeated_rating_counts_once_and_a_bad_one_not_at_all(ada):
    page = ada.get("/review/cards?topic=top")
    assert ada.send(page, {"rating": "superb"}).status == 422
    assert ada.send(page, {"rating": "good", "card": "none"}).status == 404
    ada.send(page, {"rating": "good"})
    ada.send(page, {"rating": "good"})
    assert len(ada.get("/progress/download").response.json()["tables"]["event"]) == 1
