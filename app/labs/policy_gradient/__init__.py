"""REINFORCE, a baseline and a critic: the same gradient with less and less noise."""

from typing import Annotated, Literal

from app.labs import Lab, LabSettings, Setting

LEARN, VARIANCE, GAUSSIAN = ("learn",), ("variance",), ("gaussian",)
METHODS = {"reinforce": "REINFORCE", "baseline": "Baseline", "ac": "Actor-critic"}


class Settings(LabSettings):
    selector = "part"

    part: Annotated[
        Literal["learn", "variance", "gaussian"],
        Setting(
            "Experiment",
            options={
                "learn": "Three learners in a corridor",
                "variance": "The noise in one gradient",
                "gaussian": "A continuous action",
            },
        ),
    ] = "learn"
    critic: Annotated[
        Literal["state", "blind"],
        Setting(
            "Baseline and critic",
            only=LEARN,
            options={"state": "One value for each cell", "blind": "One value for all cells"},
        ),
    ] = "state"
    p0: Annotated[
        float, Setting("P(right) at the start", low=0.02, high=0.98, only=LEARN, slider=True)
    ] = 0.05
    alpha: Annotated[float, Setting("Policy's step size α", low=0, high=0.1, only=LEARN)] = 0.002
    alpha_critic: Annotated[
        float, Setting("Critic's step size", low=0, high=1, only=LEARN, slider=True)
    ] = 0.05
    episodes: Annotated[int, Setting("Episodes", low=1, high=2000, only=LEARN)] = 1000
    p: Annotated[
        float, Setting("P(right)", "Held fixed.", low=0.05, high=0.95, only=VARIANCE, slider=True)
    ] = 0.5
    samples: Annotated[
        int,
        Setting("Episodes", "Each gives one estimate.", low=100, high=2_000_000, only=VARIANCE),
    ] = 500_000
    effort: Annotated[float, Setting("Cost of acting", low=0.1, high=10, only=GAUSSIAN)] = 1
    rate: Annotated[float, Setting("Step size", low=0, high=0.1, only=GAUSSIAN)] = 0.02
    batch: Annotated[
        int, Setting("Episodes in an update", low=2, high=64, only=GAUSSIAN, slider=True)
    ] = 16
    updates: Annotated[int, Setting("Updates", low=1, high=1000, only=GAUSSIAN)] = 300
    runs: Annotated[
        int,
        Setting(
            "Runs",
            "Independent repeats.",
            low=1,
            high=2000,
            only=LEARN + GAUSSIAN,
            by={"gaussian": {"high": 500}},
            advanced=True,
        ),
    ] = 200


LAB = Lab(
    name="policy-gradient",
    title="Policy gradient",
    question="What do a baseline and a critic change: the gradient's direction or its noise?",
    settings=Settings,
    look_for={
        "learn": "All three methods climb to the same peak, but the baseline narrows the scatter "
        "between runs and the critic narrows it much more.",
        "variance": "The three histograms share one mean, the exact gradient; only their widths "
        "differ.",
        "gaussian": "The gain $k$ settles near its best value while $\\sigma$ shrinks, because "
        "noise that helps to explore also costs reward.",
    },
    labels={
        "best_p": "Best P(right)",
        "best_value": "Best value",
        "best_gain": "Best gain for endless play",
        "start_value": "Value before learning",
        "gain": "Final gain k",
        "sigma": "Final σ",
        "value": "Exact value of the policy",
        "grad_exact": "Exact gradient dJ/dθ",
    },
    tries={
        "A critic that cannot see the cell": {"critic": "blind"},
        "Steps ten times as large": {"alpha": 0.02},
        "The noise in one gradient": {"part": "variance"},
        "A continuous action": {"part": "gaussian"},
    },
    warm_up=[
        {"runs": 1, "episodes": 1},
        {"part": "variance", "samples": 100},
        {"part": "gaussian", "runs": 1, "updates": 1},
    ],
    order=60,
)
