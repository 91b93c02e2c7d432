"""The blocks of one model: its matrix, probabilities, number of blocks and memberships."""

from collections.abc import Hashable

import plotly.graph_objects as go
import streamlit as st

from occam_core.charts.evidence_blocks import block_count_figure, probability_figure
from occam_core.charts.matrix import matrix_figure
from occam_core.checks.agreement import block_agreement
from occam_core.checks.fit import leading_model
from occam_core.evidence.posterior import BlockProbabilities, block_probabilities
from occam_core.evidence.result import INFERRED, ModelScore, Scores
from occam_core.graph import Graph
from occam_core.models.graphon import Graphon
from occam_core.progress import OnProgress
from occam_core.report.evidence_tables import agreement_table, membership_table, probability_table
from occam_core.ui.chart import show_chart
from occam_core.ui.evidence.choice import choose_model
from occam_core.ui.evidence.numbers import show_numbers
from occam_core.ui.jobs import run_job
from occam_core.ui.table import download_table
from occam_core.ui.text import note


def show_blocks(graph: Graph, scores: Scores, key: Hashable) -> None:
    """`key` identifies the scores."""
    default = leading_model(scores)
    models = [model for model in scores.models if model.family != "ie" or model is default]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = choose_model("Blocks of", models, default)
        smoothed = st.toggle(
            "Smooth the matrix",
            key="evidence-graphon",
            help="Show the empirical graphon: the matrix averaged in cells of ten nodes by ten.",
        )
        download_table(membership_table(graph, model), "memberships", "Each node's block (CSV)")
    left, right = st.columns(2, gap="medium")
    with left:
        _show_matrix(graph, model, key, smoothed=smoothed)
    with right:
        chances = run_job(
            "evidence-blocks",
            (key, model.name),
            lambda _: block_probabilities(graph, model, self_loops=scores.self_loops),
        ).value
        if chances:
            show_chart(probability_figure(chances), "block-probabilities")
            note("The chance of a tie between blocks. The table below has every 95% interval.")
    if model.groups == INFERRED:
        _show_inferred(graph, scores, model)
    if chances:
        _show_probabilities(chances)


def _show_matrix(graph: Graph, model: ModelScore, key: Hashable, *, smoothed: bool) -> None:
    def draw(progress: OnProgress) -> go.Figure:
        graphon = Graphon.from_blocks(graph, model.blocks.labels) if smoothed else None
        return matrix_figure(graph, model.blocks, graphon)

    if figure := run_job("evidence-matrix", (key, model.name, smoothed), draw).value:
        show_chart(figure, "graphon" if smoothed else "matrix")
        shown = "The empirical graphon" if smoothed else "The ties"
        note(f"{shown}, with nodes ordered by block, then by falling degree.")


def _show_inferred(graph: Graph, scores: Scores, model: ModelScore) -> None:
    if len(model.evidence_by_blocks) > 1:
        st.markdown("**How many blocks?**")
        note(
            "The evidence for each number of blocks that the search reached. A filled point is an "
            "estimate. A hollow one is a lower bound, so it may belong higher."
        )
        show_chart(block_count_figure(model), "number-of-blocks")
    if scores.groupings:
        st.markdown("**Do they match your groupings?**")
        note(
            "The adjusted Rand index is 1 for identical groups and 0 for unrelated ones. Blocks "
            "that subdivide your groups lower it, but keep a high share in the commonest group."
        )
        agreements = block_agreement(graph, scores, model.name)
        show_numbers(agreement_table(agreements), "agreement", "%.2f")


def _show_probabilities(chances: BlockProbabilities) -> None:
    table = st.expander("The probabilities as a table", key="block-table", on_change="rerun")
    if table.open:
        with table:
            show_numbers(probability_table(chances), "block-probabilities", "%.3g")
