"""Grid worlds as tables of moves, and their exact solution.

A state is a cell, counted along the rows from the top left. Tables of states and actions are flat:
the pair (s, a) is *entry* 4s + a.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.errors import UserError
from app.rl.td import Array, Flags, future_value, td_target
from app.rl.values import best_value

# Formulas have no use for these.
__all__: list[str] = []

ACTIONS = ("up", "right", "down", "left")
LARGEST_SIDE = 40
TIE = 1e-9
_OFFSETS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])

# Four action values. It is a tuple, which the rules index just as they would an array.
Row = Any


class Moves(NamedTuple):
    """What happens, by entry, once any slip has settled the direction."""

    next_state: NDArray[np.uint16]
    reward: Array
    terminal: Array
    start: np.uint16
    slip: float


@dataclass(frozen=True)
class Gridworld:
    rows: tuple[str, ...]
    moves: Moves
    landing: NDArray[np.intp]
    """The cell entered, by entry. It differs from the next state only at a cliff."""
    reachable: Flags
    """By state: whether some moves from the start end there."""

    def cells_of(self, kinds: str) -> Flags:
        return np.array([cell in kinds for cell in "".join(self.rows)])

    @property
    def acting(self) -> Flags:
        """By state: whether an agent standing there would choose a move."""
        return self.cells_of("S.F")


def read_map(text: str) -> tuple[str, ...]:
    """Return the rows of a map, which are separated by / or white space."""
    rows = tuple(text.replace("/", " ").split())
    cells = "".join(rows)
    if strange := sorted(set(cells) - set("S.F#GHC")):
        raise UserError(
            f"The map has {strange[0]!r} in it. Use S for the start, . or F for floor, "
            "# for a wall, G for a goal, H for a pit and C for cliff."
        )
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise UserError(
                f"The map's rows are ragged: row {number} has length {len(row)}, but row 1 has "
                f"length {len(rows[0])}. Make them equal."
            )
    if cells.count("S") != 1:
        starts = f"{cells.count('S')} starts" if "S" in cells else "no start"
        raise UserError(f"The map has {starts}. Mark exactly one cell with S.")
    if "G" not in cells:
        raise UserError("The map has no goal. Mark at least one cell with G.")
    if max(len(rows), len(rows[0])) > LARGEST_SIDE:
        raise UserError(
            f"The map is {len(rows)}×{len(rows[0])}, "
            f"but the largest allowed is {LARGEST_SIDE}×{LARGEST_SIDE}."
        )
    return rows


def build_gridworld(
    text: str,
    *,
    step_reward: float = 0,
    goal_reward: float = 1,
    pit_reward: float = -1,
    slip: float = 0,
    wind: tuple[int, ...] = (),
) -> Gridworld:
    rows = read_map(text)
    cells = np.array(list("".join(rows)))
    start = "".join(rows).index("S")
    landing = _landings(cells, len(rows[0]), wind)
    entered = cells[landing]
    moves = Moves(
        next_state=np.where(entered == "C", start, landing).astype(np.uint16),
        reward=float(step_reward)
        + goal_reward * (entered == "G")
        + pit_reward * np.isin(entered, ["H", "C"]),
        terminal=np.isin(entered, ["G", "H"]).astype(float),
        start=np.uint16(start),
        slip=float(slip),
    )
    reachable = _reachable(cells, moves)
    if "G" not in cells[reachable]:
        raise UserError(
            "The goal is unreachable: no moves lead from S to G. "
            "Open a way through the walls and pits" + (", or calm the wind." if any(wind) else ".")
        )
    return Gridworld(rows, moves, landing, reachable)


def _landings(cells: NDArray[np.str_], width: int, wind: tuple[int, ...]) -> NDArray[np.intp]:
    if wind and len(wind) != width:
        raise UserError(
            f"wind has length {len(wind)}, but the map has {width} columns. "
            "Give one number for each column, or [] for no wind."
        )
    state = np.arange(len(cells))[:, None]
    row, column = np.divmod(state, width)
    lift = np.array(wind or [0] * width)[column]
    to_row = np.clip(row + _OFFSETS[:, 0] - lift, 0, len(cells) // width - 1)
    to_column = np.clip(column + _OFFSETS[:, 1], 0, width - 1)
    entered = to_row * width + to_column
    return np.where(cells[entered] == "#", state, entered).ravel()


def _reachable(cells: NDArray[np.str_], moves: Moves) -> Flags:
    neighbours = moves.next_state.reshape(-1, 4).tolist()
    found = {int(moves.start)}
    waiting = list(found)
    while waiting:
        state = waiting.pop()
        if cells[state] not in "GH":
            waiting += set(neighbours[state]) - found
            found.update(neighbours[state])
    return np.isin(np.arange(len(cells)), list(found))


def row_at(table: Array, first: int) -> Row:
    """Return a state's four values, given its first entry. A tuple compiles to registers."""
    return table[first], table[first + 1], table[first + 2], table[first + 3]


def slipped_direction(action: int, slip: float, draw: float) -> int:
    """Return the action, turned to each side with probability slip/2, for a uniform draw."""
    quarter_turns = (draw < slip) + 2 * (draw < slip / 2)
    return (action + quarter_turns) & 3


def sweep_q(moves: Moves, acting: Flags, gamma: float, q: Array) -> float:
    """Apply Q ← E[r + γ·max Q(s',·)] to all entries at once, and return the largest change."""
    values = np.empty(len(acting))
    for state in range(len(acting)):
        values[state] = best_value(row_at(q, 4 * state))
    targets = np.empty(len(q))
    for entry in range(len(q)):
        future = future_value(values[moves.next_state[entry]], moves.terminal[entry])
        targets[entry] = td_target(moves.reward[entry], gamma, future)
    change = 0.0
    for state in range(len(acting)):
        if acting[state]:
            target = row_at(targets, 4 * state)
            for action in range(4):
                sideways = (target[(action + 1) & 3] + target[(action + 3) & 3]) / 2
                expected = (1 - moves.slip) * target[action] + moves.slip * sideways
                change = max(change, abs(expected - q[4 * state + action]))
                q[4 * state + action] = expected
    return change


def greedy_path_length(moves: Moves, goals: Flags, q: Array) -> float:
    """Return the greedy moves from start to goal with no slip; infinite for a loop or a pit."""
    state = int(moves.start)
    for length in range(1, len(goals) + 1):
        entry = 4 * state
        best = best_value(row_at(q, entry))
        while q[entry] < best - TIE:
            entry += 1
        state = int(moves.next_state[entry])
        if moves.terminal[entry]:
            return length if goals[state] else np.inf
    return np.inf
