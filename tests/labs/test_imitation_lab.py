import numpy as np
import pytest

from app.labs import Job
from app.labs.imitation import LAB, Settings
from app.labs.imitation.driving import PUSH, Driver, School, nearest_label


def results(**settings):
    return LAB.run(Settings.read(settings), 1, Job(drawing=False)).results


def test_the_clone_drifts_and_dagger_does_not():
    found = results()
    assert (found["k_pos"], found["k_vel"]) == pytest.approx((0.91707, 1.63560), abs=5e-6)
    assert found["cost_expert"] == pytest.approx(26.482, abs=5e-4)
    assert 0.002 <= found["miss_demo"] <= 0.011
    assert 0.14 <= found["miss_bc"] <= 0.33
    assert 0.003 <= found["miss_dagger"] <= 0.05
    assert 0.13 <= found["lost_bc"] <= 0.32
    assert found["lost_dagger"] <= 0.045
    assert 100 <= found["cost_bc"] <= 2200
    assert 27.8 <= found["cost_dagger"] <= 30.7


def test_a_linear_clone_is_exact():
    found = results(learner="linear")
    assert 26 <= found["cost_bc"] <= 27
    assert found["miss_bc"] == found["miss_demo"] == found["lost_bc"] == 0


def test_a_short_horizon_leaves_no_time_to_drift():
    found = results(horizon=50)
    assert found["cost_expert"] == pytest.approx(19.782, abs=5e-4)
    assert 19.6 <= found["cost_bc"] <= 21


def test_a_learner_that_always_guesses_drifts_only_a_little():
    found = results(reach=100)
    assert (found["cost_bc"], found["cost_dagger"]) == pytest.approx((32, 29), rel=0.08)


def test_the_rope_costs_grow_with_the_square_and_in_proportion():
    expected = {"cost_bc": 18.830, "cost_dagger": 0.39721, "ratio_bc": 3.745, "ratio_dagger": 2.005}
    assert results(part="rope") == pytest.approx(expected, rel=1e-4)


def test_dagger_keeps_old_labels_and_only_the_expert_gives_them():
    expert = Driver(np.array([2.0, 3.0]))
    school = School(Settings.read({"labels": 50}), expert, np.random.default_rng(0))
    held = school.dagger(rounds=3)
    assert [len(labels) for labels in held] == [16, 33, 50]
    assert (held[2][:33] == held[1]).all()
    assert held[2][:, PUSH] == pytest.approx(-2 * held[2][:, 0] - 3 * held[2][:, 1])


def test_the_sorted_search_finds_what_a_full_search_does():
    rng = np.random.default_rng(0)
    labels = rng.normal(size=(30, 3))
    labels = labels[labels[:, 0].argsort()]
    for x, v in rng.normal(0, 1.5, (300, 2)):
        distances = np.hypot(labels[:, 0] - x, labels[:, 1] - v)
        expected = distances.argmin() if distances.min() <= 0.6 else -1
        assert nearest_label(labels, 0.6, x, v) == expected
