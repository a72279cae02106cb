from app.labs import Job, Result
from app.labs.imitation import Settings, cart, rope

PARTS = {"cart": cart.run, "rope": rope.run}


def run(settings: Settings, seed: int, job: Job) -> Result:
    return PARTS[settings.part](settings, seed, job)
