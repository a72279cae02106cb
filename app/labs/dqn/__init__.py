"""A deep Q-network learning CartPole, with each of its parts on a switch."""

from typing import Annotated

from app.errors import UserError
from app.labs import Lab, LabSettings, Setting

MOST_STEPS = 200_000
MOST_WORK = 1.5e11
# A narrower network is no quicker, and counted at its own size could run for minutes.
LEAST_COUNTED_HIDDEN = 32


class Settings(LabSettings):
    replay: Annotated[
        bool, Setting("Experience replay", "Off, each batch is just the latest transitions.")
    ] = True
    target_network: Annotated[
        bool, Setting("Target network", "Off, targets come from the network being trained.")
    ] = True
    double: Annotated[
        bool,
        Setting("Double DQN", "The online network picks the next action; the target values it."),
    ] = False
    dueling: Annotated[bool, Setting("Dueling head", "Q = V + A − mean A.")] = False
    steps: Annotated[int, Setting("Steps", low=20, high=MOST_STEPS)] = 40_000
    runs: Annotated[
        int, Setting("Runs", "One run can mislead: use several to compare.", low=1, high=10)
    ] = 1
    target_every: Annotated[int, Setting("Steps between target copies", low=1, high=MOST_STEPS)] = (
        200
    )
    learning_rate: Annotated[float, Setting("Adam's learning rate", low=0, high=0.1)] = 0.01
    lr_decay: Annotated[
        bool, Setting("Let the rate fall to 0", "In a straight line over the run.", advanced=True)
    ] = True
    gamma: Annotated[float, Setting("Discount γ", low=0, high=1, advanced=True)] = 0.99
    hidden: Annotated[
        int, Setting("Units in each of two layers", low=1, high=128, advanced=True)
    ] = 64
    batch: Annotated[int, Setting("Batch size", low=1, high=256, advanced=True)] = 64
    train_every: Annotated[
        int, Setting("Steps between updates", low=1, high=100, advanced=True)
    ] = 2
    buffer: Annotated[int, Setting("Replay buffer size", low=1, high=MOST_STEPS, advanced=True)] = (
        50_000
    )
    warmup: Annotated[
        int, Setting("Steps before the first update", low=0, high=MOST_STEPS, advanced=True)
    ] = 1000
    epsilon_final: Annotated[float, Setting("Final ε", low=0, high=1, advanced=True)] = 0.05
    epsilon_steps: Annotated[
        int, Setting("Steps for ε to fall from 1", low=0, high=MOST_STEPS, advanced=True)
    ] = 10_000
    max_steps: Annotated[
        int, Setting("Time limit of an episode", low=1, high=500, advanced=True)
    ] = 500

    def check(self) -> None:
        hidden = max(self.hidden, LEAST_COUNTED_HIDDEN)
        work = self.runs * self.steps * self.batch * hidden**2 / self.train_every
        if work > MOST_WORK:
            raise UserError(
                f"runs × steps × batch × hidden² ÷ train_every is {work:,.0f}, but it must be at "
                f"most {MOST_WORK:,.0f} (hidden counts as at least {LEAST_COUNTED_HIDDEN}). "
                "Lower runs, steps, batch or hidden, or raise train_every."
            )


LAB = Lab(
    name="dqn",
    title="DQN on CartPole",
    question="Which parts of DQN matter, and for what?",
    settings=Settings,
    look_for=(
        "The early networks drop the pole and the later ones keep it up, while their estimate of "
        "Q tends to climb past $1/(1-\\gamma)$, more than any policy can earn."
    ),
    labels={
        "final_return": "Final return",
        "best_return": "Best return",
        "average_return": "Average return over training",
        "start_q": "Final Q at the start",
        "peak_q": "Highest Q at the start",
        "updates": "Updates in a run",
    },
    tries={
        "Five runs, to see the spread": {"runs": 5},
        "No target network": {"target_network": False, "runs": 5},
        "No replay": {"replay": False, "runs": 5},
        "Double DQN": {"double": True, "runs": 5},
        "Dueling head": {"dueling": True, "runs": 5},
        "A target that is rarely copied": {"steps": 20_000, "target_every": 2000},
    },
    warm_up=[{"steps": 20, "warmup": 0}],
    order=50,
)
