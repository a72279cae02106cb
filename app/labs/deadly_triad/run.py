"""Sweep one of the examples, and say whether its weights can grow for ever."""

import numpy as np

from app.figures import spaced
from app.labs import Job, Result
from app.labs.deadly_triad import Settings
from app.labs.deadly_triad.pictures import leg_curves, state_film, weight_curves
from app.labs.deadly_triad.sweeping import sweep
from app.rl.approximation import linear_value
from app.rl.values import expectation

# Weights that no state can tell apart keep a factor of exactly 1, give or take rounding.
ROUNDING = 1e-7
TABLE_ROWS = 2001


def run(settings: Settings, seed: int, job: Job) -> Result:
    with job.timed():
        swept = sweep(settings)
    job.report(1)
    last = swept.weights[-1]
    values = linear_value(swept.example.features, last)
    growth = np.abs(np.linalg.eigvals(swept.matrix)).max()
    listed = spaced(len(swept.weights), TABLE_ROWS)
    figures = {}
    if job.drawing:
        figures = {"weights": weight_curves(swept), "legs": leg_curves(settings)}
    return Result(
        results={
            "weights": last,
            "max_weight": np.abs(last).max(),
            "value_error": np.sqrt(expectation(swept.shares, values**2)),
            "growth": growth,
            "diverges": bool(growth > 1 + ROUNDING),
            "sweeps_done": len(swept.weights) - 1,
        },
        figures=figures,
        films={"states": state_film(swept)} if job.drawing else {},
        table={"sweep": listed}
        | {f"w{number}": column for number, column in enumerate(swept.weights[listed].T, 1)},
    )
