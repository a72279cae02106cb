import numpy as np
import pytest

from app.rl.short_corridor import corridor_cell_values


@pytest.mark.parametrize("p", [0.05, 0.5, 0.8])
def test_the_cell_values_solve_the_bellman_equations(p):
    chances = np.array([[1 - p, p, 0], [p, 0, 1 - p], [0, 1 - p, 0]])
    expected = np.linalg.solve(np.eye(3) - chances, -np.ones(3))
    assert corridor_cell_values(p) == pytest.approx([*expected, 0])
