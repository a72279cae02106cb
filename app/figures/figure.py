"""A figure: Plotly's plain dicts, a title, and the same numbers as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import orjson
from markupsafe import Markup, escape

from app.figures.values import show

Spec = dict[str, Any]


@dataclass(frozen=True)
class Link:
    """A table cell that leads somewhere, so that a chart's links also work by keyboard."""

    value: str | float | None
    url: str


Cell = str | float | Link | None


def linked(values: Sequence[str | float | None], links: Sequence[str]) -> list[Cell]:
    """Return table cells, each with its link if it has one."""
    urls = links or [""] * len(values)
    return [Link(value, url) if url else value for value, url in zip(values, urls, strict=True)]


def clickable(links: Sequence[object]) -> Spec:
    """Return what makes a click on each point of a trace follow its link."""
    return {"customdata": list(links), "meta": "links"} if links else {}


@dataclass(frozen=True)
class Table:
    """The numbers behind a figure. Each row's first cell is its heading."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def html(self) -> Markup:
        head = "".join(f'<th scope="col">{escape(column)}</th>' for column in self.columns)
        body = "".join(
            f'<tr><th scope="row">{_cell_html(first)}</th>'
            + "".join(f"<td>{_cell_html(cell)}</td>" for cell in rest)
            + "</tr>"
            for first, *rest in self.rows
        )
        return Markup(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")


@dataclass(frozen=True)
class Figure:
    """What static/js/figures.js draws.

    A frame is `{"name": label, "data": [...], "layout": {...}}`. Its keys replace those of
    the trace in the same position, and of the layout.
    """

    title: str
    data: list[Spec]
    layout: Spec
    table: Table
    frames: list[Spec] = field(default_factory=list)
    height: int = 320

    def spec(self) -> Spec:
        """Return the figure as Plotly describes one."""
        return {"data": self.data, "layout": self.layout, "frames": self.frames}

    def html(self) -> Markup:
        # With no "<" in the JSON, no text can end the script block.
        spec = orjson.dumps(self.spec(), option=orjson.OPT_SERIALIZE_NUMPY).decode()
        return _FIGURE.format(
            title=self.title,
            height=self.height,
            frames=len(self.frames),
            spec=Markup(spec.replace("<", "\\u003c")),
            table=self.table.html(),
        )


_FIGURE = Markup(
    '<figure class="plot" data-frames="{frames}">'
    "<figcaption>{title}</figcaption>"
    '<div class="plot-area" role="img" aria-label="{title}" style="height:{height}px"></div>'
    '<script type="application/json">{spec}</script>'
    "<details><summary>The numbers</summary>"
    '<div class="plot-table" role="group" aria-label="{title}" tabindex="0">{table}</div>'
    "</details></figure>"
)


def animate(stills: Sequence[Figure], labels: Sequence[str]) -> Figure:
    """Return the last still, with every still as a labelled frame.

    The stills must have the same traces in the same order. Give them fixed axis ranges, or the
    axes will jump. A frame holds only what differs from the last still.
    """
    last = stills[-1]
    frames = [
        {
            "name": label,
            "data": [_changes(*pair) for pair in zip(still.data, last.data, strict=True)],
            "layout": _changes(still.layout, last.layout),
        }
        for still, label in zip(stills, labels, strict=True)
    ]
    return replace(last, frames=frames)


def _changes(new: Spec, base: Spec) -> Spec:
    dropped: Spec = dict.fromkeys(base.keys() - new.keys())
    return dropped | {
        key: value for key, value in new.items() if key == "type" or value != base.get(key)
    }


def _cell_html(cell: Cell) -> str:
    if isinstance(cell, Link):
        return f'<a href="{escape(cell.url)}">{_cell_html(cell.value)}</a>'
    return escape(cell) if isinstance(cell, str) else show(cell)
