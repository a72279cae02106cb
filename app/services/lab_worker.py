"""A low-priority process that runs labs, and the handle that the pool holds on it."""

import gc
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from app.errors import UserError
from app.labs import CancelledError, Job, find_lab
from app.labs.output import Output, finish
from app.labs.result import Drawable, use_one_core

# A fork would copy the server's threads, sockets and database connections.
_PROCESSES = multiprocessing.get_context("spawn")


@dataclass(frozen=True)
class Order:
    """All that a run depends on, so equal orders can share a result."""

    lab: str
    settings: tuple[tuple[str, str], ...]
    seed: int
    drawing: bool = True


@dataclass(frozen=True)
class Progress:
    done: float = 0
    curves: Sequence[Markup] = ()


class LabFailedError(Exception):
    """A fault in a lab or its process, not in what was asked of it."""


class Worker:
    """Starts its process when first needed, and again after a crash or an overrun."""

    def __init__(self) -> None:
        self._process: Any = None
        self._pipe: Any = None
        self._cancelled = _PROCESSES.RawValue("b", False)

    @property
    def pid(self) -> int | None:
        return self._process and self._process.pid

    def prepare(self) -> None:
        """Get ready for an order. From now on `cancel` applies to it."""
        self._cancelled.value = False

    def cancel(self) -> None:
        self._cancelled.value = True

    def run(self, order: Order, time_limit: float, show: Callable[[Progress], None]) -> Output:
        deadline = time.monotonic() + time_limit
        try:
            if not (self._process and self._process.is_alive()):
                self._start()
            self._pipe.send(order)
            while (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
                message = self._pipe.recv()
                if isinstance(message, Exception):
                    raise message
                if isinstance(message, Output):
                    return message
                show(message)
        except (EOFError, OSError) as error:
            self.stop()
            raise LabFailedError("The lab's process ended in the middle of a run.") from error
        self.stop()
        raise UserError(
            f"The run was stopped at the limit of {time_limit:g} seconds. "
            "Ask for fewer runs or a shorter one."
        )

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            process.join()

    def _start(self) -> None:
        # The new process inherits this. It loads numpy before any code of ours could tell it.
        use_one_core()
        self._pipe, far_end = _PROCESSES.Pipe()
        process = _PROCESSES.Process(target=_serve, args=(far_end, self._cancelled), daemon=True)
        process.start()
        far_end.close()
        self._process = process


def _serve(pipe: Any, cancelled: Any) -> None:
    # Ctrl-C reaches the whole process group, and the server decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _lower_priority()

    def show(done: float, curves: Sequence[Drawable]) -> None:
        pipe.send(Progress(float(done), [Markup(curve.html()) for curve in curves]))

    with suppress(EOFError, OSError):  # the server has gone
        loaded = set()
        while True:
            order = pipe.recv()
            pipe.send(_outcome(order, Job(show, lambda: cancelled.value, drawing=order.drawing)))
            if order.lab not in loaded:
                # The compiler leaves so many objects that a full collection would stall a run.
                loaded.add(order.lab)
                gc.freeze()


def _outcome(order: Order, job: Job) -> Output | Exception:
    try:
        lab = find_lab(order.lab)
        result = lab.run(lab.settings.read(dict(order.settings)), order.seed, job)
        return finish(result, job.seconds)
    except (UserError, CancelledError) as error:
        return error
    except Exception:
        return LabFailedError(traceback.format_exc())


def _lower_priority() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        this_process, below_normal = c_void_p(-1), 0x4000
        windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)
