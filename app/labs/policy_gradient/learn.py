"""Three policy-gradient methods learning the short corridor."""

import numpy as np

from app.figures import Axis, Figure, Reference, chart, spaced
from app.labs import Film, Job, Result
from app.labs.policy_gradient import METHODS, Settings
from app.labs.policy_gradient.corridor import WEIGHT_OF, actor_critic, reinforce
from app.labs.quartiles import quartile_line
from app.rl.short_corridor import BEST_P, corridor_value
from app.rl.td import Array, Indices

CHECKPOINTS = 251
FRAMES = 45
MOST_DOTS = 40


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    learners = (
        (reinforce, 0.0),
        (reinforce, float(settings.alpha_critic)),
        (actor_critic, float(settings.alpha_critic)),
    )
    episodes = spaced(settings.episodes + 1, CHECKPOINTS)
    history = np.empty(settings.episodes + 1)
    chances = np.empty((len(METHODS), settings.runs, len(episodes)))
    steps = 0
    for index in range(settings.runs):
        with job.timed():
            for place, (learn, alpha_critic) in enumerate(learners):
                weight_of = WEIGHT_OF[settings.critic]
                steps += learn(rng, settings.p0, settings.alpha, alpha_critic, weight_of, history)
                chances[place, index] = history[episodes]
        so_far = chances[:, : index + 1]
        job.report((index + 1) / settings.runs, lambda: [_curves(episodes, so_far)])  # noqa: B023

    results = {
        "best_p": BEST_P,
        "best_value": corridor_value(BEST_P),
        "start_value": corridor_value(settings.p0),
    }
    for method, final in zip(METHODS, chances[:, :, -1], strict=True):
        low, median, high = np.quantile(final, [0.25, 0.5, 0.75])
        results[f"p_{method}"] = median
        results[f"value_{method}"] = np.median(corridor_value(final))
        results[f"spread_{method}"] = high - low
    medians = dict(zip((f"p_{method}" for method in METHODS), np.median(chances, 1), strict=True))
    return Result(
        results,
        steps,
        figures={"curves": _curves(episodes, chances)} if job.drawing else {},
        films={"climb": _climb(episodes, chances)} if job.drawing else {},
        table={"episode": episodes} | medians,
    )


def _curves(episodes: Indices, chances: Array) -> Figure:
    return chart(
        "P(right) as it is learned: median and middle half of the runs",
        [
            quartile_line(name, episodes, runs)
            for name, runs in zip(METHODS.values(), chances, strict=True)
        ],
        Axis("Episode"),
        Axis("P(right)", (0, 1)),
        references=[Reference("best", y=BEST_P)],
    )


def _climb(episodes: Indices, chances: Array) -> Film:
    # Most of the climbing is early, so the frames are closest there.
    moments = np.unique((np.linspace(0, 1, FRAMES) ** 2 * (len(episodes) - 1)).round()).astype(int)
    captions = []
    for moment in moments:
        medians = zip(METHODS.values(), np.median(chances[:, :, moment], axis=1), strict=True)
        listed = ", ".join(f"{name} {median:.2f}" for name, median in medians)
        captions.append(f"After {episodes[moment]:,} episodes. Median P(right): {listed}.")
    grid = np.linspace(0.015, 0.985, 98)
    shown = chances[:, :MOST_DOTS, moments].transpose(2, 0, 1)
    data = {
        "names": list(METHODS.values()),
        "hill": np.column_stack([grid, corridor_value(grid)]).round(3),
        "best": BEST_P,
        "dots": np.stack([shown, corridor_value(shown)], axis=-1).round(3),
    }
    return Film(captions, data=data, rate=5)
