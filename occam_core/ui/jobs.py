"""Long work on a visitor's own thread, with progress, partial results and Cancel."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import streamlit as st

from occam_core.errors import InputError
from occam_core.kernel import COMPILING, is_compiling
from occam_core.progress import OnProgress, Progress
from occam_core.ui import state
from occam_core.ui.component import component
from occam_core.ui.text import note, show_error

Value = TypeVar("Value")

_REMEMBERED = 6  # results kept for each slot
_PATIENCE = 0.3  # seconds before a partial result is shown; three times that with none to show


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """The result if `done`; otherwise the result so far, if there is one."""

    value: Value | None
    done: bool


class _Job(Generic[Value]):
    def __init__(self, key: Hashable, work: Callable[[OnProgress], Value]) -> None:
        self.key = key
        self.latest = Progress(0, 1, "Working")
        self.cancelled = False
        self.has_result = threading.Event()
        self.future: Future[Value] = Future()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def cancel(self) -> None:
        self.cancelled = True

    def _run(self, work: Callable[[OnProgress], Value]) -> None:
        try:
            self.future.set_result(work(self._listen))
        except CancelledError:
            pass
        except Exception as error:
            self.future.set_exception(error)
        self.has_result.set()

    def _listen(self, progress: Progress) -> None:
        if self.cancelled:
            raise CancelledError
        keeps_last = progress.partial is None
        self.latest = replace(progress, partial=self.latest.partial) if keeps_last else progress
        if not keeps_last:
            self.has_result.set()


def _cancel_all(jobs: dict[str, _Job]) -> None:
    while jobs:
        jobs.popitem()[1].cancel()


@st.cache_resource(scope="session", on_release=_cancel_all, show_spinner=False)
def _until_the_tab_closes(_jobs: dict[str, _Job]) -> dict[str, _Job]:
    return _jobs


def _jobs() -> dict[str, _Job]:
    """This visitor's jobs, one for each slot."""
    _until_the_tab_closes(state.cache("jobs"))
    return state.cache("jobs")


def run_job(slot: str, key: Hashable, work: Callable[[OnProgress], Value]) -> Outcome[Value]:
    """Return `work(progress)`, or what there is of it; the page reruns as more arrives.

    `key` must hold everything that the result depends on. A new key cancels the slot's earlier job.
    `work` runs on another thread, so it must not call Streamlit or `ui.state`.
    """
    jobs = _jobs()
    results = state.cache("results").setdefault(slot, {})
    # A run of the page that a newer one has replaced may still be here, so read each entry once.
    job, value = jobs.get(slot), results.pop(key, None)
    if job and job.key != key:
        job.cancel()
        job = None
    if value is None:
        if job is None:
            job = jobs[slot] = _Job(key, work)
            wait([job.future], _PATIENCE)
            job.has_result.wait(2 * _PATIENCE)
        if not job.future.done() or job.future.exception():
            return _show_unfinished(slot, job)
        value = job.future.result()
    elif job is None:
        jobs.pop(slot, None)
    results[key] = value
    for old in list(results)[:-_REMEMBERED]:
        results.pop(old, None)
    # Always one element here, so that the charts below keep their place and are not rebuilt.
    st.container(key=f"occam-idle-{slot}")
    return Outcome(value, done=True)


def _show_unfinished(slot: str, job: _Job[Value]) -> Outcome[Value]:
    partial = job.latest.partial
    error = job.future.exception() if job.future.done() else None
    if isinstance(error, InputError):
        with st.container():
            show_error(error)
        return Outcome(None, done=False)
    if error:
        raise error
    if job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center"):
            note("Cancelled." if partial is None else "Cancelled: these results are incomplete.")
            if st.button("Run again", key=f"again-{slot}"):
                _jobs().pop(slot, None)
                st.rerun()
    else:
        with st.container(key=f"occam-running-{slot}"):
            _watch(slot, job, partial, time.monotonic())
    return Outcome(partial, done=False)


@st.fragment
def _watch(slot: str, job: _Job, shown: object, shown_at: float) -> None:
    """Show progress, and rerun the page when there is more to show than `shown`."""
    now = time.monotonic()
    with st.container(key=f"occam-idle-poll-{slot}"):
        # New data tells the browser that its last poll was answered.
        timer = component("poll")(key=f"poll-{slot}", data=now, on_poll_change=lambda: None)
    latest = job.latest
    has_more = latest.partial is not shown and now - shown_at > _PATIENCE
    # The first call is no poll: it is part of the page's own run, which must draw what it has.
    if job.cancelled or (timer.poll and (job.future.done() or has_more)):
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        with st.container(gap="xsmall"):
            note(COMPILING if is_compiling() else latest.message)
            st.progress(min(1.0, latest.done / (latest.total or 1)))
        st.button("Cancel", key=f"cancel-{slot}", on_click=job.cancel)
