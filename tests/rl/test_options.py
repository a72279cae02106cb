import numpy as np
import pytest

from app.rl import options


def test_an_option_of_three_steps_discounts_what_follows_three_times():
    assert options.smdp_target(2.76, gamma=0.8, steps=3, next_value=5) == pytest.approx(5.32)


def test_on_arrival_the_option_mostly_goes_on():
    assert options.value_on_arrival(continuing=4, best=9, stop_prob=0.3) == pytest.approx(5.5)


def test_the_worker_loses_by_retreating_and_by_overshooting():
    assert options.progress_rewards(np.array([0, 2, 1, 4, 8]), goal=5).tolist() == [2, -1, 3, -2]


@pytest.mark.parametrize(("stop_prob", "gamma"), [(0.25, 0.8), (0.1, 1), (1, 0.5)])
def test_the_forms_for_a_random_duration_match_simulation(stop_prob, gamma):
    lengths = np.random.default_rng(1).geometric(stop_prob, 100_000)
    collected = np.cumsum(gamma ** np.arange(lengths.max()))[lengths - 1]
    assert options.discounted_duration(stop_prob, gamma) == pytest.approx(collected.mean(), 0.01)
    assert options.expected_discount(stop_prob, gamma) == pytest.approx(
        (gamma**lengths).mean(), 0.01
    )
