"""Three kinds of memory in the T-maze: none, a window, and a recurrent network."""

from dataclasses import dataclass, field

import numpy as np

from app.figures import Axis, Figure, Line, Reference, chart, spaced
from app.labs import Film, Job, Result
from app.labs.pomdp import Settings
from app.labs.pomdp.drqn import RecurrentLearner
from app.labs.pomdp.stacking import Stacker
from app.rl.td import Array, Indices
from app.rl.tmaze import (
    ACTIONS,
    DOWN,
    OBSERVATIONS,
    PRIZE,
    UP,
    maze_observation,
    maze_step,
    maze_time_limit,
)
from app.rl.values import greedy_action

NAMES = {"memoryless": "No memory", "window": "Window", "recurrent": "Recurrent"}
CUES = (UP, DOWN)
CHECKPOINTS = 21

Learner = Stacker | RecurrentLearner


@dataclass
class Trial:
    """One greedy episode. The lists have an entry for each step, taken before it acts."""

    cells: list[int] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)
    ended: bool = False
    won: bool = False


def greedy_trial(learner: Learner, cue: int, length: int) -> Trial:
    trial, cell = Trial(), 0
    while not trial.ended and len(trial.cells) < maze_time_limit(length):
        trial.cells.append(cell)
        trial.seen.append(maze_observation(cell, cue, length))
        trial.actions.append(greedy_action(learner.action_values(np.array(trial.seen))))
        cell, reward, trial.ended = maze_step(cell, trial.actions[-1], cue, length)
        trial.won = reward == PRIZE
    return trial


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng, length = np.random.default_rng(seed), settings.length
    networks = [RecurrentLearner(rng, length) for _ in range(settings.runs)]
    teams: list[list[Learner]] = [
        [Stacker(rng, length, 1), Stacker(rng, length, settings.k), network] for network in networks
    ]
    episodes = spaced(settings.episodes + 1, CHECKPOINTS)
    success = np.zeros((len(episodes), settings.runs, len(NAMES)))
    steps = 0
    for checkpoint, more in enumerate(np.diff(episodes, prepend=0)):
        for index, team in enumerate(teams):
            for kind, learner in enumerate(team):
                with job.timed():
                    steps += learner.train(more)
                wins = [greedy_trial(learner, cue, length).won for cue in CUES]
                success[checkpoint, index, kind] = np.mean(wins)
            so_far = success[:checkpoint]
            job.report(checkpoint / len(episodes), lambda: [_curves(episodes, so_far)])  # noqa: B023

    shares = dict(zip((f"success_{key}" for key in NAMES), success.mean(axis=1).T, strict=True))
    results = {key: curve[-1] for key, curve in shares.items()}
    table = {"episode": episodes} | shares
    if not job.drawing:
        return Result(results, steps, table=table)
    typical = networks[success[-1, :, -1].argsort()[settings.runs // 2]]
    solved = {f"solved_{key}": (success[-1, :, kind] == 1).sum() for kind, key in enumerate(NAMES)}
    figures, films = {"curves": _curves(episodes, success)}, {"replay": _replay(typical, length)}
    return Result(results, steps, figures, films, table, view=solved)


def _curves(episodes: Indices, success: Array) -> Figure:
    shares = zip(NAMES.values(), success.mean(axis=1).T, strict=True)
    return chart(
        "Greedy trials that turn the right way, over all runs and both cues",
        [Line(name, episodes[: len(share)], share) for name, share in shares],
        Axis("Training episodes", (0, episodes[-1])),
        Axis("Success", (-0.03, 1.03), format=".0%"),
        references=[Reference("guessing", y=0.5)],
    )


def _replay(network: RecurrentLearner, length: int) -> Film:
    trials = [greedy_trial(network, cue, length) for cue in CUES]
    captions = [
        f"Step {t}. " + " ".join(f"Cue {ACTIONS[cue]}: {_doing(trials[cue], t)}." for cue in CUES)
        for t in range(1 + max(len(trial.cells) for trial in trials))
    ]
    walks = [
        vars(trial) | {"hidden": network.hidden_states(np.array(trial.seen)).round(2)}
        for trial in trials
    ]
    return Film(captions, data={"length": length, "walks": walks}, rate=1.5)


def _doing(trial: Trial, t: int) -> str:
    if t < len(trial.cells):
        return f"sees “{OBSERVATIONS[trial.seen[t]]}” and goes {ACTIONS[trial.actions[t]]}"
    if not trial.ended:
        return "out of time"
    return "the correct turn, +1" if trial.won else "the wrong turn, −1"
