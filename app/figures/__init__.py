"""Data to Plotly figures.

Figures are plain dicts, so plotly itself is never imported; the tests validate them against it.
`FIGURES` holds those that content may call from a figure block. `chart` and `animate` are for
code that needs more.
"""

from collections.abc import Callable

from app.figures.axes import Axis, Reference
from app.figures.categories import bars, heat_map
from app.figures.curves import Dots, Line, chart, lines
from app.figures.figure import Figure, Link, Table, animate
from app.figures.updates import number_line
from app.figures.values import colour, spaced

FIGURES: dict[str, Callable[..., Figure]] = {
    builder.__name__: builder for builder in (number_line, lines, bars, heat_map)
}

__all__ = [
    "FIGURES",
    "Axis",
    "Dots",
    "Figure",
    "Line",
    "Link",
    "Reference",
    "Table",
    "animate",
    "bars",
    "chart",
    "colour",
    "heat_map",
    "lines",
    "number_line",
    "spaced",
]
