"""What a run gives back, and how it keeps in touch while it works."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

import orjson

if TYPE_CHECKING:
    from app.figures import Figure

REPORT_EVERY = 0.25


class Drawable(Protocol):
    """A figure of `app.figures`, or anything else that can write itself as safe HTML."""

    def html(self) -> str: ...


@dataclass(frozen=True)
class Film:
    """Frames for the player: one caption each, and either a slide each or data for a script."""

    captions: Sequence[str]
    slides: Sequence["Figure"] = ()
    """Figures with the same traces in the same order."""
    data: Any = None
    """Given to the function of the film's name in static/js/labs/<lab>.js, which draws it."""
    rate: float = 4
    """Frames a second, at normal speed."""
    opens: int = -1
    """The frame shown first, as a Python index."""


@dataclass(frozen=True)
class Result:
    results: Mapping[str, Any]
    steps: int = 0
    """Environment steps of training, over all runs."""
    figures: Mapping[str, Drawable] = field(default_factory=dict)
    films: Mapping[str, Film] = field(default_factory=dict)
    table: Mapping[str, Any] = field(default_factory=dict)
    """Columns of the CSV download, by heading."""
    view: Mapping[str, Any] = field(default_factory=dict)
    """Anything else that the lab's template needs."""


class CancelledError(Exception):
    """Nobody wants this run any more."""


Listener = Callable[[float, Sequence[Drawable]], None]


class Job:
    """A run's stopwatch, and its line to whoever is waiting for it."""

    def __init__(
        self,
        listener: Listener | None = None,
        cancelled: Callable[[], bool] = lambda: False,
        *,
        drawing: bool = True,
    ) -> None:
        self.drawing = drawing
        """False when only results are wanted, so figures and films may be left out."""
        self.seconds = 0.0
        self._listener = listener
        self._cancelled = cancelled
        self._next_report = time.perf_counter() + REPORT_EVERY

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Count the block as learning, less any time that numba spends compiling or loading."""
        compiling: list[float] = []
        # A lab with no kernels is spared the import.
        events = sys.modules.get("numba.core.event")
        timer = events and events.install_timer("numba:compiler_lock", compiling.append)
        with timer or nullcontext():
            start = time.perf_counter()
            yield
            elapsed = time.perf_counter() - start
        self.seconds += elapsed - sum(compiling)

    def report(self, done: float, curves: Callable[[], Sequence[Drawable]] = tuple) -> None:
        """Say what share is done, and stop here if the run was cancelled.

        This is cheap enough to call often: `curves` is called a few times a second at most.
        """
        if self._cancelled():
            raise CancelledError
        if self._listener and time.perf_counter() >= self._next_report:
            self._listener(done, curves() if self.drawing else ())
            self._next_report = time.perf_counter() + REPORT_EVERY


def use_one_core() -> None:
    """Call this before numpy is imported: the matrix libraries read it as they load.

    Their threads spin while they wait for each other, so on a busy machine small matrices take
    many times as long with several as with one.
    """
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")


def to_json(value: Any) -> bytes:
    """Write numbers and arrays as JSON, with null for anything that is not finite."""
    return orjson.dumps(
        value, default=lambda array: array.tolist(), option=orjson.OPT_SERIALIZE_NUMPY
    )


def plain(value: Any) -> Any:
    return orjson.loads(to_json(value))
