import math
from statistics import NormalDist

import numpy as np
import pytest

from app.rl import policy_gradient as pg


def slope(function, at, step=1e-6):
    return (function(at + step) - function(at - step)) / (2 * step)


def logistic(theta):
    return 1 / (1 + math.exp(-theta))


def test_the_sigmoid_is_right_and_never_overflows():
    with np.errstate(all="raise"):
        values = pg.sigmoid(np.array([-1000, 0, math.log(3), 1000]))
    assert values == pytest.approx([0, 0.5, 0.75, 1])


@pytest.mark.parametrize("theta", [-2, 0, 0.7])
def test_the_sigmoid_score_is_the_slope_of_the_log_chance(theta):
    prob = logistic(theta)
    assert pg.sigmoid_score(1, prob) == pytest.approx(slope(lambda t: math.log(logistic(t)), theta))
    assert pg.sigmoid_score(0, prob) == pytest.approx(
        slope(lambda t: math.log(1 - logistic(t)), theta)
    )


@pytest.mark.parametrize("action", range(4))
def test_the_softmax_score_is_the_gradient_of_the_log_chance(action):
    preferences = np.array([1, -0.5, 2, 0])

    def log_chance(h):
        return h[action] - np.log(np.exp(h).sum())

    gradient = [slope(lambda x, e=e: log_chance(preferences + x * e), 0) for e in np.eye(4)]
    probs = np.exp(preferences) / np.exp(preferences).sum()
    assert pg.softmax_score(probs, action) == pytest.approx(gradient)


@pytest.mark.parametrize(("action", "mean", "sigma"), [(4.5, 1.5, 2), (-1.2, -1, 0.5)])
def test_the_gaussian_scores_are_slopes_of_the_log_density(action, mean, sigma):
    def log_density(mu, log_sigma):
        return math.log(NormalDist(mu, math.exp(log_sigma)).pdf(action))

    assert pg.gaussian_mean_score(action, mean, sigma) == pytest.approx(
        slope(lambda mu: log_density(mu, math.log(sigma)), mean)
    )
    assert pg.gaussian_log_sigma_score(action, mean, sigma) == pytest.approx(
        slope(lambda s: log_density(mean, s), math.log(sigma))
    )


def test_later_steps_weigh_less():
    assert pg.time_weighted(np.array([2.28, 1.6, 2, 5]), 0.8) == pytest.approx(
        [2.28, 1.28, 1.28, 2.56]
    )


def test_the_step_climbs():
    assert pg.policy_step(0.5, alpha=0.1, weight=2, score=2.25) == pytest.approx(0.95)


@pytest.mark.parametrize("baseline", [0, 4, -3])
def test_a_baseline_changes_the_sampled_variance_and_not_the_mean(baseline):
    prob, rewards = 0.8, np.array([2.0, 6])
    actions = (np.random.default_rng(1).random(200_000) < prob).astype(int)
    estimates = (rewards[actions] - baseline) * (actions - prob)
    assert pg.one_step_gradient(prob, rewards) == pytest.approx(estimates.mean(), abs=0.02)
    assert pg.one_step_variance(prob, rewards, baseline) == pytest.approx(estimates.var(), rel=0.02)


def test_the_best_baseline_makes_both_actions_give_one_estimate():
    best = pg.least_variance_baseline(0.3, np.array([-2.0, 7]))
    assert (-2 - best) * -0.3 == pytest.approx((7 - best) * 0.7)


@pytest.mark.parametrize(("theta", "gamma"), [(0.4, 0.8), (-1.3, 0.5), (2, 1)])
def test_the_two_step_gradient_is_the_slope_of_the_expected_return(theta, gamma):
    def objective(t):
        p = logistic(t)
        return (1 - p) * 2 + p * (1 - p) * (1 - gamma) + p * p * (1 + 5 * gamma)

    prob = logistic(theta)
    first_q = np.array([2, 1 + gamma * (5 * prob - (1 - prob))])
    gradient = pg.two_step_gradient(prob, first_q, np.array([-1.0, 5]), gamma)
    assert gradient == pytest.approx(slope(objective, theta))
