from app.labs import Job, Result
from app.labs.options import Settings, learn, plan

PARTS = {"plan": plan.run, "learn": learn.run}


def run(settings: Settings, seed: int, job: Job) -> Result:
    return PARTS[settings.part](settings, seed, job)
