import numpy as np
import pytest

from app.errors import UserError
from app.labs import Job
from app.labs.policy_gradient import LAB, Settings
from app.labs.policy_gradient.gaussian import batch_gradient, play
from app.rl.regulator import regulator_value


def results(**settings):
    return LAB.run(Settings.read(settings), 1, Job(drawing=False)).results


def test_all_three_methods_find_the_peak_with_less_and_less_scatter():
    found = results()
    assert found["best_p"] == pytest.approx(0.58579, abs=5e-6)
    assert found["best_value"] == pytest.approx(-11.657, abs=5e-4)
    assert found["start_value"] == pytest.approx(-82.105, abs=5e-4)
    spreads = {"reinforce": (0.06, 0.16), "baseline": (0.03, 0.11), "ac": (0.008, 0.026)}
    for method, (low, high) in spreads.items():
        assert 0.53 <= found[f"p_{method}"] <= 0.64
        assert -12 <= found[f"value_{method}"] <= -11.65
        assert low <= found[f"spread_{method}"] <= high


def test_a_wrong_critic_adds_bias_but_a_wrong_baseline_does_not():
    found = results(critic="blind", runs=100)
    assert found["p_ac"] == pytest.approx(0.982, abs=5e-4)
    assert 0.53 <= found["p_baseline"] <= 0.64


def test_the_estimates_share_a_mean_but_not_a_variance():
    found = results(part="variance")
    assert (found["value"], found["grad_exact"]) == pytest.approx((-12, 2))
    for method, variance in {"reinforce": 733, "baseline": 295, "ac": 3}.items():
        assert 1.75 <= found[f"grad_{method}"] <= 2.25
        assert found[f"var_{method}"] == pytest.approx(variance, rel=0.1)


def test_the_estimates_are_unbiased_away_from_an_even_policy():
    found = results(part="variance", p=0.8)
    # 2(0.64 − 3.2 + 2) / (0.8 · 0.2)
    for key in ("grad_exact", "grad_reinforce", "grad_baseline", "grad_ac"):
        assert found[key] == pytest.approx(-7, rel=0.04)


def test_a_normal_policy_finds_the_gain_and_drops_its_noise():
    found = results(part="gaussian")
    assert (found["best_gain"], found["start_value"]) == pytest.approx((0.61803, -65), abs=5e-6)
    assert 0.56 <= found["gain"] <= 0.68
    assert 0.099 <= found["sigma"] <= 0.11
    assert -1.92 <= found["value"] <= -1.86


def test_a_large_batch_estimates_the_slopes_of_the_exact_value():
    x, actions = np.empty((11, 20_000)), np.empty((10, 20_000))
    play(np.random.default_rng(0), 0.9, 0.7, x, actions)
    nudge = np.array([-1e-5, 1e-5])
    along_gain = regulator_value(0.9 + nudge, np.full(2, 0.7), effort=2)
    along_log_sigma = regulator_value(np.full(2, 0.9), 0.7 * np.exp(nudge), effort=2)
    expected = np.diff([along_gain, along_log_sigma]).ravel() / 2e-5
    assert batch_gradient(0.9, 0.7, 2.0, x, actions) == pytest.approx(expected, rel=0.06)


def test_the_continuous_part_has_its_own_limit_on_runs():
    with pytest.raises(UserError, match=r"runs.*1 to 500"):
        Settings.read({"part": "gaussian", "runs": 501})
