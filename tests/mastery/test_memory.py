from datetime import date, timedelta

from fsrs import Rating

from app.mastery.memory import Memory, card_reviewed, due_on, reviewed

TODAY = date(2027, 2, 15)


def days(count):
    return TODAY + timedelta(days=count)


def test_gaps_grow_while_it_is_remembered_and_shrink_when_it_is_not():
    first = reviewed(None, Rating.Good, TODAY)
    second = reviewed(first, Rating.Good, first.due)
    assert first.due == days(2)  # FSRS starts a good review at a stability of 2.3 days.
    assert (second.due - second.reviewed).days > 7
    forgotten = reviewed(second, Rating.Again, second.due)
    assert (forgotten.due - forgotten.reviewed).days <= 2


def test_a_forgotten_card_is_due_the_same_day():
    assert card_reviewed(None, Rating.Again, TODAY).due == TODAY


def test_reviews_due_after_the_exam_are_spread_over_the_week_before():
    memory = Memory(60, 5, reviewed=TODAY, due=days(60))
    moved = {due_on(memory, f"item-{n}", days(20), TODAY) for n in range(100)}
    assert moved == {days(n) for n in range(13, 20)}


def test_other_reviews_stay_where_they_are():
    memory = Memory(60, 5, reviewed=TODAY, due=days(60))
    assert due_on(memory, "item", None, TODAY) == days(60)
    assert due_on(memory, "item", days(61), TODAY) == days(60)
    assert due_on(memory, "item", days(5), TODAY) == days(60)  # Already seen in the last week.
    assert due_on(memory, "item", days(20), days(21)) == days(60)  # The exam is over.


def test_a_review_due_on_the_day_of_the_exam_comes_before_it():
    memory = Memory(20, 5, reviewed=TODAY, due=days(20))
    assert days(13) <= due_on(memory, "item", days(20), TODAY) < days(20)
