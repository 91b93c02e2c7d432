"""A reload starts a new visit, so the tab itself keeps the questions, and hands them back."""

import json
import uuid

import streamlit as st

from occam_core.io.examples import example_of, load_example
from occam_core.report.saved import save_value
from occam_core.report.study import load_questions
from occam_core.ui import state
from occam_core.ui.component import component
from occam_core.ui.study import current_questions
from occam_core.ui.text import literal

_KEY = "occam-keep"


def keep_over_reloads() -> None:
    kept = {
        "questions": {page: save_value(asked) for page, asked in current_questions().items()},
        "example": example_of(state.network()),
        "network": state.network().name,
    }
    visit = st.session_state.setdefault("occam-visit", uuid.uuid4().hex)
    with st.container(key="occam-idle-keep"):
        data = {"visit": visit, "kept": json.dumps(kept)}
        component("keep")(key=_KEY, data=data, on_kept_change=_take_back)


def _take_back() -> None:
    if not (text := st.session_state[_KEY].get("kept")):
        return
    try:
        kept = json.loads(text)
        questions, (example, settings) = load_questions(kept["questions"]), kept["example"]
        if example:
            state.set_network(load_example(example, **settings))
    except (ValueError, TypeError, KeyError):
        st.toast("The settings from before the reload could not be kept.", duration="infinite")
        return
    state.restore(questions.values())
    if not example:
        st.toast(
            f"Your ranges and priors were kept. The network was not: load "
            f"{literal(kept['network'])} again. To keep both, save a study.",
            duration="infinite",
        )
