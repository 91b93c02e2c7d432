"""Which model best reproduces the features that I care about?"""

from functools import partial

import streamlit as st

from occam_core.report.compare import CompareQuestion
from occam_core.ui import state
from occam_core.ui.compare.controls import ask_features, ask_models, ask_simulation
from occam_core.ui.compare.decision import show_decision, show_tables
from occam_core.ui.compare.preferences import ask_losses, ask_prior_probabilities
from occam_core.ui.jobs import run_job
from occam_core.ui.network.panel import network_panel
from occam_core.ui.text import note, verdict

network = network_panel()
if network is None:
    st.stop()
graph = network.graph
with st.sidebar:
    asked = ask_features(ask_models(state.question(CompareQuestion)), graph)
    losses, beliefs = st.expander("Weights and loss"), st.expander("Prior probabilities")
    with st.expander("Simulation"):
        asked = ask_simulation(asked)
state.remember(asked)

simulated = asked.without_preferences()
outcome = run_job("compare", (graph.digest, simulated), partial(simulated.answer, network))
evidence = outcome.value.evidence if outcome.value else None
with losses:
    asked = ask_losses(asked, asked.feature_names(graph), evidence.redundant if evidence else ())
with beliefs:
    asked = ask_prior_probabilities(asked, asked.models())
state.remember(asked)

if evidence:
    comparison = asked.decide(evidence)
    note(f"{network.name}: {graph.n_nodes:,} nodes, {graph.n_edges:,} edges")
    verdict(comparison.verdict, comparison.notes)
    show_decision(comparison)
    show_tables(comparison)
