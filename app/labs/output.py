"""A finished run as plain text and numbers, which can leave a worker and be cached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from app.figures import Figure, animate
from app.labs.result import Drawable, Film, Result, plain, to_json


@dataclass(frozen=True)
class Reel:
    """A film as the page holds it: JSON for the player, and any ready-made pictures."""

    length: int
    script: Markup
    slides: Sequence[Markup]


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
    script = to_json(playing | {"data": film.data})
    return Reel(
        length=len(film.captions),
        # With no "<" in it, no text can end the script element.
        script=Markup(script.decode().replace("<", "\\u003c")),
        slides=[Markup(slide.html()) for slide in _merged(film)],
    )


def _merged(film: Film) -> Sequence[Drawable]:
    """Turn a run of figures into one animated figure, which holds only what changes."""
    stills = [slide for slide in film.slides if isinstance(slide, Figure)]
    alike = len({len(still.data) for still in stills}) == 1
    if alike and len(stills) == len(film.slides) > 1:
        return [animate(stills, film.captions)]
    return film.slides
