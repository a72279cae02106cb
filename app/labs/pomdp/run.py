from app.labs import Job, Result
from app.labs.pomdp import Settings, localise, tiger, tmaze, window

PARTS = {"tiger": tiger.run, "window": window.run, "localise": localise.run, "tmaze": tmaze.run}


def run(settings: Settings, seed: int, job: Job) -> Result:
    return PARTS[settings.part](settings, seed, job)
