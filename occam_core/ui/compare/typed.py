"""The sidebar's form for a network known only by its size and a few values."""

from dataclasses import replace

import streamlit as st

from occam_core.features.cost import estimate_seconds
from occam_core.features.describe import describe
from occam_core.features.table import FEATURES
from occam_core.graph import Graph
from occam_core.models.size import MAX_EDGES, MAX_NODES, Nodes
from occam_core.report.compare import CompareQuestion, TypedNetwork
from occam_core.ui import state

_NO_WAIT = 0.5


def ask_typed(asked: CompareQuestion, graph: Graph) -> CompareQuestion:
    """Offer to type values in place of the network's. They start as the network's own."""
    if not st.toggle(
        "Type the values instead",
        asked.typed is not None,
        key=state.key("compare-typed"),
        help="For a network that you know only from a paper: its size, and a few values or ranges.",
    ):
        if asked.is_two_mode(graph) != (graph.sides is not None):
            asked = replace(asked, features=None, weights=())
        return replace(asked, typed=None)
    typed = asked.typed or TypedNetwork(graph.side_sizes or graph.n_nodes, graph.n_edges, ())
    known = {name: (low, high) for name, low, high in typed.values}
    with st.container(border=True, gap="xsmall"):
        n_nodes = _ask_nodes(typed.n_nodes)
        key = state.key("compare-typed-edges")
        _start(key, typed.n_edges)
        n_edges = st.number_input("Edges", 0, MAX_EDGES, None, key=key, placeholder="Unknown")
        values = tuple(
            (name, *_ask_value(name, *(known.get(name) or [_own_value(graph, name)] * 2)))
            for name in asked.feature_names(graph)
        )
    return replace(asked, typed=TypedNetwork(n_nodes, n_edges, values))


def _start(key: str, value: float | None) -> None:
    """Fill a box through the state, since only one whose default is None can be emptied."""
    st.session_state.setdefault(key, value)


def _ask_nodes(n_nodes: Nodes) -> Nodes:
    if isinstance(n_nodes, int):
        return st.number_input("Nodes", 1, MAX_NODES, n_nodes, key=state.key("compare-nodes"))
    first, second = (
        st.number_input(label, 1, MAX_NODES, size, key=state.key("compare-nodes", label))
        for label, size in zip(["First side", "Second side"], n_nodes, strict=True)
    )
    return first, second


def _ask_value(name: str, low: float, high: float) -> tuple[float, float]:
    key = state.key("compare-value", name)
    step = 1.0 if FEATURES[name].integer else 0.01
    _start(f"{key}-to", None if low == high else float(high))
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        low = st.number_input(
            FEATURES[name].label, value=float(low), step=step, format="%g", key=key
        )
        end = st.number_input(
            f"{FEATURES[name].label}, up to",
            value=None,
            step=step,
            format="%g",
            key=f"{key}-to",
            placeholder="up to…",
            label_visibility="collapsed",
        )
    return low, low if end is None else end


def _own_value(graph: Graph, name: str) -> float:
    feature = FEATURES[name]
    suits = feature.one_mode if graph.sides is None else feature.two_mode
    if not suits or estimate_seconds([name], graph.n_nodes, graph.n_edges) > _NO_WAIT:
        return 0.0
    value = describe(graph, [name])[name]
    return float(value if feature.integer else f"{value:.3g}")
