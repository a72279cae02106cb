from functools import cache

import numpy as np
import pytest

from app.rl.envelope import upper_envelope
from app.rl.tiger import LISTEN, OPEN_LEFT, OPEN_RIGHT, Tiger, sound_windows


def test_pruning_drops_a_vector_that_only_two_others_together_beat():
    vectors = np.array([[10.0, 0], [4, 4], [0, 10]])
    assert upper_envelope(vectors).tolist() == [2, 0]


def test_one_of_two_near_duplicates_survives():
    vectors = np.array([[10.0, 0], [6, 6], [6 + 1e-9, 6 - 1e-9], [6, 6], [0, 10]])
    assert vectors[upper_envelope(vectors)].round(6).tolist() == [[0, 10], [6, 6], [10, 0]]


def test_the_envelope_keeps_exactly_the_vectors_that_lead_somewhere():
    rng = np.random.default_rng(0)
    beliefs = np.linspace(0, 1, 2001)
    for _ in range(200):
        vectors = np.unique(rng.integers(-6, 7, (8, 2)), axis=0).astype(float)
        worth = vectors @ [beliefs, 1 - beliefs]
        clear = worth.max(axis=0) - np.sort(worth, axis=0)[-2] > 1e-7
        assert set(upper_envelope(vectors)) == set(worth.argmax(axis=0)[clear])


@pytest.mark.parametrize(("accuracy", "gamma"), [(0.65, 0.98), (0.8, 0.5), (0.99, 0.9)])
def test_backups_agree_with_a_search_of_the_belief_tree(accuracy, gamma):
    @cache
    def search(b, steps):
        if not steps:
            return 0
        left = b * accuracy + (1 - b) * (1 - accuracy)
        heard = left * search(b * accuracy / left, steps - 1)
        heard += (1 - left) * search(b * (1 - accuracy) / (1 - left), steps - 1)
        opened = 10 - 110 * min(b, 1 - b) + gamma * search(0.5, steps - 1)
        return max(-1 + gamma * heard, opened)

    solution = Tiger(accuracy, gamma).solve(12)[-1]
    for belief in (0.02, 0.3, 0.5, 0.93):
        assert solution.worth(belief).max() == pytest.approx(search(belief, 12), abs=1e-5)


def test_opening_after_one_sound_is_valued_exactly():
    windows, successors = sound_windows(1)
    assert windows == ["", "L", "R"]
    policy = np.array([LISTEN, OPEN_RIGHT, OPEN_LEFT])
    value = Tiger(0.85, 0.5).controller_value(policy, successors)
    assert value == pytest.approx((-1 + 0.5 * -6.5) / (1 - 0.25))
