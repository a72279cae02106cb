"""The gridworld lab's worlds and settings."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import field_validator

from app.errors import UserError
from app.labs.gridworld.mistakes import SHOWN_BY, SUSPECTS, TELLING
from app.labs.gridworld.typed_rule import read_rule
from app.labs.settings import LabSettings, Setting
from app.rl.gridworld import Gridworld, build_gridworld
from app.rl.td import Array

MOST_EPISODES = 10**6
PUZZLES = 10**6
MOVE_LETTERS = "urdl"


class Preset(NamedTuple):
    title: str
    map: str
    step_reward: float = 0
    goal_reward: float = 1
    pit_reward: float = 0
    slip: float = 0
    gamma: float = 0.95
    wind: tuple[int, ...] = ()


WORLDS = {
    "cliff": Preset(
        "Cliff",
        "............/............/............/SCCCCCCCCCCG",
        step_reward=-1,
        goal_reward=0,
        pit_reward=-99,
        gamma=1,
    ),
    "corridor": Preset("Corridor", "S....G", goal_reward=10, gamma=0.9),
    "maze": Preset("Maze", ".......#G/..#....#./S.#....#./..#....../.....#.../........."),
    "windy": Preset(
        "Windy",
        "/".join(["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3),
        step_reward=-1,
        goal_reward=0,
        gamma=1,
        wind=(0, 0, 0, 1, 1, 1, 2, 2, 1, 0),
    ),
    "four-by-three": Preset(
        "Four by three", "...G/.#.H/S...", step_reward=-0.04, pit_reward=-1, slip=0.2, gamma=1
    ),
    "frozen-lake": Preset("Frozen lake", "SFFF/FHFH/FFFH/HFFG", slip=2 / 3, gamma=0.99),
    "four-rooms": Preset(
        "Four rooms",
        "S....#...../.....#...../.........../.....#...../.....#...../#.####...../"
        ".....###.##/.....#...../.....#...../.........../.....#....G",
    ),
}
OWN_MAP = Preset("Your own map", "", pit_reward=-1)
OF_THE_WORLD = Preset._fields[2:]

ALGORITHMS = {
    "q-learning": "Q-learning",
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
    "double-q": "Double Q-learning",
    "monte-carlo": "Monte Carlo",
    "value-iteration": "Value iteration",
}
Algorithm = Literal[
    "q-learning", "sarsa", "expected-sarsa", "double-q", "monte-carlo", "value-iteration"
]
World = Literal["cliff", "corridor", "maze", "windy", "four-by-three", "frozen-lake", "four-rooms"]


def _share(label: str, help: str = "", *, advanced: bool = False) -> Setting:
    return Setting(label, help, low=0, high=1, slider=True, advanced=advanced)


def _amount(label: str, help: str = "") -> Setting:
    return Setting(label, help, low=-1000, high=1000, advanced=True)


class Settings(LabSettings):
    selector = "world"

    world: Annotated[
        World, Setting("World", options={name: world.title for name, world in WORLDS.items()})
    ] = "cliff"
    algorithm: Annotated[Algorithm, Setting("Algorithm", options=ALGORITHMS)] = "q-learning"
    versus: Annotated[
        Literal["none", Algorithm],
        Setting("Compare with", options={"none": "Nothing"} | ALGORITHMS),
    ] = "none"
    alpha: Annotated[float, _share("Step size α")] = 0.5
    epsilon: Annotated[float, _share("Exploration ε")] = 0.1
    gamma: Annotated[float, _share("Discount γ")] = 1
    slip: Annotated[float, _share("Slip", "The chance of veering to one side.")] = 0
    episodes: Annotated[int, Setting("Episodes", low=1, high=100_000)] = 500
    runs: Annotated[int, Setting("Runs", low=1, high=1000)] = 20
    alpha_schedule: Annotated[
        Literal["constant", "visits"],
        Setting(
            "α schedule",
            options={"constant": "Constant", "visits": "α/nᵖ on an entry's nth update"},
            advanced=True,
        ),
    ] = "constant"
    alpha_power: Annotated[float, _share("Power p of that schedule", advanced=True)] = 1
    epsilon_schedule: Annotated[
        Literal["constant", "inverse", "linear"],
        Setting(
            "ε schedule",
            options={"constant": "Constant", "inverse": "ε/k in episode k", "linear": "Down to 0"},
            advanced=True,
        ),
    ] = "constant"
    initial_q: Annotated[float, _amount("Initial Q")] = 0
    step_reward: Annotated[float, _amount("Step reward", "Paid on every move.")] = 0
    goal_reward: Annotated[float, _amount("Goal reward", "Added on entering a goal.")] = 1
    pit_reward: Annotated[float, _amount("Pit reward", "Added on entering a pit or cliff.")] = -1
    wind: Annotated[
        tuple[int, ...],
        Setting("Wind", "Cells of lift in each column.", low=0, high=9, advanced=True),
    ] = ()
    max_steps: Annotated[
        int, Setting("Time limit", "Moves in an episode.", low=1, high=10_000, advanced=True)
    ] = 1000
    sweep: Annotated[
        Literal["none", "alpha-epsilon", "alpha-gamma", "epsilon-gamma"],
        Setting(
            "Parameter sweep",
            options={
                "none": "None",
                "alpha-epsilon": "α against ε",
                "alpha-gamma": "α against γ",
                "epsilon-gamma": "ε against γ",
            },
        ),
    ] = "none"
    map: Annotated[str, Setting("Your own map, with rows joined by /", high=2500)] = ""
    moves: Annotated[str, Setting("Moves to make by hand, as u, r, d and l", high=1000)] = ""
    rule: Annotated[str, Setting("A formula for the new Q(s,a)", high=200)] = ""
    mistake: Annotated[str, Setting("A shared mistake for a second agent to make", high=60)] = ""
    bug: Annotated[int, Setting("A puzzle's number, or 0", low=0, high=PUZZLES)] = 0
    guess: Annotated[str, Setting("The mistake that the puzzle may hide", high=60)] = ""

    @field_validator("map")
    @classmethod
    def _join_rows(cls, text: str) -> str:
        return "/".join(text.replace("/", " ").split()) or text

    @classmethod
    def defaults(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        preset = OWN_MAP if values.get("map") else WORLDS[values.get("world", "cliff")]
        return super().defaults(values) | {name: getattr(preset, name) for name in OF_THE_WORLD}

    def switched(self, selected: str) -> "Settings":
        left_behind = (*OF_THE_WORLD, "map", "moves")
        return self.changed(world=selected, **dict.fromkeys(left_behind))

    def check(self) -> None:
        self.gridworld()
        if self.episodes * self.runs > MOST_EPISODES and self.algorithm != "value-iteration":
            raise UserError(
                f"episodes × runs is {self.episodes * self.runs:,}, but it must be at most "
                f"{MOST_EPISODES:,}. Lower one of them."
            )
        if set(self.moves) - set(MOVE_LETTERS):
            raise UserError("moves may hold only u, r, d and l, for up, right, down and left.")
        if self.moves and "value-iteration" in (self.algorithm, self.versus):
            raise UserError("Value iteration makes no moves. Choose another algorithm to drive.")
        if self.algorithm == "value-iteration" and self.sweep != "none":
            raise UserError("Value iteration earns no return to compare. Set sweep to none.")
        self._check_second_agent()

    def _check_second_agent(self) -> None:
        if sum(map(bool, (self.versus != "none", self.rule, self.mistake, self.bug))) > 1:
            raise UserError("There is room for one more agent: set versus, rule, mistake or bug.")
        if self.rule:
            read_rule(self.rule)
        for name, value, known in (
            ("mistake", self.mistake, SHOWN_BY),
            ("guess", self.guess, SUSPECTS),
        ):
            if value and value not in known:
                raise UserError(f"{name} is {value}, but it must be one of {', '.join(known)}.")
        if self.bug and self.algorithm != "q-learning":
            raise UserError("The bug hides in Q-learning. Set algorithm to q-learning.")

    @property
    def customised(self) -> bool:
        return bool(self.map)

    @property
    def elsewhere(self) -> tuple[str, ...]:
        no_room = ("versus",) if self.rule or self.mistake or self.bug else ()
        fixed = ("algorithm",) if self.bug else ()
        return ("map", "moves", "rule", "mistake", "bug", "guess", *no_room, *fixed)

    @property
    def suspects(self) -> tuple[str, ...]:
        return SUSPECTS

    def next_puzzle(self) -> "Settings":
        return self.read(TELLING | {"bug": self.bug % PUZZLES + 1})

    @property
    def layout(self) -> str:
        return self.map or WORLDS[self.world].map

    def epsilons(self) -> Array:
        """Return ε in each episode, and in one more."""
        done = np.arange(self.episodes + 1)
        shares = {
            "constant": np.ones(len(done)),
            "inverse": 1 / (done + 1),
            "linear": 1 - done / self.episodes,
        }
        return self.epsilon * shares[self.epsilon_schedule]

    def gridworld(self) -> Gridworld:
        return _build(
            self.layout,
            step_reward=self.step_reward,
            goal_reward=self.goal_reward,
            pit_reward=self.pit_reward,
            slip=self.slip,
            wind=self.wind,
        )


_build = lru_cache(maxsize=64)(build_gridworld)
