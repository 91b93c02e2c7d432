"""The first view: the Bayes factors, the network by block, and the ranked table."""

from functools import partial

import streamlit as st

from occam_core.charts.evidence import factor_figure, reference_row
from occam_core.charts.network import network_figure
from occam_core.evidence.result import Blocks, Scores
from occam_core.graph import Graph
from occam_core.report.evidence_tables import ranking_table
from occam_core.report.evidence_text import SCALE_SENTENCE, skipped_sentences
from occam_core.ui import state
from occam_core.ui.chart import show_chart
from occam_core.ui.evidence.choice import choose_explanation
from occam_core.ui.evidence.ladder import show_ladder
from occam_core.ui.table import download_table
from occam_core.ui.text import note

_KEY = (
    "A Bayes factor is how many times more probable your network is under one explanation than "
    f"under another. {SCALE_SENTENCE} The chart's axis is compressed far from 1, and an arrow runs "
    "off it. Log evidence is the natural log of the network's probability; ± gives one standard "
    "error, and ≥ marks a lower bound."
)


def show_ranking(graph: Graph, scores: Scores) -> None:
    left, right = st.columns([11, 9], gap="medium")
    factor_place, network_place = left.container(), right.container()
    with left:
        reference = choose_explanation("Compare each with", scores, reference_row(scores, None))
    with right:
        drawn = choose_explanation("Draw the network by", scores, scores.winner)
    factors = factor_figure(scores, reference.name)
    with factor_place:
        show_chart(factors, "bayes-factors")
    with network_place:
        _show_network(graph, drawn.models[0].blocks, factors.layout.height)
    show_ladder(scores)
    with st.container(horizontal=True, wrap=False):
        with st.container(gap=None):
            for sentence in (*skipped_sentences(scores), _KEY):
                note(sentence)
        download_table(ranking_table(scores), "evidence")


def _show_network(graph: Graph, blocks: Blocks, height: int) -> None:
    # Laying out is the one slow step of a rerun, so the latest picture is kept.
    key = (graph.digest, blocks.labels.tobytes(), blocks.names, height)
    draw = partial(network_figure, graph, blocks.labels, blocks.names, height=height)
    show_chart(state.latest("evidence-network", key, draw), "network")
