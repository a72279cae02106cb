"""The foundations and Q-learning exercises, away from their classic numbers."""

import itertools

import numpy as np
import pytest

from app.exercises import draw, question_html, solution_html, with_given
from app.grading import mark

MOVES = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}

# An exercise, the givens that differ from its classic ones, a part, and its answer.
EDGES = [
    ("mdp-discounted-return", {"rewards": [7]}, "return_0", 7),
    ("mdp-discounted-return", {"gamma": 0}, "return_1", -1),
    ("mdp-endless-reward", {"later_reward": -2, "gamma": 0}, "total", 5),
    ("mdp-now-or-later", {"gamma": 0.5}, "best", "tie"),
    ("mdp-reward-shift", {"bonus": 1, "gamma": 1}, "best_after", "tie"),
    ("bellman-action-value", {"probs": [1], "next_values": [-10]}, "action_value", -10),
    ("bellman-policy-gap", {"action_values": [1, 3], "policy": [0, 1]}, "advantages", [-2, 0]),
    (
        "bellman-value-sweep",
        {"next_states": [[0, 1, 1]], "rewards": [[1, -2, -3]], "values": [-10]},
        "new_values",
        [-2],
    ),
    (
        "bellman-solve-loop",
        {"transitions": [[0, 1, 0], [0, 0, 1], [0, 0, 0.5]], "rewards": [1, 2, 3], "gamma": 1},
        "values",
        [9, 8, 6],
    ),
    ("td-first-and-every-visit", {"states": [1, 1, 1, 0]}, "every_visit", 8),
    ("td-n-step", {"n": 9}, "target", 3.25),
    ("td-batch-estimates", {"other_rewards": [-2]}, "td_a", 1),
    ("explore-epsilon-greedy", {"values": [-1, -1, -4, -9]}, "probs", [0.45, 0.45, 0.05, 0.05]),
    ("explore-softmax", {"values": [5000, 5000]}, "probs", [0.5, 0.5]),
    ("explore-ucb", {"values": [-1, -2], "counts": [1, 1], "c": 0}, "scores", [-1, -2]),
    ("explore-regret", {"greedy_action": 3, "epsilon": 0}, "regret", 3500),
    ("q-greedy-policy", {"table": [[-3, -3, -7, -8]]}, "actions", [0]),
    ("q-update-from-table", {"next_state": 0}, "new_q", 2.66),
    ("q-two-updates", {"alpha": 1}, "after_second", 4),
    ("q-sweeps-needed", {"initial_error": 100, "gamma": 0.1}, "sweeps", 3),
    ("q-sweeps-needed", {"initial_error": 0.5}, "sweeps", 0),
    ("q-step-size-schedules", {"scales": [1, 1], "powers": [2, 0.5]}, "valid", []),
    ("q-time-limit", {"terminated": True}, "target", -1),
    ("q-find-the-slip", {"shown": [6, 3, 3.6]}, "first_wrong", "none"),
    ("q-maximization-bias", {"estimates": [-2, -1]}, "overshoot", -1),
    ("q-chain-values", {"rewards": [-4]}, "values", [-4]),
    ("q-epsilon-decay", {"scale": 5, "episodes": [4, 5]}, "epsilons", [1, 1]),
    ("q-work-backwards", {"r": -10, "td_error": -7, "new_q": -5}, "gamma", 0.5),
    ("q-double-update", {"next_a": [-1, -2], "next_b": [-5, 9]}, "next_value", -5),
    ("q-expected-sarsa", {"next_row": [4, 4, -2], "epsilon": 0.3}, "next_value", 3.4),
]


@pytest.mark.parametrize(("exercise_id", "changes", "part", "expected"), EDGES)
def test_unusual_givens_are_solved_and_shown(course, exercise_id, changes, part, expected):
    exercise = course.exercises[exercise_id]
    variant = with_given(exercise, exercise.classic.given | changes)
    assert variant.answers[part] == pytest.approx(expected)
    assert "maths-error" not in question_html(exercise, variant) + solution_html(exercise, variant)


def optimal_arrows(small_exit, small, large, gamma):
    """Solve the two-exit grid by value iteration, where the exercise uses a closed form."""
    exits = {tuple(small_exit): small, (2 - small_exit[0], 3 - small_exit[1]): large}
    values = dict.fromkeys(set(itertools.product(range(3), range(4))) - set(exits), 0)

    def backup(cell, move):
        reached = (cell[0] + move[0], cell[1] + move[1])
        return exits.get(reached) or gamma * values.get(reached, values[cell])

    for _ in range(10):
        values = {cell: max(backup(cell, move) for move in MOVES.values()) for cell in values}
    return {
        cell: {arrow for arrow, move in MOVES.items() if backup(cell, move) > value - 1e-9}
        for cell, value in values.items()
    }


def test_the_policy_to_draw_is_the_one_that_value_iteration_finds(course):
    for seed in range(40):
        variant = draw(course.exercises["q-draw-the-policy"], seed)
        for (row, column), arrows in optimal_arrows(**variant.given).items():
            assert set(variant.answers["policy"][row][column]) == arrows


def test_the_table_to_fill_is_the_one_that_three_updates_leave(course):
    for seed in range(40):
        variant = draw(course.exercises["q-fill-the-table"], seed)
        given = variant.given
        q = np.vstack([given["start"], [0.0, 0.0]])
        steps = zip([0, 1, 0], given["actions"], given["rewards"], [1, 0, 2], strict=True)
        for s, a, r, reached in steps:
            q[s, a] += given["alpha"] * (r + given["gamma"] * q[reached].max() - q[s, a])
        assert variant.answers["final"] == pytest.approx(q[:2])


@pytest.mark.parametrize(
    ("part", "text", "verdict"),
    [
        ("falls", "100; 101", "right"),
        ("falls", "5; 6", "wrong"),
        ("falls", "100; 0", "wrong"),
        ("worsens", "9; 0", "right"),
        ("worsens", "0; 0", "wrong"),
        ("worsens", "10; 10", "wrong"),
    ],
)
def test_only_true_counterexamples_break_the_claims(course, part, text, verdict):
    exercise = course.exercises["q-break-the-claim"]
    variant = with_given(exercise, {"r": 1, "prize": 10, "gamma": 0.9})
    assert mark(exercise, variant, {part: text})[part].verdict == verdict
