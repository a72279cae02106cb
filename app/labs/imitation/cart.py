"""Train a clone and a DAgger learner, and test them beside the expert in the same wind."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.figures import Axis, Figure, Line, chart
from app.labs import Film, Job, Result
from app.labs.imitation import Settings
from app.labs.imitation.driving import (
    MISSED,
    PUSH,
    Driver,
    School,
    V,
    X,
    drive_to_horizon,
    missed_share,
)
from app.labs.quartiles import quartile_line
from app.rl.cart import CartCost
from app.rl.td import Array, Flags

NAMES = {"expert": "Expert", "bc": "Clone", "dagger": "DAgger"}
TEST_EPISODES = 10
LOST_BEYOND = 2


@dataclass(frozen=True)
class Trial:
    """One run. By driver and step: the mean cost so far, and the share of carts lost so far."""

    clone_labels: Array
    dagger_labels: list[Array]
    gusts: Array
    cost: dict[str, Array]
    lost: dict[str, Array]
    missed: dict[str, float]


def run(settings: Settings, seed: int, job: Job) -> Result:
    cost = CartCost(settings.q_pos, settings.q_vel, settings.effort)
    gain = cost.optimal_gain()
    school = School(settings, Driver(gain), np.random.default_rng(seed))
    trials: list[Trial] = []
    for done in range(1, settings.runs + 1):
        trials.append(_trial(school, cost, job))
        job.report(done / settings.runs, lambda: [_lost_chart(trials)])

    results = {
        "k_pos": gain[X],
        "k_vel": gain[V],
        "cost_expert": cost.expected(gain, settings.wind, settings.horizon).sum(),
        "miss_demo": np.mean([trial.missed["demo"] for trial in trials]),
    }
    table: dict[str, Any] = {"step": np.arange(1, settings.horizon + 1)}
    for method in ("bc", "dagger"):
        table[f"cost_{method}"] = np.median([trial.cost[method] for trial in trials], axis=0)
        table[f"lost_{method}"] = np.mean([trial.lost[method] for trial in trials], axis=0)
        results |= {key: table[key][-1] for key in (f"cost_{method}", f"lost_{method}")}
        results[f"miss_{method}"] = np.mean([trial.missed[method] for trial in trials])
    if not job.drawing:
        return Result(results, school.steps, table=table)
    typical = sorted(trials, key=lambda trial: trial.cost["bc"][-1])[len(trials) // 2]
    return Result(
        results,
        school.steps,
        figures={"lost": _lost_chart(trials), "cost": _cost_chart(trials)},
        films={"carts": _carts_film(school, typical), "rounds": _rounds_film(school, typical)},
        table=table,
    )


def _drivers(school: School, clone_labels: Array, dagger_labels: Array) -> dict[str, Driver]:
    clone, dagger = school.fit(clone_labels), school.fit(dagger_labels)
    return {"expert": school.expert, "bc": clone, "dagger": dagger}


def _trial(school: School, cost: CartCost, job: Job) -> Trial:
    with job.timed():
        [clone_labels] = school.dagger(rounds=1)
        dagger_labels = school.dagger(school.settings.rounds)
    drivers = _drivers(school, clone_labels, dagger_labels[-1])
    trial = Trial(clone_labels, dagger_labels, school.gusts(TEST_EPISODES), {}, {}, {})
    for name, driver in drivers.items():
        paths = drive_to_horizon(driver, trial.gusts)
        step_costs = cost.of(paths[..., X], paths[..., V], paths[..., PUSH])
        trial.cost[name] = step_costs.mean(axis=0).cumsum()
        trial.lost[name] = _lost_so_far(paths).mean(axis=0)
        trial.missed[name] = paths[..., MISSED].mean()
        if name == "expert":
            trial.missed["demo"] = missed_share(drivers["bc"], np.vstack(list(paths)))
    return trial


def _lost_so_far(paths: Array) -> Flags:
    return np.maximum.accumulate(np.abs(paths[..., X]), axis=-1) > LOST_BEYOND


def _lost_chart(trials: list[Trial]) -> Figure:
    steps = np.arange(1, trials[0].gusts.shape[1] + 1)
    shares = {key: np.mean([trial.lost[key] for trial in trials], axis=0) for key in NAMES}
    top = max(0.05, *(1.05 * share[-1] for share in shares.values()))
    return chart(
        f"Carts that have strayed beyond ±{LOST_BEYOND}",
        [Line(NAMES[key], steps, share) for key, share in shares.items()],
        Axis("Step"),
        Axis("Share of test episodes", (-top / 50, top), format=".0%"),
    )


def _cost_chart(trials: list[Trial]) -> Figure:
    steps = np.arange(1, trials[0].gusts.shape[1] + 1)
    lines = [
        quartile_line(name, steps, np.array([trial.cost[key] for trial in trials]))
        for key, name in NAMES.items()
    ]
    title = "Cost so far: median and middle half of the runs"
    return chart(title, lines, Axis("Step"), Axis("Cost (log scale)", log=True))


def _carts_film(school: School, trial: Trial) -> Film:
    """Replay the test episode in which the clone strays furthest."""
    drivers = _drivers(school, trial.clone_labels, trial.dagger_labels[-1])
    tests = {key: drive_to_horizon(driver, trial.gusts) for key, driver in drivers.items()}
    episode = np.abs(tests["bc"][..., X]).max(axis=1).argmax()
    paths = {NAMES[key]: paths[episode] for key, paths in tests.items()}

    def caption(t: int) -> str:
        places = (
            f"{name} at {path[t, X]:z.2f}" + (" (no label in reach)" if path[t, MISSED] else "")
            for name, path in paths.items()
        )
        return f"Step {t}. {', '.join(places)}.".replace("-", "−")

    data = {
        "carts": [{"name": name, "path": path.round(3)} for name, path in paths.items()],
        "gusts": (trial.gusts[episode] / school.settings.wind).round(2),
        "lostBeyond": LOST_BEYOND,
    }
    return Film([caption(t) for t in range(school.settings.horizon)], data=data, rate=15)


def _rounds_film(school: School, trial: Trial) -> Film:
    def plane(labels: Array, old: int) -> dict[str, Any]:
        paths = drive_to_horizon(school.fit(labels), trial.gusts)
        return {
            "labels": labels[:, :PUSH].round(3),
            "old": old,
            "paths": paths[..., :PUSH].round(3),
            "lost": _lost_so_far(paths)[:, -1],
        }

    clone = plane(trial.clone_labels, old=len(trial.clone_labels))
    before = [0, *map(len, trial.dagger_labels[:-1])]
    rounds = [plane(*pair) for pair in zip(trial.dagger_labels, before, strict=True)]
    captions = [
        f"Round {number}: the {'expert' if number == 1 else 'learner'} drove, and DAgger now holds "
        f"{len(held['labels'])} labels. It loses {held['lost'].sum()} of {TEST_EPISODES} test "
        f"episodes; the clone, with all {school.settings.labels}, loses {clone['lost'].sum()}."
        for number, held in enumerate(rounds, start=1)
    ]
    reach = school.settings.reach if school.settings.learner == "nearest" else None
    data = {"clone": clone, "rounds": rounds, "reach": reach, "lostBeyond": LOST_BEYOND}
    return Film(captions, data=data, rate=1)
