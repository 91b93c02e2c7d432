"""The question is the one source of truth: widgets show it and edit it, and edits can be undone."""

import re
from collections import deque
from collections.abc import Callable
from typing import Any

import streamlit as st

from occam_core.errors import InputError
from occam_core.report.priors import PriorsQuestion
from occam_core.ui import state
from occam_core.ui.text import literal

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
        _become(after)


def undo() -> None:
    if history():
        _become(history().pop())


def _become(after: PriorsQuestion) -> None:
    """Make `after` the question. Changed priors leave ghosts, and the sliders turn to a new one."""
    before, models = asked().models(), after.models()
    if added := [name for name in models if name not in before]:
        memory()["chosen"] = added[0]
    changed = {name: old for name, old in before.items() if models.get(name, old) != old}
    if changed or after.n_nodes != asked().n_nodes:
        memory()["ghosts"] = changed if after.n_nodes == asked().n_nodes else {}
    state.remember(after)


def button(label: str, make: Callable[..., PriorsQuestion], *arguments: Any, **style: Any) -> None:
    """A button that edits the question."""
    st.button(label, on_click=edit, args=(make, *arguments), **style)


def shown_name(name: str) -> str:
    """A prior's name for a label that takes Markdown."""
    return name if re.fullmatch("[A-Za-z][A-Za-z0-9 ]*", name) else literal(name)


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
