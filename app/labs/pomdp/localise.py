"""A robot on a ring of doors and walls works out where it is, by Bayes' rule."""

import numpy as np

from app.figures import Axis, Dots, Figure, Line, chart
from app.labs import Film, Job, Result
from app.labs.pomdp import Settings
from app.rl.beliefs import predict_belief, update_belief
from app.rl.td import Array

SIGHTS = {"D": "door", "W": "wall"}


def run(settings: Settings, seed: int, job: Job) -> Result:
    ring, readings = settings.ring.upper(), settings.readings.upper()
    staying = np.eye(len(ring))
    transition = (1 - settings.move) * staying + settings.move * np.roll(staying, 1, axis=1)
    belief = np.full(len(ring), 1 / len(ring))
    # Two rows for each reading: the belief before it, and the belief after it.
    history = []
    with job.timed():
        for step, reading in enumerate(readings):
            predicted = predict_belief(belief, transition) if step else belief
            matches = np.array(list(ring)) == reading
            likelihood = np.where(matches, settings.accuracy, 1 - settings.accuracy)
            belief = update_belief(predicted, likelihood)
            history += [predicted, belief]

    after = {f"after_{number}": row for number, row in enumerate(history[1::2], start=1)}
    return Result(
        results={"peak": belief.max(), "peak_cell": _peak_cell(belief)},
        figures={"peak": _peak_chart(np.array(history))},
        films={"beliefs": _film(ring, readings, np.array(history))},
        table={"cell": np.arange(len(ring)), "kind": list(ring)} | after,
    )


def _peak_cell(belief: Array) -> int:
    """Return the lowest of the likeliest cells. Rounding errors must not break a tie."""
    return int(np.argmax(belief >= belief.max() - 1e-12))


def _peak_chart(history: Array) -> Figure:
    peaks = history.max(axis=1)
    moments = np.arange(1, len(peaks) + 1) / 2
    return chart(
        "How sure the robot is of its likeliest cell",
        [
            Line("", moments, peaks, colour="muted", width=1),
            Dots("After a reading", moments[1::2], peaks[1::2], "series-1", "circle"),
            Dots("Before it", moments[::2], peaks[::2], "series-2", "diamond-open"),
        ],
        Axis("Reading"),
        Axis("Largest belief", (0, 1.04), format=".0%"),
    )


def _film(ring: str, readings: str, history: Array) -> Film:
    captions = ["Before any reading, every cell is equally likely."]
    for frame, belief in enumerate(history[1:], start=1):
        step, sensing = divmod(frame, 2)
        event = (
            f"Reading {step + 1} says {SIGHTS[readings[step]]}, so cells that match gain weight."
            if sensing
            else "The robot tries to advance, so the belief shifts along."
        )
        captions.append(f"{event} Likeliest: cell {_peak_cell(belief)}, at {belief.max():.0%}.")
    data = {"ring": ring, "readings": readings, "beliefs": history.round(4)}
    return Film(captions, data=data, rate=1)
