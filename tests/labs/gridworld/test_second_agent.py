"""A mistake, a typed rule or a hidden bug beside a sound agent."""

import pytest
from pytest import approx

from app.errors import UserError
from app.labs import Job
from app.labs.gridworld import LAB, Settings, training
from app.labs.gridworld.mistakes import SHOWN_BY, SUSPECTS, TELLING, hidden_in, settings_showing
from app.labs.gridworld.packing import LOG_COLUMNS, unpack
from app.labs.gridworld.puzzle import judge

BRIEF = {"runs": 1, "episodes": 30}


def run(given, drawing=False):
    return LAB.run(Settings.read(given), 0, Job(drawing=drawing))


@pytest.mark.parametrize("name", SHOWN_BY)
def test_every_runnable_mistake_changes_what_is_learned(name):
    results = run(settings_showing(name) | BRIEF).results
    assert results["versus_start_value"] != results["start_value"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # One move right, from q = 2 with r = −1, γ = 0.5, α = 0.25 and every next value 2.
        ("no-discount", 2 + 0.25 * (-1 + 2 - 2)),
        ("discounts-reward", 2 + 0.25 * (0.5 * (-1 + 2) - 2)),
        ("no-step-size", -1 + 0.5 * 2),
        ("error-sign-flipped", 2 + 0.25 * (2 - 0)),
    ],
)
def test_a_mistaken_agent_uses_the_wrong_function_of_the_mistakes_file(name, expected):
    given = {"map": "S.G", "step_reward": -1, "gamma": 0.5, "alpha": 0.25, "initial_q": 2}
    agents = run(given | {"moves": "r", "mistake": name}, True).films["grid"].data["agents"]
    assert [unpack(agent["log"], LOG_COLUMNS)["new"][0] for agent in agents] == [1.5, expected]


def test_a_mistake_that_the_algorithm_cannot_make_names_one_that_can():
    with pytest.raises(UserError, match="Set algorithm to double-q"):
        run({"mistake": "tables-swapped"})


@pytest.mark.parametrize(
    ("algorithm", "rule"),
    [
        ("q-learning", "q + alpha * (r + gamma * best_next - q)"),
        ("q-learning", "Q(s,a) + α(r + γ max Q(s',a') − Q(s,a))"),
        ("sarsa", "q + alpha * (r + gamma * taken_next - q)"),
    ],
)
def test_the_textbook_rule_typed_in_is_the_textbook_algorithm(algorithm, rule):
    results = run(TELLING | BRIEF | {"algorithm": algorithm, "rule": rule}).results
    for key in ("start_value", "mean_return", "max_q_error"):
        assert results[f"versus_{key}"] == approx(results[key])


@pytest.mark.parametrize(("rule", "why"), [("2*q + 1", "10¹²"), ("1/q", "divides by zero")])
def test_a_rule_that_blows_up_is_a_result(rule, why):
    result = run({"rule": rule}, drawing=True)
    assert result.results["versus_diverged"]
    assert why in result.view["agents"][1]["note"]


@pytest.mark.parametrize("rule", ["q +", "banana", "__import__('os')"])
def test_an_unreadable_rule_is_refused_before_any_run(rule):
    with pytest.raises(UserError, match="The rule cannot be read"):
        Settings.read({"rule": rule})


def test_uncompiled_runs_stop_at_their_own_limit_and_say_so(monkeypatch):
    monkeypatch.setattr(training, "MOST_UNCOMPILED_MOVES", 2500)
    result = run({"rule": "q", "world": "windy", "max_steps": 10}, drawing=True)
    assert "250 episodes of one run" in result.view["agents"][1]["note"]


def test_a_puzzle_fits_its_own_bug_and_no_other():
    given = TELLING | {"bug": 3, "episodes": 15}
    fitting = [
        name for name in SUSPECTS if judge(Settings.read(given | {"guess": name}), 0)["fits"]
    ]
    assert fitting == [hidden_in(3)]


def test_puzzles_hide_every_suspect_in_time():
    assert {hidden_in(number) for number in range(1, 100)} == set(SUSPECTS)
