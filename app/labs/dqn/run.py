"""Train each run, pausing to evaluate it, and report what the evaluations found."""

from collections.abc import Iterator

import numpy as np

from app.labs import Job, Result
from app.labs.dqn import Settings
from app.labs.dqn.learner import Learner, new_learner, new_plan, play, train
from app.labs.dqn.pictures import Evaluation, curves, pole_film

EVALUATIONS = 20
EPISODES = 10
# Transitions replayed between two chances to cancel.
REPLAYS_A_TURN = 50_000


def run(settings: Settings, seed: int, job: Job) -> Result:
    histories: list[list[Evaluation]] = []
    endings = []
    for index, stream in enumerate(np.random.default_rng(seed).spawn(settings.runs)):
        history: list[Evaluation] = []
        histories.append(history)
        learner = new_learner(stream, settings)
        for step in _learn(stream, settings, learner, history, job):
            done = (index + step / settings.steps) / settings.runs
            job.report(done, lambda: list(curves(settings, histories).values()))
        endings.append(learner.progress[0])

    returns = np.array([[each.mean_return for each in history[1:]] for history in histories])
    start_q = np.array([[each.start_q for each in history[1:]] for history in histories])
    return Result(
        results={
            "final_return": returns[:, -1].mean(),
            "best_return": returns.max(axis=1).mean(),
            "average_return": returns.mean(),
            "start_q": start_q[:, -1].mean(),
            "peak_q": start_q.max(axis=1).mean(),
            "updates": round(np.mean([progress["updates"] for progress in endings])),
            "final_returns": returns[:, -1],
        },
        steps=sum(int(progress["step"]) for progress in endings),
        figures=curves(settings, histories) if job.drawing else {},
        films={"pole": pole_film(settings, histories[0])} if job.drawing else {},
        table={
            "run": np.repeat(np.arange(1, settings.runs + 1), EVALUATIONS),
            "step": [each.step for history in histories for each in history[1:]],
            "mean_return": returns.ravel(),
            "start_q": start_q.ravel(),
        },
        view={"overflowed": sum(bool(each["step"] < settings.steps) for each in endings)},
    )


def _learn(
    rng: np.random.Generator,
    settings: Settings,
    learner: Learner,
    history: list[Evaluation],
    job: Job,
) -> Iterator[int]:
    """Train in short turns, yielding the step reached. The history starts before any training."""
    plan = new_plan(settings)
    (testing,) = rng.spawn(1)
    turn = REPLAYS_A_TURN * settings.train_every // settings.batch
    history.append(_evaluate(testing, learner, settings.max_steps, step=0))
    step, finite = 0, True
    for share in range(1, EVALUATIONS + 1):
        pause = settings.steps * share // EVALUATIONS
        while finite and step < pause:
            step = min(step + turn, pause)
            with job.timed():
                train(rng, plan, learner, step)
            finite = bool(np.isfinite(learner.weights).all())
            yield step
        if finite:
            latest = _evaluate(testing, learner, settings.max_steps, pause)
            finite = bool(np.isfinite(latest.start_q))
        history.append(latest if finite else history[-1]._replace(step=pause))


def _evaluate(rng: np.random.Generator, learner: Learner, max_steps: int, step: int) -> Evaluation:
    traces = np.zeros((EPISODES, max_steps, 4))
    lengths = [play(rng, learner, trace) for trace in traces]
    start_q = traces[:, 0, 2:].max(axis=1).mean()
    return Evaluation(step, float(np.mean(lengths)), start_q, traces[0, : lengths[0]].copy())
