"""Keep BLAS on one thread while our own threads fill the cores, and then give it back."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


class _Limit:
    """It is the whole process's, so it lasts from the first holder to the last."""

    def __init__(self) -> None:
        self.lock, self.holders, self.imposed = threading.Lock(), 0, ExitStack()
        # From threadpoolctl 3.8, only the thread that set a limit can lift it.
        self.keeper = ThreadPoolExecutor(1, thread_name_prefix="occam-blas")

    def impose(self) -> None:
        libraries = _libraries("scipy.linalg" in sys.modules)
        self.imposed.enter_context(libraries.limit(limits=1, user_api="blas"))


_limit = _Limit()


def forget_threads() -> None:
    """For a forked process, which has none of its parent's threads."""
    global _limit
    _limit = _Limit()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    limit = _limit
    with limit.lock:
        if not limit.holders:
            limit.keeper.submit(limit.impose).result()
        limit.holders += 1
    try:
        yield
    finally:
        with limit.lock:
            limit.holders -= 1
            if not limit.holders:
                limit.keeper.submit(limit.imposed.close).result()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Finding them takes milliseconds. SciPy brings a second one when it is imported."""
    return ThreadpoolController()
