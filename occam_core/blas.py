"""Keep BLAS on one thread while our own threads fill the cores, and then give it back."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0
# From threadpoolctl 3.8, only the thread that set a limit can lift it.
_keeper = ThreadPoolExecutor(1, thread_name_prefix="occam-blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts from the first holder to the last."""
    global _holders
    with _lock:
        if not _holders:
            _keeper.submit(_impose_limit).result()
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _keeper.submit(_limit.close).result()


def _impose_limit() -> None:
    libraries = _libraries("scipy.linalg" in sys.modules)
    _limit.enter_context(libraries.limit(limits=1, user_api="blas"))


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Finding them takes milliseconds. SciPy brings a second one when it is imported."""
    return ThreadpoolController()
