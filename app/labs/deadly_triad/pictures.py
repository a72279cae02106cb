"""The states' values as they move, the weights, and what each leg's removal does."""

import numpy as np

from app.figures import Axis, Figure, Line, chart, spaced
from app.labs import Film
from app.labs.deadly_triad import Settings
from app.labs.deadly_triad.sweeping import Sweeps, sweep
from app.rl.approximation import linear_value
from app.rl.td import Array

FRAMES = 101
CURVE_POINTS = 201
SUBSCRIPTS = "₁₂₃₄₅₆₇₈"
ALL_LEGS = {"approximation": True, "bootstrapping": True, "off_policy": True}
WITHOUT = {
    "All three": {},
    "No approximation": {"approximation": False},
    "No bootstrapping": {"bootstrapping": False},
    "On-policy": {"off_policy": False},
}
# A log axis would otherwise follow a shrinking weight down to 10⁻³⁰⁰.
SMALLEST_SHOWN = 1e-3


def state_film(swept: Sweeps) -> Film:
    example = swept.example
    shown = spaced(len(swept.weights), FRAMES)
    values = linear_value(example.features, swept.weights[shown, None])
    return Film(
        captions=[
            f"Sweep {number:,}: the worst estimate is off by {error:,.2f}."
            for number, error in zip(shown, np.abs(values).max(axis=1), strict=True)
        ],
        data={
            "formulas": [_formula(row) for row in example.features],
            "next": [int(row.argmax()) if row.any() else None for row in example.moves],
            "shares": swept.shares,
            "values": values.round(4),
        },
        rate=15,
    )


def weight_curves(swept: Sweeps) -> Figure:
    shown = spaced(len(swept.weights), CURVE_POINTS)
    # Baird's first six weights move as one, so they share a curve.
    alike: dict[bytes, list[int]] = {}
    for index, column in enumerate(swept.weights[shown].T):
        alike.setdefault(column.astype(np.float32).tobytes(), []).append(index)
    count = swept.weights.shape[1]
    curves = [
        Line(", ".join(_weight(i, count) for i in group), shown, swept.weights[shown, group[0]])
        for group in alike.values()
    ]
    return chart("The weights", curves, Axis("Sweep"), Axis("Weight"))


def leg_curves(settings: Settings) -> Figure:
    curves, sizes = [], []
    for name, change in WITHOUT.items():
        variant = settings.model_copy(update=ALL_LEGS | change)
        weights = sweep(variant).weights
        shown = spaced(len(weights), CURVE_POINTS)
        largest = np.abs(weights[shown]).max(axis=1)
        curves.append(Line(name, shown, largest, width=3 if variant == settings else 1.5))
        sizes += [largest.min(), largest.max()]
    span = (max(min(sizes), SMALLEST_SHOWN) / 1.5, max(sizes) * 1.5)
    return chart(
        "All three legs, and each taken away in turn",
        curves,
        Axis("Sweep"),
        Axis("Largest weight", span, log=True),
    )


def _weight(index: int, count: int) -> str:
    return "w" + (SUBSCRIPTS[index] if count > 1 else "")


def _formula(features: Array) -> str:
    """Return a state's value in terms of the weights, such as 2w₁+w₈."""
    return "+".join(
        ("" if size == 1 else f"{size:g}") + _weight(index, len(features))
        for index, size in enumerate(features)
        if size
    )
