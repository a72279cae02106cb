"""The tightrope, exactly: what one slip costs with and without a way back."""

import numpy as np

from app.figures import Axis, Line, Reference, chart
from app.labs import Job, Result
from app.labs.imitation import Settings
from app.rl.imitation import off_course_chances


def run(settings: Settings, seed: int, job: Job) -> Result:
    horizon = settings.horizon
    steps = np.arange(1, 2 * horizon + 1)
    with job.timed():
        clone = off_course_chances(settings.error, len(steps)).cumsum()
        dagger = off_course_chances(settings.error, len(steps), settings.recover).cumsum()
    figure = chart(
        "Expected steps spent off the rope",
        [
            Line("Clone", steps, clone, colour="series-2", dash="solid"),
            Line("DAgger", steps, dagger, colour="series-3", dash="dash"),
            Line("εT²/2", steps, settings.error * steps**2 / 2, "muted", "dot", width=1),
            Line("εT", steps, settings.error * steps, "muted", "dashdot", width=1),
        ],
        Axis("Horizon T (log scale)", log=True),
        Axis("Cost (log scale)", log=True),
        references=[Reference(f"T = {horizon}", x=horizon)],
        height=400,
    )
    return Result(
        results={
            "cost_bc": clone[horizon - 1],
            "cost_dagger": dagger[horizon - 1],
            "ratio_bc": clone[-1] / clone[horizon - 1],
            "ratio_dagger": dagger[-1] / dagger[horizon - 1],
        },
        figures={"rope": figure},
        table={"horizon": steps, "cost_bc": clone, "cost_dagger": dagger},
    )
