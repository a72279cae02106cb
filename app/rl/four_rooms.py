"""The four rooms of Sutton, Precup and Singh (1999), their hallway options, and exact planning."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from app.rl.td import Array, Flags, Indices

__all__: list[str] = []  # A world for the labs: nothing here is for exercise formulas.

Cell = tuple[int, int]

PLAN = (
    "#############",
    "#aaaaa#bbbbb#",
    "#aaaaa#bbbbb#",
    "#aaaaaHbbbbb#",
    "#aaaaa#bbbbb#",
    "#aaaaa#bbbbb#",
    "##H####bbbbb#",
    "#ccccc###H###",
    "#ccccc#ddddd#",
    "#ccccc#ddddd#",
    "#cccccHddddd#",
    "#ccccc#ddddd#",
    "#############",
)
ROOMS = {"a": "north-west", "b": "north-east", "c": "south-west", "d": "south-east"}
HALLWAYS = {(3, 6): "north", (6, 2): "west", (7, 9): "east", (10, 6): "south"}
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}

CELLS = [(r, c) for r, line in enumerate(PLAN) for c, mark in enumerate(line) if mark != "#"]
STATE_OF = {cell: state for state, cell in enumerate(CELLS)}
# NEIGHBOURS[state, move] is where the move leads. A wall leaves the agent in place.
NEIGHBOURS = np.array(
    [
        [STATE_OF.get((r + down, c + across), state) for down, across in MOVES.values()]
        for state, (r, c) in enumerate(CELLS)
    ]
)
SETTLED = 1e-10


@dataclass(frozen=True)
class Option:
    """By state: whether it may start there, the move it makes, and whether it carries on."""

    name: str
    initiation: Flags
    policy: Indices
    continues: Flags


def _single_move(name: str, move: int) -> Option:
    everywhere = np.ones(len(CELLS), dtype=bool)
    return Option(name, everywhere, np.full(len(CELLS), move), ~everywhere)


def _distances(target: int, inside: Flags) -> Array:
    """Return each state's number of steps to the target, going only through the room."""
    distance = np.full(len(CELLS), np.inf)
    distance[target] = 0
    frontier = deque([target])
    while frontier:
        state = frontier.popleft()
        for neighbour in NEIGHBOURS[state]:
            if inside[neighbour] and np.isinf(distance[neighbour]):
                distance[neighbour] = distance[state] + 1
                frontier.append(neighbour)
    return distance


def _hallway_options(room: str) -> list[Option]:
    inside = np.array([PLAN[r][c] == room for r, c in CELLS])
    exits = [cell for cell in HALLWAYS if inside[NEIGHBOURS[STATE_OF[cell]]].any()]
    options = []
    for target, other in (exits, exits[::-1]):
        initiation = inside.copy()
        initiation[STATE_OF[other]] = True
        policy = _distances(STATE_OF[target], inside)[NEIGHBOURS].argmin(axis=1)
        name = f"{ROOMS[room]} room to {HALLWAYS[target]} hallway"
        options.append(Option(name, initiation, policy, inside))
    return options


SINGLE_MOVES = [_single_move(name, move) for move, name in enumerate(MOVES)]
HALLWAY_OPTIONS = [option for room in ROOMS for option in _hallway_options(room)]
MENUS = {"flat": SINGLE_MOVES, "options": HALLWAY_OPTIONS, "both": SINGLE_MOVES + HALLWAY_OPTIONS}


@dataclass(frozen=True)
class MenuModel:
    """Each choice as one jump. Indexed [choice, state] or [choice, state, next state].

    For a choice that lasts k steps, `reward` is E[γ^(k−1)] over the ways of entering the goal,
    `arrival` is E[γ^k] over the ways of stopping in each other state, and `duration` is
    E[1 + γ + … + γ^(k−1)]. With γ = 1 they are plain chances and the mean number of steps.
    """

    available: Flags
    reward: Array
    arrival: Array
    duration: Array


def _step_chances(policy: Indices, slip: float) -> Array:
    states = np.arange(len(CELLS))
    chances = np.zeros((len(CELLS), len(CELLS)))
    for move in range(len(MOVES)):
        chances[states, NEIGHBOURS[:, move]] += np.where(policy == move, 1 - slip, slip / 3)
    return chances


def menu_model(menu: list[Option], goal: int, slip: float, gamma: float) -> MenuModel:
    """Solve for the model of every choice. Entering the goal ends any option."""
    playing = np.arange(len(CELLS)) != goal
    step = np.array([_step_chances(option.policy, slip) for option in menu])
    continues = np.array([option.continues for option in menu])[:, None, :]
    visits = np.linalg.inv(np.eye(len(CELLS)) - gamma * step * (continues & playing))
    entries = visits @ step
    return MenuModel(
        available=np.array([option.initiation for option in menu]),
        reward=entries[:, :, goal],
        arrival=gamma * entries * (~continues & playing),
        duration=visits.sum(axis=2),
    )


def plan_with_options(menu: list[Option], goal: int, slip: float, gamma: float) -> Array:
    """Return V after 0, 1, 2, … synchronous sweeps of V ← max(R + PV), until it settles."""
    model = menu_model(menu, goal, slip, gamma)
    sweeps = [np.zeros(len(CELLS))]
    while True:
        backed_up = model.reward + model.arrival @ sweeps[-1]
        values = np.where(model.available, backed_up, -np.inf).max(axis=0)
        values[goal] = 0
        sweeps.append(values)
        if np.abs(values - sweeps[-2]).max() < SETTLED:
            return np.array(sweeps)


def wandering_steps(menu: list[Option], goal: int, slip: float) -> Array:
    """Return each state's expected steps to the goal under uniformly random available choices."""
    model = menu_model(menu, goal, slip, gamma=1)
    share = model.available / model.available.sum(axis=0)
    share[:, goal] = 0
    onward = np.einsum("os,ost->st", share, model.arrival)
    return np.linalg.solve(np.eye(len(CELLS)) - onward, (share * model.duration).sum(axis=0))
