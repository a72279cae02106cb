import numpy as np
import pytest
from numba import njit

from app.errors import UserError
from app.rl.advanced_q import (
    double_estimator_bias,
    dueling_gradient,
    dueling_q,
    expected_noisy_max,
    single_estimator_bias,
)

ADVANTAGES = np.array([4.0, -1.0, 3.0])


def coin_noise(rng, actions):
    return rng.choice([-1.0, 1.0], size=(200_000, actions))


@pytest.mark.parametrize("head", [dueling_q, njit(dueling_q)])
def test_the_dueling_head_ignores_a_shift_of_every_advantage(head):
    assert head(5.0, ADVANTAGES) == pytest.approx([7, 2, 6])
    assert head(5.0, ADVANTAGES + 11) == pytest.approx([7, 2, 6])


@pytest.mark.parametrize("gradient", [dueling_gradient, njit(dueling_gradient)])
def test_the_dueling_gradient_matches_finite_differences(gradient):
    slopes = [
        (dueling_q(5, ADVANTAGES + h)[1] - dueling_q(5, ADVANTAGES - h)[1]) / 2e-6
        for h in 1e-6 * np.eye(3)
    ]
    assert gradient(1, 3) == pytest.approx(slopes)


@pytest.mark.parametrize("actions", [1, 2, 5])
def test_the_expected_maximum_matches_simulation(actions):
    estimates = -3 + 2 * coin_noise(np.random.default_rng(0), actions)
    simulated = estimates.max(axis=1).mean()
    assert expected_noisy_max(-3, 2, actions) == pytest.approx(simulated, abs=0.02)


@pytest.mark.parametrize("values", [[5, 4], [-2, 1], [0, 9], [0, 4], [1, 1], [3, 1, 2]])
def test_both_biases_match_simulation(values):
    rng, values = np.random.default_rng(1), np.array(values, dtype=float)
    online, fresh = (values + 2 * coin_noise(rng, len(values)) for _ in range(2))
    picks = (online + 1e-6 * rng.random(online.shape)).argmax(axis=1)
    single = online.max(axis=1).mean() - values.max()
    double = fresh[np.arange(len(picks)), picks].mean() - values.max()
    assert single_estimator_bias(values, 2) == pytest.approx(single, abs=0.02)
    assert double_estimator_bias(values, 2) == pytest.approx(double, abs=0.02)


def test_too_many_actions_to_enumerate_are_refused():
    with pytest.raises(UserError, match="at most 12"):
        single_estimator_bias(np.zeros(40), 1)
