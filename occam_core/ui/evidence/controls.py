"""The sidebar: which explanations to try."""

from dataclasses import replace

import streamlit as st

from occam_core.graph import Graph
from occam_core.io.groups import suggest_groups
from occam_core.report.evidence import EvidenceQuestion
from occam_core.ui import state


def ask_question(graph: Graph) -> EvidenceQuestion:
    """Show the controls, and return what they ask."""
    with st.sidebar:
        asked = _ask_groups(graph, state.question(EvidenceQuestion))
    state.remember(asked)
    return asked


def _ask_groups(graph: Graph, asked: EvidenceQuestion) -> EvidenceQuestion:
    columns = list(graph.attributes)
    # A choice outlives a new threshold or a reopened study, but not a network with other columns.
    seen = state.cache("evidence-columns")
    if seen.get(state.key("groups"), columns) != columns:
        asked = replace(asked, groups=None, crossed=False, n_blocks=None)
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
