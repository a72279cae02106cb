"""Four rooms, with and without options that walk to a hallway."""

from typing import Annotated, Literal

from app.errors import UserError
from app.labs import Lab, LabSettings, Setting
from app.rl.four_rooms import STATE_OF

LEARN = ("learn",)
MENU_NAMES = {"flat": "Moves only", "options": "Options only", "both": "Moves and options"}


class Settings(LabSettings):
    selector = "part"

    part: Annotated[
        Literal["plan", "learn"],
        Setting("Experiment", options={"plan": "Planning", "learn": "Learning"}),
    ] = "plan"
    start: Annotated[
        tuple[int, int], Setting("Start", "[row, column], counted from 0.", low=1, high=11)
    ] = (1, 1)
    goal: Annotated[
        tuple[int, int], Setting("Goal", "[7,9] is the east hallway.", low=1, high=11)
    ] = (7, 9)
    slip: Annotated[
        float, Setting("Slip", "The chance that another move happens.", low=0.1, high=0.6)
    ] = 1 / 3
    gamma: Annotated[float, Setting("Discount γ", low=0.8, high=0.99, slider=True)] = 0.9
    alpha: Annotated[float, Setting("Step size α", low=0.01, high=1, only=LEARN)] = 0.125
    epsilon: Annotated[float, Setting("Exploration ε", low=0, high=1, only=LEARN, slider=True)] = (
        0.1
    )
    episodes: Annotated[int, Setting("Episodes", low=20, high=500, only=LEARN)] = 200
    runs: Annotated[
        int, Setting("Runs", "Independent repeats.", low=1, high=300, only=LEARN, advanced=True)
    ] = 100
    max_steps: Annotated[
        int,
        Setting(
            "Step limit",
            "An episode is cut at its first decision past this.",
            low=100,
            high=2000,
            only=LEARN,
            advanced=True,
        ),
    ] = 2000

    def check(self) -> None:
        for name, (row, column) in {"start": self.start, "goal": self.goal}.items():
            if (row, column) not in STATE_OF:
                raise UserError(
                    f"{name} is [{row},{column}], which is a wall. "
                    "Choose a free cell, such as [2,2] or [9,9]."
                )
        if self.start == self.goal:
            raise UserError("start and goal are the same cell. Move one of them.")


LAB = Lab(
    name="options",
    title="Options in four rooms",
    question="When do multi-step skills speed up planning and learning, and when do they hurt?",
    settings=Settings,
    look_for={
        "plan": "With moves alone, value creeps out from the goal one cell a sweep; with options "
        "it jumps a whole room at a time.",
        "learn": "With the goal in a hallway, options find it about ten times sooner, and the "
        "manager makes only a few decisions an episode; with the goal in a corner, they "
        "lead the search astray.",
    },
    tries={
        "Plan for a goal inside a room": {"goal": [9, 9]},
        "Learn with the goal in a hallway": {"part": "learn"},
        "Learn with the goal in a corner": {"part": "learn", "goal": [11, 1]},
    },
    warm_up=[{"part": "learn", "runs": 1, "episodes": 20, "max_steps": 100}],
    seeded=LEARN,
    order=70,
)
