"""The T-maze: a cue at the start says which way to turn at the far end of a corridor."""

__all__: list[str] = []  # A world for the labs: nothing here is for exercise formulas.

UP, DOWN, FORWARD = range(3)
ACTIONS = ("up", "down", "forward")
# A cue is observed as the turn that it asks for.
CORRIDOR, JUNCTION = 2, 3
OBSERVATIONS = ("cue up", "cue down", "corridor", "junction")
GAMMA = 0.9
PRIZE = 1.0
BUMP = -0.1


def maze_observation(cell: int, cue: int, length: int) -> int:
    if cell == 0:
        return cue
    return JUNCTION if cell == length else CORRIDOR


def maze_step(cell: int, action: int, cue: int, length: int) -> tuple[int, float, bool]:
    """Return the next cell, the reward, and whether the episode has ended."""
    if cell < length and action == FORWARD:
        return cell + 1, 0.0, False
    if cell == length and action != FORWARD:
        return cell, PRIZE if action == cue else -PRIZE, True
    return cell, BUMP, False


def maze_time_limit(length: int) -> int:
    return 3 * (length + 1)
