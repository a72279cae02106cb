"""Lines and dots on two numeric axes."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.figures.axes import Axis, Reference, axes_layout
from app.figures.figure import Cell, Figure, Spec, Table, clickable, linked
from app.figures.values import (
    Numbers,
    Rows,
    check_lengths,
    label,
    one_each,
    plain,
    rows_of,
    series_colour,
    spaced,
)

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "cross")
MOST_TABLE_ROWS = 101


@dataclass(frozen=True)
class Line:
    """A curve. Left blank, its colour and dash follow from its position; a gap is None or NaN.

    `band` is a lower and an upper curve to shade between. An unnamed line is scenery: it is in
    neither the legend nor, when other series have names, the table.
    """

    name: str
    x: Numbers
    y: Numbers
    colour: str = ""
    dash: str = ""
    width: float = 2
    opacity: float = 1
    band: tuple[Numbers, Numbers] | None = None
    markers: bool = False
    filled: bool = False

    def traces(self, position: int) -> list[Spec]:
        ink = series_colour(position, self.colour)
        dash = self.dash or DASHES[position % len(DASHES)]
        curve = _trace(self, "lines+markers" if self.markers else "lines")
        curve["line"] = {"color": ink, "dash": dash, "width": self.width}
        if self.filled:
            curve |= {"fill": "toself", "fillcolor": ink}
        if self.band is None:
            return [curve]
        low, high = self.band
        band = {
            "type": "scatter",
            "mode": "none",
            "x": curve["x"] + curve["x"][::-1],
            "y": plain(low) + plain(high)[::-1],
            "fill": "toself",
            "fillcolor": ink,
            "opacity": 0.18,
            "hoverinfo": "skip",
            "showlegend": False,
            "legendgroup": curve["legendgroup"],
        }
        return [band, curve]


@dataclass(frozen=True)
class Dots:
    """Separate points. `labels` and `links` have one entry a dot, as may Plotly's `symbol`."""

    name: str
    x: Numbers
    y: Numbers
    colour: str = ""
    symbol: str | list[str] = ""
    size: float = 8
    opacity: float = 1
    labels: Sequence[str] = ()
    links: Sequence[str] = ()

    def traces(self, position: int) -> list[Spec]:
        dots = _trace(self, "markers")
        dots["marker"] = {
            "color": series_colour(position, self.colour),
            "symbol": self.symbol or SYMBOLS[position % len(SYMBOLS)],
            "size": self.size,
        }
        if len(self.labels):
            dots["hovertext"] = [label(text) for text in self.labels]
        return [dots | clickable(self.links)]


def chart(
    title: str,
    series: Sequence[Line | Dots],
    x: Axis,
    y: Axis,
    *,
    references: Sequence[Reference] = (),
    table: Table | None = None,
    height: int = 320,
) -> Figure:
    """Return any mixture of lines and dots."""
    x, y = x.spanning(one.x for one in series), y.spanning(one.y for one in series)
    layout = axes_layout(x, y, references)
    layout["showlegend"] = sum(bool(one.name) for one in series) > 1
    data = [trace for position, one in enumerate(series) for trace in one.traces(position)]
    return Figure(title, data, layout, table or _table(series, x, y), height=height)


def lines(
    x: Numbers,
    y: Numbers | Rows,
    *,
    names: Sequence[str] = (),
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    colours: Sequence[str] = (),
    reference: float | None = None,
    reference_name: str = "",
    log_y: bool = False,
    y_range: Sequence[float] | None = None,
    markers: bool = False,
) -> Figure:
    """Curves over one list `x`. `y` is a list of numbers, or a list of such lists.

    `names` and `colours` ("old", "target", "new", "series-1"…) have one entry a curve.
    `reference` draws a level line, labelled `reference_name`. `markers` puts a dot on each point.

        lines(x=[0, 1, 2], y=[[0, 5, 7.5], [0, 1, 1.9]], names=["α = 0.5", "α = 0.1"],
              title="Two step sizes", x_label="Update", y_label="Q", reference=10)
    """
    curves = rows_of(y)
    looks = zip(one_each("names", names, curves), one_each("colours", colours, curves), strict=True)
    return chart(
        title or f"{y_label or 'Value'} against {x_label or 'x'}",
        [
            Line(name, x, curve, colour, markers=markers)
            for curve, (name, colour) in zip(curves, looks, strict=True)
        ],
        Axis(x_label),
        Axis(y_label, y_range, log=log_y),
        references=[] if reference is None else [Reference(reference_name, y=reference)],
    )


def _trace(series: Line | Dots, mode: str) -> Spec:
    check_lengths(x=series.x, y=series.y)
    return {
        "type": "scatter",
        "mode": mode,
        "name": label(series.name),
        "legendgroup": label(series.name),
        "showlegend": bool(series.name),
        "x": plain(series.x),
        "y": plain(series.y),
        "opacity": series.opacity,
    }


def _table(series: Sequence[Line | Dots], x: Axis, y: Axis) -> Table:
    """Return a column for each series if they share their x, or else a row for each point."""
    listed = [one for one in series if one.name] or series
    x_title, y_title = x.title or "x", y.title or "y"
    labelled = any(isinstance(one, Dots) and len(one.labels) for one in listed)
    places = [plain(one.x) for one in listed]
    if labelled or not places or any(other != places[0] for other in places):
        return Table(["Name", x_title, y_title], [row for one in listed for row in _points(one)])
    headings, columns = [x_title], [places[0]]
    for one in listed:
        headings.append(one.name or y_title)
        columns.append(plain(one.y))
        if isinstance(one, Line) and one.band is not None:
            headings += [f"{headings[-1]}, low", f"{headings[-1]}, high"]
            columns += [plain(edge) for edge in one.band]
    shown = spaced(len(places[0]), MOST_TABLE_ROWS)
    return Table(headings, [[column[row] for column in columns] for row in shown])


def _points(series: Line | Dots) -> list[list[Cell]]:
    x, y = plain(series.x), plain(series.y)
    if isinstance(series, Dots) and len(series.labels):
        check_lengths(x=x, labels=series.labels)
        names = linked(series.labels, series.links)
        return [list(row) for row in zip(names, x, y, strict=True)]
    return [[series.name, x[row], y[row]] for row in spaced(len(x), MOST_TABLE_ROWS)]
