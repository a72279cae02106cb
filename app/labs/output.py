"""A finished run as plain text and numbers, which can leave a worker and be cached."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from app.figures import Link, Table, animate
from app.figures.values import show
from app.labs.result import Film, Result, plain, to_json


@dataclass(frozen=True)
class Reel:
    """A film as the page holds it: JSON for the player, and its slides as one animated chart."""

    script: Markup
    chart: Markup | None


@dataclass(frozen=True)
class Output:
    results: Mapping[str, Any]
    steps: int
    seconds: float
    figures: Mapping[str, Markup]
    films: Mapping[str, Reel]
    view: Mapping[str, Any]
    table: bytes
    """The CSV's columns, as JSON."""


def finish(result: Result, seconds: float) -> Output:
    return Output(
        results=plain(result.results),
        steps=int(result.steps),
        seconds=seconds,
        figures={name: Markup(figure.html()) for name, figure in result.figures.items()},
        films={name: _reel(film) for name, film in result.films.items()},
        view=plain(result.view),
        table=to_json(result.table),
    )


def _reel(film: Film) -> Reel:
    playing = {"captions": list(film.captions), "rate": film.rate, "opens": film.opens}
    tables = [_numbers(slide.table) for slide in film.slides]
    script = to_json(playing | {"data": film.data, "tables": tables})
    return Reel(
        # With no "<" in it, no text can end the script element.
        script=Markup(script.decode().replace("<", "\\u003c")),
        chart=Markup(animate(film.slides, film.captions).html()) if film.slides else None,
    )


def _numbers(table: Table) -> dict[str, Any]:
    cells = ([cell.value if isinstance(cell, Link) else cell for cell in row] for row in table.rows)
    rows = [[cell if isinstance(cell, str) else show(cell) for cell in row] for row in cells]
    return {"columns": table.columns, "rows": rows}
