from datetime import UTC, datetime

import pytest

from app.grading import credit
from app.grading.credit import SetItem

DUE = datetime(2027, 3, 1, tzinfo=UTC)
AT_DUE = DUE.timestamp()


@pytest.mark.parametrize(
    ("gains", "points"),
    [
        ([], 0),
        ([[AT_DUE, 1]], 10),
        ([[AT_DUE + 1, 1]], 2.5),
        ([[AT_DUE - 5, 0.6], [AT_DUE + 5, 1]], 7),
        ([[AT_DUE, 1 / 3]], 3.33),
    ],
)
def test_points_are_full_until_the_due_time_and_reduced_after(gains, points):
    lines = credit.lines([SetItem("a", "A", 10)], {"a": gains}, {}, DUE, late_credit=0.25)
    assert credit.total(lines) == points


def test_halves_round_up_even_where_the_float_lies_just_below():
    assert [credit.round_points(points) for points in (2.675, 0.125, 1.005)] == [2.68, 0.13, 1.01]


def test_the_total_is_the_sum_of_the_lines_as_they_are_shown():
    items = [SetItem(name, name, 1) for name in "abc"]
    lines = credit.lines(items, {name: [[AT_DUE, 1 / 3]] for name in "abc"}, {}, DUE, 0)
    assert credit.total(lines) == 0.99
