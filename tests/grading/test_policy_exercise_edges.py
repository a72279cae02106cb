"""Givens that a fresh draw never makes, for the topics from DQN to POMDPs."""

import pytest

from app.exercises import solution_html, with_given

EDGES = {
    "epsilon stays at its floor": (
        "dqn-epsilon",
        {"final_epsilon": 0, "decay_steps": 100, "step": 500, "actions": 2},
        {"epsilon": 0, "greedy_prob": 1},
    ),
    "nothing is learned during the warm-up": (
        "dqn-target-copy",
        {"steps": 100, "warmup": 200, "train_every": 4, "copy_every": 50},
        {"updates": 0, "copies": 0, "age": 0},
    ),
    "a copy that is just due has been made": (
        "dqn-target-copy",
        {"steps": 600, "warmup": 200, "train_every": 4, "copy_every": 50},
        {"updates": 100, "copies": 2, "age": 0},
    ),
    "an equal variance is no help": (
        "pg-baseline",
        {"prob": 0.8, "rewards": [2, 7], "baseline": 6},
        {"variance_plain": 1.44, "variance_baseline": 1.44, "helps": False},
    ),
    "an undiscounted option earns its reward for its mean length": (
        "option-duration",
        {"stop_prob": 0.25, "reward": 3, "end_value": -10, "gamma": 1},
        {"duration": 4, "discount": 1, "value": 2},
    ),
    "a stride longer than the corridor stops at the goal": (
        "option-corridor",
        {"distance": 3, "stride": 5, "goal_reward": 20, "start_cost": 1, "gamma": 0.5},
        {"sweeps": 1, "goal_term": 5, "value": 4},
    ),
    "one report is all the reports": (
        "belief-tiger",
        {"prior": 0.5, "accuracy": 0.8, "heard": [1]},
        {"report_prob": 0.5, "after_first": 0.2, "after_all": 0.2},
    ),
    "breaking even exactly means listening on": (
        "belief-listens",
        {"accuracy": 0.8, "prize": 20, "penalty": 80, "listen_cost": 1},
        {"lead": 2, "confidence": 16 / 17, "listens": 50 / 17, "value": 190 / 17},
    ),
    "a mild tiger is not worth listening for": (
        "belief-listens",
        {"accuracy": 0.8, "prize": 20, "penalty": 10, "listen_cost": 1},
        {"lead": 0, "confidence": 0.5, "listens": 0, "value": 5},
    ),
}


@pytest.mark.parametrize(("name", "given", "expected"), EDGES.values(), ids=list(EDGES))
def test_the_edge_is_solved_and_explained(course, name, given, expected):
    exercise = course.exercises[name]
    variant = with_given(exercise, given)
    assert {part: variant.answers[part] for part in expected} == pytest.approx(expected)
    assert "/labs/" in solution_html(exercise, variant)
