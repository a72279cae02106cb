"""Value iteration: to the end for Q*, and a sweep at a time as an algorithm to watch."""

from collections.abc import Callable

import numpy as np

from app.errors import UserError
from app.labs.gridworld.kernels import sweep_until
from app.labs.gridworld.settings import Settings
from app.rl.td import Array

MOST_SWEEPS = 100_000
SETTLED = 1e-12
_SWEEPS_AT_A_TIME = 2000


def optimal_q(settings: Settings, keep_in_touch: Callable[[], None] = lambda: None) -> Array:
    world = settings.gridworld()
    acting = world.acting
    q = np.zeros(len(world.moves.reward))
    for _ in range(MOST_SWEEPS // _SWEEPS_AT_A_TIME):
        if sweep_until(world.moves, acting, float(settings.gamma), q, _SWEEPS_AT_A_TIME, SETTLED):
            return q
        keep_in_touch()
    raise UserError(
        f"The optimal values had not settled after {MOST_SWEEPS:,} sweeps. With gamma at or near "
        "1 they grow without end if a loop of moves pays more than 0, or if a cell has no way to a "
        "goal or pit. Lower gamma, or change the rewards or the map."
    )


class Sweeper:
    """Synchronous sweeps from `initial_q`."""

    def __init__(self, settings: Settings) -> None:
        world = settings.gridworld()
        self.q = np.full(len(world.moves.reward), float(settings.initial_q))
        self.done = 0
        self._work = (world.moves, world.acting, float(settings.gamma), self.q)

    def sweep_to(self, count: int) -> None:
        # After a sweep that changes nothing at all, no later one can.
        sweep_until(*self._work, count - self.done, np.nextafter(0, 1))
        self.done = count
