"""Which model explains my network, and by how much?"""

from functools import partial

import streamlit as st
from occam_core.ui.network.panel import network_panel

from occam_core.io.convert import as_graph
from occam_core.ui.evidence.controls import ask_question
from occam_core.ui.evidence.ranking import show_ranking
from occam_core.ui.jobs import run_job
from occam_core.ui.text import note, verdict

network = network_panel()
if network is None:
    st.stop()
graph = as_graph(network.graph)
asked = ask_question(graph)
scores = run_job("evidence", (graph.digest, asked), partial(asked.answer, network))
note(f"{network.name}: {graph.n_nodes:,} nodes, {graph.n_edges:,} edges")
if scores.value:
    verdict(scores.value.verdict.sentence, scores.value.verdict.notes + graph.discarded)
    show_ranking(graph, scores.value)
