"""The one prior that the user sets, and the priors matched to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from occam_core.errors import InputError
from occam_core.evidence.matching import check_prior
from occam_core.evidence.neighbours import MASS, neighbour_range, prior_from_neighbours
from occam_core.graph import Graph
from occam_core.report.evidence import EvidenceQuestion
from occam_core.report.evidence_tables import prior_table
from occam_core.ui import state
from occam_core.ui.table import download_table
from occam_core.ui.text import note, show_error

_FLAT = EvidenceQuestion().prior


def describe_prior(graph: Graph, prior: tuple[float, float]) -> str:
    """The prior in a few words."""
    if prior == _FLAT:
        return "any density is equally probable"
    low, high = neighbour_range(graph, prior)
    return f"a node has {low:.3g} to {high:.3g} neighbours on average"


def prior_controls(graph: Graph, asked: EvidenceQuestion) -> None:
    """Forms that change the visitor's question as soon as they are submitted."""
    st.markdown(f"**Before seeing the data:** {describe_prior(graph, asked.prior)}.")
    neighbours, beta, matched = st.tabs(["In neighbours", "As a Beta", "Matched priors"])
    with neighbours:
        note(
            f"I am {MASS:.0%} sure that the average node has this many neighbours. Go by what you "
            "know of networks like yours; going by this one would use the data twice."
        )
        ends = [float(f"{end:.3g}") for end in neighbour_range(graph, asked.prior)]
        _form("neighbours", ("At least", "At most"), ends, partial(prior_from_neighbours, graph))
    with beta:
        note("The chance of a tie has a Beta(a, b) prior: like having seen a ties and b non-ties.")
        _form("beta", ("a", "b"), list(asked.prior), lambda a, b: check_prior((a, b)))
    with matched:
        table = prior_table(graph, asked.prior, self_loops=asked.self_loops)
        with st.container(gap=None, height=260, border=False):
            for model, prior in table.itertuples(index=False):
                note(f"{model}: {prior}")
        download_table(table, "matched-priors")
    if error := state.cache("evidence-prior").pop("error", None):
        show_error(error)
    if asked.prior != _FLAT:
        st.button("Back to any density", on_click=_choose, args=[_FLAT])


def _form(
    name: str,
    labels: tuple[str, str],
    values: list[float],
    to_prior: Callable[[float, float], tuple[float, float]],
) -> None:
    # The keys follow the values, so that the fields show a prior that was set elsewhere.
    keys = [state.key(f"prior-{name}-{index}", values) for index in range(2)]

    def submit() -> None:
        try:
            _choose(to_prior(*(st.session_state[key] for key in keys)))
        except InputError as error:
            state.cache("evidence-prior")["error"] = error

    with (
        st.form(f"prior-{name}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        for label, value, key in zip(labels, values, keys, strict=True):
            st.number_input(label, value=float(value), step=1.0, format="%g", key=key)
        st.form_submit_button("Apply", type="primary", on_click=submit, key=f"apply-{name}")


def _choose(prior: tuple[float, float]) -> None:
    state.remember(replace(state.question(EvidenceQuestion), prior=prior, prior_fitted_to=None))
