import numpy as np
import plotly.graph_objects as go
import pytest

from app.errors import UserError
from app.labs import Job
from app.labs.double_q import LAB, Settings, dueling
from app.rl.advanced_q import dueling_gradient, dueling_q


def results(**settings):
    return LAB.run(Settings.read(settings), 1, Job(drawing=False)).results


def test_q_learning_is_misled_as_in_sutton_and_barto():
    found = results()
    assert found["q_left_peak"] == pytest.approx(0.941, abs=0.015)
    assert found["q_left_mean"] == pytest.approx(0.380, abs=0.007)
    assert found["q_left_final"] == pytest.approx(0.123, abs=0.015)
    assert found["double_left_peak"] == pytest.approx(0.505, abs=0.025)
    assert found["double_left_mean"] == pytest.approx(0.116, abs=0.006)
    assert found["double_left_final"] == pytest.approx(0.070, abs=0.007)


def test_with_one_action_there_is_no_max_to_mislead():
    assert results(actions=1, episodes=50)["q_left_peak"] == pytest.approx(0.5, abs=0.025)


def test_a_first_episode_is_a_fair_tie_and_going_left_takes_two_steps():
    result = LAB.run(Settings.read({"episodes": 1, "epsilon": 0}), 1, Job(drawing=False))
    assert result.steps == pytest.approx(2 * 10_000 * 1.5, rel=0.01)


@pytest.mark.parametrize(
    ("actions", "samples", "bias"), [(2, 1, 0.564), (10, 1, 1.539), (100, 1, 2.508), (10, 4, 0.769)]
)
def test_only_the_single_estimator_is_biased(actions, samples, bias):
    found = results(experiment="actions", actions=actions, samples=samples)
    assert found["single_bias"] == pytest.approx(bias, abs=0.06)
    assert found["double_bias"] == pytest.approx(0, abs=0.06)


@pytest.mark.parametrize(
    ("actions", "value", "single", "shared"),
    [(2, 5, 0.18, 0.18), (10, 5, 0.38, 0.29), (50, 5, 1.19, 0.24), (10, 0, 0.22, 0.28)],
)
def test_dueling_gains_only_where_there_is_something_to_share(actions, value, single, shared):
    found = results(experiment="dueling", actions=actions, value=value)
    assert found["single_error"] == pytest.approx(single, abs=0.03)
    assert found["dueling_error"] == pytest.approx(shared, abs=0.03)


def test_the_dueling_learner_takes_the_full_gradient_step():
    rng = np.random.default_rng(0)
    actions, targets = rng.integers(5, size=(1, 30)), rng.normal(3, 1, (1, 30))
    value, advantages = 0.0, np.zeros(5)
    for action, target in zip(actions[0], targets[0], strict=True):
        step = 0.25 * (target - dueling_q(value, advantages)[action]) / (2 - 1 / 5)
        value += step
        advantages += step * dueling_gradient(action, 5)
    learnt = dueling.learn(actions, targets, 5, np.array([0.25]))[0, 1, 0]
    assert learnt == pytest.approx(dueling_q(value, advantages))


def test_dueling_needs_two_actions():
    with pytest.raises(UserError, match=r"actions is 1.*from 2 to 100"):
        Settings.read({"experiment": "dueling", "actions": 1})


@pytest.mark.parametrize("experiment", ["bias", "actions", "dueling"])
def test_plotly_accepts_the_pictures_even_of_one_noiseless_run(experiment):
    result = LAB.run(Settings.read({"experiment": experiment, "runs": 1, "noise": 0}), 0)
    figures = [*result.figures.values(), *(film.slides[0] for film in result.films.values())]
    assert [bool(go.Figure(figure.spec()).data) for figure in figures] == [True, True]
