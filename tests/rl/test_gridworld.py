import gymnasium
import numpy as np
import pytest

from app.errors import UserError
from app.rl.gridworld import build_gridworld, greedy_path_length, slipped_direction

UP, RIGHT, DOWN, LEFT = range(4)


def outcomes(world, state, action):
    """The chance of each (next state, reward, terminal), from evenly spaced draws."""
    moves, chances = world.moves, {}
    for draw in (np.arange(6) + 0.5) / 6:
        entry = 4 * state + slipped_direction(action, moves.slip, draw)
        key = (moves.next_state[entry], moves.reward[entry], bool(moves.terminal[entry]))
        chances[key] = chances.get(key, 0) + 1 / 6
    return chances


@pytest.mark.parametrize(
    ("name", "world", "their_actions"),
    [
        (
            "FrozenLake-v1",
            build_gridworld("SFFF/FHFH/FFFH/HFFG", pit_reward=0, slip=2 / 3),
            (3, 2, 1, 0),
        ),
        (
            "CliffWalking-v1",
            build_gridworld(
                "............/" * 3 + "SCCCCCCCCCCG", step_reward=-1, goal_reward=0, pit_reward=-99
            ),
            (0, 1, 2, 3),
        ),
    ],
)
def test_every_move_agrees_with_gymnasium(name, world, their_actions):
    table = gymnasium.make(name).unwrapped.P
    for state in np.flatnonzero(world.acting):
        for action, their_action in enumerate(their_actions):
            theirs = {}
            for chance, *outcome in table[state][their_action]:
                theirs[tuple(outcome)] = theirs.get(tuple(outcome), 0) + chance
            assert outcomes(world, state, action) == pytest.approx(theirs)


def test_wind_is_that_of_the_column_left_and_only_the_last_cell_matters():
    moves = build_gridworld("..G/##./S..", wind=(2, 0, 0)).moves
    assert moves.next_state[4 * 6 + RIGHT] == 1  # over the wall
    assert moves.next_state[4 * 6 + UP] == 0  # clipped at the top
    assert moves.next_state[4 * 6 + DOWN] == 6  # blown into the wall, so it stays
    assert moves.next_state[4 * 7 + LEFT] == 6  # no wind where it left


def test_a_goal_pays_on_top_of_the_step():
    assert build_gridworld("SG", step_reward=-0.25, goal_reward=2).moves.reward[RIGHT] == 1.75


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S..", "no goal"),
        ("..G", "no start"),
        ("S.S/..G", "2 starts"),
        ("S../.G", "row 2 has length 2"),
        ("S#G", "unreachable"),
        ("SHG", "unreachable"),
        ("SCG", "unreachable"),
        ("S?G", "'\\?'"),
        ("S" + "." * 39 + "G", "40×40"),
        ("/", "no start"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        build_gridworld(text)


def test_wind_needs_a_number_for_each_column():
    with pytest.raises(UserError, match="3 columns"):
        build_gridworld("S.G", wind=(1,))


@pytest.mark.parametrize(("action", "length"), [(RIGHT, 2), (LEFT, np.inf), (UP, np.inf)])
def test_a_greedy_path_into_a_pit_or_a_loop_is_infinite(action, length):
    world = build_gridworld("HS.G")
    q = np.tile(np.eye(4)[action], 4)
    assert greedy_path_length(world.moves, world.cells_of("G"), q) == length
