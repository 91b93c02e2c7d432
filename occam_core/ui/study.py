"""Save the visitor's work as a study file, or open one."""

from functools import partial
from typing import Any

import streamlit as st

from occam_core.errors import InputError
from occam_core.report.study import QUESTIONS, Study, open_study, study_bytes
from occam_core.ui import state
from occam_core.ui.text import show_error
from occam_core.ui.uploader import uploader


def current_questions() -> dict[str, Any]:
    return {page: state.question(kind) for page, kind in QUESTIONS.items()}


def study_menu() -> None:
    study = Study(state.network(), **current_questions())
    with st.sidebar.popover("Save or open a study", icon=":material/save:", width="stretch"):
        st.download_button(
            "Save the study",
            lambda: study_bytes(study),
            file_name="occam-study.json",
            mime="application/json",
            on_click="ignore",
            type="primary",
            help="The network, with everything chosen on Evidence, Priors and Compare.",
        )
        key = state.key("study-file")
        uploader("Open a study, in place of this work", key, partial(_open, key))
        if error := state.cache("study").get("error"):
            show_error(f"{error} Your work is as it was.")


def _open(key: str) -> None:
    state.cache("study").pop("error", None)
    if not (file := st.session_state[key]):
        return
    try:
        study = open_study((file.name, file.getvalue()))
    except InputError as error:
        state.cache("study")["error"] = str(error)
        return
    state.set_network(study.network)
    state.restore(getattr(study, page) for page in QUESTIONS)
    st.toast("The study is open.")
