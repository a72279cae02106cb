"""The largest of several noisy estimates of 0, and a second opinion of the action that had it."""

import numpy as np

from app.figures import Axis, Dots, Figure, Line, Reference, chart
from app.labs import Film, Job, Result
from app.labs.compiled import kernel
from app.labs.double_q import Settings
from app.rl.td import Array
from app.rl.values import best_value, double_q_value, greedy_action

COMPARED_ACTIONS = (1, 2, 5, 10, 20, 50, 100)
FRAMES = 40
# Two standard errors each side hold the true mean about 95% of the time.
STANDARD_ERRORS = 2


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    # A mean of n normal draws is itself normal, with a spread √n times smaller.
    spread = settings.noise / np.sqrt(settings.samples)
    with job.timed():
        estimates = rng.normal(0, spread, (settings.runs, 2, settings.actions))
        verdicts = judge(estimates)
    job.report(0.5)
    single, double = verdicts.mean(axis=1)
    return Result(
        results={"single_bias": single, "double_bias": double},
        figures={"bias": _bias_curves(settings, rng, spread, verdicts)} if job.drawing else {},
        films={"draws": _film(estimates[:FRAMES], verdicts[:, :FRAMES])} if job.drawing else {},
        table={
            "run": np.arange(1, settings.runs + 1),
            "largest_estimate": verdicts[0],
            "second_estimate": verdicts[1],
        },
    )


@kernel
def judge(estimates: Array) -> Array:
    """From two sets of estimates a run, return the single and the double estimator's by run."""
    verdicts = np.empty((2, len(estimates)))
    for run in range(len(estimates)):
        first, second = estimates[run, 0], estimates[run, 1]
        verdicts[0, run] = best_value(first)
        verdicts[1, run] = double_q_value(first, second)
    return verdicts


def _bias_curves(
    settings: Settings, rng: np.random.Generator, spread: float, chosen: Array
) -> Figure:
    counts = sorted({*COMPARED_ACTIONS, settings.actions})
    verdicts = np.array(
        [
            chosen
            if count == settings.actions
            else judge(rng.normal(0, spread, (settings.runs, 2, count)))
            for count in counts
        ]
    )
    means = verdicts.mean(axis=2).T
    margins = STANDARD_ERRORS * verdicts.std(axis=2).T / np.sqrt(settings.runs)
    names = ("Largest estimate", "Second estimate")
    return chart(
        "Bias by number of actions, shaded to two standard errors",
        [
            Line(name, counts, mean, band=(mean - margin, mean + margin), markers=True)
            for name, mean, margin in zip(names, means, margins, strict=True)
        ],
        Axis("Actions", log=True, ticks={count: str(count) for count in COMPARED_ACTIONS}),
        Axis("Mean over runs"),
    )


def _film(estimates: Array, verdicts: Array) -> Film:
    reach = 1.15 * np.abs(estimates).max() or 1.0
    means = verdicts.cumsum(axis=1) / np.arange(1, len(estimates) + 1)
    captions = [
        f"Run {run + 1}: the largest estimate is {verdicts[0, run]:.2f}, and a second estimate of "
        f"that action is {verdicts[1, run]:.2f}. Their means so far are {means[0, run]:.2f} and "
        f"{means[1, run]:.2f}.".replace("-", "−")
        for run in range(len(estimates))
    ]
    stills = [_draw(first, second, reach) for first, second in estimates]
    return Film(captions, stills, rate=1.5)


def _draw(first: Array, second: Array, reach: float) -> Figure:
    best = greedy_action(first)
    return chart(
        "One run's estimates of actions that are all worth 0",
        [
            Dots("Estimates", np.arange(1, len(first) + 1), first, "muted", "circle", size=7),
            Dots("Largest", [best + 1], [first[best]], "series-1", "triangle-up", size=15),
            Dots("Second estimate", [best + 1], [second[best]], "series-2", "diamond", size=12),
        ],
        Axis("Action", (0.5, len(first) + 0.5)),
        Axis("Estimate", (-reach, reach)),
        references=[Reference("", y=0)],
    )
