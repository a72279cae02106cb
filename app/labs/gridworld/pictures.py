"""The gridworld lab's charts and tables."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from app.figures import Axis, Figure, Line, chart, heat_map
from app.labs import Job
from app.labs.gridworld import LAB
from app.labs.gridworld.group import Learner
from app.labs.gridworld.settings import Settings
from app.labs.gridworld.training import ABREAST, LAST_EPISODES, Training, compiled_groups
from app.rl.gridworld import TIE, Gridworld
from app.rl.td import Array

MOST_POINTS = 125
SWEPT = {
    "alpha": ("Step size α", (0.05, 0.1, 0.2, 0.4, 0.7, 1)),
    "epsilon": ("Exploration ε", (0, 0.02, 0.05, 0.1, 0.2, 0.4)),
    "gamma": ("Discount γ", (0.5, 0.8, 0.9, 0.95, 0.99, 1)),
}

Trainings = Mapping[str, Training]


def learning_curves(trainings: Trainings) -> dict[str, Figure]:
    """Return the charts by episode, if any episode has finished."""
    played = {title: one for title, one in trainings.items() if _finished(one.returns).size}
    if not played:
        return {}
    spread = "by episode: the mean, and the middle 80% of runs"
    returns = [_curve(title, _finished(one.returns)) for title, one in played.items()]
    y = Axis("Return", _settled_range(returns))
    figures = {"returns": chart(f"Return {spread}", returns, Axis("Episode"), y, height=280)}
    # Where moves are free, the return cannot tell a short route from a long one.
    if any(one.settings.step_reward == 0 for one in played.values()):
        moves = [_curve(title, _finished(one.lengths)) for title, one in played.items()]
        y = Axis("Moves", log=True)
        figures["moves"] = chart(f"Moves {spread}", moves, Axis("Episode"), y, height=280)
    return figures


def _curve(title: str, by_run: Array) -> Line:
    episodes = by_run.shape[1]
    starts = np.arange(0, episodes, math.ceil(episodes / MOST_POINTS))
    ends = np.append(starts[1:], episodes)
    binned = np.add.reduceat(by_run, starts, axis=1) / (ends - starts)
    low, high = np.percentile(binned, [10, 90], axis=0)
    return Line(title, ends, binned.mean(axis=0), band=(low, high), markers=episodes < 10)


def _settled_range(curves: list[Line]) -> tuple[float, float] | None:
    """Return a range without the first episodes, which can be so bad as to flatten the rest."""
    drawn = [np.array([curve.y, *(curve.band or ())]) for curve in curves]
    floor = min(values[:, values.shape[1] // 8 :].min() for values in drawn)
    ceiling = max(values.max() for values in drawn)
    margin = (ceiling - floor) * 0.08
    return (floor - margin, ceiling + margin) if margin > 1e-9 else None


def _finished(runs: list[Array]) -> Array:
    """Return the whole runs as a table, or else as much as there is of the first."""
    if not runs:
        return np.zeros((0, 0))
    table = np.array(runs)
    whole = table[~np.isnan(table[:, -1])]
    return whole if len(whole) else table[:1, ~np.isnan(table[0])]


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
    # These keep the 36 cells to a few seconds at worst.
    episodes = min(settings.episodes, 1000)
    runs = min(settings.runs, ABREAST)
    base = settings.changed(runs=runs, episodes=episodes, max_steps=min(settings.max_steps, 1000))
    # With free moves and nothing to fall into, every setting earns the same in the end.
    by_moves = settings.step_reward == 0 and not settings.gridworld().cells_of("HC").any()
    means = np.zeros((len(ys), len(xs)))
    for cell, (row, column) in enumerate(np.ndindex(means.shape)):
        report(cell / means.size)
        trial = base.changed(**{down: ys[row], across: xs[column]})
        (group,) = compiled_groups(learner, trial, seed, Job(), lambda _: None)
        means[row, column] = (group.tables.lengths if by_moves else group.tables.returns)[
            :, -LAST_EPISODES:
        ].mean()
    links = [
        ["?" + LAB.query(settings.changed(**{down: y, across: x}), seed) for x in xs] for y in ys
    ]
    # One disastrous corner would otherwise leave every other cell the same shade.
    low, high = np.percentile(means, [0, 80] if by_moves else [20, 100])
    measure = "Moves" if by_moves else "Return"
    return heat_map(
        means,
        rows=ys,
        columns=xs,
        title=f"{measure} in late episodes, over {runs} runs. Choose a cell to run it.",
        x_label=x_label,
        y_label=y_label,
        value_range=(low, high) if low < high else None,
        colours=("accent", "surface") if by_moves else ("surface", "accent"),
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
        elif (returns := _finished(training.returns)).size:
            columns.setdefault("episode", np.arange(1, returns.shape[1] + 1))
            columns[f"{title}: mean return"] = returns.mean(axis=0)
            columns[f"{title}: standard deviation"] = returns.std(axis=0)
            columns[f"{title}: mean moves"] = _finished(training.lengths).mean(axis=0)
    return columns
