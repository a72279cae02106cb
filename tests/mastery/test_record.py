from collections import Counter
from datetime import UTC, datetime, timedelta

from app.mastery.learner import readiness
from app.mastery.record import Answer, FirstTry, TopicRecord, after
from app.mastery.tracing import Stage, Trace

NOW = datetime(2027, 2, 15, tzinfo=UTC)
RIGHT, WRONG = FirstTry(right=True), FirstTry(right=False)
HELPED = FirstTry(right=True, hinted=True)


def answered(*first_tries, record=None, **details):
    record = record or TopicRecord()
    for number, first in enumerate(first_tries):
        answer = Answer(
            "item", 1, number, NOW, NOW.date(), first_try=first, solved=first.right, **details
        )
        record = after(record, answer)
    return record


def test_a_miss_after_a_hint_is_evidence_but_a_success_is_not():
    trace = answered(FirstTry(right=False, hinted=True), HELPED).trace(1)
    assert (trace.wrong, trace.right, trace.uncounted) == (1, 0, 1)


def test_a_success_ends_a_run_of_misses():
    assert answered(WRONG, WRONG).trace(1).misses == 2
    assert answered(WRONG, WRONG, RIGHT, WRONG).trace(1).misses == 1


def test_a_level_is_never_shown_without_a_success():
    assert Trace(known=0.9, wrong=1).stage is Stage.LEARNING


def test_a_helped_success_comes_round_sooner_than_an_unaided_one():
    helped, unaided = (answered(first).items["item"].memory for first in (HELPED, RIGHT))
    assert helped.due < unaided.due


def test_an_exercise_with_no_numbers_is_not_due_before_it_can_count_again():
    memory = answered(HELPED, randomised=False).items["item"].memory
    assert memory.due == NOW.date() + timedelta(days=3)


def test_only_unaided_successes_clear_a_mistake():
    slipped = answered(WRONG, mistakes=("no-discount",))
    for first, is_cleared in ((HELPED, False), (RIGHT, True)):
        record = answered(first, first, record=slipped, would_show=lambda name: True)
        assert record.slips["no-discount"].is_cleared is is_cleared


def test_a_level_that_is_only_shown_is_half_ready():
    assert readiness(Counter({Stage.MASTERED: 1, Stage.SHOWN: 1, Stage.NEW: 2})) == 0.375
