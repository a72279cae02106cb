import numpy as np
import pytest

from app.errors import UserError
from app.rl import exploration


def test_the_random_draw_includes_the_greedy_action():
    probs = exploration.epsilon_greedy_probs(np.array([1, 5, -2, 3]), 0.2)
    assert probs == pytest.approx([0.05, 0.85, 0.05, 0.05])


def test_tied_actions_share_the_greedy_probability():
    probs = exploration.epsilon_greedy_probs(np.array([5, 5, 1]), 0.3)
    assert probs == pytest.approx([0.45, 0.45, 0.1])


def test_a_decaying_epsilon_never_passes_one():
    assert exploration.inverse_decay(5, np.array([1, 5, 50])) == pytest.approx([1, 1, 0.1])


@pytest.mark.parametrize("shift", [0, 10_000])
def test_softmax_depends_only_on_the_gaps(shift):
    probs = exploration.softmax(np.array([2, 4, 0]) + shift, 2)
    assert probs == pytest.approx([0.244728471, 0.665240956, 0.090030573])


def test_ucb_favours_the_action_tried_least():
    scores = exploration.ucb_scores(np.array([3, 2.5, 0.5]), np.array([14, 4, 2]), 2)
    assert scores == pytest.approx([3.925161341, 4.230818383, 2.947746831])
    with pytest.raises(UserError, match="each action once"):
        exploration.ucb_scores(np.array([1, 2]), np.array([3, 0]), 2)


def test_regret_is_what_a_simulated_agent_loses():
    rng = np.random.default_rng(0)
    means = np.array([2, 8, 5, 1])
    pulls = np.where(rng.random((400, 500)) < 0.1, rng.choice(means, (400, 500)), means[2])
    per_step = exploration.epsilon_greedy_probs(exploration.one_hot(2, 4), 0.1) @ means
    lost = (8 - pulls).sum(axis=1).mean()
    assert exploration.total_regret(means, per_step, 500) == pytest.approx(lost, rel=0.005)
