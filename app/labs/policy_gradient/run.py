from app.labs import Job, Result
from app.labs.policy_gradient import Settings, gaussian, learn, variance

PARTS = {"learn": learn.run, "variance": variance.run, "gaussian": gaussian.run}


def run(settings: Settings, seed: int, job: Job) -> Result:
    return PARTS[settings.part](settings, seed, job)
