"""The gridworld lab's charts and tables."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from app.figures import Axis, Figure, Line, chart, heat_map
from app.labs import Job
from app.labs.gridworld import LAB
from app.labs.gridworld.group import Learner
from app.labs.gridworld.settings import Settings
from app.labs.gridworld.training import ABREAST, Training, compiled_groups, mean_return
from app.rl.gridworld import TIE, Gridworld
from app.rl.td import Array

MOST_POINTS = 125
SWEPT = {
    "alpha": ("Step size α", (0.05, 0.1, 0.2, 0.4, 0.7, 1)),
    "epsilon": ("Exploration ε", (0, 0.02, 0.05, 0.1, 0.2, 0.4)),
    "gamma": ("Discount γ", (0.5, 0.8, 0.9, 0.95, 0.99, 1)),
}

Trainings = Mapping[str, Training]


def learning_curves(trainings: Trainings) -> list[Figure]:
    """Return the chart of returns, if any episode has finished."""
    curves, floors, ceilings = [], [], []
    for title, training in trainings.items():
        returns = _finished_episodes(training)
        if not returns.size:
            continue
        episodes = returns.shape[1]
        starts = np.arange(0, episodes, -(-episodes // MOST_POINTS))
        ends = np.append(starts[1:], episodes)
        binned = np.add.reduceat(returns, starts, axis=1) / (ends - starts)
        mean, (low, high) = binned.mean(axis=0), np.percentile(binned, [10, 90], axis=0)
        curves.append(Line(title, ends, mean, band=(low, high), markers=episodes < 10))
        # The first episodes can be so bad that they would flatten all the rest.
        floors.append(np.minimum(low, mean)[len(mean) // 8 :].min())
        ceilings.append(max(high.max(), mean.max()))
    if not curves:
        return []
    floor, ceiling = min(floors), max(ceilings)
    margin = (ceiling - floor) * 0.08 or 1
    title = "Return by episode: the mean, and the middle 80% of runs"
    y = Axis("Return", (floor - margin, ceiling + margin))
    return [chart(title, curves, Axis("Episode"), y, height=280)]


def _finished_episodes(training: Training) -> Array:
    """Return the returns by run and episode. Only a last run can have stopped short."""
    if not training.returns:
        return np.zeros((0, 0))
    returns = np.array(training.returns)
    whole = returns[~np.isnan(returns[:, -1])]
    return whole if len(whole) else returns[:1, ~np.isnan(returns[0])]


def sweep_errors(title: str, training: Training) -> Figure:
    counts, errors = np.array(list(training.error_by_sweep.items())).T
    shown = int(np.count_nonzero(errors > 1e-6)) + 1
    curve = Line(title, counts[:shown], errors[:shown], markers=shown < 40)
    return chart("Largest gap to Q* by sweep", [curve], Axis("Sweep"), Axis("Gap"), height=280)


def parameter_sweep(
    learner: Learner, settings: Settings, seed: int, report: Callable[[float], None]
) -> Figure:
    down, across = settings.sweep.split("-")
    (y_label, ys), (x_label, xs) = SWEPT[down], SWEPT[across]
    # The whole sweep is held to the work of one run at its limits.
    episodes = min(settings.episodes, 1000)
    runs = min(settings.runs, ABREAST)
    base = settings.changed(runs=runs, episodes=episodes, max_steps=min(settings.max_steps, 1000))
    means = np.zeros((len(ys), len(xs)))
    for cell, (row, column) in enumerate(np.ndindex(means.shape)):
        report(cell / means.size)
        trial = base.changed(**{down: ys[row], across: xs[column]})
        (group,) = compiled_groups(learner, trial, seed, Job(), lambda _: None)
        means[row, column] = mean_return(list(group.tables.returns))
    links = [
        ["?" + LAB.query(settings.changed(**{down: y, across: x}), seed) for x in xs] for y in ys
    ]
    return heat_map(
        means,
        rows=ys,
        columns=xs,
        title=f"Late return of {runs} runs of {episodes:,} episodes. Choose a cell to run it.",
        x_label=x_label,
        y_label=y_label,
        links=links,
    )


def policy_grid(world: Gridworld, q: Array) -> list[list[str]]:
    """Return each cell's best value and greedy arrows, or its letter if it has none."""
    rows = q.reshape(-1, 4)
    best = rows.max(axis=1)
    greedy = (rows >= best[:, None] - TIE).tolist()
    cells = [
        f"{value + 0:.3g} {''.join(a for a, tied in zip('↑→↓←', ties, strict=True) if tied)}"
        if acts
        else letter
        for value, ties, acts, letter in zip(
            best, greedy, world.acting, "".join(world.rows), strict=True
        )
    ]
    return np.reshape(cells, (len(world.rows), -1)).tolist()


def csv_columns(trainings: Trainings) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for title, training in trainings.items():
        if training.error_by_sweep:
            columns[f"{title}: sweep"] = list(training.error_by_sweep)
            columns[f"{title}: max_q_error"] = list(training.error_by_sweep.values())
        elif (returns := _finished_episodes(training)).size:
            columns.setdefault("episode", np.arange(1, returns.shape[1] + 1))
            columns[f"{title}: mean return"] = returns.mean(axis=0)
            columns[f"{title}: standard deviation"] = returns.std(axis=0)
    return columns
