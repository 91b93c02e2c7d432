"""Choosing which row a view shows."""

from collections.abc import Sequence

import streamlit as st

from occam_core.evidence.result import Explanation, ModelScore, Scores
from occam_core.ui import state


def choose_explanation(label: str, scores: Scores, default: Explanation) -> Explanation:
    rows = {row.name: row for row in scores.explanations}
    return rows[_choose(label, list(rows), default.name)]


def choose_model(label: str, models: Sequence[ModelScore], default: ModelScore) -> ModelScore:
    rows = {model.label: model for model in models}
    return rows[_choose(label, list(rows), default.label)]


def _choose(label: str, names: list[str], default: str) -> str:
    # A new default, such as a new winner, starts the box afresh.
    key = state.key(label, default)
    return st.selectbox(label, names, names.index(default), key=key, width=400)
