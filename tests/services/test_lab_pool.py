import os
import signal
import time
from pathlib import Path

import pytest

from app.errors import BusyError, UserError
from app.labs import CancelledError
from app.services.lab_pool import LabPool
from app.services.lab_worker import LabFailedError, Order

PATIENCE = 120


def quick(seed=0):
    return Order("gridworld", (("runs", "1"), ("world", "corridor")), seed, drawing=False)


def slow(seed=0):
    """Two hundred million moves."""
    settings = {"alpha": "0", "runs": "1000", "episodes": "1000"}
    return Order("gridworld", tuple(settings.items()), seed)


def wait_for_progress(ticket):
    deadline = time.monotonic() + PATIENCE
    while not (ticket.progress and ticket.progress.curves):
        assert time.monotonic() < deadline and not ticket.outcome.done()
        time.sleep(0.01)


@pytest.fixture(scope="module")
def shared_pool():
    pool = LabPool(1, queue_length=2)
    yield pool
    pool.close()


@pytest.fixture
def pool(shared_pool):
    yield shared_pool
    for user in ("ana", "ben", "cy"):
        shared_pool.cancel(user)


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="Needs Linux to count threads")
def test_a_worker_keeps_its_matrix_library_to_one_thread(pool):
    pool.submit("ana", Order("options", (), 0, drawing=False)).outcome.result(PATIENCE)
    assert len(list(Path(f"/proc/{pool.workers[0].pid}/task").iterdir())) == 1


def test_a_run_is_made_at_low_priority_and_then_comes_from_the_cache(pool):
    output = pool.submit("ana", quick()).outcome.result(PATIENCE)
    assert output.results["greedy_path_length"] == 5
    assert pool.submit("ben", quick()).outcome.result(0) is output
    if hasattr(os, "getpriority"):
        assert os.getpriority(os.PRIO_PROCESS, pool.workers[0].pid) >= min(os.nice(0) + 10, 19)


def test_a_newer_run_supersedes_the_older_without_losing_the_worker(pool):
    older = pool.submit("ana", slow())
    wait_for_progress(older)
    pid = pool.workers[0].pid
    assert pool.submit("ana", quick(1)).outcome.result(PATIENCE).steps
    assert isinstance(older.outcome.exception(0), CancelledError)
    assert pool.workers[0].pid == pid
    with pytest.raises(CancelledError):
        pool.follow("ana", slow())


def test_following_a_run_that_began_in_another_process_starts_it_here(pool):
    pool.submit("ana", quick()).outcome.result(PATIENCE)
    assert pool.follow("ana", quick(9)).outcome.result(PATIENCE).steps


def test_people_who_ask_for_the_same_run_share_it_until_the_last_leaves(pool):
    ticket = pool.submit("ana", slow())
    assert pool.submit("ben", slow()) is ticket
    pool.cancel("ana")
    wait_for_progress(ticket)
    pool.cancel("ben")
    assert isinstance(ticket.outcome.exception(PATIENCE), CancelledError)


def test_a_full_queue_refuses_newcomers_but_not_a_change_of_mind(pool):
    wait_for_progress(pool.submit("ana", slow()))
    pool.submit("ben", slow(1))
    pool.submit("cy", slow(2))
    with pytest.raises(BusyError):
        pool.submit("di", slow(3))
    assert pool.submit("cy", slow(4)).progress is None


def test_a_refusal_in_the_worker_reaches_whoever_asks_again(pool):
    order = Order("gridworld", (("step_reward", "1"),), 0)
    pool.submit("ana", order).outcome.exception(PATIENCE)
    with pytest.raises(UserError, match="had not settled"):
        pool.follow("ana", order).outcome.result(0)


def test_a_crashed_worker_is_replaced(pool):
    ticket = pool.submit("ana", slow())
    wait_for_progress(ticket)
    os.kill(pool.workers[0].pid, signal.SIGTERM)
    assert isinstance(ticket.outcome.exception(PATIENCE), LabFailedError)
    assert pool.submit("ana", quick(2)).outcome.result(PATIENCE).steps


def test_warming_up_runs_unasked_and_fills_the_cache(pool):
    pool.warm_up([quick(3)])
    pool.submit("ana", quick(4)).outcome.result(PATIENCE)
    deadline = time.monotonic() + PATIENCE
    while quick(3) not in pool._cache:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_run_is_stopped_at_the_time_limit():
    pool = LabPool(1, time_limit=0.2)
    try:
        with pytest.raises(UserError, match=r"limit of 0\.2 seconds"):
            pool.submit("ana", slow()).outcome.result(PATIENCE)
    finally:
        pool.close()
