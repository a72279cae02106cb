import numba
import numpy as np
import pytest

from app.rl import values

ROW = np.array([3, -8, 5])
TABLE = np.array([[1, 4, -6], [-2, -5, -1], [7, 0, 2]])


def test_the_best_value_is_the_largest_not_the_farthest_from_zero():
    assert (values.best_value(ROW), values.greedy_action(ROW)) == (5, 2)
    assert (values.extreme_value(ROW), values.mean_value(ROW)) == (-8, 0)


def test_a_table_is_read_row_by_row():
    assert values.best_values(TABLE).tolist() == [4, -1, 7]
    assert values.greedy_actions(TABLE).tolist() == [1, 2, 0]
    assert values.extreme_values(TABLE).tolist() == [-6, -5, 7]
    assert values.mean_values(TABLE) == pytest.approx([-1 / 3, -8 / 3, 3])


def test_a_tie_goes_to_the_first_action():
    assert values.greedy_action(np.array([1, 4, 4])) == 1


def test_an_expectation_weighs_each_outcome():
    assert values.expectation(np.array([0.7, 0.2, 0.1]), np.array([10, -5, 20])) == pytest.approx(8)


def test_expected_sarsa_averages_what_an_exploring_agent_would_take():
    rng = np.random.default_rng(0)
    row = np.array([1, 8, -3, 6])
    taken = np.where(rng.random(200_000) < 0.2, rng.choice(row, 200_000), 8)
    assert values.expected_sarsa_value(row, 0.2) == pytest.approx(7)
    assert taken.mean() == pytest.approx(7, abs=0.03)


def test_one_table_picks_and_the_other_scores():
    assert values.double_q_value(np.array([3, 7, 5]), np.array([6, 2, 4])) == 2


def test_the_max_of_noise_is_biased_and_the_double_estimate_is_not():
    pairs = np.random.default_rng(0).normal(size=(10_000, 2, 2))
    single = np.mean([values.best_value(a) for a, _ in pairs])
    double = np.mean([values.double_q_value(a, b) for a, b in pairs])
    assert (single, double) == pytest.approx((1 / np.sqrt(np.pi), 0), abs=0.03)


def test_advantage_is_the_action_value_less_the_state_value():
    assert values.advantage(np.array([2, 6, -7]), 1.4) == pytest.approx([0.6, 4.6, -8.4])


def test_the_best_value_compiles():
    assert numba.njit(values.best_value)(ROW.astype(float)) == 5
