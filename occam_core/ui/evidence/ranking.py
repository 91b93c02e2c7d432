"""The first view: the Bayes factors, the network by block, and the ranked table."""

import streamlit as st

from occam_core.charts.evidence import factor_figure, reference_row
from occam_core.charts.network import network_figure
from occam_core.evidence.result import Scores
from occam_core.graph import Graph
from occam_core.report.evidence_tables import ranking_table
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.evidence.ladder import show_ladder
from occam_core.ui.table import download_table
from occam_core.ui.text import note


def show_ranking(graph: Graph, scores: Scores) -> None:
    left, right = st.columns([11, 9], gap="medium")
    with left:
        chart = st.container()
        reference = _pick("Compare each with", scores, reference_row(scores, None).name, graph)
        factors = factor_figure(scores, reference)
        with chart:
            show_chart(factors, "bayes-factors")
    with right:
        chart = st.container()
        drawn = _pick("Draw the network by", scores, scores.winner.name, graph)
        with chart:
            _show_network(graph, scores, drawn, factors.layout.height)
    show_ladder(scores)
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        with st.container(gap=None):
            for sentence in skipped_sentences(scores):
                note(sentence)
        download_table(ranking_table(scores), "evidence")


def skipped_sentences(scores: Scores) -> list[str]:
    return [f"Skipped {row.family}: {row.reason}" for row in scores.skipped]


def _pick(label: str, scores: Scores, default: str, graph: Graph) -> str:
    names = [row.name for row in scores.explanations]
    return st.selectbox(label, names, names.index(default), key=state.key(label, default))


def _show_network(graph: Graph, scores: Scores, name: str, height: int) -> None:
    model = reference_row(scores, name).models[0]
    labels = model.blocks.labels if len(model.blocks.names) > 1 else None
    # Laying out is the one slow step of a rerun, so the latest picture is kept.
    key = (graph.digest, model.blocks.labels.tobytes(), model.blocks.names, height)
    kept = state.cache("evidence-network")
    if kept.get("key") != key:
        kept.update(
            key=key, figure=network_figure(graph, labels, model.blocks.names, height=height)
        )
    show_chart(kept["figure"], "network")
