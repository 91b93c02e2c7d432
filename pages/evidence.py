"""Which model explains my network, and by how much?"""

from collections.abc import Hashable
from functools import partial

import streamlit as st

from occam_core.checks.fit import FitCheck
from occam_core.evidence.result import Scores
from occam_core.io.convert import as_graph
from occam_core.io.network import Network
from occam_core.ui.evidence import checks, headline
from occam_core.ui.evidence.blocks import show_blocks
from occam_core.ui.evidence.controls import ask_question
from occam_core.ui.evidence.explanations import show_groupings, show_razor
from occam_core.ui.evidence.ranking import show_ranking
from occam_core.ui.export import export_menu
from occam_core.ui.jobs import run_job
from occam_core.ui.network.panel import network_panel
from occam_core.ui.text import note
from occam_core.ui.warm_up import evidence_for

VIEWS = ["Ranking", "Groupings", "Blocks", "Occam's razor", "Fit", "Robustness"]


def show_page(network: Network) -> None:
    graph = as_graph(network.graph)
    asked = ask_question(graph)
    key = (graph.digest, asked)
    outcome = run_job("evidence", key, partial(evidence_for, network, asked))
    top = st.container(gap="xxsmall")
    with top.container(horizontal=True, wrap=False, vertical_alignment="center"):
        headline.show_size(network, graph, asked)
        corner = st.container(width=112)
    if not outcome.done:
        corner.button("Report", icon=":material/description:", disabled=True)
    if (scores := outcome.value) is None:
        return
    with top:
        headline.show_verdict(graph, scores)
        fit_line = st.container(gap=None)
    fit = show_views(network, scores, key, done=outcome.done)
    with fit_line:
        headline.show_fit_note(fit)
    if outcome.done:
        with corner:
            robustness = checks.finished_robustness(key)
            export_menu(partial(asked.report, network, scores, fit=fit, robustness=robustness))


def show_views(network: Network, scores: Scores, key: Hashable, *, done: bool) -> FitCheck | None:
    """Show the open tab, and return the winner's fit once it is ready."""
    graph = as_graph(network.graph)
    tabs = st.tabs(VIEWS, key="evidence-view", on_change="rerun")
    ranking, groupings, blocks, razor, fitting, robustness = tabs
    with next(tab for tab in tabs if tab.open):
        if ranking.open:
            show_ranking(graph, scores)
        elif groupings.open:
            show_groupings(scores)
        elif razor.open:
            show_razor(graph, scores)
        elif not done:
            note("This view opens once every model is scored.")
        elif blocks.open:
            show_blocks(graph, scores, key)
        elif robustness.open:
            checks.show_robustness(network, scores, key)
    if not done:
        return None
    # The fit comes last, so that no other view waits for it.
    fit = checks.run_fit(graph, scores, key)
    if fitting.open:
        with fitting:
            checks.show_fit(graph, scores, key, fit)
    return fit


if loaded := network_panel():
    show_page(loaded)
