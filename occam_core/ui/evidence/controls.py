"""The sidebar: which explanations to try, and how."""

from dataclasses import replace

import streamlit as st

from occam_core.evidence.table import FAMILIES
from occam_core.graph import Graph
from occam_core.io.groups import suggest_groups
from occam_core.report.evidence import EvidenceQuestion
from occam_core.ui import state
from occam_core.ui.evidence.prior import prior_controls


def ask_question(graph: Graph) -> EvidenceQuestion:
    """Show the controls, and return what they ask."""
    with st.sidebar:
        asked = _ask_groups(graph, state.question(EvidenceQuestion))
        paper_view = st.toggle(
            "Only the paper's three models",
            asked.paper_view,
            key=state.key("paper-view"),
            help="Erdős–Rényi, independent edges and rank-1 blocks, as in Wang, Pisano and Priebe "
            "(2023). Rank-1 blocks differ only in how active they are, and cannot see communities.",
        )
        with st.container(horizontal=True, gap="xsmall"):
            with st.popover("Prior", key="evidence-prior"), st.container(width=600):
                prior_controls(graph, asked)
            with st.popover("More options", key="evidence-options"), st.container(width=420):
                asked = _ask_options(graph, replace(asked, paper_view=paper_view))
    state.remember(asked)
    return asked


def _ask_groups(graph: Graph, asked: EvidenceQuestion) -> EvidenceQuestion:
    columns = list(graph.attributes)
    # A choice outlives a new threshold or a reopened study, but not a network with other columns.
    seen = state.cache("evidence-columns")
    if seen.get(state.key("groups"), columns) != columns:
        asked = replace(asked, groups=None, crossed=False)
    seen[state.key("groups")] = columns
    suggested = suggest_groups(graph)
    chosen = suggested if asked.groups is None else [g for g in asked.groups if g in columns]
    if columns:
        chosen = st.multiselect(
            "Groupings to test",
            columns,
            chosen,
            key=state.key("groups", columns, suggested),
            placeholder="None",
            help="Columns of your node table. Each is tested as an explanation of the ties.",
        )
    crossed = len(chosen) > 1 and st.checkbox(
        "Also cross them in pairs",
        asked.crossed,
        key=state.key("crossed", columns),
        help="Crossing hemisphere with tissue makes four groups: left grey, left white, and so on.",
    )
    return replace(asked, groups=None if chosen == suggested else tuple(chosen), crossed=crossed)


def _ask_options(graph: Graph, asked: EvidenceQuestion) -> EvidenceQuestion:
    families = st.multiselect(
        "Models",
        list(FAMILIES),
        [name for name in asked.families or () if name in FAMILIES],
        format_func=lambda name: FAMILIES[name].label,
        placeholder="All of them",
        disabled=asked.paper_view,
        key=state.key("families"),
    )
    most = max(graph.n_nodes, 2)
    n_blocks = st.number_input(
        "Number of hidden blocks",
        1,
        most,
        None if (asked.n_blocks or 0) > most else asked.n_blocks,
        placeholder="Let the data decide",
        key=state.key("n-blocks", most),
    )
    self_loops = graph.sides is None and st.checkbox(
        f"Count self-loops (this network has {graph.n_self_loops:,})",
        asked.self_loops,
        key=state.key("self-loops"),
        help="Turn this on if a node could have had a tie to itself.",
    )
    seed = st.number_input(
        "Random seed",
        0,
        value=asked.seed,
        key=state.key("evidence-seed"),
        help="Another seed should move each estimate by about its stated error.",
    )
    return replace(
        asked, families=tuple(families) or None, n_blocks=n_blocks, self_loops=self_loops, seed=seed
    )
