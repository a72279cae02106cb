import numpy as np
import pytest
from pytest import approx

from app.errors import UserError
from app.exercises import with_given
from app.labs.gridworld import LAB, Settings
from app.labs.gridworld.exact import Sweeper
from app.labs.gridworld.film import MOST_FRAMES
from app.labs.gridworld.learners import SOUND
from app.labs.gridworld.packing import LOG_COLUMNS, PATCH_COLUMNS, unpack
from app.labs.gridworld.question import question_at
from app.labs.output import finish


def last_table(reel):
    """Play a reel to its end, as the browser does."""
    log, patches = unpack(reel["log"], LOG_COLUMNS), unpack(reel["patches"], PATCH_COLUMNS)
    updates = zip(log["entry"], log["new"], strict=True)
    changes = zip(patches["entry"], patches["value"], strict=True)
    q = np.zeros(reel["size"])
    for patched, logged in zip(reel["patched"], reel["logged"], strict=True):
        rows = [next(changes) for _ in range(patched)] + [next(updates) for _ in range(logged)]
        for entry, value in rows:
            if not np.isnan(value):
                q[int(entry)] = value
    return q


def test_a_default_run_sends_every_update_in_under_200_kb():
    result = LAB.run(Settings.read({}), 0)
    assert result.films["grid"].data["chapters"] == list(range(501))
    assert len(finish(result, 0).films["grid"].script) < 200_000


@pytest.mark.parametrize("algorithm", [*SOUND, "value-iteration"])
@pytest.mark.parametrize("episodes", [20, 5000])
def test_the_film_ends_on_the_table_that_was_measured(algorithm, episodes):
    given = {"world": "frozen-lake", "runs": 1, "algorithm": algorithm, "episodes": episodes}
    result = LAB.run(Settings.read(given), 3)
    (reel,) = result.films["grid"].data["agents"]
    q = last_table(reel).reshape(-1, 16, 4).mean(axis=0)
    assert q[0].max() == approx(
        result.results["start_value"], abs=1e-4 if algorithm == "value-iteration" else 1e-6
    )
    assert sum(reel["logged"]) <= 2 * MOST_FRAMES


@pytest.mark.parametrize("algorithm", SOUND)
def test_a_frames_question_has_the_frames_answer(algorithm, course):
    given = {"world": "four-by-three", "algorithm": algorithm, "runs": 1, "episodes": 4000}
    varying = {"gamma": 0.9, "initial_q": 0.3, "epsilon": 0.5, "epsilon_schedule": "linear"}
    settings = Settings.read(given | varying)
    (reel,) = LAB.run(settings, 0).films["grid"].data["agents"]
    log = unpack(reel["log"], LOG_COLUMNS)
    updates = np.flatnonzero(~np.isnan(log["new"]))
    for row in [*updates[:12], *updates[-12:]]:
        exercise, givens = question_at(reel, settings, row)
        variant = with_given(course.exercises[exercise], givens)
        expected = {"target": log["target"][row], "new_q": log["new"][row]}
        assert variant.answers == approx(expected, abs=2e-3)


@pytest.mark.parametrize("world", ["four-by-three", "cliff", "windy", "frozen-lake"])
def test_a_sweeps_question_has_the_answer_that_the_next_sweep_writes(world, course):
    given = {"world": world, "algorithm": "value-iteration", "initial_q": 0.3, "episodes": 6}
    settings = Settings.read(given)
    (reel,) = LAB.run(settings, 0).films["grid"].data["agents"]
    sweeper = Sweeper(settings)
    for done in range(6):
        before = sweeper.q.copy()
        sweeper.sweep_to(done + 1)
        changes = np.abs(sweeper.q - before)
        exercise, givens = question_at(reel, settings, done)
        answer = with_given(course.exercises[exercise], givens).answers["new_q"]
        assert np.abs(sweeper.q[changes > changes.max() - 1e-5] - answer).min() < 2e-3


@pytest.mark.parametrize(("algorithm", "row"), [("monte-carlo", 0), ("sarsa", 10**6)])
def test_a_frame_with_no_update_is_no_question(algorithm, row):
    settings = Settings.read({"algorithm": algorithm, "runs": 1, "episodes": 1})
    (reel,) = LAB.run(settings, 0).films["grid"].data["agents"]
    with pytest.raises(UserError, match="no update"):
        question_at(reel, settings, row)


def test_a_puzzles_film_holds_none_of_the_hidden_working():
    _, reel = (
        LAB.run(Settings.read({"bug": 1, "episodes": 1, "runs": 1}), 0).films["grid"].data["agents"]
    )
    log = unpack(reel["log"], LOG_COLUMNS)
    assert np.isnan([log["next_value"], log["target"], log["error"]]).all()
    assert np.isfinite(log["new"]).all()


def test_a_sweep_runs_each_pair_of_settings():
    given = {"sweep": "alpha-epsilon", "runs": 5, "episodes": 200}
    sweep = LAB.run(Settings.read(given), 0).figures["sweep"]
    alone = LAB.run(Settings.read({"runs": 5, "episodes": 200, "alpha": 1, "epsilon": 0.4}), 0)
    assert sweep.table.rows[-1][1].value == -13  # with ε = 0 it walks the shortest path
    assert sweep.table.rows[-1][-1].value == approx(alone.results["mean_return"], rel=1e-4)
