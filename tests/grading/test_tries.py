from datetime import UTC, datetime

from app.exercises import draw
from app.grading import Mark
from app.grading.tries import Try, judge
from tests.support.authoring import exercise

ITEM = exercise("""
    parts:
      gap: {answer: 4}
      double: {answer: 2 * gap}
""")
NOW = datetime(2027, 3, 1, tzinfo=UTC)


def last_judgement(*submissions, limit=None):
    tries = []
    for number, typed in enumerate(submissions):
        judgement = judge(ITEM, draw(ITEM, 0), tries, typed, limit)
        tries.append(Try(number, NOW, typed, judgement.counted, 0))
    return judgement


def test_a_part_closes_when_its_attempts_are_used():
    assert last_judgement({"gap": "1"}, {"gap": "4"}, limit=2).counted["gap"].verdict == "right"
    assert not last_judgement({"gap": "1"}, {"gap": "2"}, {"gap": "4"}, limit=2).counted


def test_the_same_wrong_value_uses_no_second_attempt():
    judgement = last_judgement({"gap": "0.5"}, {"gap": "1/2"})
    assert (list(judgement.repeated), judgement.counted) == (["gap"], {})


def test_the_same_value_counts_again_once_its_working_makes_it_carried():
    judgement = last_judgement({"double": "6"}, {"gap": "3", "double": "6"})
    assert judgement.counted["double"].verdict == "carried"


def test_nothing_counts_beside_an_unreadable_part():
    judgement = last_judgement({"gap": "4", "double": "eight"})
    assert (list(judgement.unreadable), judgement.counted) == (["double"], {})


def test_a_try_is_flawless_only_if_every_marked_part_is_right():
    def tried(**verdicts):
        return Try(1, NOW, {}, {part: Mark(verdict) for part, verdict in verdicts.items()}, 0)

    assert tried(gap="right", double="right").is_flawless
    assert not tried(gap="right", double="wrong").is_flawless
