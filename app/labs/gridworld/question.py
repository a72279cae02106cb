"""Any update of the film as the givens of an exercise."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from app.errors import UserError
from app.labs.gridworld.packing import LOG_COLUMNS, PATCH_COLUMNS, unpack
from app.labs.gridworld.settings import Settings
from app.rl.gridworld import ACTIONS
from app.rl.td import Array

EXERCISE = "q-next-entry"


def givens_at(reel: Mapping[str, Any], settings: Settings, row: int) -> dict[str, Any]:
    """Return what the first agent knew just before a row of its log, in round numbers."""
    log = unpack(reel["log"], LOG_COLUMNS)
    if not 0 <= row < len(log["target"]) or np.isnan(log["target"][row]):
        raise UserError("That frame has no update to ask about. Step to one that has.")
    moves = settings.gridworld().moves
    tables = _tables_before(reel, log, row, settings.initial_q).reshape(-1, len(moves.reward))
    table, entry = divmod(int(log["entry"][row]), len(moves.reward))
    move = entry - entry % 4 + int(log["direction"][row])
    next_rows = tables.reshape(len(tables), -1, 4)[:, moves.next_state[move]]
    chapter = np.searchsorted(np.cumsum(reel["logged"]), row, side="right")
    return {
        "method": settings.algorithm,
        "action": ACTIONS[entry % 4],
        "q": _rounded(tables[table, entry]),
        "r": _rounded(moves.reward[move]),
        "alpha": _rounded(log["alpha"][row]),
        "gamma": settings.gamma,
        "epsilon": _rounded(settings.epsilons()[reel["episodes"][chapter]]),
        "terminal": bool(moves.terminal[move]),
        "next_row": [_rounded(value) for value in next_rows[table]],
        "other_row": [_rounded(value) for value in next_rows[table - 1]],
        "next_action": max(int(log["next_action"][row]), 0),
        "later_return": _rounded(log["next_value"][row]),
    }


def _tables_before(
    reel: Mapping[str, Any], log: dict[str, Array], row: int, initial_q: float
) -> Array:
    patches = unpack(reel["patches"], PATCH_COLUMNS)
    # A chapter's patch comes just before its first row.
    patch_times = np.repeat(np.cumsum([0, *reel["logged"][:-1]]) - 0.5, reel["patched"])
    times = np.concatenate([patch_times, np.arange(len(log["new"]))])
    entries = np.concatenate([patches["entry"], log["entry"]]).astype(int)
    values = np.concatenate([patches["value"], log["new"]])
    order = np.argsort(times, kind="stable")
    written = order[(times[order] < row) & ~np.isnan(values[order])]
    q = np.full(reel["size"], float(initial_q))
    q[entries[written]] = values[written]  # where an entry repeats, the last value stays
    return q


def _rounded(value: float) -> float:
    return float(f"{value:.4g}") + 0.0
