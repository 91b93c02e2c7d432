"""The two buttons beside a verdict: start a long run, and try the other models."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from occam_core.compare.budget import Budget
from occam_core.models.table import MODELS
from occam_core.report.compare import CompareQuestion
from occam_core.results import format_wait
from occam_core.ui import state
from occam_core.ui.text import verdict

_ASK_FIRST = 30  # seconds


def may_start(budget: Budget, key: Hashable) -> bool:
    """Whether to run now. Before a long run, say how long it will take, and wait to be told."""
    agreed = state.cache("compare-agreed")
    if budget.seconds < _ASK_FIRST or key in agreed:
        return True
    verdict(
        f"This comparison will take {format_wait(budget.seconds)}.",
        [
            f"It simulates {budget.draws:,} networks of this size from each model. Fewer features, "
            "models or networks make it quicker; betweenness and distances cost the most."
        ],
    )
    st.button("Start", type="primary", on_click=agreed.__setitem__, args=(key, True))
    return False


def offer_other_models(asked: CompareQuestion) -> None:
    """When nothing fits, add every family that is not yet compared."""
    if others := [name for name in MODELS if name not in asked.families]:
        st.button(
            "Try the other models",
            type="primary",
            help=f"Adds {', '.join(MODELS[name].label for name in others)}.",
            on_click=state.restore,
            args=([replace(asked, families=(*asked.families, *others))],),
        )
