import numpy as np
import pytest

from app.errors import UserError
from app.rl import bellman

NEXT_STATES = np.array([[1, 2], [0, 2], [1, 3]])
REWARDS = np.array([[1, -1], [0, -2], [3, 2]])


def test_looking_ahead_gives_a_terminal_state_no_value():
    table = bellman.lookahead(NEXT_STATES, REWARDS, np.array([2, 4, 10]), 0.5)
    assert table.tolist() == [[3, 4], [1, 3], [5, 2]]


def test_a_sweep_in_place_reads_its_own_results_and_leaves_its_input_alone():
    values = np.array([2.0, 4, 10])
    assert bellman.sweep_in_place(NEXT_STATES, REWARDS, values, 0.5).tolist() == [4, 3, 4.5]
    assert values.tolist() == [2, 4, 10]


def test_a_sweep_leaves_at_most_gamma_of_the_largest_gap():
    for pair in np.random.default_rng(0).normal(size=(100, 2, 3)):
        after = [bellman.lookahead(NEXT_STATES, REWARDS, values, 0.8) for values in pair]
        assert 0 < bellman.largest_gap(*after) <= 0.8 * bellman.largest_gap(*pair) + 1e-12


def test_a_policys_values_are_unchanged_by_a_backup():
    transitions, rewards = np.array([[0.5, 0.5], [0.25, 0.75]]), np.array([5, -1])
    values = bellman.policy_values(transitions, rewards, 0.8)
    assert values == pytest.approx([10, 2.5])
    assert bellman.policy_backup(transitions, rewards, values, 0.8) == pytest.approx([10, 2.5])


def test_undiscounted_values_match_simulated_episodes():
    transitions, rewards = np.array([[0.25, 0.5], [0.5, 0]]), np.array([5, -1])
    rng = np.random.default_rng(0)
    states, total = np.zeros(100_000, dtype=int), 0
    while len(states):
        total += rewards[states].sum()
        states = (rng.random((len(states), 1)) > transitions.cumsum(axis=1)[states]).sum(axis=1)
        states = states[states < 2]
    value = bellman.policy_values(transitions, rewards, 1)[0]
    assert value == pytest.approx(total / 100_000, abs=0.1)


def test_an_endless_loop_needs_a_discount():
    with pytest.raises(UserError, match="never end"):
        bellman.policy_values(np.array([[0, 1], [1, 0]]), np.array([1, 1]), 1)


@pytest.mark.parametrize(
    ("error", "gamma", "tolerance", "below", "at_most"),
    [
        (20, 0.9, 1, 29, 29),
        (8, 0.5, 1, 4, 3),
        (100, 0.1, 1, 3, 2),
        (10, 1 - 0.9, 1, 2, 1),
        (1, 0.9, 1, 1, 0),
        (0.5, 0.9, 1, 0, 0),
        (5, 0, 1, 1, 1),
        (100, 0.999999, 1, 4_605_168, 4_605_168),
    ],
)
def test_sweeps_are_counted_exactly(error, gamma, tolerance, below, at_most):
    assert bellman.sweeps_needed(error, gamma, tolerance) == below
    assert bellman.sweeps_needed(error, gamma, tolerance, strict=False) == at_most


def test_sweeps_cannot_be_counted_without_a_discount():
    with pytest.raises(UserError, match="below 1"):
        bellman.sweeps_needed(20, 1, 1)
