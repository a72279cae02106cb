"""Axes, and the reference lines drawn across them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from app.figures.figure import Spec
from app.figures.values import colour, label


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
            place |= {"xanchor": anchor, "yanchor": "bottom"}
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
            annotations.append(text | place)
    return {"xaxis": x.spec(), "yaxis": y.spec(), "shapes": shapes, "annotations": annotations}
