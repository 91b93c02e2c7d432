"""Edits that take time, such as a fit. They run as jobs, and any other edit abandons them."""

from collections.abc import Callable, Hashable

import streamlit as st

from occam_core.elicit.cost import expected_seconds, wait_worth_saying
from occam_core.elicit.fit import USUAL_DRAWS
from occam_core.elicit.fitted import PriorFits
from occam_core.progress import OnProgress
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.jobs import run_job
from occam_core.ui.priors.editing import asked, edit, memory

_FITS_KEPT = 8


def start_task(name: Hashable, work: Callable[[OnProgress], PriorsQuestion]) -> None:
    """Have `work`, on another thread, make the next question."""
    memory()["task"] = (asked(), name, work)


def finish_task() -> None:
    """Show the task's progress, or apply its result. Call this before any widget is drawn."""
    began_at, name, work = memory().get("task", (None, None, None))
    if began_at != asked():
        memory().pop("task", None)
        run_job("priors-task", None, lambda _: None)
        return
    outcome = run_job("priors-task", (name, began_at), work)
    if outcome.done and (after := outcome.value):
        memory().pop("task", None)
        edit(lambda _: after)


def fit_button() -> None:
    question = asked()
    features = [item.feature for item in question.ranges]
    seconds = expected_seconds(question.models().values(), question.n_nodes, features, USUAL_DRAWS)
    wait = wait_worth_saying(seconds) if features else ""
    st.button(
        f"Fit priors to my ranges{wait}",
        type="primary",
        icon=":material/auto_fix_high:",
        key="priors-fit",
        disabled=not question.ranges,
        on_click=_start_fit,
    )


def _start_fit() -> None:
    question, kept = asked(), _kept_fits()

    def work(progress: OnProgress) -> PriorsQuestion:
        found = question.fit(progress)
        kept.append(found)
        del kept[:-_FITS_KEPT]
        return question.with_fits(found)

    start_task("fit", work)


def _kept_fits() -> list[PriorFits]:
    return memory().setdefault("fits", [])


def current_fits() -> PriorFits | None:
    """The fit that left the priors where they stand, if it was made during this visit."""
    question = asked()
    wanted = set(question.fitted)
    for found in reversed(_kept_fits()) if wanted else ():
        if wanted <= {fit.name for fit in question.standing(found)}:
            return found
    return None
