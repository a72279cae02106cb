"""One state whose actions are nearly all alike, learnt by a single stream and a dueling head."""

from typing import NamedTuple

import numpy as np

from app.figures import Axis, Figure, Line, bars, chart
from app.labs import Film, Job, Result
from app.labs.compiled import kernel
from app.labs.double_q import Settings
from app.rl.advanced_q import dueling_q
from app.rl.td import Array, Indices, td_error, td_update

# Each head is judged at its own best step size: one α for both would favour one of them.
ALPHAS: Array = np.logspace(0, -7, 8, base=2, dtype=float)
HEADS = ("Single stream", "Dueling")
COMPARED_ACTIONS = (2, 5, 10, 20, 50, 100)
MOST_COMPARED_RUNS = 1000
PULLS_A_TURN = 200_000
FRAMES = 50


class Pulls(NamedTuple):
    """By run and pull."""

    actions: Indices
    targets: Array


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    errors = _errors(settings, rng, job)
    best_alphas: Array = ALPHAS[errors.argmin(axis=1)]
    return Result(
        results={
            "single_error": errors[0].min(),
            "dueling_error": errors[1].min(),
            "single_alpha": best_alphas[0],
            "dueling_alpha": best_alphas[1],
        },
        steps=settings.runs * settings.pulls,
        figures={"errors": _error_curves(settings, rng, job, errors)} if job.drawing else {},
        films={"heads": _film(settings, rng, best_alphas)} if job.drawing else {},
        table={"alpha": ALPHAS, "single_error": errors[0], "dueling_error": errors[1]},
    )


@kernel
def learn(actions: Indices, targets: Array, count: int, alphas: Array) -> Array:
    """Return the final Q by run, head, step size and action. All of them see the same pulls."""
    q = np.zeros((len(actions), len(HEADS), len(alphas), count))
    for run in range(len(actions)):
        single = q[run, 0]
        values, advantages = np.zeros(len(alphas)), np.zeros((len(alphas), count))
        mean_advantages = np.zeros(len(alphas))
        for pull in range(actions.shape[1]):
            action, target = actions[run, pull], targets[run, pull]
            for i in range(len(alphas)):
                old = single[i, action]
                single[i, action] = td_update(old, td_error(target, old), alphas[i])

                # Scaled so that Q(a) also moves by α·δ. The gradient would lower every A by
                # step/m as well, but Q ignores a common shift, so one A changes, and the mean.
                old = values[i] + advantages[i, action] - mean_advantages[i]
                step = alphas[i] * td_error(target, old) / (2 - 1 / count)
                values[i] += step
                advantages[i, action] += step
                mean_advantages[i] += step / count
        for i in range(len(alphas)):
            for action, value in enumerate(dueling_q(values[i], advantages[i])):
                q[run, 1, i, action] = value
    return q


def _worths(settings: Settings) -> Array:
    worths = np.full(settings.actions, settings.value)
    worths[:2] += [1, -1]
    return worths


def _pull(settings: Settings, rng: np.random.Generator, runs: int) -> Pulls:
    actions = rng.integers(settings.actions, size=(runs, settings.pulls))
    noise = settings.noise * rng.standard_normal(actions.shape)
    return Pulls(actions, _worths(settings)[actions] + noise)


def _errors(settings: Settings, rng: np.random.Generator, job: Job) -> Array:
    """Return the root-mean-square final error, by head and step size."""
    squares = np.zeros((len(HEADS), len(ALPHAS)))
    turn = PULLS_A_TURN // max(settings.pulls, settings.actions)
    for done in range(0, settings.runs, turn):
        job.report(done / settings.runs)
        with job.timed():
            pulls = _pull(settings, rng, min(turn, settings.runs - done))
            q = learn(pulls.actions, pulls.targets, settings.actions, ALPHAS)
        squares += ((q - _worths(settings)) ** 2).mean(axis=3).sum(axis=0)
    return np.sqrt(squares / settings.runs)


def _error_curves(settings: Settings, rng: np.random.Generator, job: Job, chosen: Array) -> Figure:
    errors = {settings.actions: chosen}
    runs = min(settings.runs, MOST_COMPARED_RUNS)
    for count in sorted(set(COMPARED_ACTIONS) - {settings.actions}):
        job.report(1)
        other = settings.model_copy(update={"actions": count, "runs": runs})
        errors[count] = _errors(other, rng, Job())
    counts = sorted(errors)
    lowest = np.array([errors[count].min(axis=1) for count in counts]).T
    return chart(
        "Error by number of actions, each head at its best step size",
        [Line(name, counts, row, markers=True) for name, row in zip(HEADS, lowest, strict=True)],
        Axis("Actions", log=True, ticks={count: str(count) for count in COMPARED_ACTIONS}),
        Axis("Root-mean-square error", (0, 1.05 * lowest.max() or 1)),
    )


def _film(settings: Settings, rng: np.random.Generator, alphas: Array) -> Film:
    """One more run, stopped early at more and more pulls."""
    actions, targets = _pull(settings, rng, runs=1)
    shown = np.unique(np.geomspace(1, settings.pulls, FRAMES).round().astype(int))
    stages = np.array(
        [
            learn(actions[:, :count].copy(), targets[:, :count].copy(), settings.actions, alphas)[0]
            for count in shown
        ]
    )
    # Each head at its own step size.
    stages = stages[:, [0, 1], [0, 1]]
    worths = _worths(settings)
    errors = np.sqrt(((stages - worths) ** 2).mean(axis=2))
    span = (1.1 * min(stages.min(), worths.min(), 0), 1.1 * max(stages.max(), worths.max(), 0))
    captions = [
        f"Pull {count:,}, of action {actions[0, count - 1] + 1}: the error is {single:.2f} "
        f"for the single stream and {dueling:.2f} for the dueling head."
        for count, (single, dueling) in zip(shown, errors, strict=True)
    ]
    stills = [
        bars(
            range(1, settings.actions + 1),
            q,
            names=HEADS,
            title="One run. Action 1 is worth 1 more than the dotted line, and action 2 is 1 less",
            x_label="Action",
            y_label="Q",
            y_range=span,
            reference=settings.value,
            printed=False,
        )
        for q in stages
    ]
    return Film(captions, stills, rate=3)
