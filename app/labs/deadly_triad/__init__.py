"""Linear TD diverging, with a switch for each leg of the deadly triad."""

from typing import Annotated, Literal

from app.labs import Lab, LabSettings, Setting


class Settings(LabSettings):
    example: Annotated[
        Literal["baird", "two-state"],
        Setting("Example", options={"baird": "Baird's seven states", "two-state": "w → 2w"}),
    ] = "baird"
    approximation: Annotated[
        bool, Setting("Function approximation", "Off, each state has a weight of its own.")
    ] = True
    bootstrapping: Annotated[
        bool, Setting("Bootstrapping", "Off, the target is the true return, 0.")
    ] = True
    off_policy: Annotated[
        bool, Setting("Off-policy data", "Off, states are trained as often as the policy visits.")
    ] = True
    alpha: Annotated[float, Setting("Step size α", low=0, high=0.2)] = 0.01
    gamma: Annotated[float, Setting("Discount γ", low=0, high=1, slider=True)] = 0.99
    sweeps: Annotated[int, Setting("Sweeps", low=1, high=100_000)] = 1000


LAB = Lab(
    name="deadly-triad",
    title="The deadly triad",
    question="Why does divergence need all three legs?",
    settings=Settings,
    look_for=(
        "Every true value is 0, yet with all three switches on the weights grow without limit; "
        "turn any one off and they stay bounded."
    ),
    labels={
        "diverges": "Diverges",
        "growth": "Growth factor of a sweep",
        "max_weight": "Largest weight",
        "value_error": "Error in the trained states",
        "sweeps_done": "Sweeps done",
    },
    tries={
        "A table": {"approximation": False},
        "No bootstrapping": {"bootstrapping": False},
        "On-policy data": {"off_policy": False},
        "A step ten times smaller": {"alpha": 0.001, "sweeps": 10_000},
        "The smallest example": {"example": "two-state", "sweeps": 200},
    },
    order=30,
    seeded=False,
)
