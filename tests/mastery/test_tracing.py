from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.mastery.record import first_try_is_right
from app.mastery.tracing import Stage, Trace, explanation, observed, updated

MONDAY = date(2027, 2, 15)
TUESDAY = MONDAY + timedelta(days=1)


def traced(*tries, blind_chance=0.0):
    trace = Trace()
    for right, day in tries:
        trace = observed(trace, right, day, blind_chance)
    return trace


def test_a_sequence_worked_on_paper():
    # Right: .27 / (.27 + .07) = 27/34, and a fifth of the rest is learnt: 71/85.
    assert updated(0.3, True) == pytest.approx(71 / 85)
    # Wrong: 7.1 / (7.1 + 12.6) = 71/197, then 71/197 + 126/985 = 481/985.
    assert updated(71 / 85, False) == pytest.approx(481 / 985)
    # Right: 432.9 / (432.9 + 50.4) = 481/537, then 2461/2685.
    sequence = traced((True, MONDAY), (False, MONDAY), (True, MONDAY))
    assert sequence.known == pytest.approx(2461 / 2685)


def test_a_first_miss_worked_on_paper():
    # .03 / (.03 + .63) = 1/22, then 1/22 + 21/110 = 13/55.
    assert updated(0.3, False) == pytest.approx(13 / 55)


def test_a_right_choice_of_two_says_less():
    # The guess is .1 + .9 / 2 = .55: .27 / (.27 + .385) = 54/131, then 347/655.
    assert updated(0.3, True, blind_chance=0.5) == pytest.approx(347 / 655)


def test_mastery_needs_two_different_days():
    assert traced(*[(True, MONDAY)] * 9).stage is Stage.SHOWN
    assert traced((True, MONDAY), (True, TUESDAY)).stage is Stage.MASTERED


def test_two_choices_that_could_be_guessed_are_not_mastery():
    trace = traced((True, MONDAY), (True, TUESDAY), blind_chance=0.25)
    assert trace.stage is Stage.SHOWN
    assert "can be guessed" in explanation(trace, TUESDAY)


def test_a_long_record_survives_one_miss_but_not_two():
    record = [(True, MONDAY), (True, TUESDAY)] * 20
    assert traced(*record, (False, TUESDAY)).stage is Stage.MASTERED
    assert traced(*record, (False, TUESDAY), (False, TUESDAY)).stage is Stage.SHOWN


@given(st.floats(0.01, 0.95), st.floats(0, 0.5))
def test_a_success_raises_the_estimate_and_more_than_a_miss_would(known, blind_chance):
    after_success = updated(known, True, blind_chance)
    assert known < after_success < 1
    assert 0 < updated(known, False, blind_chance) < after_success


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        ([{"a": "right", "b": "right"}], True),
        ([{"a": "right"}], None),
        ([{"a": "right"}, {"b": "right"}], True),
        ([{"a": "wrong"}], False),
        ([{"a": "wrong", "b": "carried"}, {"a": "right", "b": "right"}], False),
    ],
)
def test_a_first_try_is_each_parts_first_mark(verdicts, expected):
    assert first_try_is_right(verdicts, parts=2) is expected
