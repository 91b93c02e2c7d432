"""Which model best reproduces the features that I care about?"""

from functools import partial

import streamlit as st

from occam_core.io.convert import as_graph
from occam_core.report.compare import CompareQuestion
from occam_core.results import format_wait
from occam_core.ui import state
from occam_core.ui.compare import checks, controls, decision, preferences, prompts
from occam_core.ui.compare.typed import ask_typed
from occam_core.ui.export import export_menu
from occam_core.ui.jobs import run_job
from occam_core.ui.network.panel import network_panel
from occam_core.ui.text import note

network = network_panel()
if network is None:
    st.stop()
graph = as_graph(network.graph)
with st.sidebar:
    asked = controls.ask_features(controls.ask_models(state.question(CompareQuestion)), graph)
    losses, beliefs = st.expander("Weights and loss"), st.expander("Prior probabilities")
    simulation = st.expander("Simulation")
    asked = ask_typed(asked, graph)
with simulation:
    asked = controls.ask_simulation(asked)
with beliefs:
    asked = preferences.ask_prior_probabilities(asked, asked.model_names())
state.remember(asked)

budget, simulated = asked.budget(graph), asked.without_preferences()
key = (network.graph.digest, simulated)
if not prompts.may_start(budget, key):
    st.stop()
outcome = run_job("compare", key, partial(simulated.answer, network))
evidence = outcome.value.evidence if outcome.value else None
with losses:
    redundant = evidence.redundant if evidence else ()
    asked = preferences.ask_losses(asked, asked.feature_names(graph), redundant)
state.remember(asked)
if evidence is None:
    if budget.seconds > 2:
        note(f"Comparing the models takes {format_wait(budget.seconds)} at this size.")
    st.stop()

comparison = asked.decide(evidence)
with st.container(horizontal=True, wrap=False):
    with st.container(gap=None):
        decision.show_verdict(comparison, None if asked.typed else network.name, outcome.done)
    with st.container(width=180, horizontal_alignment="right", gap="xsmall"):
        if outcome.done:
            export_menu(partial(asked.report, network, comparison))
            if comparison.none_fits:
                prompts.offer_other_models(asked)
decision.show_scores(comparison)

views = ["Features", "Two models", "Can I trust it?", "Sensitivity", "Parameters"]
tabs = st.tabs(views, key="compare-view", on_change="rerun")
features, pair, trust, sensitivity, parameters = tabs
with next(tab for tab in tabs if tab.open):
    if features.open:
        decision.show_features(comparison)
    elif pair.open:
        checks.show_pair(comparison)
    elif sensitivity.open:
        checks.show_sensitivity(comparison)
    elif not outcome.done:
        note("This view opens once the simulation has finished.")
    elif trust.open:
        checks.show_recovery(evidence, key)
    elif parameters.open:
        checks.show_parameters(comparison)
