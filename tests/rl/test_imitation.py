import numpy as np
import pytest

from app.rl.imitation import (
    chosen_entries,
    cloning_cross_entropy,
    expert_shares,
    off_course_chances,
)


def test_cross_entropy_reads_the_experts_choice_not_the_likeliest():
    probs = chosen_entries(np.array([[0.7, 0.2, 0.1], [0.5, 0.3, 0.2]]), np.array([0, 1]))
    assert cloning_cross_entropy(probs) == pytest.approx(0.780323874)


def test_the_experts_share_already_decays_in_the_first_round():
    assert expert_shares(0.5, 3).tolist() == [0.5, 0.25, 0.125]


@pytest.mark.parametrize("recover", [0, 0.5])
def test_the_chance_of_being_off_course_matches_simulated_walkers(recover):
    rng = np.random.default_rng(0)
    off, shares = np.zeros(100_000, dtype=bool), []
    for _ in range(8):
        luck = rng.random(off.shape)
        off = np.where(off, luck >= recover, luck < 0.1)
        shares.append(off.mean())
    assert off_course_chances(0.1, 8, recover) == pytest.approx(shares, abs=0.006)


def test_a_clone_pays_far_more_than_a_learner_that_recovers():
    assert off_course_chances(0.001, 200).sum() == pytest.approx(18.830, abs=5e-4)
    assert off_course_chances(0.001, 200, 0.5).sum() == pytest.approx(0.39721, abs=5e-6)
