import numpy as np
import pytest

from app.errors import UserError
from app.rl import returns


@pytest.mark.parametrize(
    ("rewards", "gamma", "expected"),
    [([2, -1, 4, 8], 0.5, 3.5), ([2, -1, 4, 8], 1, 13), ([2, -1], 0, 2), ([], 0.9, 0)],
)
def test_the_first_reward_is_not_discounted(rewards, gamma, expected):
    assert returns.discounted_return(np.array(rewards), gamma) == pytest.approx(expected)


def test_each_step_has_its_own_return():
    assert returns.returns_to_go(np.array([0, 0, 10]), 0.9) == pytest.approx([8.1, 9, 10])


def test_an_endless_reward_is_what_a_world_that_stops_at_random_pays():
    lengths = np.random.default_rng(0).geometric(1 - 0.8, 200_000)
    assert returns.endless_return(2, 0.8) == pytest.approx(2 * lengths.mean(), abs=0.06)


def test_an_endless_reward_needs_a_discount():
    with pytest.raises(UserError, match="below 1"):
        returns.endless_return(2, 1)


def test_every_visit_starts_a_return():
    states, rewards = np.array([0, 1, 0, 1]), np.array([1, 2, -2, 8])
    assert returns.visit_returns(states, rewards, 0, 0.5) == pytest.approx([2.5, 2])
    with pytest.raises(UserError, match="never visits"):
        returns.visit_returns(states, rewards, 2, 0.5)


@pytest.mark.parametrize(("n", "expected"), [(1, 3.5), (2, 5), (4, 3.25), (9, 3.25)])
def test_n_step_targets_stop_at_the_end_of_the_episode(n, expected):
    rewards, values = np.array([1, 4, -2, 6]), np.array([2, 5, 8, 3, 7])
    assert returns.n_step_target(rewards, values, n, 0.5) == pytest.approx(expected)
