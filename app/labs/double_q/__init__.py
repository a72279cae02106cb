"""Why a max overestimates, and what Double and Dueling each mend."""

from typing import Annotated, Literal

from app.labs import Lab, LabSettings, Setting

_BIAS, _ACTIONS, _DUELING = ("bias",), ("actions",), ("dueling",)
_EXPERIMENTS = {
    "bias": "Q-learning is misled",
    "actions": "The max of noisy estimates",
    "dueling": "A dueling head shares",
}


class Settings(LabSettings):
    selector = "experiment"

    experiment: Annotated[
        Literal["bias", "actions", "dueling"], Setting("Experiment", options=_EXPERIMENTS)
    ] = "bias"
    actions: Annotated[int, Setting("Actions", low=1, high=100, by={"dueling": {"low": 2}})] = 10
    noise: Annotated[
        float, Setting("Noise", "The standard deviation of a reward.", low=0, high=10)
    ] = 1.0
    mean: Annotated[float, Setting("Mean reward in B", low=-10, high=10, only=_BIAS)] = -0.1
    value: Annotated[
        float, Setting("Value that the actions share", low=-10, high=10, only=_DUELING)
    ] = 5.0
    alpha: Annotated[float, Setting("Step size α", low=0, high=1, only=_BIAS, slider=True)] = 0.1
    epsilon: Annotated[float, Setting("Exploration ε", low=0, high=1, only=_BIAS, slider=True)] = (
        0.1
    )
    episodes: Annotated[int, Setting("Episodes", low=1, high=2000, only=_BIAS)] = 300
    samples: Annotated[
        int, Setting("Samples in each estimate", low=1, high=2000, only=_ACTIONS)
    ] = 1
    pulls: Annotated[int, Setting("Pulls", low=1, high=2000, only=_DUELING)] = 200
    runs: Annotated[
        int,
        Setting(
            "Runs", "Independent repeats.", low=1, high=20_000, by={"dueling": {"default": 2000}}
        ),
    ] = 10_000


LAB = Lab(
    name="double-q",
    title="Double and Dueling",
    question="Why does a max overestimate, and what do Double and Dueling each fix?",
    settings=Settings,
    look_for={
        "bias": "Going left loses on average, yet Q-learning soon goes left in most runs; "
        "Double Q-learning is not taken in.",
        "actions": "Every action is worth 0, yet the largest estimate is above 0, and more so "
        "with more actions; a second opinion of that action is right on average.",
        "dueling": "One pull teaches the dueling head about every action, so its error hardly "
        "grows as redundant actions are added.",
    },
    labels={
        "single_bias": "Bias of the largest estimate",
        "double_bias": "Bias of a second estimate",
    },
    tries={
        "One action in B, so no max": {"actions": 1},
        "No noise": {"noise": 0},
        "The max of 100 estimates": {"experiment": "actions", "actions": 100},
        "Dueling with 50 actions": {"experiment": "dueling", "actions": 50},
        "Dueling with nothing to share": {"experiment": "dueling", "value": 0},
    },
    warm_up=[{"experiment": experiment, "runs": 1} for experiment in _EXPERIMENTS],
    order=40,
)
