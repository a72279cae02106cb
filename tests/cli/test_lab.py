import json

import pytest
from typer.testing import CliRunner

from app.cli import build
from app.errors import UserError


def lab(*arguments):
    return CliRunner().invoke(build(), ["lab", *arguments], catch_exceptions=False).stdout


def test_json_has_the_settings_in_force_and_the_results():
    sets = ["--set", 'world="corridor"', "--set", "epsilon=0", "--set", "episodes=5"]
    run = json.loads(lab("gridworld", *sets, "--seed", "4", "--json"))
    assert (run["lab"], run["settings"]["gamma"]) == ("gridworld", 0.9)
    assert run["results"]["start_value"] == pytest.approx(0.205, abs=5e-5)
    assert run["steps"] >= 20 * 5 * 5
    assert run["seconds"] > 0


def test_plain_output_lists_labs_settings_and_results():
    assert "gridworld" in lab()
    assert "a number from 0 to 1" in lab("gridworld", "--settings")
    assert "optimal_start_value -13" in " ".join(lab("gridworld").split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mars"], "The labs are gridworld"),
        (["gridworld", "--set", "alpha"], "KEY=VALUE"),
        (["gridworld", "--set", "map=S.."], "no goal"),
        (["gridworld", "--seed", "-1"], "seed must be"),
    ],
)
def test_bad_input_is_refused_with_a_remedy(arguments, message):
    with pytest.raises(UserError, match=message):
        lab(*arguments)
