import numpy as np
import pytest

from app.rl.adam import adam_step


def test_the_first_step_is_the_rate_against_the_gradient_whatever_its_size():
    weights = np.array([1.0, 1.0, 1.0])
    adam_step(weights, np.array([500.0, -0.01, 0.0]), np.zeros((2, 3)), step=1, rate=0.1)
    assert weights == pytest.approx([0.9, 1.1, 1.0], abs=1e-6)


def test_the_second_step_blends_both_gradients():
    # After gradients 1 and 3, m = 0.39 and v = 0.009999; the corrections are 0.19 and 0.001999.
    weights, moments = np.zeros(1), np.zeros((2, 1))
    adam_step(weights, np.array([1.0]), moments, step=1, rate=0.1)
    adam_step(weights, np.array([3.0]), moments, step=2, rate=0.1)
    assert moments[:, 0] == pytest.approx([0.39, 0.009999])
    assert weights[0] == pytest.approx(-0.1 - 0.1 * (0.39 / 0.19) / (0.009999 / 0.001999) ** 0.5)
