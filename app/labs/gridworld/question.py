"""Any update or sweep of the film as the givens of an exercise."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from app.errors import UserError
from app.labs.gridworld.packing import LOG_COLUMNS, PATCH_COLUMNS, unpack
from app.labs.gridworld.settings import Settings
from app.rl.gridworld import ACTIONS
from app.rl.td import Array

# Straight on, then a slip to each side.
_QUARTER_TURNS = np.array([0, 1, 3])


def question_at(reel: Mapping[str, Any], settings: Settings, at: int) -> tuple[str, dict[str, Any]]:
    """Return an exercise and its givens. `at` is a chapter of sweeps, or else a row of the log."""
    if settings.algorithm == "value-iteration":
        return "sweep-next-entry", _sweep_givens(reel, settings, at)
    return "q-next-entry", _update_givens(reel, settings, at)


def _sweep_givens(reel: Mapping[str, Any], settings: Settings, chapter: int) -> dict[str, Any]:
    """Ask about the entry that changes most after a chapter, or in the last that changes any."""
    changing = np.flatnonzero(reel["patched"])
    if not len(changing):
        raise UserError("No sweep changes any entry here. Give the world a reward.")
    following = next((later for later in changing if later > chapter), changing[-1])
    patches = unpack(reel["patches"], PATCH_COLUMNS)
    entries, values = patches["entry"].astype(int), patches["value"]
    chapters = np.repeat(np.arange(len(reel["patched"])), reel["patched"])
    earlier, due = chapters < following, chapters == following
    q = np.full(reel["size"], float(settings.initial_q))
    q[entries[earlier]] = values[earlier]
    entry = entries[due][np.abs(values[due] - q[entries[due]]).argmax()]
    moves = settings.gridworld().moves
    ways = entry - entry % 4 + (entry + _QUARTER_TURNS) % 4
    return {
        "action": ACTIONS[entry % 4],
        "slip": _rounded(settings.slip),
        "gamma": settings.gamma,
        "rewards": [_rounded(reward) for reward in moves.reward[ways]],
        "ends": moves.terminal[ways].astype(bool).tolist(),
        "next_rows": [list(map(_rounded, row)) for row in q.reshape(-1, 4)[moves.next_state[ways]]],
    }


def _update_givens(reel: Mapping[str, Any], settings: Settings, row: int) -> dict[str, Any]:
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
