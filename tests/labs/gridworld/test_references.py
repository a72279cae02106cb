"""Values from Sutton and Barto, Russell and Norvig, Gymnasium, and hand calculation."""

import gymnasium
import numpy as np
import pytest
from pytest import approx

from app.errors import UserError
from app.labs import Job
from app.labs.gridworld import LAB, Settings, training
from app.labs.gridworld.exact import optimal_q


def run(seed=0, **given):
    return LAB.run(Settings.read(given), seed, Job(drawing=False))


@pytest.mark.parametrize(
    ("world", "value", "path"),
    [
        ("corridor", 6.561, 5),
        ("maze", 0.513342, 14),
        ("cliff", -13, 13),
        ("windy", -15, 15),
        ("four-by-three", 0.705308, 5),
        ("frozen-lake", 0.542026, None),
        ("four-rooms", 0.377354, 20),
    ],
)
def test_value_iteration_finds_each_worlds_optimum(world, value, path):
    result = run(world=world, algorithm="value-iteration", episodes=2000)
    assert result.results["optimal_start_value"] == approx(value, abs=5e-7)
    assert result.results["start_value"] == approx(value, abs=5e-7)
    assert result.results["greedy_path_length"] == path
    assert (result.results["mean_return"], result.steps) == (None, 0)


def test_the_four_by_three_world_has_russell_and_norvigs_utilities():
    rows = run(world="four-by-three", runs=1).results["optimal_values"]
    assert [[value and round(value, 3) for value in row] for row in rows] == [
        [0.812, 0.868, 0.918, 0],
        [0.762, None, 0.660, 0],
        [0.705, 0.655, 0.611, 0.388],
    ]


def test_frozen_lake_has_the_optimal_values_of_gymnasiums_table():
    table = gymnasium.make("FrozenLake-v1").unwrapped.P
    q = np.zeros((16, 4))
    for _ in range(1500):
        v = q.max(axis=1)
        for s, a in np.ndindex(16, 4):
            q[s, a] = sum(p * (r + 0.99 * v[t] * (not end)) for p, t, r, end in table[s][a])
    ours = optimal_q(Settings.read({"world": "frozen-lake"})).reshape(16, 4)
    assert ours == approx(q[:, ::-1], abs=1e-9)
    assert run(world="frozen-lake", gamma=1).results["optimal_start_value"] == approx(14 / 17)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("world", "algorithm", "mean_return", "spread", "path"),
    [
        ("cliff", "q-learning", -50.1, 4, 13),
        ("cliff", "sarsa", -26.9, 5, 17),
        ("cliff", "expected-sarsa", -20.8, 1.5, 15),
        ("windy", "q-learning", -17.2, 0.2, 15),
        ("windy", "sarsa", -20.3, 1.2, None),
    ],
)
def test_a_hundred_runs_match_the_reference(world, algorithm, mean_return, spread, path, seed):
    results = run(seed, world=world, algorithm=algorithm, runs=100).results
    assert results["mean_return"] == approx(mean_return, abs=spread)
    assert path in (None, results["greedy_path_length"])


def test_steps_count_every_move_of_every_run():
    assert run(runs=100).steps == approx(1.03e6, abs=0.01e6)


def test_reward_creeps_back_one_cell_an_episode():
    values = [run(world="corridor", epsilon=0, episodes=n).results["start_value"] for n in (4, 5)]
    assert values == approx([0, 10 * 0.5**5 * 0.9**4])


def test_random_moves_learn_q_star_only_with_a_shrinking_step():
    given = {"world": "four-by-three", "epsilon": 1, "episodes": 5000}
    shrinking = {"alpha": 1, "alpha_schedule": "visits", "alpha_power": 0.7}
    assert run(**given).results["max_q_error"] == approx(0.6, abs=0.35)
    assert run(**given, **shrinking).results["max_q_error"] == approx(0.055, abs=0.03)


def test_sweeps_are_synchronous():
    given = {"map": "G....S", "algorithm": "value-iteration"}
    values = [run(**given, episodes=n).results["start_value"] for n in (4, 5)]
    assert values == approx([0, 0.95**4])


@pytest.mark.parametrize("algorithm", ["q-learning", "double-q", "value-iteration"])
def test_a_terminal_cell_is_worth_nothing_whatever_the_table_starts_at(algorithm):
    results = run(map="SG", initial_q=50, epsilon=1, episodes=3000, algorithm=algorithm).results
    assert results["max_q_error"] == approx(0, abs=1e-6)


def test_values_that_never_settle_are_refused():
    with pytest.raises(UserError, match="had not settled"):
        run(step_reward=1)


def test_the_lab_gives_up_at_its_limit_on_moves(monkeypatch):
    monkeypatch.setattr(training, "MOST_MOVES", 150_000)
    with pytest.raises(UserError, match="gave up after 150,000 moves"):
        run()
