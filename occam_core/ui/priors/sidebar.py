"""The sidebar: how large the networks are, and the priors."""

from dataclasses import replace

import streamlit as st

from occam_core.io.network import Network
from occam_core.models.size import MAX_NODES, Nodes
from occam_core.predictive.simulate import MAX_DRAWS
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.priors.candidates import add_menu, candidate_menu, chosen_candidate
from occam_core.ui.priors.editing import asked, bound
from occam_core.ui.priors.sliders import prior_sliders
from occam_core.ui.text import note


def priors_sidebar(network: Network) -> None:
    with st.container(gap="xsmall"):
        _size_inputs()
    with st.container(gap="xsmall"):
        candidate = chosen_candidate()
        with st.container(horizontal=True, gap="xsmall"):
            add_menu(network)
            candidate_menu(candidate)
    with st.container(gap="xsmall"):
        note(f"{candidate.model.label}. {candidate.model.explanation}")
        prior_sliders(candidate)
    simulation = st.expander("Simulation", key="priors-simulation", on_change="rerun")
    if simulation.open:
        with simulation:
            _simulation_inputs()


def _size_inputs() -> None:
    n_nodes = asked().n_nodes
    if isinstance(n_nodes, tuple):
        rows, columns = n_nodes
        first, second = st.columns(2, gap="xsmall")
        options = bound("rows", rows, lambda question, n: question.with_size((n, columns)))
        first.number_input("First side", 1, MAX_NODES, **options)
        options = bound("columns", columns, lambda question, n: question.with_size((rows, n)))
        second.number_input("Second side", 1, MAX_NODES, **options)
    else:
        options = bound("nodes", n_nodes, PriorsQuestion.with_size)
        st.number_input("Nodes", 3, MAX_NODES, step=10, **options)
    st.toggle(
        "Two kinds of node",
        help="A two-mode network, such as plants and pollinators: ties run only between the kinds.",
        **bound("two-mode", isinstance(n_nodes, tuple), _with_mode),
    )


def _with_mode(question: PriorsQuestion, _: bool) -> PriorsQuestion:
    now = question.n_nodes
    other: Nodes = sum(now) if isinstance(now, tuple) else (now // 2, now - now // 2)
    return question.with_size(other)


def _simulation_inputs() -> None:
    question = asked()
    options = bound("draws", question.draws, lambda before, draws: replace(before, draws=draws))
    st.number_input("Networks drawn from each prior", 10, MAX_DRAWS // 10, step=1000, **options)
    st.number_input("Seed", 0, **bound("seed", question.seed, _with_seed))


def _with_seed(question: PriorsQuestion, seed: int) -> PriorsQuestion:
    # Another seed would fit slightly different priors.
    candidates = tuple(replace(item, fitted_ranges=()) for item in question.candidates)
    return replace(question, seed=seed, candidates=candidates)
