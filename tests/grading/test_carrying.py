"""The edges of following through from a student's own earlier answers."""

from tests.support.authoring import exercise, verdicts


def test_a_wrong_factor_of_one_earns_nothing_for_copying_a_number():
    item = exercise("""
        let: {value: 5}
        parts:
          factor: {answer: 3}
          product: {answer: factor * value}
    """)
    assert verdicts(item, factor="1", product="5") == ["wrong", "wrong"]
    assert verdicts(item, factor="2", product="10") == ["wrong", "carried"]


def test_a_whole_number_is_carried_even_if_it_is_zero():
    item = exercise("""
        parts:
          steps: {answer: 7}
          updates: {answer: steps - 4, whole: true}
    """)
    assert verdicts(item, steps="4", updates="0") == ["wrong", "carried"]


def test_work_is_carried_from_a_rounding_or_from_the_digits_behind_it():
    item = exercise("""
        parts:
          share: {answer: 1 / 3}
          count: {answer: 2}
          excess: {answer: (share - 0.33) * count}
    """)
    for excess in ("0.021", "0.02333"):  # 0.003 × 7, and 0.00333… × 7
        found = verdicts(item, share="0.333", count="7", excess=excess)
        assert found == ["right", "wrong", "carried"]


def test_too_few_digits_are_sent_back_and_not_marked_wrong():
    assert verdicts(exercise("parts: {share: {answer: 1 / 3}}"), share="0.33") == ["unreadable"]
