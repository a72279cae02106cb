from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from app.labs.gridworld import Settings
from app.labs.gridworld.group import Group, plan_for, streams_for
from app.labs.gridworld.learners import SOUND, driven
from app.labs.gridworld.packing import LOG_COLUMNS

UP, RIGHT, DOWN, LEFT = range(4)


def group_of(learner, settings, runs=1):
    return Group(learner, settings, plan_for(settings), streams_for(7, runs))


def drive(algorithm, moves, **given):
    """The table after these moves along S.G, where a move costs 1 and the goal adds 10."""
    world = {"map": "S.G", "step_reward": -1, "goal_reward": 10, "gamma": 0.5}
    settings = Settings.read(world | {"moves": moves} | given)
    group = group_of(driven(SOUND[algorithm], settings), settings)
    group.advance(len(moves))
    return group.q.reshape(3, 4)


def log_of(algorithm, moves, **given):
    group = group_of(SOUND[algorithm], Settings.read(given))
    log = group.advance(moves, np.zeros((moves, len(LOG_COLUMNS))))
    return dict(zip(LOG_COLUMNS, log.T, strict=True))


@pytest.mark.parametrize("algorithm", SOUND)
@pytest.mark.parametrize("schedule", ["constant", "visits"])
def test_compiled_and_uncompiled_runs_are_identical(algorithm, schedule):
    given = {"world": "four-by-three", "episodes": 40, "max_steps": 30, "initial_q": 0.3}
    varying = {"alpha_schedule": schedule, "alpha_power": 0.7, "epsilon_schedule": "linear"}
    settings = Settings.read(given | varying)
    compiled = group_of(SOUND[algorithm], settings, runs=3)
    plain = group_of(replace(SOUND[algorithm], kernel=None), settings, runs=3)
    for group in (compiled, plain):
        group.advance(10_000)
    assert compiled.finished
    assert np.array_equal(compiled.tables.q, plain.tables.q)
    assert np.array_equal(compiled.tables.returns, plain.tables.returns)


@pytest.mark.parametrize("algorithm", SOUND)
def test_a_run_is_the_same_alone_and_paused_as_in_company(algorithm):
    settings = Settings.read({"world": "frozen-lake", "episodes": 200})
    alone, together = (group_of(SOUND[algorithm], settings, runs) for runs in (1, 10))
    together.advance(10**6)
    while not alone.finished:
        alone.advance(37)
    assert np.array_equal(alone.q[0], together.q[0])
    assert not np.array_equal(together.q[0], together.q[1])


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        # After "rr", Q(S, right) = −0.5 and the middle row is (0, 4.5, 0, 0). Then right again.
        ("q-learning", -0.5 + 0.5 * (-1 + 0.5 * 4.5 + 0.5)),
        ("sarsa", -0.5 + 0.5 * (-1 + 0.5 * 0 + 0.5)),
        ("expected-sarsa", -0.5 + 0.5 * (-1 + 0.5 * (0.6 * 4.5 + 0.4 * 4.5 / 4) + 0.5)),
    ],
)
def test_each_algorithm_uses_its_own_next_value(algorithm, expected):
    assert drive(algorithm, "rrru", epsilon=0.4)[0, RIGHT] == approx(expected)


def test_driven_sarsa_waits_for_the_next_action():
    assert not drive("sarsa", "r").any()


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
def test_the_last_update_before_the_time_limit_still_bootstraps(algorithm):
    q = drive(algorithm, "rul", max_steps=1, initial_q=8, alpha=1)
    assert q[0, RIGHT] == -1 + 0.5 * 8
    assert q[0, UP] == -1 + 0.5 * 8  # the next episode began at the start


def test_monte_carlo_uses_the_return_from_each_first_visit():
    q = drive("monte-carlo", "rlrr", alpha=1)
    assert q[0, RIGHT] == -1 - 0.5 - 0.25 + 0.125 * 9
    assert q[1, LEFT] == -1 - 0.5 + 0.25 * 9
    assert q[1, RIGHT] == 9


def test_monte_carlo_takes_a_cut_episodes_return_as_it_stands():
    assert drive("monte-carlo", "ru", alpha=1, max_steps=2, initial_q=8)[0, RIGHT] == -1.5


def test_a_step_size_of_one_over_n_gives_the_plain_mean():
    q = drive("monte-carlo", "rr" + "rur", alpha=1, alpha_schedule="visits")
    assert q[0, RIGHT] == approx((3.5 + 0.75) / 2)


def test_the_step_size_keeps_shrinking_beyond_its_table():
    given = {"map": "SG", "epsilon": 0, "episodes": 50_000, "alpha_schedule": "visits"}
    log = log_of("q-learning", 50_000, **given, alpha_power=0.5)
    alphas = log["alpha"][log["entry"] == RIGHT]
    assert alphas == approx(0.5 / np.sqrt(np.arange(1, len(alphas) + 1)))


def test_double_q_picks_with_the_table_it_updates_and_scores_with_the_other():
    log = log_of("double-q", 3000, world="four-by-three", slip=0, epsilon=0.5)
    moves = Settings.read({"world": "four-by-three"}).gridworld().moves
    q = np.zeros((2, 12, 4))
    for row, entry in enumerate(log["entry"].astype(int)):
        table, pair = divmod(entry, 48)
        reached, picked = moves.next_state[pair], int(log["next_action"][row])
        assert q[table, reached, picked] == q[table, reached].max()
        assert log["next_value"][row] == q[1 - table, reached, picked]
        q[table].flat[pair] = log["new"][row]
    assert np.mean(log["entry"] >= 48) == approx(0.5, abs=0.04)


def test_double_q_breaks_ties_for_the_next_action_evenly():
    picked = log_of("double-q", 40_000, alpha=0)["next_action"].astype(int)
    assert np.bincount(picked) / len(picked) == approx([0.25] * 4, abs=0.01)


def test_sarsa_takes_the_action_that_it_looked_at():
    log = log_of("sarsa", 300, epsilon=1, world="four-rooms")
    assert np.array_equal(log["next_action"][:-1], log["entry"][1:] % 4)


def test_ties_are_broken_evenly_and_exploring_includes_the_greedy_action():
    def shares(**given):
        log = log_of("q-learning", 60_000, map="SG", episodes=60_000, runs=1, **given)
        return np.bincount(log["entry"].astype(int)) / len(log["entry"])

    assert shares(alpha=0, epsilon=0) == approx([0.25] * 4, abs=0.01)
    assert shares(epsilon=0.4) == approx([0.1, 0.7, 0.1, 0.1], abs=0.01)


def test_slips_go_to_each_side_equally_whatever_the_action():
    log = log_of("q-learning", 80_000, world="four-by-three", epsilon=1, episodes=50_000)
    for action in range(4):
        turns = (log["direction"][log["entry"] % 4 == action].astype(int) - action) % 4
        assert np.bincount(turns) / len(turns) == approx([0.8, 0.1, 0, 0.1], abs=0.012)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [("inverse", [0.6, 0.3, 0.2]), ("linear", [0.6, 0.4, 0.2]), ("constant", [0.6] * 3)],
)
def test_epsilon_schedules(schedule, expected):
    settings = Settings.read({"epsilon": 0.6, "episodes": 3, "epsilon_schedule": schedule})
    assert settings.epsilons()[:3] == approx(expected)
