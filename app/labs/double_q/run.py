"""Three experiments, each in a module of its own."""

import numpy as np

from app.labs import Job, Result
from app.labs.double_q import Settings, bias, dueling, estimates


def run(settings: Settings, seed: int, job: Job) -> Result:
    experiments = {"bias": bias.run, "actions": estimates.run, "dueling": dueling.run}
    return experiments[settings.experiment](settings, np.random.default_rng(seed), job)
