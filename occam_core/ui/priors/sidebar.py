"""The sidebar: how large the networks are, and the priors."""

from dataclasses import replace

import streamlit as st

from occam_core.models.size import MAX_NODES
from occam_core.ui.priors.editing import asked, bound
from occam_core.ui.priors.sliders import prior_sliders
from occam_core.ui.text import note


def priors_sidebar() -> None:
    question = asked()
    with st.sidebar:
        size = bound("nodes", question.n_nodes, lambda q, n: replace(q, n_nodes=n))
        st.number_input("Nodes", 3, MAX_NODES, step=10, **size)
        name = st.pills("Prior to adjust", list(question.models()), default="ER", required=True)
        candidate = question.candidate(name or "ER")
        note(f"{candidate.model.label}. {candidate.model.explanation}")
        prior_sliders(candidate)
