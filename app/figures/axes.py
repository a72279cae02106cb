"""Axes, and the reference lines drawn across them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from app.figures.figure import Spec
from app.figures.values import Numbers, colour, label, plain, show

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    """`range` is in the data's units, even on a log axis. `format` is d3's, such as ".0%"."""

    title: str = ""
    range: Sequence[float] | None = None
    log: bool = False
    format: str = ""
    ticks: Mapping[float, str] | None = None

    def place(self, value: float) -> float:
        """Return a value as Plotly wants it in ranges and annotations."""
        return math.log10(value) if self.log else float(value)

    def spanning(self, series: Iterable[Numbers]) -> "Axis":
        """Return a log axis with round ticks for these values, where Plotly's own would crowd."""
        if not self.log or self.ticks is not None:
            return self
        values = self.range or [value or 0 for one in series for value in plain(one)]
        exponents = [math.log10(value) for value in values if value > 0] or [0]
        low, high = min(exponents), max(exponents)
        if high - low < 0.7:
            return self
        powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 6))
        digits = (1, 2, 5) if high - low < 2.2 else (1,)
        return replace(self, ticks={d * 10.0**p: _tick(d, p) for p in powers for d in digits})

    def spec(self) -> Spec:
        spec: Spec = {"title": {"text": label(self.title)}}
        if self.log:
            spec |= {"type": "log", "exponentformat": "power", "minorloglabels": "complete"}
        if self.range is not None:
            spec["range"] = [self.place(end) for end in self.range]
        if self.format:
            spec["tickformat"] = self.format
        if self.ticks is not None:
            spec["tickvals"] = list(self.ticks)
            spec["ticktext"] = [label(text) for text in self.ticks.values()]
        return spec


def _tick(digit: int, power: int) -> str:
    if -3 <= power <= 4:
        return show(digit * 10.0**power)
    return f"{digit}×10{str(power).translate(_RAISED)}".removeprefix("1×")


@dataclass(frozen=True)
class Reference:
    """A labelled line across the plot at a height `y`, or up it at a place `x`."""

    name: str
    y: float | None = None
    x: float | None = None
    colour: str = "muted"
    at: Literal["start", "end"] = "end"
    """Which end of a level line carries its name."""


def axes_layout(x: Axis, y: Axis, references: Sequence[Reference] = ()) -> Spec:
    """Return the layout of a plot with these axes and reference lines."""
    shapes, annotations = [], []
    for reference in references:
        if reference.y is not None:
            ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": reference.y, "y1": reference.y}
            end, anchor = (1, "right") if reference.at == "end" else (0, "left")
            place = {"xref": "paper", "x": end, "y": y.place(reference.y)}
            place |= {"xanchor": anchor, "yanchor": "bottom", "yshift": 2}
        elif reference.x is not None:
            ends = {"yref": "paper", "y0": 0, "y1": 1, "x0": reference.x, "x1": reference.x}
            place = {"yref": "paper", "y": 1, "x": x.place(reference.x), "xanchor": "left"}
            place["yanchor"] = "top"
        else:
            raise ValueError("A reference line needs x or y.")
        ink = colour(reference.colour)
        shapes.append({"type": "line", "line": {"color": ink, "dash": "dot", "width": 1.5}} | ends)
        if reference.name:
            text = {"text": label(reference.name), "showarrow": False, "font": {"color": ink}}
            annotations.append(text | place | {"bgcolor": colour("paper"), "borderpad": 0})
    return {"xaxis": x.spec(), "yaxis": y.spec(), "shapes": shapes, "annotations": annotations}
