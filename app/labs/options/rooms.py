"""The rooms and their options, as the page's script draws them."""

from typing import Any

import numpy as np

from app.labs import Film
from app.labs.options import Settings
from app.rl.four_rooms import CELLS, HALLWAY_OPTIONS, NEIGHBOURS, PLAN, STATE_OF, Option


def floor_plan(settings: Settings) -> dict[str, Any]:
    start, goal = STATE_OF[settings.start], STATE_OF[settings.goal]
    return {"size": len(PLAN), "cells": CELLS, "start": start, "goal": goal}


def options_film(settings: Settings) -> Film:
    """Return one frame for each hallway option."""
    captions = [
        f"Option {number} of {len(HALLWAY_OPTIONS)}: {option.name}. It can start in "
        f"{option.initiation.sum()} cells, and stops on any step that ends outside the room."
        for number, option in enumerate(HALLWAY_OPTIONS, start=1)
    ]
    options = [_described(option, STATE_OF[settings.goal]) for option in HALLWAY_OPTIONS]
    return Film(
        captions, data={"plan": floor_plan(settings), "options": options}, rate=0.7, opens=0
    )


def _described(option: Option, goal: int) -> dict[str, Any]:
    starts = np.flatnonzero(option.initiation)
    reached = np.unique(NEIGHBOURS[starts])
    return {
        "name": option.name,
        "starts": starts,
        "moves": option.policy[starts],
        "stops": reached[~option.continues[reached] | (reached == goal)],
    }
