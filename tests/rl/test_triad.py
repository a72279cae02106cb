import numpy as np
import pytest

from app.rl.triad import (
    clip_rewards,
    expected_td_matrix,
    replay_chance,
    two_state_critical_share,
    two_state_drift,
    two_state_factor,
)


def test_the_expected_matrix_averages_the_updates_of_single_states():
    rng = np.random.default_rng(0)
    features, following = rng.normal(size=(2, 3, 4))
    weights, shares = rng.normal(size=4), np.array([0.5, 0.2, 0.3])
    expected = sum(
        share * (0.9 * after @ weights - here @ weights) * here
        for share, here, after in zip(shares, features, following, strict=True)
    )
    assert expected_td_matrix(features, following, shares, 0.9) @ weights == pytest.approx(expected)


def test_the_two_state_drift_matches_sampled_updates():
    trains_first = np.random.default_rng(1).random(400_000) < 0.95
    changes = np.where(trains_first, (0.9 * 2 - 1) * 1, (0 - 2) * 2)
    assert two_state_drift(2, 0.95, 0.9) == pytest.approx(changes.mean(), abs=0.01)


def test_the_drift_vanishes_at_the_critical_share():
    assert two_state_critical_share(2, 0.9) == pytest.approx(5 / 6)
    assert two_state_drift(2.5, two_state_critical_share(2.5, 0.7), 0.7) == pytest.approx(0)


def test_two_updates_take_the_textbook_weight_from_ten_to_twelve_point_one():
    assert 10 * two_state_factor(2, gamma=1, alpha=0.1) ** 2 == pytest.approx(12.1)


@pytest.mark.parametrize(("stored", "batch_size"), [(20, 8), (1, 4), (3, 10)])
def test_the_replay_chance_matches_sampled_batches(stored, batch_size):
    batches = np.random.default_rng(2).integers(stored, size=(100_000, batch_size))
    seen = (batches == 0).any(axis=1).mean()
    assert replay_chance(stored, batch_size) == pytest.approx(seen, abs=0.006)


def test_clipping_leaves_small_rewards_alone():
    assert clip_rewards(np.array([-12, -0.5, 0, 1, 7])).tolist() == [-1, -0.5, 0, 1, 1]
