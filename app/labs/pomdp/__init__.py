"""Acting without seeing the state: beliefs, windows of history, and a recurrent network."""

from typing import Annotated, Literal

from app.errors import UserError
from app.labs import Lab, LabSettings, Setting

TIGER, WINDOW, LOCALISE, TMAZE = ("tiger",), ("window",), ("localise",), ("tmaze",)


class Settings(LabSettings):
    selector = "part"

    part: Annotated[
        Literal["tiger", "window", "localise", "tmaze"],
        Setting(
            "Experiment",
            options={
                "tiger": "Tiger, solved exactly",
                "window": "Tiger, from the last few sounds",
                "localise": "A robot finds where it is",
                "tmaze": "Remembering in a T-maze",
            },
        ),
    ] = "tiger"
    accuracy: Annotated[
        float,
        Setting(
            "Accuracy",
            "The chance that an observation is right.",
            low=0.65,
            high=0.99,
            only=TIGER + WINDOW + LOCALISE,
            slider=True,
        ),
    ] = 0.85
    gamma: Annotated[
        float, Setting("Discount γ", low=0.5, high=0.98, only=TIGER + WINDOW, slider=True)
    ] = 0.95
    horizon: Annotated[
        int, Setting("Horizon", "Steps to plan for; 0 is endless.", low=0, high=100, only=TIGER)
    ] = 0
    k: Annotated[
        int,
        Setting(
            "Window k",
            "How many observations the learner keeps.",
            low=1,
            high=8,
            only=WINDOW + TMAZE,
            by={"tmaze": {"high": 21}},
            slider=True,
        ),
    ] = 2
    train_steps: Annotated[
        int, Setting("Training steps", low=1000, high=2_000_000, only=WINDOW)
    ] = 500_000
    ring: Annotated[
        str,
        Setting("Corridor", "A ring of doors, D, and walls, W.", low=1, high=60, only=LOCALISE),
    ] = "DWDWWDWWWWWW"
    readings: Annotated[
        str,
        Setting("Readings", "What the sensor says, in order.", low=1, high=60, only=LOCALISE),
    ] = "DWDWWD"
    move: Annotated[
        float,
        Setting("Chance of advancing", "Otherwise it stays.", 0, 1, only=LOCALISE, slider=True),
    ] = 0.8
    length: Annotated[
        int, Setting("Length", "Steps from cue to junction.", 1, 20, only=TMAZE, slider=True)
    ] = 4
    episodes: Annotated[int, Setting("Episodes", low=1, high=5000, only=TMAZE)] = 1500
    runs: Annotated[
        int, Setting("Runs", "Independent repeats.", 1, 20, only=WINDOW + TMAZE, advanced=True)
    ] = 9

    def check(self) -> None:
        for name, letters in {"ring": self.ring, "readings": self.readings}.items():
            if set(letters.upper()) - {"D", "W"}:
                raise UserError(
                    f"{name} is {letters}, but it must be 1 to 60 letters, "
                    "each D for a door or W for a wall."
                )


LAB = Lab(
    name="pomdp",
    title="Hidden state",
    question="What must an agent remember when it cannot see the state?",
    settings=Settings,
    look_for={
        "tiger": "Each sound moves the belief, and the best plan listens until the belief passes "
        "a threshold near either end; play a few rounds, then see where that threshold comes from.",
        "window": "A short window forgets evidence, so its learner levels off below the exact "
        "solution; a long one has more entries than it can learn well.",
        "localise": "Moving blurs the belief and readings sharpen it, until one stretch of "
        "corridor fits what the robot has seen far better than any other.",
        "tmaze": "A window that is too short to reach back to the cue can only guess; the "
        "recurrent network learns to carry the cue in its hidden state.",
    },
    labels={
        "value": "Value at an even belief",
        "vectors": "Alpha-vectors kept",
        "threshold": "Belief above which to open the right door",
        "qmdp_claim": "What QMDP expects in endless play",
        "qmdp_value": "What QMDP really earns",
        "peak": "Largest final belief",
        "peak_cell": "The cell that has it",
    },
    tries={
        "Poor hearing": {"accuracy": 0.7},
        "Tiger from the last three sounds": {"part": "window", "k": 3},
        "A corridor that repeats itself": {"part": "localise", "ring": "DWDWWDWDWW"},
        "A longer T-maze": {"part": "tmaze", "length": 10},
    },
    warm_up=[
        {"part": "window", "runs": 1, "train_steps": 1000},
        {"part": "tmaze", "runs": 1, "episodes": 1},
    ],
    seeded=WINDOW + TMAZE,
    order=80,
)
