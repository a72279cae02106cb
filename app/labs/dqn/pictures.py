"""The learning curves, and the film of the pole."""

from collections.abc import Sequence
from typing import NamedTuple

from app.figures import Axis, Figure, Line, Reference, chart
from app.labs import Film
from app.labs.dqn import Settings
from app.rl.cartpole import REWARD, TIME_STEP, TRACK_LIMIT
from app.rl.returns import endless_return
from app.rl.td import Array

STEPS_A_FRAME = 2
# Past this multiple of the ceiling, a straight axis would press the ceiling onto the floor.
LOG_BEYOND = 10


class Evaluation(NamedTuple):
    step: int
    mean_return: float
    start_q: float
    episode: Array
    """The first episode's x, θ and two Q-values at each step."""


def curves(settings: Settings, histories: Sequence[Sequence[Evaluation]]) -> dict[str, Figure]:
    def by_run(measure: str) -> list[Line]:
        return [
            Line(
                f"Run {number}",
                [each.step for each in history],
                [getattr(each, measure) for each in history],
                markers=settings.runs == 1,
            )
            for number, history in enumerate(histories, 1)
        ]

    steps = Axis("Steps of training", (0, 1.01 * settings.steps))
    ceilings, log = [], False
    if settings.gamma < 1:
        ceiling = endless_return(REWARD, settings.gamma)
        log = any(each.start_q > LOG_BEYOND * ceiling for run in histories for each in run)
        ceilings = [Reference("Ceiling, 1/(1 − γ)", y=ceiling, at="end" if log else "start")]
    return {
        "returns": chart(
            "Steps survived, over ten greedy episodes",
            by_run("mean_return"),
            steps,
            Axis("Mean return", (0, 1.05 * settings.max_steps)),
        ),
        "values": chart(
            "What the network believes that the start is worth",
            by_run("start_q"),
            steps,
            Axis("max Q at the start", log=log),
            references=ceilings,
        ),
    }


def pole_film(settings: Settings, history: Sequence[Evaluation]) -> Film:
    """Every evaluation's first episode, side by side and in real time."""
    evaluations = history[1:]
    lengths = [len(each.episode) for each in evaluations]
    times = range(0, max(lengths) + STEPS_A_FRAME, STEPS_A_FRAME)
    # An episode that reached the time limit did not fail.
    failures = [length for length in lengths if length < settings.max_steps]
    return Film(
        captions=[
            f"Step {min(time, max(lengths))}: {len(lengths) - sum(end <= time for end in failures)}"
            f" of the first run's {len(lengths)} networks are still balancing."
            for time in times
        ],
        data={
            "stride": STEPS_A_FRAME,
            "trackLimit": TRACK_LIMIT,
            "episodes": [
                {
                    "trained": each.step,
                    "length": length,
                    "failed": length < settings.max_steps,
                    "frames": each.episode[(length - 1) % STEPS_A_FRAME :: STEPS_A_FRAME].round(3),
                }
                for each, length in zip(evaluations, lengths, strict=True)
            ],
        },
        rate=1 / (TIME_STEP * STEPS_A_FRAME),
    )
