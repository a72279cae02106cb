"""Exact value iteration with each menu of choices."""

import numpy as np

from app.figures import Axis, Figure, Line, chart
from app.labs import Film, Job, Result
from app.labs.options import MENU_NAMES, Settings
from app.labs.options.rooms import floor_plan, options_film
from app.rl.four_rooms import MENUS, STATE_OF, plan_with_options, wandering_steps
from app.rl.td import Array

MOST_FRAMES = 120
# The film stops once every cell is this close to its final value, and then shows the last sweep.
UNSEEN = 0.002


def run(settings: Settings, seed: int, job: Job) -> Result:
    start, goal = STATE_OF[settings.start], STATE_OF[settings.goal]
    results, sweeps = {}, {}
    for key, menu in MENUS.items():
        with job.timed():
            sweeps[key] = plan_with_options(menu, goal, settings.slip, settings.gamma)
        at_start = sweeps[key][1:, start]
        results[f"value_{key}"] = at_start[-1]
        results[f"sweeps_{key}"] = 1 + np.argmax(at_start >= at_start[-1] / 2)
        results[f"wander_{key}"] = wandering_steps(menu, goal, settings.slip)[start]
        job.report(len(sweeps) / len(MENUS))

    # A menu that has settled keeps its values while the others go on.
    longest = max(map(len, sweeps.values()))
    values = np.array([np.pad(v, ((0, longest - len(v)), (0, 0)), "edge") for v in sweeps.values()])
    table = {f"value_{key}": curve for key, curve in zip(MENUS, values[:, :, start], strict=True)}
    table = {"sweep": np.arange(longest)} | table
    if not job.drawing:
        return Result(results, table=table)
    lively = int(np.argmax((values[:, -1:] - values).max(axis=(0, 2)) < UNSEEN)) + 1
    return Result(
        results,
        figures={"start": _start_chart(values[:, :lively, start])},
        films={"sweeps": _sweeps_film(settings, values, lively), "options": options_film(settings)},
        table=table,
    )


def _start_chart(values: Array) -> Figure:
    sweeps = np.arange(values.shape[1])
    lines = [Line(name, sweeps, v) for name, v in zip(MENU_NAMES.values(), values, strict=True)]
    return chart("The value of the start, sweep by sweep", lines, Axis("Sweep"), Axis("V(start)"))


def _sweeps_film(settings: Settings, values: Array, lively: int) -> Film:
    shown = sorted({*range(min(lively, MOST_FRAMES)), values.shape[1] - 1})
    captions = []
    for sweep in shown:
        at_start = zip(MENU_NAMES.values(), values[:, sweep, STATE_OF[settings.start]], strict=True)
        listed = ", ".join(f"{name.lower()} {value:.3g}" for name, value in at_start)
        captions.append(f"Sweep {sweep}. V(start): {listed}.")
    data = {
        "plan": floor_plan(settings),
        "names": list(MENU_NAMES.values()),
        "values": values[:, shown].transpose(1, 0, 2).round(5),
    }
    return Film(captions, data=data, rate=2, opens=min(2, len(shown) - 1))
