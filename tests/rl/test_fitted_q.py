import numpy as np
import pytest

from app.rl.fitted_q import (
    fitted_error_limit,
    fitted_round_in_place,
    pair_latest,
    pair_means,
    pair_totals,
)

BATCH = np.array(
    [[0, 0, 1, 1, 0], [0, 1, 2, 0, 0], [1, 0, -1, 0, 0], [1, 1, 6, 1, 1], [1, 1, 2, 0, 0]]
)


@pytest.mark.parametrize(("fit", "last"), [(pair_means, 4), (pair_totals, 8), (pair_latest, 2)])
def test_a_repeated_pair_is_averaged_summed_or_overwritten(fit, last):
    assert fit(*BATCH.T[:3]).tolist() == [[1, 2], [-1, last]]


def test_a_pair_without_data_is_worth_nothing():
    assert pair_means(*BATCH[[0, 3]].T[:3]).tolist() == [[1, 0], [0, 6]]


def test_a_round_in_place_reads_its_own_results_and_leaves_its_input_alone():
    table = np.array([[1.0, 2.0], [-1.0, 4.0]])
    swept = fitted_round_in_place(table, BATCH, gamma=0.9)
    assert swept.ravel() == pytest.approx([4.6, 6.14, 4.526, 6.763])
    assert table.tolist() == [[1, 2], [-1, 4]]


def test_the_error_limit_is_where_repeated_rounds_settle():
    bound = 10
    for _ in range(200):
        bound = 0.8 * bound + 0.3
    assert fitted_error_limit(0.3, 0.8) == pytest.approx(bound)
