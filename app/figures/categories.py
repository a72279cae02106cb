"""Bars and heat maps: numbers by category."""

from collections.abc import Sequence

from app.figures.axes import Axis, Reference, axes_layout
from app.figures.figure import Figure, Spec, Table, clickable, linked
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
# On an axis this short, Plotly would mark fractions of a student or an answer.
SMALL_COUNTS = range(5)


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
    stacked: bool = False,
    percent: bool = False,
    printed: bool = True,
) -> Figure:
    """A bar for each label. `values` is a list, or a list of lists with `names` for them.

    `colours` has one entry a series. A click on a bar follows its label's entry in `links`.
    `reference` draws a line at that value. `percent` shows 0.25 as 25%. Where there is room each
    bar shows its value, unless `printed` is false.

        bars(labels=["left", "right"], values=[1.5, 4], title="Q in this state", y_label="Q")
    """
    series = rows_of(values)
    texts = [as_text(text) for text in labels]
    titles, inks = one_each("names", names, series), one_each("colours", colours, series)
    has_room = not stacked and len(texts) * len(series) <= MOST_PRINTED_BARS
    data = []
    for position, (name, heights, ink) in enumerate(zip(titles, series, inks, strict=True)):
        check_lengths(labels=texts, values=heights)
        amounts = [_printed(height, percent) for height in heights]
        trace: Spec = {
            "type": "bar",
            "name": label(name),
            # Positions, because Plotly would merge two bars with one label.
            "x": list(range(len(texts))),
            "y": heights,
            "marker": {
                "color": series_colour(position, ink),
                "pattern": {"shape": PATTERNS[position % len(PATTERNS)], "fillmode": "overlay"},
            },
            "hovertext": [f"{label(a)}: {b}" for a, b in zip(texts, amounts, strict=True)],
            "hoverinfo": "text+name" if name else "text",
        }
        if printed and has_room:
            trace |= {"text": amounts, "textposition": "outside", "cliponaxis": False}
        data.append(trace | clickable(links))

    marks = [] if reference is None else [Reference(reference_name, y=reference)]
    value_axis = Axis(y_label, y_range, format=".0%" if percent else "")
    layout = axes_layout(Axis(x_label), value_axis, marks)
    layout["xaxis"] |= _categories(texts, every=False)
    if not percent and all(height in SMALL_COUNTS for row in series for height in row):
        layout["yaxis"]["dtick"] = 1
    layout |= {"barmode": "relative" if stacked else "group", "showlegend": len(series) > 1}
    # A value that would have to shrink to fit its bar is left to the table.
    layout["uniformtext"] = {"mode": "hide", "minsize": 9}
    table = Table(
        [x_label or "Name", *(name or y_label or "Value" for name in titles)],
        list(zip(linked(texts, links), *_tabulated(series, percent), strict=True)),
    )
    return Figure(title or y_label or "Values", data, layout, table, height=300)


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
) -> Figure:
    """A table of numbers as shaded cells, top row first. A gap (None or NaN) is left blank.

    `colours` run from the low end of `value_range` to the high. `links` is shaped like `values`.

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
        # At half strength, every shade is one that ink can be read on.
        trace |= {"showscale": False, "opacity": 0.5, "textfont": {"color": colour("ink")}}
    layout = axes_layout(Axis(x_label), Axis(y_label))
    layout["xaxis"] |= _categories(column_names, every=len(columns) > 0 and width <= 16)
    layout["yaxis"] |= _categories(row_names, every=len(rows) > 0) | {"autorange": "reversed"}
    shown = _tabulated(cells, percent)
    table = Table(
        [y_label or "Row", *column_names],
        [
            [name, *linked(row, links[index] if links else ())]
            for index, (name, row) in enumerate(zip(row_names, shown, strict=True))
        ],
    )
    height = 110 + _row_height(row_names) * len(cells) if len(rows) else 340
    return Figure(title or "Values", [trace | clickable(links)], layout, table, height=height)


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
