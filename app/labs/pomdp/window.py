"""Q-learning on Tiger, with the last k sounds standing in for the state."""

import numpy as np

from app.figures import Axis, Dots, Figure, Reference, chart
from app.labs import Job, Result
from app.labs.compiled import kernel
from app.labs.pomdp import Settings
from app.labs.pomdp.stacking import explore
from app.labs.quartiles import quartile_line
from app.rl.beliefs import lead_confidence
from app.rl.returns import endless_return
from app.rl.td import Array, Indices, td_error, td_target, td_update
from app.rl.tiger import (
    ACTIONS,
    LISTEN,
    LISTENING,
    REWARDS,
    Tiger,
    reachable_memories,
    sound_windows,
)
from app.rl.values import best_value, greedy_actions

HALF_STEP_AFTER = 50
ACTION_COUNT = len(ACTIONS)
CHECKPOINTS = 12
MOST_RULES_SHOWN = 31


@kernel
def learn(
    rng: np.random.Generator, accuracy: float, gamma: float, successors: Indices, stops: Indices
) -> Array:
    """Return a copy of Q as it stands after each number of steps in `stops`."""
    q = np.zeros((len(successors), ACTION_COUNT))
    updates = np.zeros(q.shape)
    copies = np.empty((len(stops), *q.shape))
    side, window, done = int(rng.random() < 0.5), 0, 0
    for checkpoint, stop in enumerate(stops):
        for _ in range(stop - done):
            action = explore(rng, q[window])
            reward = REWARDS[action, side]
            if action == LISTEN:
                following = successors[window, side if rng.random() < accuracy else 1 - side]
            else:
                following, side = 0, int(rng.random() < 0.5)
            updates[window, action] += 1
            alpha = 1 / (1 + updates[window, action] / HALF_STEP_AFTER)
            error = td_error(td_target(reward, gamma, best_value(q[following])), q[window, action])
            q[window, action] = td_update(q[window, action], error, alpha)
            window = following
        done = stop
        for row in range(len(q)):
            for column in range(ACTION_COUNT):
                copies[checkpoint, row, column] = q[row, column]
    return copies


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    tiger = Tiger(settings.accuracy, settings.gamma)
    windows, successors = sound_windows(settings.k)
    stops = np.geomspace(100, settings.train_steps, CHECKPOINTS).round().astype(np.int64)
    values: list[list[float]] = []
    final_policies = []
    for done in range(1, settings.runs + 1):
        with job.timed():
            tables = learn(rng, settings.accuracy, settings.gamma, successors, stops)
        policies = greedy_actions(tables)
        values.append([tiger.controller_value(policy, successors) for policy in policies])
        final_policies.append(policies[-1])
        job.report(done / settings.runs, lambda: [_curve(tiger, stops, np.array(values))])

    medians = np.median(values, axis=0)
    results, table = {"value": medians[-1]}, {"step": stops, "value": medians}
    steps = settings.runs * settings.train_steps
    if not job.drawing:
        return Result(results, steps, table=table)
    policy = final_policies[np.argsort([run[-1] for run in values])[settings.runs // 2]]
    reached = reachable_memories(policy, successors)
    rules = [
        {
            "sounds": windows[memory],
            "belief": lead_confidence(tiger.accuracy, _lead(windows[memory])),
            "action": ACTIONS[policy[memory]],
        }
        for memory in reached[:MOST_RULES_SHOWN]
    ]
    curve = _curve(tiger, stops, np.array(values), best=tiger.solve()[-1].worth(0.5).max())
    view = {"rules": rules, "reached": len(reached), "windows": len(windows)}
    return Result(results, steps, {"curve": curve}, table=table, view=view)


def _lead(window: str) -> int:
    return window.count("L") - window.count("R")


def _curve(tiger: Tiger, stops: Indices, values: Array, best: float | None = None) -> Figure:
    idle = endless_return(LISTENING, tiger.gamma)
    references = [Reference("listening for ever", y=idle)]
    if best is not None:
        references.append(Reference("exact solution", y=best))
    top = max(values.max(), idle if best is None else best)
    # Early policies can be ruinous, and would flatten everything else.
    bottom = min(idle, np.median(values[:, -1]))
    margin = max(top - bottom, 1) / 4
    return chart(
        "What the greedy policy really earns: median and middle half of the runs",
        [
            quartile_line("Median", stops, values),
            Dots("Each run at the end", stops[[-1] * len(values)], values[:, -1], opacity=0.6),
        ],
        Axis("Training steps (log scale)", log=True),
        Axis("Exact value", (bottom - 2 * margin, top + margin)),
        references=references,
        height=380,
    )
