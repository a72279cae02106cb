"""Void items, points set by staff, and the chance of a blind guess."""

from datetime import UTC, datetime

import pytest

from app.exercises import draw
from app.grading import credit, guess_chance
from app.grading.credit import SetItem
from tests.support.authoring import exercise

DUE = datetime(2027, 3, 1, tzinfo=UTC)


def test_a_void_item_is_neither_earned_nor_possible():
    items = [SetItem("a", "A", 10), SetItem("b", "B", 5, void=True)]
    gains = {item.id: [[DUE.timestamp(), 1]] for item in items}
    assert credit.total(credit.lines(items, gains, {}, DUE, 0)) == 10
    assert credit.possible(items) == 10


def test_points_set_by_staff_count_for_work_never_begun():
    items = [SetItem("a", "A", 10)]
    assert credit.total(credit.lines(items, {}, {}, DUE, 0)) is None
    assert credit.total(credit.lines(items, {}, {"a": 4}, DUE, 0)) == 4


def test_a_blind_guess_must_get_every_choice_right():
    item = exercise("""
        parts:
          size: {kind: choice, options: {big: Big, small: Small}, answer: '"big"'}
          way: {kind: choice, options: {up: Up, down: Down, stay: Stay}, answer: '"up"'}
    """)
    assert guess_chance(item, draw(item, 0)) == pytest.approx(1 / 6)
