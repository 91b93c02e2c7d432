"""The prior goes somewhere: to Compare, and an Erdős–Rényi one to Evidence."""

from dataclasses import replace

import streamlit as st

from occam_core.elicit.candidates import Candidate
from occam_core.elicit.network import beta_prior
from occam_core.errors import InputError
from occam_core.evidence.matching import check_prior
from occam_core.report.evidence import EvidenceQuestion
from occam_core.ui import state
from occam_core.ui.compare.carry import use_priors
from occam_core.ui.text import note


def compare_button() -> None:
    if st.button("Use in Compare", icon=":material/arrow_forward:", icon_position="right"):
        use_priors()
        st.switch_page("pages/compare.py")


def evidence_button(candidate: Candidate) -> None:
    """Carry the prior to Evidence, as a Beta prior at the loaded network's size."""
    network = state.network()
    try:
        size = network.graph.side_sizes or network.graph.n_nodes
        a, b = check_prior(beta_prior(candidate.model, size))
    except InputError as error:
        note(f"This prior cannot go to Evidence for {network.name}. {error}")
        return
    if st.button("Use in Evidence", icon=":material/arrow_forward:", icon_position="right"):
        asked = state.question(EvidenceQuestion)
        state.restore([replace(asked, prior=(a, b), prior_fitted_to=candidate.fitted_to)])
        st.switch_page("pages/evidence.py")
    note(
        f"For {network.name} it becomes Beta({a:g}, {b:g}) on the chance of a tie, which has the "
        "same mean and spread. The other models' priors are matched to it."
    )
