import numpy as np
import pytest

from app.rl.acting import draw_epsilon_greedy


@pytest.mark.parametrize(
    ("values", "epsilon", "shares"),
    [
        ([1, 3, 2, 0], 0.4, [0.1, 0.7, 0.1, 0.1]),
        ([5, 1, 5, 5], 0, [1 / 3, 0, 1 / 3, 1 / 3]),
    ],
)
def test_exploring_includes_the_best_action_and_ties_are_fair(values, epsilon, shares):
    rng = np.random.default_rng(0)
    drawn = [draw_epsilon_greedy(rng, values, epsilon) for _ in range(10_000)]
    assert np.bincount(drawn) / len(drawn) == pytest.approx(shares, abs=0.02)
