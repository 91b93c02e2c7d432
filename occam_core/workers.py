"""Run independent pieces of work on an Executor: by default, on the caller's own threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from occam_core.blas import forget_threads, one_blas_thread
from occam_core.errors import InputError

Item = TypeVar("Item")
Value = TypeVar("Value")

N_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_AHEAD_ON_A_CLUSTER = 256
_SECONDS_BETWEEN_CALLS = 0.25

_thread = threading.local()


def _after_fork() -> None:
    """A forked process has none of its parent's threads, and would wait for them for ever."""
    vars(_thread).pop("pool", None)
    forget_threads()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def map_in_order(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    executor: Executor | None = None,
    *,
    waiting: Callable[[], None] | None = None,
    finished: Callable[[Value], None] | None = None,
) -> Iterator[Value]:
    """Yield `function(item)` for each item, in order.

    Only a few items are submitted ahead, and closing the iterator abandons the rest. Work that is
    itself such an item runs its own items in place, since the cores are already taken. For a
    cluster, `function` must pickle: a module-level function, or a `functools.partial` of one.

    `waiting` is called a few times a second while an item is slow to come, and may raise to give
    up. `finished` gets each value as soon as it exists, in any order and on any thread.
    """
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}. "
            "For a Dask client, pass client.get_executor()."
        )
    if executor is None and getattr(_thread, "is_worker", False):
        for value in map(function, items):
            if finished:
                finished(value)
            yield value
        return

    def report(future: Future[Value]) -> None:
        if finished and not future.cancelled() and future.exception() is None:
            finished(future.result())

    ahead = 2 * N_CORES if executor is None else _AHEAD_ON_A_CLUSTER
    pending: deque[Future[Value]] = deque()
    try:
        for item in items:
            pending.append((executor or _own_pool()).submit(_as_worker, function, item))
            pending[-1].add_done_callback(report)
            if len(pending) >= ahead:
                yield _next_result(pending, waiting)
        while pending:
            yield _next_result(pending, waiting)
    finally:
        for future in pending:
            future.cancel()


def as_finished(
    function: Callable[[Item], Value], take: Callable[[], Item | None]
) -> Iterator[tuple[Item, Value]]:
    """Yield each item with `function(item)` as it finishes, where some items must wait for others.

    Whenever a core is free, `take` gives the next item that can start, or None. It is called on the
    caller's thread, after the caller has seen the results so far.
    """
    if getattr(_thread, "is_worker", False):
        while (item := take()) is not None:
            yield item, function(item)
        return
    running: dict[Future[Value], Item] = {}
    while True:
        while len(running) < N_CORES and (item := take()) is not None:
            running[_own_pool().submit(_as_worker, function, item)] = item
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _own_pool() -> Executor:
    """Threads that end with the calling thread. On shared ones, a visitor would wait for others."""
    if not hasattr(_thread, "pool"):
        _thread.pool = ThreadPoolExecutor(N_CORES, thread_name_prefix="occam")
    return _thread.pool


def _next_result(pending: deque[Future[Value]], waiting: Callable[[], None] | None) -> Value:
    while waiting and not wait([pending[0]], _SECONDS_BETWEEN_CALLS).done:
        waiting()
    return pending.popleft().result()


def _as_worker(function: Callable[[Item], Value], item: Item) -> Value:
    _thread.is_worker = True
    try:
        with one_blas_thread():
            return function(item)
    finally:
        _thread.is_worker = False
