"""Learning the way to the goal with each menu of choices."""

from typing import Any

import numpy as np

from app.figures import Axis, Figure, Line, chart
from app.labs import Film, Job, Result
from app.labs.options import MENU_NAMES, Settings, smdp
from app.labs.options.rooms import floor_plan, options_film
from app.rl.four_rooms import MENUS, SINGLE_MOVES, STATE_OF
from app.rl.td import Array, Indices

EARLY, LATE = 10, 20
REPLAYED_STEPS = 150


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    task = smdp.Task(
        start=STATE_OF[settings.start],
        goal=STATE_OF[settings.goal],
        slip=settings.slip,
        gamma=settings.gamma,
        alpha=settings.alpha,
        epsilon=settings.epsilon,
        max_steps=settings.max_steps,
    )
    menus = [smdp.tabulate(options) for options in MENUS.values()]
    counted = np.zeros((len(menus), settings.runs, settings.episodes, 2))
    records = np.zeros((len(menus), settings.runs, REPLAYED_STEPS, 3), np.int64)
    steps, decisions = counted[..., 0], counted[..., 1]
    for index in range(settings.runs):
        with job.timed():
            for place, menu in enumerate(menus):
                smdp.learn(rng, menu, task, counted[place, index], records[place, index])
        so_far = steps[:, : index + 1]
        job.report((index + 1) / settings.runs, lambda: [_curves(so_far, "Steps")])  # noqa: B023

    results: dict[str, float] = {}
    table: dict[str, Any] = {"episode": np.arange(1, settings.episodes + 1)}
    for place, key in enumerate(MENUS):
        results[f"early_{key}"] = steps[place, :, :EARLY].mean()
        results[f"late_{key}"] = steps[place, :, -LATE:].mean()
        results[f"decisions_{key}"] = decisions[place, :, -LATE:].mean()
        table[f"steps_{key}"] = steps[place].mean(axis=0)
        table[f"decisions_{key}"] = decisions[place].mean(axis=0)
    if not job.drawing:
        return Result(results, int(steps.sum()), table=table)
    figures = {"steps": _curves(steps, "Steps"), "decisions": _curves(decisions, "Decisions")}
    films = {
        "replay": _replay(settings, steps[:, :, -1], records),
        "options": options_film(settings),
    }
    return Result(results, int(steps.sum()), figures, films, table)


def _curves(counts: Array, what: str) -> Figure:
    episodes = np.arange(1, counts.shape[2] + 1)
    lines = [
        Line(name, episodes, runs.mean(axis=0), band=tuple(np.quantile(runs, [0.25, 0.75], axis=0)))
        for name, runs in zip(MENU_NAMES.values(), counts, strict=True)
    ]
    title = f"{what} an episode: mean and middle half of the runs"
    return chart(title, lines, Axis("Episode"), Axis(f"{what} (log scale)", log=True))


def _replay(settings: Settings, lengths: Array, records: Indices) -> Film:
    """For each menu, replay the last episode of the run in which it had the median length."""
    walks: list[dict[str, Any]] = []
    for place, (key, options) in enumerate(MENUS.items()):
        typical = lengths[place].argsort()[settings.runs // 2]
        record = records[place, typical, : int(lengths[place, typical])]
        chosen = [options[choice] for choice in record[:, smdp.CHOICE]]
        moves = {move.name for move in SINGLE_MOVES}
        walks.append(
            {
                "name": MENU_NAMES[key],
                "states": [STATE_OF[settings.start], *record[:, smdp.STATE]],
                "decisions": record[:, smdp.DECISION],
                "choices": [option.name for option in chosen],
                "isOption": [option.name not in moves for option in chosen],
            }
        )
    longest = max(len(walk["choices"]) for walk in walks)
    captions = [
        f"Step {step}. " + " ".join(_doing(walk, step, STATE_OF[settings.goal]) for walk in walks)
        for step in range(longest + 1)
    ]
    return Film(captions, data={"plan": floor_plan(settings), "walks": walks}, rate=4)


def _doing(walk: dict[str, Any], step: int, goal: int) -> str:
    if step < len(walk["choices"]):
        return f"{walk['name']}: {walk['choices'][step]}."
    ending = "at the goal" if walk["states"][-1] == goal else "not there yet"
    return f"{walk['name']}: {ending} after {len(walk['choices'])} steps."
