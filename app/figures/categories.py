"""Bars, histograms and heat maps: numbers by category."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from app.figures.axes import Axis, Reference, axes_layout
from app.figures.figure import Figure, Spec, Table, linked
from app.figures.values import (
    Numbers,
    Rows,
    as_text,
    check_lengths,
    colour,
    label,
    one_each,
    plain,
    rows_of,
    series_colour,
    show,
)

PATTERNS = ("", "/", ".", "x", "\\", "-")
MOST_PRINTED_BARS = 24
MOST_PRINTED_CELLS = 150
LABEL_WIDTH = 22


def bars(
    labels: Sequence[str | float],
    values: Numbers | Rows,
    *,
    names: Sequence[str] = (),
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    colours: Sequence[str] = (),
    links: Sequence[str] = (),
    reference: float | None = None,
    reference_name: str = "",
    y_range: Sequence[float] | None = None,
    horizontal: bool = False,
    stacked: bool = False,
    percent: bool = False,
    printed: bool = True,
) -> Figure:
    """A bar for each label. `values` is a list, or a list of lists with `names` for them.

    `colours` has one entry a series or, for a single series, one a bar. A click on a bar follows
    its label's entry in `links`. `reference` draws a line at that value. `percent` shows 0.25 as
    25%. Use `horizontal` for long labels; x still means the labels and y the values. Where
    there is room each bar shows its value, unless `printed` is false.

        bars(labels=["left", "right"], values=[1.5, 4], title="Q in this state", y_label="Q")
    """
    series = rows_of(values)
    texts = [as_text(text) for text in labels]
    titles = one_each("names", names, series)
    by_bar = len(series) == 1 and len(colours) == len(texts) > 1
    inks = [""] if by_bar else one_each("colours", colours, series)
    along, across = ("y", "x") if horizontal else ("x", "y")
    has_room = not stacked and (horizontal or len(texts) * len(series) <= MOST_PRINTED_BARS)
    data = []
    for position, (name, heights, ink) in enumerate(zip(titles, series, inks, strict=True)):
        check_lengths(labels=texts, values=heights)
        amounts = [_printed(height, percent) for height in heights]
        trace: Spec = {
            "type": "bar",
            "name": label(name),
            "orientation": "h" if horizontal else "v",
            # Positions, because Plotly would merge two bars with one label.
            along: list(range(len(texts))),
            across: heights,
            "marker": {
                "color": [colour(c) for c in colours] if by_bar else series_colour(position, ink),
                "pattern": {"shape": PATTERNS[position % len(PATTERNS)], "fillmode": "overlay"},
            },
            "hovertext": [f"{label(a)}: {b}" for a, b in zip(texts, amounts, strict=True)],
            "hoverinfo": "text+name" if name else "text",
        }
        if printed and has_room:
            trace |= {"text": amounts, "textposition": "outside", "cliponaxis": False}
        data.append(trace | _links(links))

    value_axis = Axis(y_label, y_range, format=".0%" if percent else "")
    if horizontal:
        marks = [] if reference is None else [Reference(reference_name, x=reference)]
        layout = axes_layout(value_axis, Axis(x_label), marks)
        layout["yaxis"] |= _categories(texts, every=True) | {"autorange": "reversed"}
        layout["margin"] = {"r": 44}
    else:
        marks = [] if reference is None else [Reference(reference_name, y=reference)]
        layout = axes_layout(Axis(x_label), value_axis, marks)
        layout["xaxis"] |= _categories(texts, every=False)
    layout |= {"barmode": "relative" if stacked else "group", "showlegend": len(series) > 1}
    table = Table(
        [x_label or "Name", *(name or y_label or "Value" for name in titles)],
        list(zip(linked(texts, links), *_tabulated(series, percent), strict=True)),
    )
    row_height = max(_row_height(texts), 0 if stacked else 18 * len(series))
    height = 90 + row_height * len(texts) if horizontal else 300
    return Figure(title or y_label or "Values", data, layout, table, height=height)


def histogram(
    values: Numbers | Rows,
    *,
    names: Sequence[str] = (),
    title: str = "",
    x_label: str = "",
    y_label: str = "Count",
    bins: int = 20,
    x_range: Sequence[float] | None = None,
    reference: float | None = None,
    reference_name: str = "",
) -> Figure:
    """How many values fall in each of `bins` equal intervals. Several lists are overlaid.

    Values outside `x_range` are left out. `reference` draws an upright line.

        histogram(values=[1, 2, 2, 3, 5], bins=4, title="Returns", x_label="Return")
    """
    samples = [[value for value in row if value is not None] for row in rows_of(values)]
    span = None if x_range is None else (x_range[0], x_range[1])
    edges = np.histogram_bin_edges(np.concatenate(samples), int(bins), span)
    counts = [np.histogram(sample, edges)[0] for sample in samples]
    intervals = [f"{low:.4g} to {high:.4g}".replace("-", "−") for low, high in pairwise(edges)]
    figure = bars(intervals, counts, names=names, x_label=x_label, y_label=y_label)
    placing = {"x": plain((edges[:-1] + edges[1:]) / 2), "textposition": "none"}
    marks = [] if reference is None else [Reference(reference_name, x=reference, colour="ink")]
    layout = axes_layout(Axis(x_label, x_range), Axis(y_label), marks)
    return replace(
        figure,
        title=title or x_label or "Distribution",
        data=[bar | placing | {"opacity": 1 if len(counts) == 1 else 0.6} for bar in figure.data],
        layout=figure.layout | layout | {"barmode": "overlay", "bargap": 0.05},
    )


def heat_map(
    values: Rows,
    *,
    rows: Sequence[str | float] = (),
    columns: Sequence[str | float] = (),
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    value_range: Sequence[float] | None = None,
    colours: Sequence[str] = ("surface", "accent"),
    links: Sequence[Sequence[str]] = (),
    percent: bool = False,
    square: bool = False,
) -> Figure:
    """A table of numbers as shaded cells, top row first. A gap (None or NaN) is left blank.

    `colours` run from the low end of `value_range` to the high. `links` is shaped like `values`.
    `square` suits a map of a grid.

        heat_map(values=[[0, 1], [2, 3]], rows=["A", "B"], columns=["left", "right"], title="Q")
    """
    cells = [plain(row) for row in values]
    row_names = [as_text(name) for name in (rows if len(rows) else range(len(cells)))]
    width = len(cells[0]) if cells else len(columns)
    column_names = [as_text(name) for name in (columns if len(columns) else range(width))]
    check_lengths(rows=row_names, values=cells)
    for row in cells:
        check_lengths(columns=column_names, values=row)
    trace: Spec = {
        "type": "heatmap",
        "z": cells,
        "colorscale": [[i / (len(colours) - 1), colour(name)] for i, name in enumerate(colours)],
        "colorbar": {"thickness": 10, "outlinewidth": 0, "tickformat": ".0%" if percent else ""},
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}: " + ("%{z:.0%}" if percent else "%{z}") + "<extra></extra>",
    }
    if value_range is not None:
        trace |= {"zmin": float(value_range[0]), "zmax": float(value_range[1])}
    if len(cells) * width <= MOST_PRINTED_CELLS:
        texts = [[_printed(value, percent, digits=3) for value in row] for row in cells]
        trace |= {"text": texts, "texttemplate": "%{text}", "xgap": 2, "ygap": 2}
        trace["showscale"] = False
    layout = axes_layout(Axis(x_label), Axis(y_label))
    layout["xaxis"] |= _categories(column_names, every=len(columns) > 0 and width <= 16)
    layout["yaxis"] |= _categories(row_names, every=len(rows) > 0) | {"autorange": "reversed"}
    if square:
        layout["xaxis"]["constrain"] = "domain"
        layout["yaxis"] |= {"scaleanchor": "x", "constrain": "domain"}
    shown = _tabulated(cells, percent)
    table = Table(
        [y_label or "Row", *column_names],
        [
            [name, *linked(row, links[index] if links else ())]
            for index, (name, row) in enumerate(zip(row_names, shown, strict=True))
        ],
    )
    height = 110 + _row_height(row_names) * len(cells) if len(rows) else 340
    return Figure(title or "Values", [trace | _links(links)], layout, table, height=height)


def _printed(value: float | None, percent: bool, digits: int = 4) -> str:
    if value is None:
        return ""
    if percent:
        return f"{value:.0%}"
    return show(round(value) if abs(value) >= 10**digits else float(f"{value:.{digits}g}"))


def _tabulated(
    rows: list[list[float | None]], percent: bool
) -> Sequence[Sequence[str | float | None]]:
    return [[_printed(value, percent) for value in row] for row in rows] if percent else rows


def _links(links: Sequence[object]) -> Spec:
    return {"customdata": list(links), "meta": "links"} if links else {}


def _categories(names: Sequence[str], every: bool) -> Spec:
    """Return an axis that names its positions, skipping some of many unless told not to."""
    stride = 1 if every else -(-len(names) // 12) or 1
    return {
        "tickvals": list(range(0, len(names), stride)),
        "ticktext": [label(name, LABEL_WIDTH) for name in names[::stride]],
        "showgrid": False,
        "zeroline": False,
    }


def _row_height(names: Sequence[str]) -> int:
    lines = max((label(name, LABEL_WIDTH).count("<br>") + 1 for name in names), default=1)
    return 12 + 16 * lines
