import threading
from itertools import count

import pytest
from threadpoolctl import ThreadpoolController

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


def test_blas_keeps_to_one_thread_within_an_item_and_gets_its_threads_back():
    def threads(_=None):
        return [each["num_threads"] for each in blas.info()]

    blas = ThreadpoolController().select(user_api="blas")
    if not threads():
        pytest.skip("this BLAS has no thread control")
    # An item that an earlier test abandoned would still hold the limit.
    list(map_in_order(threading.Barrier(N_CORES).wait, [30] * N_CORES))
    with blas.limit(limits=2):
        before = threads()
        assert all(1 in inside for inside in map_in_order(threads, range(3)))
        assert threads() == before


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
