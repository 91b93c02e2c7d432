"""The question is the one source of truth: widgets show it and edit it, and edits can be undone."""

from collections import deque
from collections.abc import Callable
from typing import Any

import streamlit as st

from occam_core.errors import InputError
from occam_core.report.priors import PriorsQuestion
from occam_core.ui import state

_MOST_UNDONE = 100


def asked() -> PriorsQuestion:
    return state.question(PriorsQuestion)


def memory() -> dict[str, Any]:
    """What the page keeps for this visitor besides the question."""
    return state.cache("priors")


def history() -> deque[PriorsQuestion]:
    return memory().setdefault("history", deque(maxlen=_MOST_UNDONE))


def edit(make: Callable[..., PriorsQuestion], *arguments: Any) -> None:
    """Replace the question by `make(question, *arguments)`. Bad input leaves it as it was."""
    before = asked()
    try:
        after = make(before, *arguments)
    except InputError as error:
        memory()["error"] = error
        return
    if after != before:
        history().append(before)
        state.remember(after)


def undo() -> None:
    if history():
        state.remember(history().pop())


def bound(
    name: str, value: Any, make: Callable[[PriorsQuestion, Any], PriorsQuestion]
) -> dict[str, Any]:
    """Options for a widget that shows `value`, and edits the question with `make` when changed.

    The widget keeps its key, so it keeps the keyboard's focus when a fit or an undo moves it.
    """
    key = f"priors-{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: edit(make, st.session_state[key])}
