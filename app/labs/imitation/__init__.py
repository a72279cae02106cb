"""A clone of an optimal controller drifts, and DAgger brings it back."""

from typing import Annotated, Literal

from app.labs import Lab, LabSettings, Setting

CART, ROPE = ("cart",), ("rope",)


class Settings(LabSettings):
    selector = "part"

    part: Annotated[
        Literal["cart", "rope"],
        Setting("Experiment", options={"cart": "A cart in the wind", "rope": "A tightrope"}),
    ] = "cart"
    horizon: Annotated[
        int, Setting("Horizon", "Steps in an episode.", low=10, high=400, slider=True)
    ] = 200
    learner: Annotated[
        Literal["nearest", "linear"],
        Setting(
            "Learner",
            only=CART,
            options={"nearest": "Copy the nearest label", "linear": "Fit a straight line"},
        ),
    ] = "nearest"
    reach: Annotated[
        float,
        Setting(
            "Reach",
            "With no label this close, the nearest-label learner does nothing.",
            low=0.05,
            high=100,
            only=CART,
        ),
    ] = 0.3
    labels: Annotated[
        int,
        Setting("Labels", "Each method gets this many.", low=20, high=200, only=CART, slider=True),
    ] = 50
    rounds: Annotated[int, Setting("DAgger rounds", low=1, high=10, only=CART, slider=True)] = 10
    wind: Annotated[
        float,
        Setting("Wind", "The spread of a gust.", low=0.01, high=0.2, only=CART, slider=True),
    ] = 0.05
    q_pos: Annotated[
        float, Setting("Cost of position", low=0.01, high=100, only=CART, advanced=True)
    ] = 1
    q_vel: Annotated[
        float, Setting("Cost of speed", low=0.01, high=100, only=CART, advanced=True)
    ] = 1
    effort: Annotated[
        float, Setting("Cost of pushing", low=0.01, high=100, only=CART, advanced=True)
    ] = 1
    runs: Annotated[
        int, Setting("Runs", "Independent repeats.", low=1, high=400, only=CART, advanced=True)
    ] = 200
    error: Annotated[
        float,
        Setting("Chance of a fall ε", "At each step on the rope.", low=0.0001, high=0.5, only=ROPE),
    ] = 0.001
    recover: Annotated[
        float,
        Setting(
            "Chance of climbing back",
            "At each step off the rope. The clone never does.",
            low=0,
            high=1,
            only=ROPE,
            slider=True,
        ),
    ] = 0.5


LAB = Lab(
    name="imitation",
    title="Cloning and DAgger",
    question="Why does a good copy of an expert drift, and what does DAgger change?",
    settings=Settings,
    look_for={
        "cart": "One gust takes the clone where the expert never went, and with no label there "
        "it drifts away; DAgger spends the same number of labels where its own cart goes.",
        "rope": "On log–log axes the clone's cost climbs with slope 2 and DAgger's with slope 1: "
        "$\\varepsilon T^2/2$ against a multiple of $\\varepsilon T$.",
    },
    labels={
        "cost_expert": "Expert's expected cost",
        "miss_demo": "Share of the expert's steps with no label in reach",
        "k_pos": "Expert's gain on position",
        "k_vel": "Expert's gain on velocity",
    },
    tries={
        "A learner that can be exact": {"learner": "linear"},
        "A learner that always guesses": {"reach": 100},
        "A short horizon": {"horizon": 50},
        "The tightrope": {"part": "rope"},
    },
    warm_up=[{"runs": 1, "horizon": 10}],
    seeded=("cart",),
    order=50,
)
