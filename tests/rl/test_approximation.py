import numpy as np
import pytest
from numba import njit

from app.rl.approximation import (
    averager_weights,
    fit_stretch,
    fitted_slope,
    linear_value,
    mean_squared_error,
    polynomial_weights,
    semi_gradient_step,
)

CELLS = np.arange(20.0)


def test_a_linear_value_is_given_for_one_row_or_for_each():
    weights = np.array([1.0, 2.0])
    assert linear_value(np.array([2.0, 1.0]), weights) == 4
    assert linear_value(np.array([[1.0, 2.0], [0.0, -3.0]]), weights).tolist() == [5, -6]


@pytest.mark.parametrize("step", [semi_gradient_step, njit(semi_gradient_step)])
def test_a_semi_gradient_step_descends_the_loss_with_the_target_held_still(step):
    weights, features = np.random.default_rng(0).normal(size=(2, 4))

    def loss(w):
        return (3 - w @ features) ** 2 / 2

    slope = np.array([(loss(weights + h) - loss(weights - h)) / 2e-6 for h in 1e-6 * np.eye(4)])
    stepped = step(weights, 3 - weights @ features, features, 0.1)
    assert stepped == pytest.approx(weights - 0.1 * slope)


def test_the_squared_error_is_a_mean_with_no_half():
    assert mean_squared_error(np.array([1, 0.5, -2]), np.array([2, 0, 1])) == pytest.approx(41 / 12)


def test_the_fitted_slope_is_the_least_squares_solution():
    inputs, targets = np.random.default_rng(1).normal(size=(2, 7))
    expected = np.linalg.lstsq(inputs[:, None], targets)[0][0]
    assert fitted_slope(inputs, targets) == pytest.approx(expected)


def test_an_averager_weighs_by_distance():
    weights = averager_weights(np.array([0.0]), np.array([0.0, 2.0]), bandwidth=1)
    assert weights[0] == pytest.approx([0.880797, 0.119203], abs=1e-6)


def test_an_averager_never_stretches_even_across_a_wide_gap():
    weights = averager_weights(np.arange(100.0), np.array([0.0, 1.0]), bandwidth=0.1)
    assert fit_stretch(weights) == pytest.approx(1)
    assert weights[-1] == pytest.approx([0, 1])


@pytest.mark.parametrize(("covered", "degree"), [(15, 3), (15, 6), (1, 0)])
def test_polynomial_weights_agree_with_a_direct_fit(covered, degree):
    observed = CELLS[:covered]
    targets = np.random.default_rng(2).normal(size=covered)
    expected = np.polyval(np.polyfit(observed, targets, degree), CELLS)
    assert polynomial_weights(CELLS, observed, degree) @ targets == pytest.approx(expected)


def test_least_squares_stretches_where_it_extrapolates():
    assert fit_stretch(polynomial_weights(CELLS, CELLS[:15], 6)) == pytest.approx(545.9, abs=0.05)
