"""The queue for lab runs: a few workers, one run for each user, and a cache of results."""

import logging
import pickle
import threading
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field

from app.errors import BusyError, UserError
from app.labs import CancelledError
from app.labs.output import Output
from app.services.lab_worker import LabFailedError, Order, Progress, Worker

log = logging.getLogger(__name__)

REMEMBERED_USERS = 2000
REMEMBERED_RUNS = 8


@dataclass(eq=False)
class Ticket:
    """One run, shared by everyone who asked for it."""

    order: Order
    owner: Hashable = None
    watchers: set[Hashable] = field(default_factory=set)
    outcome: Future[Output] = field(default_factory=Future)
    progress: Progress | None = None
    """None while it waits in the queue."""

    def __post_init__(self) -> None:
        # A waiter that gives up must not be able to cancel the future for the others.
        self.outcome.set_running_or_notify_cancel()


@dataclass
class _Request:
    """What a user last asked for. A finished run's ticket is let go, as the cache has it."""

    order: Order
    ticket: Ticket | None
    displaced: tuple[Order, ...] = ()
    """Runs that this one cut short, which another tab may still be waiting for."""


class LabPool:
    def __init__(
        self,
        workers: int = 2,
        *,
        queue_length: int = 64,
        time_limit: float = 120,
        cache_bytes: int = 6 * 2**20,
    ) -> None:
        self.workers = [Worker() for _ in range(workers)]
        self._queue_length = queue_length
        self._time_limit = time_limit
        self._cache_bytes = cache_bytes
        self._changed = threading.Condition()
        self._queue: list[Ticket] = []
        self._warm_ups: deque[Order] = deque()
        self._running: dict[Worker, Ticket] = {}
        self._requests: OrderedDict[Hashable, _Request] = OrderedDict()
        self._cache: OrderedDict[Order, tuple[Output, int]] = OrderedDict()
        self._threads: list[threading.Thread] = []
        self._closed = False

    def submit(self, user: Hashable, order: Order) -> Ticket:
        """Return the ticket for a run, which takes the place of the user's last."""
        with self._changed:
            ticket = self._from_cache(order) or self._under_way(order)
            self._leave(user, keeping=ticket)
            if ticket is None:
                if len(self._queue) >= self._queue_length:
                    raise BusyError("The labs are busy just now. Try again in a few seconds.")
                ticket = Ticket(order, owner=user)
                self._queue.append(ticket)
                self._wake()
            ticket.watchers.add(user)
            last = self._requests.get(user, _Request(order, None))
            displaced = (*last.displaced, last.order) if last.ticket else last.displaced
            unfinished = None if ticket.outcome.done() else ticket
            self._requests[user] = _Request(order, unfinished, displaced[-REMEMBERED_RUNS:])
            self._requests.move_to_end(user)
            if len(self._requests) > REMEMBERED_USERS:
                self._requests.popitem(last=False)
            return ticket

    def follow(self, user: Hashable, order: Order) -> Ticket:
        """Return the ticket of a run asked for earlier, without displacing a later one."""
        with self._changed:
            request = self._requests.get(user)
            if request and request.order == order and request.ticket:
                return request.ticket
            if cached := self._from_cache(order):
                return cached
            if request and request.order != order and order in request.displaced:
                raise CancelledError
            # It was asked for through another server process, which has its own pool.
            return self.submit(user, order)

    def cancel(self, user: Hashable) -> None:
        with self._changed:
            self._leave(user)

    def warm_up(self, orders: Iterable[Order]) -> None:
        """Have the first worker run these whenever nobody is waiting, to compile the kernels."""
        with self._changed:
            self._warm_ups += orders
            self._wake()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for ticket in self._queue:
                ticket.outcome.set_exception(CancelledError())
            self._queue.clear()
            self._changed.notify_all()
        for worker, thread in zip(self.workers, self._threads, strict=False):
            # Again and again, as its thread may be just about to start the process.
            while thread.is_alive():
                worker.stop()
                thread.join(0.05)
            worker.stop()

    def _from_cache(self, order: Order) -> Ticket | None:
        if order not in self._cache:
            return None
        self._cache.move_to_end(order)
        ticket = Ticket(order)
        ticket.outcome.set_result(self._cache[order][0])
        return ticket

    def _under_way(self, order: Order) -> Ticket | None:
        tickets = (*self._running.values(), *self._queue)
        return next((one for one in tickets if one.order == order and one.watchers), None)

    def _leave(self, user: Hashable, keeping: Ticket | None = None) -> None:
        """Stop watching the user's last run, and end it if nobody else is."""
        ticket = self._requests[user].ticket if user in self._requests else None
        if ticket is None or ticket is keeping:
            return
        ticket.watchers.discard(user)
        if ticket.watchers:
            return
        if ticket in self._queue:
            self._queue.remove(ticket)
            ticket.outcome.set_exception(CancelledError())
        for worker, running in self._running.items():
            if running is ticket:
                worker.cancel()

    def _wake(self) -> None:
        if not self._threads:
            for worker in self.workers:
                self._threads.append(
                    threading.Thread(target=self._tend, args=[worker], daemon=True)
                )
                self._threads[-1].start()
        self._changed.notify_all()

    def _tend(self, worker: Worker) -> None:
        while ticket := self._take(worker):
            try:
                outcome: Output | Exception = self._run(worker, ticket)
            except (UserError, CancelledError) as error:
                outcome = error
            except Exception as error:
                if not self._closed:
                    log.error("%s failed: %s", ticket.order, error)
                outcome = LabFailedError("The run broke off. Try it again.")
            with self._changed:
                del self._running[worker]
                self._settle(ticket, outcome)
                self._changed.notify_all()

    def _run(self, worker: Worker, ticket: Ticket) -> Output:
        def show(progress: Progress) -> None:
            ticket.progress = progress

        show(Progress())
        return worker.run(ticket.order, self._time_limit, show)

    def _take(self, worker: Worker) -> Ticket | None:
        with self._changed:
            while not self._closed:
                if ticket := self._next_for(worker):
                    worker.prepare()
                    self._running[worker] = ticket
                    self._changed.notify_all()
                    return ticket
                self._changed.wait()
        return None

    def _next_for(self, worker: Worker) -> Ticket | None:
        # The first idle worker is the warmest, and later ones need not start until there is a rush.
        if worker is not next(one for one in self.workers if one not in self._running):
            return None
        owners = {ticket.owner for ticket in self._running.values()}
        for ticket in self._queue:
            if ticket.owner not in owners:
                self._queue.remove(ticket)
                return ticket
        if self._warm_ups and worker is self.workers[0]:
            return Ticket(self._warm_ups.popleft())
        return None

    def _settle(self, ticket: Ticket, outcome: Output | Exception) -> None:
        if isinstance(outcome, Exception):
            ticket.outcome.set_exception(outcome)
            return
        self._cache[ticket.order] = outcome, len(pickle.dumps(outcome))
        while len(self._cache) > 1 and sum(n for _, n in self._cache.values()) > self._cache_bytes:
            self._cache.popitem(last=False)
        for user in ticket.watchers & self._requests.keys():
            self._requests[user].ticket = None
        ticket.outcome.set_result(outcome)
