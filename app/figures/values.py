"""Numbers, text and colours as a figure holds them."""

import html
import math
import textwrap
from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.errors import UserError

Numbers = Sequence[float | None] | NDArray[Any]
Rows = Sequence[Numbers] | NDArray[Any]

SERIES_COLOURS = tuple(f"series-{number}" for number in range(1, 7))
COLOURS = (
    *("old", "target", "new", "right", "wrong", "accent"),
    *("ink", "muted", "line", "paper", "surface"),
    *SERIES_COLOURS,
)


def colour(name: str) -> str:
    """Return a colour of the stylesheet, which the browser resolves for the current theme."""
    if name not in COLOURS:
        raise UserError(f"There is no colour called {name}. Use one of {', '.join(COLOURS)}.")
    return f"var(--{name})"


def series_colour(position: int, name: str = "") -> str:
    """Return the named colour, or else the one for a series in this position."""
    return colour(name or SERIES_COLOURS[position % len(SERIES_COLOURS)])


def plain(values: Numbers) -> list[float | None]:
    """Return the numbers to seven significant figures, with a gap for any that is not finite."""
    return [
        float(f"{value:.7g}") if math.isfinite(value) else None
        for value in np.asarray(values, dtype=float).tolist()
    ]


def rows_of(values: Numbers | Rows) -> list[list[float | None]]:
    """Return one list of numbers, or several, as a list of lists."""
    series: Any = values if len(values) and np.ndim(values[0]) else [values]  # type: ignore[arg-type]
    return [plain(row) for row in series]


def show(value: float | None) -> str:
    """Return a number as a reader expects it, or a dash for a gap."""
    if value is None or not math.isfinite(value):
        return "–"
    text = f"{value:,.0f}" if 1e5 <= abs(value) < 1e9 else f"{value + 0.0:,.6g}"
    return text.replace("-", "−")


def label(text: object, wrap: int | None = None) -> str:
    """Return text that Plotly shows as it stands; it would otherwise read tags and links."""
    words = as_text(text)
    lines = textwrap.wrap(words, wrap, max_lines=3, placeholder="…") if wrap else [words]
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def as_text(value: object) -> str:
    """Return the name of a category, which may be a number."""
    return show(float(value)) if isinstance(value, float | np.number) else str(value)


def spaced(count: int, most: int) -> NDArray[np.int64]:
    """Return at most `most` evenly spaced positions in a list, with its first and last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def check_lengths(**lists: Sized) -> None:
    """Refuse lists that should pair up entry by entry, but do not."""
    if len({len(values) for values in lists.values()}) > 1:
        sizes = " and ".join(f"{name} has {len(values)}" for name, values in lists.items())
        raise UserError(f"A figure's lists must be equally long, but {sizes}.")


def one_each(what: str, given: Sequence[str], series: Sized) -> list[str]:
    """Return an optional list with one entry for each series, blank if it was left out."""
    if len(given) == 0:
        return [""] * len(series)
    check_lengths(**{what: given, "the list of series": series})
    return [as_text(entry) for entry in given]
