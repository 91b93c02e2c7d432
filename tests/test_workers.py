import os
import subprocess
import sys
import threading
from itertools import count

import pytest

from occam_core import workers
from occam_core.workers import N_CORES, as_finished, map_in_order


def test_results_come_in_order():
    assert list(map_in_order(abs, range(0, -200, -1))) == list(range(200))


def test_nested_work_does_not_deadlock():
    def inner(n):
        return sum(map_in_order(abs, range(n)))

    assert list(map_in_order(inner, [4] * 8 * N_CORES)) == [6] * 8 * N_CORES


def test_only_a_few_items_are_taken_ahead():
    items = count()
    results = map_in_order(abs, items)
    assert next(results) == 0
    results.close()
    assert next(items) <= 2 * N_CORES


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_in_order(lambda x: 1 / x, [1, 0, 2]))


def test_the_caller_hears_while_an_item_is_slow(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_BETWEEN_CALLS", 0.001)
    heard = threading.Event()
    assert list(map_in_order(heard.wait, [30], waiting=heard.set)) == [True]


FORK_PROGRAM = """
import multiprocessing
from occam_core.workers import map_in_order

def total(n):
    return sum(map_in_order(abs, range(n)))

total(50)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(total, [5]).get(30))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    assert subprocess.check_output([sys.executable, "-c", FORK_PROGRAM], text=True) == "10\n"


BLAS_PROGRAM = """
import threading, time, numpy, threadpoolctl
from occam_core.blas import one_blas_thread
from occam_core.workers import map_in_order

def threads(_=None):
    return max((each["num_threads"] for each in threadpoolctl.threadpool_info()), default=0)

def hold(seconds):
    with one_blas_thread():
        time.sleep(seconds)

before, inside = threads(), max(map_in_order(threads, range(3)))
last_to_leave = threading.Thread(target=hold, args=[0.2])
with one_blas_thread():
    last_to_leave.start()
    time.sleep(0.1)
last_to_leave.join()
print(before, inside, threads())
"""


def test_blas_keeps_to_one_thread_within_an_item_and_gets_its_threads_back():
    settings = os.environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    output = subprocess.check_output([sys.executable, "-c", BLAS_PROGRAM], env=settings, text=True)
    before, inside, after = map(int, output.split())
    if before < 2:
        pytest.skip("this BLAS has no threads to control")
    assert (inside, after) == (1, before)


def test_one_callers_long_items_do_not_hold_up_anothers():
    release = threading.Event()
    long_job = threading.Thread(target=lambda: list(map_in_order(release.wait, [60] * 64)))
    long_job.start()
    try:
        assert list(map_in_order(abs, [-1, -2])) == [1, 2]
        assert long_job.is_alive()
    finally:
        release.set()
        long_job.join()


def test_items_come_back_as_they_finish_and_none_waits_for_a_slow_one(monkeypatch):
    monkeypatch.setattr(workers, "N_CORES", 2)
    monkeypatch.setattr(workers, "_thread", threading.local())
    items, released, seen = iter(range(6)), threading.Event(), []
    for item, _ in as_finished(lambda i: i or released.wait(30), lambda: next(items, None)):
        seen.append(item)
        if item == 5:
            released.set()
    assert seen == [1, 2, 3, 4, 5, 0]
