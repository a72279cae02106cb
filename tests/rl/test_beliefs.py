import numpy as np
import pytest

from app.errors import UserError
from app.rl import beliefs


def test_the_update_matches_the_states_of_simulated_runs_that_saw_the_same():
    belief = np.array([0.5, 0.3, 0.2])
    transition = np.array([[0.7, 0.3, 0], [0.1, 0.2, 0.7], [0.4, 0, 0.6]])
    model = np.array([[0.9, 0.1], [0.3, 0.7], [0.5, 0.5]])
    rng = np.random.default_rng(1)
    before = rng.choice(3, 100_000, p=belief)
    after = rng.multinomial(1, transition[before]).argmax(axis=1)
    saw_one = rng.random(len(after)) < model[after, 1]

    predicted = beliefs.predict_belief(belief, transition)
    likelihood = beliefs.observation_likelihood(model, 1)
    assert predicted == pytest.approx(np.bincount(after) / len(after), abs=0.01)
    assert beliefs.observation_chance(predicted, likelihood) == pytest.approx(saw_one.mean(), 0.02)
    assert beliefs.update_belief(predicted, likelihood) == pytest.approx(
        np.bincount(after[saw_one]) / saw_one.sum(), abs=0.01
    )


def test_plans_are_worth_the_same_where_they_cross():
    alphas = np.array([[8.0, -10], [-4, 6]])
    assert beliefs.crossover_belief(*alphas) == pytest.approx(4 / 7)
    assert beliefs.plan_worth(alphas, np.array([4 / 7, 3 / 7])) == pytest.approx([2 / 7, 2 / 7])


def test_tiger_reports_multiply():
    assert beliefs.tiger_likelihood(0.8, lefts=2, rights=1) == pytest.approx([0.128, 0.032])


@pytest.mark.parametrize(
    ("accuracy", "threshold", "lead"),
    [
        (0.85, 10 / 11, 2),
        (0.9, 0.8, 1),
        (0.7, 0.4, 0),
        (1, 0.99, 1),
        # Reaching the threshold exactly is not passing it.
        (0.7, 0.5, 1),
        (0.8, 80 / 100, 2),
        (0.75, 90 / 100, 3),
        (0.8, 64 / 65, 4),
    ],
)
def test_the_lead_must_pass_the_threshold(accuracy, threshold, lead):
    assert beliefs.lead_needed(accuracy, threshold) == lead


def test_useless_reports_never_give_a_lead_that_is_enough():
    with pytest.raises(UserError, match="accuracy must be above"):
        beliefs.lead_needed(0.5, 0.9)


@pytest.mark.parametrize(("accuracy", "lead"), [(0.85, 2), (0.7, 3), (0.5, 2), (0.9, 1)])
def test_the_forms_for_listening_match_simulation(accuracy, lead):
    truthful = np.random.default_rng(1).random((20_000, 80)) < accuracy
    leads = np.where(truthful, 1, -1).cumsum(axis=1)
    stops = (np.abs(leads) == lead).argmax(axis=1)
    right = leads[np.arange(len(leads)), stops] > 0
    assert beliefs.expected_listens(accuracy, lead) == pytest.approx(stops.mean() + 1, rel=0.02)
    assert beliefs.lead_confidence(accuracy, lead) == pytest.approx(right.mean(), abs=0.01)
