"""Find the bug: judging a guess by whether it would have written the same values."""

from contextlib import suppress
from typing import Any

import numpy as np

from app.formulas import number_text
from app.labs.gridworld.group import Group, plan_for, streams_for
from app.labs.gridworld.learners import driven, mistaken
from app.labs.gridworld.mistakes import hidden_in
from app.labs.gridworld.packing import LOG_COLUMNS
from app.labs.gridworld.rules import DivergedError
from app.labs.gridworld.settings import Settings
from app.rl.td import Array

_MOVES_COMPARED = 3000


def judge(settings: Settings, seed: int) -> dict[str, Any]:
    hidden = hidden_in(settings.bug)
    guessed, written = (_values_written(name, settings, seed) for name in (settings.guess, hidden))
    differing = np.flatnonzero(~np.isclose(guessed, written, equal_nan=True))
    if not len(differing):
        return {"fits": True, "hidden": hidden}
    move = differing[0]
    return {
        "fits": False,
        "move": move + 1,
        "guessed": _shown(guessed[move]),
        "written": _shown(written[move]),
    }


def _values_written(mistake: str, settings: Settings, seed: int) -> Array:
    learner = mistaken(settings.algorithm, mistake)
    if settings.moves:
        learner = driven(learner, settings)
    log = np.full((len(settings.moves) or _MOVES_COMPARED, len(LOG_COLUMNS)), np.nan)
    with suppress(DivergedError):
        Group(learner, settings, plan_for(settings), streams_for(seed, 1)).advance(len(log), log)
    return log[:, LOG_COLUMNS.index("new")]


def _shown(value: float) -> str:
    return "a value too large to keep" if np.isnan(value) else number_text(float(f"{value:.4g}"))
