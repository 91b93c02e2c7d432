"""Which model explains my network, and by how much?"""

from functools import partial

import streamlit as st

from occam_core.io.convert import as_graph
from occam_core.ui.evidence import checks, headline
from occam_core.ui.evidence.blocks import show_blocks
from occam_core.ui.evidence.controls import ask_question
from occam_core.ui.evidence.explanations import show_groupings, show_razor
from occam_core.ui.evidence.ranking import show_ranking
from occam_core.ui.export import export_menu
from occam_core.ui.jobs import run_job
from occam_core.ui.network.panel import network_panel
from occam_core.ui.text import note

network = network_panel()
if network is None:
    st.stop()
graph = as_graph(network.graph)
asked = ask_question(graph)
key = (graph.digest, asked)
outcome = run_job("evidence", key, partial(asked.answer, network))

top = st.container(gap="xxsmall")
with top.container(horizontal=True, wrap=False, vertical_alignment="center"):
    headline.show_size(network, graph, asked)
    corner = st.container(width=112)
if not outcome.done:
    corner.button("Report", icon=":material/description:", disabled=True)
if (scores := outcome.value) is None:
    st.stop()
with top:
    headline.show_verdict(graph, scores)
fit_line = top.container(gap=None)

views = ["Ranking", "Groupings", "Blocks", "Occam's razor", "Fit", "Robustness"]
tabs = st.tabs(views, key="evidence-view", on_change="rerun")
ranking, groupings, blocks, razor, fitting, robustness = tabs
with next(tab for tab in tabs if tab.open):
    if ranking.open:
        show_ranking(graph, scores)
    elif groupings.open:
        show_groupings(scores)
    elif razor.open:
        show_razor(graph, scores)
    elif not outcome.done:
        note("This view opens once every model is scored.")
    elif blocks.open:
        show_blocks(graph, scores, key)
    elif robustness.open:
        checks.show_robustness(network, scores, key)

# The fit comes last, so that nothing above waits for it.
fit = checks.run_fit(graph, scores, key) if outcome.done else None
with fit_line:
    headline.show_fit_note(fit)
if fitting.open and outcome.done:
    with fitting:
        checks.show_fit(graph, scores, key, fit)
if outcome.done:
    with corner:
        finished = checks.finished_robustness(key)
        export_menu(partial(asked.report, network, scores, fit=fit, robustness=finished))
