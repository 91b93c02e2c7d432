"""Start over: from a size and a mean degree, or from the loaded network's own values."""

from functools import partial

import streamlit as st

from occam_core.elicit.cost import wait_worth_saying
from occam_core.elicit.network import CHANCE_DRAWS
from occam_core.features.cost import estimate_seconds
from occam_core.features.table import FEATURES, features_for
from occam_core.io.network import Network
from occam_core.models.size import MAX_NODES, Nodes
from occam_core.models.table import DEFAULT_MODELS
from occam_core.report.priors import PriorsQuestion
from occam_core.ui.priors.editing import asked, edit
from occam_core.ui.priors.tasks import start_task
from occam_core.ui.text import note
from occam_core.workers import N_CORES

_SUGGESTED = {
    False: ["degree_centralization", "transitivity"],
    True: ["first_side_entropy", "nodf"],
}


def start_menu(network: Network) -> None:
    menu = st.popover("Start over", key="priors-start", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=460):
        scratch, loaded = st.tabs(["From scratch", "From a network"])
        with scratch:
            _scratch_form()
        with loaded:
            note(
                f"Take the size of {network.name}, and put a range around each of its values. To "
                "load another network, use the foot of the sidebar. A prior made this way suits "
                "other networks like it; on this one it would use the data twice."
            )
            graph = network.graph
            each = estimate_seconds(asked().features, graph.n_nodes, graph.n_edges)
            wait = wait_worth_saying(each * CHANCE_DRAWS * len(DEFAULT_MODELS) / N_CORES)
            st.button(
                f"Use its values{wait}", type="primary", on_click=_from_network, args=[network]
            )


def _scratch_form() -> None:
    two_mode = st.checkbox(
        "Two kinds of node, such as plants and pollinators", isinstance(asked().n_nodes, tuple)
    )
    n_nodes: Nodes
    if two_mode:
        first, second = st.columns(2)
        n_nodes = (
            first.number_input("How many of the first kind?", 1, MAX_NODES, 30),
            second.number_input("And of the second?", 1, MAX_NODES, 50),
        )
    else:
        n_nodes = st.number_input("How many nodes does a network have?", 3, MAX_NODES, 100, 10)
    first, second = st.columns(2)
    low = first.number_input("Mean neighbours, from", 0.0, value=4.0, step=1.0, format="%g")
    high = second.number_input("to", 0.0, value=8.0, step=1.0, format="%g")
    features = st.multiselect(
        "What else do you have a feeling for?",
        [name for name in features_for(two_mode) if FEATURES[name].kind != "size"],
        _SUGGESTED[two_mode],
        format_func=lambda name: FEATURES[name].label,
        select_all=False,
    )

    def begin() -> None:
        edit(lambda _: PriorsQuestion.from_scratch(n_nodes, (low, high), features))
        st.session_state["priors-start"] = False

    st.button("Start", type="primary", on_click=begin)


def _from_network(network: Network) -> None:
    start_task(("values", network.graph.digest), partial(asked().from_network, network))
    st.session_state["priors-start"] = False
