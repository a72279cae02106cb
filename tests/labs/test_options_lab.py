from collections import Counter

import numpy as np
import pytest

from app.errors import UserError
from app.labs import Job
from app.labs.options import LAB, Settings, smdp
from app.rl.four_rooms import HALLWAY_OPTIONS, STATE_OF

EVEN_DRAWS = (np.arange(1200) + 0.5) / 1200


def results(**settings):
    return LAB.run(Settings.read(settings), 1, Job(drawing=False)).results


def by_menu(found, key):
    return [found[f"{key}_{menu}"] for menu in ("flat", "options", "both")]


def assert_within(values, ranges):
    for value, (low, high) in zip(values, ranges, strict=True):
        assert low <= value <= high


def test_options_add_speed_to_planning_but_not_value():
    found = results()
    assert by_menu(found, "value") == pytest.approx([0.093109, 0.082035, 0.093109], abs=5e-7)
    assert by_menu(found, "sweeps") == [21, 2, 2]
    assert by_menu(found, "wander") == pytest.approx([697.66, 61.544, 78.925], rel=1e-5)


def test_options_speed_up_learning_when_the_goal_is_a_hallway():
    found = results(part="learn")
    assert_within(by_menu(found, "early"), [(390, 570), (33, 47), (38, 56)])
    assert_within(by_menu(found, "late"), [(34, 44), (28, 35), (27, 37)])
    assert_within(by_menu(found, "decisions")[1:], [(3, 3.8), (3.3, 5.2)])
    assert found["decisions_flat"] == found["late_flat"]


def test_options_pull_exploration_away_from_a_corner():
    wander = by_menu(results(goal=[11, 1]), "wander")
    assert wander == pytest.approx([945.22, 55041, 14134], rel=3e-5)
    early = by_menu(results(part="learn", goal=[11, 1], episodes=20), "early")
    assert_within(early, [(460, 720), (1900, 2020), (1650, 1950)])


def test_an_option_is_discounted_for_every_step():
    start = STATE_OF[1, 1]
    task = smdp.Task(start, STATE_OF[7, 9], 0.0, gamma=0.9, alpha=1.0, epsilon=1.0, max_steps=2000)
    counted, record = np.zeros((100, 2)), np.zeros((0, 3), np.int64)
    q = smdp.learn(np.random.default_rng(0), smdp.tabulate(HALLWAY_OPTIONS), task, counted, record)
    # Seven steps to the north hallway and seven more to the goal, which pays on the last.
    assert q[start].max() == pytest.approx(0.9**13)


def test_the_manager_shares_ties_evenly():
    values = np.array([1.0, 0.0, 1.0, 0.5])
    picks = Counter(smdp.choose(draw, values, 0.2) for draw in EVEN_DRAWS)
    assert picks == {0: 540, 1: 60, 2: 540, 3: 60}


def test_a_slip_is_one_of_the_other_three_moves():
    moves = Counter(smdp.slipped(draw, 2, 0.3) for draw in EVEN_DRAWS)
    assert moves == {0: 120, 1: 120, 2: 840, 3: 120}


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"goal": [6, 6]}, "goal .* wall"), ({"start": [7, 9]}, "same cell"), ({"goal": [3]}, "goal")],
)
def test_start_and_goal_must_be_two_free_cells(settings, message):
    with pytest.raises(UserError, match=message):
        Settings.read(settings)
