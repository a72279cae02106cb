import numpy as np
import pytest

from app.errors import UserError
from app.rl.control import lqr_gain, riccati_root, solve_lqr

CART = np.array([[1, 0.1], [0, 1]]), np.array([[0.005], [0.1]])


def rollout_cost(a, b, q, r, gain):
    states = (a - b * gain) ** np.arange(500)
    return np.sum(q * states**2 + r * (gain * states) ** 2)


@pytest.mark.parametrize("system", [(2, 1, 3, 2), (0.5, -2, 1, 4), (-1.5, 0.5, 4, 1), (1, 1, 2, 0)])
def test_the_scalar_gain_costs_what_riccati_says_and_its_neighbours_cost_more(system):
    a, b, _, r = system
    cost = riccati_root(*system)
    gain = lqr_gain(a, b, r, cost)
    assert rollout_cost(*system, gain) == pytest.approx(cost)
    assert min(rollout_cost(*system, gain + nudge) for nudge in (-0.01, 0.01)) > cost


def test_the_cart_has_its_reference_gains():
    _, gain = solve_lqr(*CART, np.eye(2), np.eye(1))
    assert gain[0] == pytest.approx([0.91707, 1.63560], abs=5e-6)


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ((0.01, 100, 100), [10.10462987, 10.0124922, 10.0124922, 1061.224652]),
        ((100, 0.01, 0.01), [200.4160377, 10.0124922, 10.0124922, 1.511039404]),
        ((0.01, 0.01, 100), [1.422753593, 10.00000125, 10.00000125, 141.780377]),
    ],
)
def test_the_matrix_solver_agrees_with_scipy_at_extreme_costs(costs, expected):
    """The expected matrices are from `scipy.linalg.solve_discrete_are`, version 1.17.1."""
    system = (*CART, np.diag(costs[:2]), np.diag(costs[2:]))
    assert solve_lqr(*system)[0].ravel() == pytest.approx(expected)


@pytest.mark.parametrize("a", [1.0, 2.0])
def test_a_system_that_cannot_be_steered_is_refused(a):
    with pytest.raises(UserError, match="finite cost"):
        solve_lqr(a * np.eye(1), np.zeros((1, 1)), np.eye(1), np.eye(1))
