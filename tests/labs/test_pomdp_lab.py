import numpy as np
import pytest

from app.errors import UserError
from app.labs import Job
from app.labs.pomdp import LAB, Settings, recurrent


def results(**settings):
    return LAB.run(Settings.read(settings), 1, Job(drawing=False)).results


def test_tiger_has_its_known_solution():
    assert results() == pytest.approx(
        {
            "value": 19.3714,
            "vectors": 9,
            "threshold": 0.9603,
            "qmdp_claim": 189,
            "qmdp_value": 19.3714,
        },
        abs=5e-5,
    )


@pytest.mark.parametrize(
    ("horizon", "vectors", "value"),
    [(1, 3, -1), (2, 5, -1.95), (3, 9, 2.3098), (4, 7, 1.7955), (5, 13, 2.7631)],
)
def test_the_first_backups(horizon, vectors, value):
    found = results(horizon=horizon)
    assert (found["vectors"], found["value"]) == pytest.approx((vectors, value), abs=5e-5)


def test_qmdp_opens_too_soon_when_hearing_is_poor():
    found = results(accuracy=0.7)
    assert (found["qmdp_value"], found["value"]) == pytest.approx((-12.749, -7.689), abs=5e-4)


def test_the_game_listens_until_one_side_leads_by_two():
    game = LAB.run(Settings.read({}), 0).view["game"]
    near_even = slice(game["longestLead"] - 2, game["longestLead"] + 3)
    assert game["advice"][near_even] == ["Open left", "Listen", "Listen", "Listen", "Open right"]
    assert game["beliefs"][near_even] == pytest.approx([0.0302, 0.15, 0.5, 0.85, 0.9698], abs=5e-5)


@pytest.mark.parametrize(
    ("k", "low", "high"),
    [(1, -20.001, -19.999), (2, 12.0435, 12.0445), (3, 13, 19.38), (6, 11, 18)],
)
def test_a_window_of_sounds_earns_what_it_can_remember(k, low, high):
    assert low <= results(part="window", k=k)["value"] <= high


def test_the_robot_finds_its_cell():
    assert results(part="localise") == pytest.approx({"peak": 0.68853, "peak_cell": 5}, abs=5e-6)


def test_the_first_reading_comes_before_any_move_and_ties_go_to_the_lowest_cell():
    found = results(part="localise", ring="wdwd", readings="d", accuracy=0.8, move=1)
    assert found == pytest.approx({"peak": 0.4, "peak_cell": 1})


def test_a_corridor_is_made_of_doors_and_walls():
    with pytest.raises(UserError, match=r"ring .* D for a door"):
        Settings.read({"part": "localise", "ring": "DWX"})


def test_only_memory_that_reaches_the_cue_solves_the_maze():
    short, long = results(part="tmaze", k=4), results(part="tmaze", k=5)
    assert short["success_memoryless"] <= 0.5
    assert short["success_window"] <= 0.5
    assert long["success_window"] >= 0.75
    assert long["success_recurrent"] >= 0.8


def test_the_recurrent_network_mostly_fails_in_a_long_maze():
    assert results(part="tmaze", length=20, runs=5)["success_recurrent"] <= 0.6


def plain_q(weights, seen):
    u, w, v, c = np.split(weights, [64, 320, 368])
    h, rows = np.zeros(16), []
    for observation in seen:
        h = np.tanh(u.reshape(4, 16)[observation] + w.reshape(16, 16) @ h)
        rows.append(v.reshape(3, 16) @ h + c)
    return np.array(rows)


@pytest.mark.parametrize("ended", [True, False])
def test_backpropagation_through_time_matches_finite_differences(ended):
    weights, frozen = np.random.default_rng(0).normal(0, 0.4, (2, 371))
    seen, actions = np.array([0, 1, 2, 2, 3, 3]), np.array([1, 2, 0, 2, 1])
    rewards = np.array([-0.1, 0, -0.1, 0, 1])
    future = plain_q(frozen, seen)[1:].max(axis=1) * [1, 1, 1, 1, not ended]

    def loss(weights):
        return ((rewards + 0.9 * future - plain_q(weights, seen)[range(5), actions]) ** 2).sum() / 2

    slopes = [
        (loss(weights + nudge) - loss(weights - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(371)
    ]
    gradient = np.zeros(371)
    recurrent.add_gradient(weights, frozen, seen, actions, rewards, ended, gradient)
    assert gradient == pytest.approx(slopes, abs=1e-6)


def test_the_quick_tanh_is_tanh():
    inputs = [*np.linspace(-20, 20, 401), -1e300, 1e300]
    assert [recurrent.tanh(x) for x in inputs] == pytest.approx(np.tanh(inputs), abs=1e-13)
