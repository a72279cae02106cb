"""One run of the gridworld lab, from settings to results and pictures."""

from collections.abc import Callable
from typing import Any

import numpy as np

from app.figures import Figure
from app.labs import Film, Job, Result
from app.labs.gridworld import film, pictures, puzzle
from app.labs.gridworld.exact import optimal_q
from app.labs.gridworld.learners import SOUND, Contender, contenders
from app.labs.gridworld.settings import Settings
from app.labs.gridworld.training import Training, iterate_values, train
from app.rl.td import Array


def run(settings: Settings, seed: int, job: Job) -> Result:
    agents = contenders(settings)
    optimal = optimal_q(settings, lambda: job.report(0))
    sweeping = job.drawing and settings.sweep != "none"
    trainings: dict[str, Training] = {}

    def reporter(stage: int) -> Callable[[float], None]:
        stages = len(agents) + sweeping
        return lambda done: job.report(
            (stage + done) / stages, lambda: list(pictures.learning_curves(trainings).values())
        )

    for stage, agent in enumerate(agents):
        trainings[agent.title] = training = Training(settings, optimal)
        if agent.learner:
            train(training, agent.learner, seed, job, reporter(stage))
        else:
            iterate_values(training, job, reporter(stage))

    results = _results(settings, optimal, list(trainings.values()))
    steps = sum(training.steps for training in trainings.values())
    if not job.drawing:
        return Result(results, steps)
    figures = _figures(trainings)
    if sweeping:
        learner = SOUND[settings.algorithm]
        figures["sweep"] = pictures.parameter_sweep(learner, settings, seed, reporter(len(agents)))
    return Result(
        results,
        steps,
        figures=figures,
        films={"grid": _film(agents, trainings, seed)},
        table=pictures.csv_columns(trainings),
        view=_view(settings, seed, trainings),
    )


def _results(settings: Settings, optimal: Array, trainings: list[Training]) -> dict[str, Any]:
    world = settings.gridworld()
    values = np.where(world.cells_of("#C"), np.nan, optimal.reshape(-1, 4).max(axis=1))
    results = trainings[0].results()
    for second in trainings[1:]:
        measured = second.results() | {"diverged": second.diverged, "runs": len(second.paths)}
        results |= {f"versus_{key}": value for key, value in measured.items()}
    return results | {
        "optimal_start_value": values[world.moves.start],
        "optimal_values": [
            [None if np.isnan(value) else value for value in row]
            for row in values.reshape(len(world.rows), -1).tolist()
        ],
    }


def _figures(trainings: dict[str, Training]) -> dict[str, Figure]:
    figures = pictures.learning_curves(trainings)
    for title, training in trainings.items():
        if training.error_by_sweep:
            figures["errors"] = pictures.sweep_errors(title, training)
    return figures


def _film(agents: list[Contender], trainings: dict[str, Training], seed: int) -> Film:
    first = trainings[agents[0].title]
    settings = first.settings
    chapters = film.choose_chapters(list(trainings.values()))
    reels = [
        {"title": agent.title, "kind": agent.kind}
        | (
            film.replay(agent.learner, trainings[agent.title], seed, chapters, agent.kind == "bug")
            if agent.learner
            else film.replay_sweeps(settings, chapters)
        )
        for agent in agents
    ]
    world = film.world_data(settings, first.optimal)
    data = {"world": world, "agents": reels, "chapters": chapters, "moves": settings.moves}
    return Film(captions=(), data=data)


def _view(settings: Settings, seed: int, trainings: dict[str, Training]) -> dict[str, Any]:
    agents = [
        {
            "title": title,
            "note": training.note,
            "diverged": training.diverged,
            "grid": pictures.policy_grid(settings.gridworld(), training.first_q),
        }
        for title, training in trainings.items()
    ]
    guessed = settings.bug and settings.guess
    return {"agents": agents, "verdict": puzzle.judge(settings, seed) if guessed else None}
